"""What reception stated or decided holds: an entry's length, the quiet hours, an absence across a restore."""

import pytest

from adapters.store.backup import back_up, restore
from adapters.store.engine import database_url
from adapters.store.store import Store
from bot.testing import Harness
from tests.clinic import CAMILLE, NOW, at
from tests.conversations.steps import book
from tests.practice import practice


def test_a_move_is_offered_only_where_the_stated_length_fits():
    grid = practice()
    grid.write("Thu 9:00", "Camille Martin périnée (2h) 06 39 98 00 01", "Marie")
    grid.write("Fri 10:00", "Alice Morin kiné", "Marie")
    with Harness(grid.clinic, grid, NOW) as clinic:
        camille = clinic.patient(CAMILLE)
        offered = camille.says("déplacer mon rdv à vendredi 9h").offered

        assert offered and not any(slot.overlaps(at("Fri 10:00"), at("Fri 10:30")) for slot in offered)
        assert at("Fri 9:00") not in [slot.start for slot in offered]
        camille.says("1")
        assert camille.says("oui").event("moved")


def test_a_patient_is_not_told_of_an_edit_at_night(clinic, camille):
    book(camille)
    clinic.sheet.erase(clinic.sheet.ours()[0])
    clinic.wait(at("Mon 23:30"))

    refused = clinic.reception.taps("Prévenir")
    assert refused.desk and not refused.text

    clinic.wait(at("Tue 10:00"))
    assert clinic.reception.taps("Prévenir").offered


@pytest.mark.slow
def test_an_absence_carries_on_after_a_restore(tmp_path):
    grid = practice()
    grid.write("Thu 9:00", "Camille Martin kiné 06 39 98 00 01", "Thomas")
    grid.write("Thu 11:00", "Yves Nicolas kiné", "Thomas")
    for folder in ("old", "new"):
        (tmp_path / folder).mkdir()
    old, new = (Store(database_url(tmp_path / folder, None)) for folder in ("old", "new"))
    with Harness(grid.clinic, grid, NOW, store=old) as clinic:
        clinic.patient(CAMILLE).says("bonjour")
        card = clinic.reception.says("/absent Thomas jeudi").messages[-1]
        clinic.reception.says(choice=card.buttons[0].id)
        before = clinic.reception.says("/open").desk
        back_up(old, tmp_path / "backup.db")

    restore(new, tmp_path / "backup.db")

    with Harness(grid.clinic, grid, NOW, store=new) as again:
        assert "Thomas" in before and again.reception.says("/open").desk == before
        offered = again.patient("+33639980009").says("kiné jeudi avec Thomas").offered
        assert not any(slot.room == "Thomas" and slot.start.weekday() == 3 for slot in offered)
        again.patient(CAMILLE).says("1")
        assert again.patient(CAMILLE).says("oui").event("moved")
