import pytest

from adapters.store.backup import back_up, restore
from adapters.store.conversations import Conversation
from adapters.store.engine import database_url
from adapters.store.store import Store
from bot.testing import Harness
from domain.dialogue.state import Dialogue
from domain.errors import BadInput
from tests.clinic import CAMILLE, NADIA, NOW
from tests.conversations.steps import book, reach_read_back


@pytest.mark.slow
def test_a_backup_taken_while_working_carries_on_in_either_database(clinic, store, tmp_path, request):
    book(clinic.patient(CAMILLE))
    reach_read_back(clinic.patient(NADIA), "un peeling vendredi à 15h")
    (tmp_path / "new").mkdir()
    other = (
        None
        if store.engine.dialect.name == "postgresql"
        else request.getfixturevalue("postgres").new_database()
    )

    rows = back_up(store, tmp_path / "backup.db")
    restored = Store(database_url(tmp_path / "new", other))

    assert restore(restored, tmp_path / "backup.db") == rows
    with Harness(clinic.clinic, clinic.sheet, NOW, store=restored) as again:
        assert again.patient(NADIA).says("oui").event("booked")
        assert "arrivée à 14h45" in again.patient(CAMILLE).says("c'est quand mon rdv ?").text


def test_nothing_is_ever_overwritten(store, tmp_path):
    back_up(store, tmp_path / "backup.db")
    with store.transaction() as tx:
        tx.conversations.add(Conversation("terminal", CAMILLE, Dialogue()))

    with pytest.raises(BadInput, match="exists already"):
        back_up(store, tmp_path / "backup.db")
    with pytest.raises(BadInput, match="not empty"):
        restore(store, tmp_path / "backup.db")


@pytest.mark.parametrize("content", [b"", b"not a database"])
def test_a_file_that_is_no_backup_is_refused(store, tmp_path, content):
    (tmp_path / "other").write_bytes(content)

    with pytest.raises(BadInput, match="not a backup"):
        restore(store, tmp_path / "other")
