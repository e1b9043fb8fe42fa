"""Who an appointment is for, and what a patient says of one that stands."""

import pytest

from tests.clinic import PAUL
from tests.conversations.steps import book, reach_read_back


@pytest.fixture
def girards(clinic):
    clinic.sheet.write("Thu 10:00", "Anne Girard - peeling - 06 39 98 00 03")
    clinic.sheet.write("Fri 10:00", "Lucie Girard - LED - 06 39 98 00 03")
    clinic.wait()
    return clinic.patient(PAUL)


@pytest.mark.parametrize(
    "texts",
    [
        ["un drainage mercredi", "pour Lucie"],
        ["un drainage mercredi", "c'est pour Lucie"],
        ["a drainage on Wednesday", "it's for Lucie"],
        ["un drainage mercredi pour Lucie Girard"],
    ],
)
def test_a_first_name_says_whose_booking_it_is_on_a_shared_phone(clinic, girards, texts):
    for text in [*texts, "1", "oui"]:
        girards.says(text)

    assert [entry.name for entry in clinic.sheet.ours()] == ["Lucie Girard"]


def test_a_namesake_is_not_taken_for_someone_on_that_phone(girards):
    assert girards.says("un drainage mercredi pour Lucie Martin").awaiting == "name"


@pytest.mark.parametrize(
    "texts",
    [["annulez le rdv d'Anne"], ["annulez mon rdv", "celui d'Anne"], ["annulez mon rdv", "Anne Girard"]],
)
def test_a_first_name_says_whose_appointment_to_cancel(girards, texts):
    *_, reply = map(girards.says, texts)

    assert reply.awaiting == "confirmation" and "Anne Girard, jeudi 14" in reply.text


@pytest.mark.parametrize(
    "text", ["Bonjour je suis Lucie Girard, un peeling jeudi", "I'm Lucie Girard, a peel please"]
)
def test_a_name_given_unasked_is_not_asked_again(clinic, text):
    lucie = clinic.patient(PAUL)
    lucie.says(text)

    assert "Lucie Girard" in lucie.says("1").text


@pytest.mark.parametrize("text", ["à quelle heure je dois arriver ?", "What time should I arrive?"])
def test_the_arrival_time_is_told_again(camille, text):
    book(camille)

    reply = camille.says(text)

    assert not reply.handoff and ("14h45" in reply.text or "2:45" in reply.text or "14:45" in reply.text)


def test_the_read_back_answers_when_to_arrive(camille):
    reach_read_back(camille)

    assert camille.says("à quelle heure je dois arriver ?").text.startswith("Je récapitule")


@pytest.mark.parametrize(
    ("text", "agreed"),
    [("je confirme mon rdv de mardi 19 à 10h", True), ("je confirme mon rdv de mercredi 20", False)],
)
def test_a_patient_who_confirms_unasked_hears_what_the_diary_says(nadia, text, agreed):
    reply = nadia.says(text)

    assert "mardi 19 janvier à 10h00" in reply.text and bool(reply.event("attending")) == agreed


@pytest.mark.parametrize("marked", ["ANNULÉ {}", "annulé {}", "{} (absente)"])
def test_receptions_mark_beside_the_name_takes_a_booking_away(clinic, camille, marked):
    book(camille)
    cell = clinic.sheet.ours()[0].cells[0]
    name, rest = cell.text.split("\n", 1)
    clinic.sheet.type(cell.place, f"{marked.format(name)}\n{rest}")

    assert clinic.wait().said("desk.edit.untold")
    assert camille.says("mes rdv").said("list.none_found")


def test_a_surname_is_no_such_mark(clinic):
    jean = clinic.patient(PAUL)
    for text in ("un peeling jeudi à 15h", "1", "Jean Absent", "oui"):
        jean.says(text)

    assert "jeudi 14 janvier" in jean.says("mes rdv").text
