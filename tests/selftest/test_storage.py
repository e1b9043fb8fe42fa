import pytest
from sqlalchemy import text

from adapters.store.marks import Marks
from tests.servers.postgres import PgBouncer


async def test_a_sound_database_passes_and_keeps_no_trace(rig, database_setting):
    variables = {"DATABASE_URL": database_setting or ""}

    results = await rig.run("storage", **variables)

    assert results.having("passed") == ["whole", "lasts", *(["timeouts"] if database_setting else [])]
    store = rig.site(**variables).open_store()
    with store.engine.connect() as connection:
        assert connection.scalar(text("SELECT count(*) FROM marks")) == 0
    store.close()


async def test_damage_is_named_and_the_channels_are_left_alone(rig):
    (rig.clinic.folder / "creneau.db").write_bytes(b"x" * 8192)

    assert "creneau restore" in (await rig.run("storage")).failure("whole")
    assert (await rig.run("telegram"))["bot"].message == "It needs the database."


async def test_a_disk_that_is_discarded_is_named(rig):
    assert "DATABASE_URL" in (await rig.run("storage", DYNO="run.1")).failure("lasts")


async def test_a_row_that_does_not_last_is_named(rig, monkeypatch):
    monkeypatch.setattr(Marks, "set", lambda *_: True)

    assert "was gone" in (await rig.run("storage")).failure("lasts")


@pytest.mark.slow
async def test_timeouts_that_do_not_apply_are_named(rig, postgres, monkeypatch):
    monkeypatch.setattr("adapters.store.engine._SET_TIMEOUTS", "SELECT 1")

    results = await rig.run("storage", DATABASE_URL=postgres.new_database())

    assert "idle_in_transaction_session_timeout is 0" in results.failure("timeouts")


@pytest.mark.slow
async def test_a_pooler_in_statement_mode_gives_its_own_reason(rig, postgres, pgbouncer):
    with PgBouncer(postgres, "statement") as pooler:
        results = await rig.run("storage", DATABASE_URL=pooler.new_database())

    assert "statement pooling mode" in results.failure("whole")
