import asyncio
import signal

import pytest

from tests.channels.loopback import until
from tests.command_line import NOW, invoke
from tests.servers.instance import CRENEAU, environment


def test_it_says_what_it_will_do_and_prints_each_step(tilleuls, monkeypatch, capsys):
    done = invoke(monkeypatch, capsys, ["selftest", tilleuls, "--json"], "", NOW)

    assert done.status == 0 and done.err.index("temporary copy") < done.err.index("passed")
    assert all(each.keys() == {"service", "step", "ok", "outcome", "message"} for each in done.json)
    skipped = [each["service"] for each in done.json if each["outcome"] == "skipped"]
    assert skipped == ["storage", "telegram", "whatsapp", "mistral"]


@pytest.mark.parametrize(("file", "status"), [("creneau.db", 2), ("planning.xlsx", 1)])
def test_a_failure_sets_the_exit_status(tilleuls, monkeypatch, capsys, file, status):
    (tilleuls / "planning.xlsx").write_bytes(b"x" * 8192)
    (tilleuls / file).write_bytes(b"x" * 8192)

    assert invoke(monkeypatch, capsys, ["selftest", tilleuls], "", NOW).status == status


@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
async def test_a_signal_takes_the_card_away(rig, number):
    group = rig.clinic.telegram.chats[rig.clinic.telegram.group]
    variables = environment(**rig.clinic.variables)
    process = await asyncio.create_subprocess_exec(CRENEAU, "selftest", rig.clinic.folder, env=variables)
    try:
        await until(lambda: rig.clinic.telegram.called("getUpdates"), 120)
    finally:
        process.send_signal(number)

    assert await process.wait() == 130 and group.from_bot and not group.messages
