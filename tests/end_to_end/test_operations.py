"""What an operator does around a worker: start it, watch it, use other commands beside it, stop it."""

import asyncio
import json
import signal
import subprocess
from pathlib import Path

from tests.end_to_end.clinic import MONDAY, open_clinic
from tests.end_to_end.people import Phrase
from tests.end_to_end.process import Worker
from tests.end_to_end.waiting import eventually
from tests.servers.instance import CRENEAU, environment

PROCFILE = Path(__file__).parents[2] / "Procfile"


async def test_patients_are_not_served_with_no_reception_group(tmp_path):
    async with open_clinic(tmp_path) as clinic:
        for unset in ("TELEGRAM_RECEPTION_CHAT_ID", "TELEGRAM_BOT_TOKEN"):
            refused = await clinic.command("run", **{unset: ""})
            assert refused.returncode == 2
            (cause,) = refused.stderr.splitlines()
            assert unset in cause and "reception group" in cause
        assert clinic.telegram.calls == clinic.twilio.calls == []


async def test_one_worker_serves_while_the_operator_looks_on(tmp_path):
    """With the services' sending rates enforced, as in production."""
    async with open_clinic(tmp_path, paced=True) as clinic:
        worker = await clinic.start()
        camille = clinic.on_whatsapp("+33612345601")
        await camille.gets_to_the_read_back("un peeling jeudi matin")
        await camille.asks("oui", Phrase("booked"))
        await clinic.on_telegram("+33612345651").asks("/reception", "je transmets")
        await clinic.reception.sees(Phrase("desk.reason.human"))

        assert await worker.health() == {"status": 200, "ok": True, "role": "active", "trouble": None}
        assert await worker.metric("creneau_turn_seconds_count") == 4
        assert await worker.metric("creneau_changes_total", type="booked") == 1
        assert await worker.metric("creneau_handoffs_total", reason="human") == 1
        assert await worker.metric("creneau_queue_age_seconds", queue="inbox") is not None
        assert len(worker.logged("turn")) == 4

        # The other commands work beside it. Templates are not part of this story.
        options = "--json", "--now", MONDAY
        check, slots, audit, export, backup = await asyncio.gather(
            clinic.command("check", *options, TWILIO_ACCOUNT_SID=""),
            clinic.command("slots", "peeling", *options),
            clinic.command("audit", *options),
            clinic.command("export", "06 12 34 56 01", *options),
            clinic.command("backup", tmp_path / "copy.db"),
        )
        for done in (check, slots, audit, export, backup):
            assert done.returncode == 0, done.stderr
        (booked,) = (each for each in json.loads(audit.stdout) if each["type"] == "booked")
        theirs = [each for each in json.loads(check.stdout)["appointments"] if each["phone"] == camille.phone]
        assert booked["arrival"] in [each["at"] for each in theirs]
        free = [(each["room"], each["start"]) for each in json.loads(slots.stdout)]
        assert free and (booked["room"], booked["start"]) not in free
        assert "un peeling jeudi matin" in export.stdout
        assert (tmp_path / "copy.db").stat().st_size > 0

        # None of them has loosened the lock.
        second = await clinic.command("run", PORT="0")
        assert second.returncode == 2
        assert "another worker is running" in second.stderr
        await camille.is_owed_nothing()
        assert await worker.metric("creneau_sends_total", channel="telegram", outcome="RetryLater") is None


async def test_sigterm_finishes_the_turn_in_hand(tmp_path):
    async with open_clinic(tmp_path, whatsapp=False, model=True) as clinic:
        worker, mistral = await clinic.start(), clinic.mistral
        mistral.delay = 0.5
        patient = clinic.on_telegram("+33612345652")
        await patient.writes("un drainage le 27 janvier")
        await eventually(lambda: clinic.telegram.called("sendChatAction"), "the turn to begin")

        assert await worker.terminate() == 0
        (answer,) = patient.app.received
        assert "mercredi 27 janvier" in answer.text
        assert worker.events[-1]["event"] == "inactive"


async def test_a_worker_that_starts_without_its_sheet_still_answers(tmp_path):
    async with open_clinic(tmp_path, whatsapp=False, google=True) as clinic:
        clinic.google.fail(403, times=1000)
        await clinic.start()
        await clinic.on_telegram("+33612345654").asks("un drainage le 27 janvier", Phrase("handoff.sheet"))
        await clinic.reception.sees("🔔", Phrase("desk.reason.sheet"))

        clinic.google.recover()
        await clinic.reception.sees(Phrase("desk.service.up", service="Le planning"))
        await clinic.on_telegram("+33612345655").asks("un drainage le 27 janvier", "mercredi 27 janvier")


async def test_the_procfile_runs_under_honcho(tmp_path):
    async with open_clinic(tmp_path) as clinic:
        web = Worker(clinic.folder, clinic.variables)
        clinic.twilio.targets.append(web.url)
        path = f"{CRENEAU.parent}:{environment()['PATH']}"
        command = [CRENEAU.with_name("honcho"), "--app-root", clinic.folder, "--procfile", PROCFILE, "start"]
        variables = environment(**web.variables, HOST="127.0.0.1", CLINIC=str(clinic.folder), PATH=path)
        honcho = await asyncio.create_subprocess_exec(*command, env=variables, stdout=subprocess.PIPE)
        try:
            await eventually(lambda: clinic.telegram.called("getUpdates"), "the worker to poll")
            await clinic.on_whatsapp("+33612345653").is_owed_nothing()
        finally:
            if honcho.returncode is None:
                honcho.send_signal(signal.SIGTERM)  # which it passes on, and follows with SIGKILL if need be
            output, _ = await honcho.communicate()
        assert "web.1 stopped (rc=0)" in output.decode()
