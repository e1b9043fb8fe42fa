"""Two instances on one PostgreSQL: one works, and the other stands by."""

import asyncio
import signal
import threading
import time

import psycopg
import pytest
import pytest_asyncio

from tests.end_to_end.clinic import open_clinic
from tests.end_to_end.people import Phrase
from tests.end_to_end.waiting import PATIENCE, eventually

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def clinic(tmp_path_factory, postgres):
    folder = tmp_path_factory.mktemp("postgresql")
    async with open_clinic(folder, google=True, database=postgres.new_database()) as clinic:
        # Together, so that they also race to create the tables.
        await asyncio.gather(clinic.start(active=False), clinic.start(active=False))
        yield clinic


async def roles(clinic):
    """The active instance and the standby, once both are healthy. One that has exited is started again."""
    for worker in clinic.workers:
        if worker.process.poll() is not None:
            worker.start()
    clinic.twilio.targets = [worker.url for worker in clinic.workers]

    async def settled():
        states = [(await each.health(), each) for each in clinic.workers]
        by_role = {state["role"]: each for state, each in states if state.get("ok")}
        return len(by_role) == 2 and by_role

    found = await eventually(settled, "one active instance and one standby")
    return found["active"], found["standby"]


async def takes_over(standby, cause):
    since = time.monotonic()
    await standby.becomes(role="active")
    print(f"takeover after {cause}: {time.monotonic() - since:.1f} s")  # shown by `pytest -rP`


def audit_trail(clinic):
    with psycopg.connect(clinic.variables["DATABASE_URL"]) as database:
        return database.execute("SELECT id, type FROM audit ORDER BY id").fetchall()


async def test_the_standby_accepts_webhooks_and_takes_over_after_a_kill(clinic):
    active, standby = await roles(clinic)
    clinic.twilio.targets = [standby.url]
    camille, on_telegram = clinic.on_whatsapp("+33612345601"), clinic.on_telegram("+33612345692")
    turns = standby.logged("turn")
    await camille.gets_to_the_read_back("un peeling le 26 janvier")
    assert standby.logged("turn") == turns
    await clinic.twilio.settled()

    active.kill()
    await camille.writes("oui")
    await on_telegram.writes("quelle est votre adresse ?")
    await takes_over(standby, "a kill")
    await camille.is_told(Phrase("booked"), "mardi 26 janvier")
    await on_telegram.reads("12 allée des Exemples")
    assert len(clinic.cells_with("Camille Martin\nPeeling\n06 12 34 56 01\narrivée")) == 1


async def test_a_frozen_worker_changes_nothing_once_woken(clinic):
    frozen, standby = await roles(clinic)
    clinic.twilio.targets = [standby.url]
    jade = clinic.on_whatsapp("+33612345691")
    await jade.gets_to_the_read_back("un drainage le 21 janvier", "Jade Moulin")

    # The worst moment: its batch has left, and will reach Google only after the other has done the work.
    held, late, answered = threading.Event(), threading.Event(), threading.Event()

    def freeze(call):
        if call.kind == "batchUpdate" and not held.is_set():
            frozen.signal(signal.SIGSTOP)
            held.set()
            late.wait(3 * PATIENCE)
            clinic.google.after_call = lambda done: done is call and answered.set()

    clinic.google.before_call = freeze
    try:
        await jade.writes("oui")
        await eventually(held.is_set, "the batch")
        await takes_over(standby, "a freeze")
        await jade.is_told(Phrase("booked"))
        await jade.asks("finalement j'annule mon rendez-vous", Phrase("read_back.cancel"))
        await jade.asks("oui", Phrase("cancelled"))
    finally:
        late.set()
    await eventually(answered.is_set, "the late batch")
    await clinic.twilio.settled()
    assert await standby.terminate() == 0

    def refusals():
        return sum(each.get("cause") == "LeaseLost" for each in frozen.events)

    clinic.twilio.targets, trail, before = [frozen.url], audit_trail(clinic), refusals()
    # Its next renewal would tell it the truth at once. With that held back, only the fence can stop it.
    with psycopg.connect(clinic.variables["DATABASE_URL"]) as database:
        database.execute("LOCK TABLE lease IN SHARE MODE")
        frozen.signal(signal.SIGCONT)
        await jade.writes("quelle est votre adresse ?")
        await eventually(lambda: refusals() > before, "a commit to be refused")
        assert audit_trail(clinic) == trail
    assert clinic.cells_with("Jade Moulin") == {}

    # It takes a new lease, and is still fit to serve.
    await jade.reads("12 allée des Exemples")
    await jade.gets_to_the_read_back("un drainage le 21 janvier")
    await jade.asks("oui", Phrase("booked"))
    assert len(clinic.cells_with("Jade Moulin")) == 1


async def test_both_report_a_lost_database_and_reconnect(clinic, postgres):
    await roles(clinic)
    on_whatsapp, on_telegram = clinic.on_whatsapp("+33612345693"), clinic.on_telegram("+33612345694")
    await on_whatsapp.is_owed_nothing()
    await clinic.twilio.settled()
    await asyncio.to_thread(postgres.stop)
    try:
        await on_telegram.writes("quelle est votre adresse ?")
        message = await on_whatsapp.writes("quelle est votre adresse ?")
        assert not await clinic.twilio.redeliver(message)  # so Twilio knows to try again
        for worker in clinic.workers:
            await worker.becomes(status=503, ok=False)
    finally:
        await asyncio.to_thread(postgres.start)

    workers = await roles(clinic)
    await on_telegram.reads("12 allée des Exemples")
    for worker in workers:
        clinic.twilio.targets = [worker.url]
        assert await clinic.twilio.redeliver(message)
    await on_whatsapp.reads("12 allée des Exemples")
    await on_whatsapp.is_owed_nothing()
