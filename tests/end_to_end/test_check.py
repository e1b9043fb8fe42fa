"""`creneau check` against every service at once: sound, wrongly set up, and away."""

import json

import pytest

from tests.end_to_end.clinic import MONDAY, open_clinic


@pytest.fixture
async def clinic(tmp_path):
    async with open_clinic(tmp_path, model=True, google=True) as clinic:
        yield clinic


async def check(clinic, **variables):
    """The exit status, and each service's complaints."""
    done = await clinic.command("check", "--json", "--now", MONDAY, **variables)
    settings = clinic.variables | variables
    for name in ("TELEGRAM_BOT_TOKEN", "TWILIO_AUTH_TOKEN", "MISTRAL_API_KEY"):
        assert settings[name] not in done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    findings = json.loads(done.stdout)["services"]
    complaints = dict.fromkeys((each["service"].lower() for each in findings), "")
    for each in findings:
        complaints[each["service"].lower()] += "" if each["ok"] else each["message"]
    return done.returncode, complaints


async def test_it_says_what_to_mend_until_all_is_well(clinic):
    group = clinic.telegram.chats[clinic.telegram.group]
    group.bot_status = "member"
    clinic.google.before_call = lambda call: call.kind == "batchUpdate" and clinic.google.fail(403)
    status, complaints = await check(clinic, MISTRAL_MODEL="mistral-imaginary")
    assert status == 1
    assert "administrator" in complaints["telegram"]
    assert "creneau templates" in complaints["whatsapp"]
    assert "MISTRAL_MODEL" in complaints["mistral"]
    assert "as an editor" in complaints["google sheets"]

    group.bot_status = "administrator"
    clinic.google.before_call = lambda call: None
    assert (await clinic.command("templates")).returncode == 0
    assert await check(clinic) == (0, {"google sheets": "", "mistral": "", "telegram": "", "whatsapp": ""})
    assert group.from_bot == clinic.twilio.called("send") == []


async def test_it_names_each_key_that_is_refused(clinic):
    keys = {
        "TELEGRAM_BOT_TOKEN": "1:mistyped",
        "TWILIO_AUTH_TOKEN": "mistyped",
        "MISTRAL_API_KEY": "mistyped",
    }
    status, complaints = await check(clinic, **keys)
    assert status == 1
    for service, name in zip(("telegram", "whatsapp", "mistral"), keys, strict=True):
        assert name in complaints[service]


async def test_it_tells_an_outage_from_a_wrong_key(clinic):
    clinic.mistral.down = 503
    for server in (clinic.telegram, clinic.twilio):
        server.fail("error", times=100, on="")
    status, complaints = await check(clinic)
    assert status == 1
    assert all("network" in complaints[service] for service in ("telegram", "whatsapp", "mistral"))


async def test_it_says_to_share_a_sheet_that_it_cannot_read(clinic):
    clinic.google.fail(403, times=100)
    refused = await clinic.command("check")
    assert refused.returncode == 2
    (cause,) = refused.stderr.splitlines()
    assert "share the Google Sheet" in cause
