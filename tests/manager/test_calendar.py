"""The `.ics` is written by icalendar, and read back here by vobject."""

from datetime import UTC, date, datetime, timedelta

import pytest
import vobject

from bot.testing import Harness
from domain.errors import Undeliverable
from domain.messages import calendar_media
from tests.clinic import NOW, PAUL, Grid, at, settings
from tests.conversations.steps import book, reach_read_back
from tests.conversations.test_courses import WEEKS, booked
from tests.practice import PEOPLE, practice

ASK = "Ajoutez-le à mon agenda"


def attached(reply):
    return next((each.outgoing.media for each in reply.messages if each.outgoing.media), None)


def fetch(clinic, media):
    return clinic.run(clinic.rehearsal.worker.fetch(media)).decode()


def events(clinic, reply):
    return vobject.readOne(fetch(clinic, attached(reply))).vevent_list


def move(patient, request):
    patient.says(request)
    patient.says("1")
    return patient.says("oui")


def test_it_starts_at_the_arrival_and_names_no_treatment(clinic, camille):
    assert not attached(book(camille))

    reply = camille.says(ASK)

    (event,) = events(clinic, reply)
    assert event.dtstart.value == datetime(2027, 1, 14, 13, 45, tzinfo=UTC)
    assert event.dtend.value - event.dtstart.value == timedelta(minutes=45)
    assert event.location.value == "1 rue des Essais, Lyon" and "Cabinet Test" in event.summary.value
    assert "peeling" not in fetch(clinic, attached(reply)).lower() and not reply.handoff


def test_the_hour_holds_across_a_change_of_clocks():
    name = "Dr Roy; Laser, Peau \\ Soins"
    grid = Grid.new(settings(clinic={"name": name}), days=[date(2027, 3, 26), date(2027, 3, 29)])
    for day in (26, 29):
        grid.write(datetime(2027, 3, day, 10), "Paul Durand - LED - 06 39 98 00 03")

    with Harness(grid.clinic, grid, datetime(2027, 3, 22, 9)) as clinic:
        winter, summer = events(clinic, clinic.patient(PAUL).says(ASK))

    assert winter.dtstart.value == datetime(2027, 3, 26, 9, tzinfo=UTC)
    assert summer.dtstart.value == datetime(2027, 3, 29, 8, tzinfo=UTC)
    assert winter.uid.value != summer.uid.value and name in winter.summary.value


@pytest.mark.parametrize("by_reception", [False, True])
def test_a_move_then_a_cancellation_update_the_same_event(clinic, camille, nadia, by_reception):
    patient = nadia if by_reception else camille
    if not by_reception:
        book(camille)
    first = patient.says(ASK)
    versions = events(clinic, first)

    versions += events(clinic, move(patient, "déplacez mon rendez-vous à vendredi 15 à 11h"))
    assert vobject.readOne(fetch(clinic, attached(first))).vevent.dtstart.value.day == 15
    patient.says("annulez mon rendez-vous")
    versions += events(clinic, patient.says("oui"))

    assert len({each.uid.value for each in versions}) == 1
    assert [(each.sequence.value, each.status.value) for each in versions] == [
        ("0", "CONFIRMED"),
        ("1", "CONFIRMED"),
        ("2", "CANCELLED"),
    ]


def test_it_holds_every_session_of_a_course_and_follows_their_cancellation():
    grid = practice(PEOPLE, days=WEEKS, max_sessions=20)

    with Harness(grid.clinic, grid, NOW) as clinic:
        camille = booked(clinic)
        sessions = events(clinic, camille.says(ASK))
        camille.says("annulez toutes mes séances")
        after = events(clinic, camille.says("oui"))

    assert [each.dtstart.value.day for each in sessions] == [12, 14, 19, 21, 26, 28]
    assert len({each.uid.value for each in sessions}) == 6
    assert {(each.uid.value, each.status.value) for each in after} == {
        (each.uid.value, "CANCELLED") for each in sessions
    }


def test_receptions_move_reaches_it_once_the_patient_is_told(clinic, camille):
    book(camille)
    camille.says(ASK)
    clinic.sheet.cut_and_paste(clinic.sheet.ours()[0], "Fri 10:00")
    assert not attached(clinic.wait())

    (event,) = events(clinic, clinic.reception.taps("desk.button.tell"))

    assert event.dtstart.value == datetime(2027, 1, 15, 9, tzinfo=UTC)


def test_asked_before_the_yes_it_comes_with_the_confirmation(clinic, camille):
    reach_read_back(camille)

    asked = camille.says(ASK)

    assert not attached(asked) and asked.awaiting == "confirmation"
    assert len(events(clinic, camille.says("oui"))) == 1


def test_another_question_beside_it_still_reaches_reception(nadia):
    assert not nadia.says("Pouvez-vous l'ajouter à mon agenda ?").handoff

    reply = nadia.says(f"{ASK}. Vous prenez la carte vitale ?")

    assert attached(reply) and reply.handoff == "question"


def test_with_no_appointment_it_says_that_none_was_found(camille):
    reply = camille.says(ASK)

    assert not attached(reply) and reply.said("list.none_found")


def test_a_link_cannot_be_guessed_and_ends_with_its_week_or_with_forget(clinic, nadia):
    media = attached(nadia.says(ASK))
    conversation, _, secret = media.ref.partition("-")
    assert len(secret) >= 22

    def refused(ref):
        with pytest.raises(Undeliverable):
            fetch(clinic, calendar_media(ref))

    for ref in (f"{conversation}-", f"{conversation}-{secret[::-1]}", f"9-{secret}", f"{conversation}-é", ""):
        refused(ref)
    clinic.clock.set(at("next Mon 9:00"))
    refused(media.ref)
    renewed = attached(nadia.says(ASK))
    assert fetch(clinic, renewed)
    refused(media.ref)
    with clinic.rehearsal.worker.runtime.store.transaction() as tx:
        tx.privacy.forget(nadia.address)
    refused(renewed.ref)


def test_a_script_gets_the_file_with_the_message(creneau, tilleuls):
    texts = ("un peeling vendredi", "1", "Zoé Marchal", "oui", ASK)

    *_, last = creneau(
        "chat", tilleuls, "--jsonl", stdin=[{"from": PAUL, "text": each} for each in texts]
    ).lines

    file = last["messages"][0]["file"]
    assert file["name"] == "rendez-vous.ics" and vobject.readOne(file["text"]).vevent.dtstart.value.day == 15
