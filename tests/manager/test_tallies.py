"""Counts that depend on who wrote, and when."""

from adapters.channels.memory import MemoryChannel
from adapters.store.history import reading
from domain.report.figures import report_on
from domain.report.period import Period
from domain.report.tallies import tally
from domain.report.trail import Logged
from tests.clinic import CAMILLE, GREY, NOW, PAUL, YELLOW, at
from tests.conversations.steps import book
from tests.conversations.test_waiting_list import ON, fill_thursday, free, join


def report(clinic):
    period = Period(NOW.date(), at("next Sun 9:00").date())
    with reading(clinic.rehearsal.worker.runtime.store.engine) as history:
        return report_on(period, *history.around(period), clinic.clinic, clinic.sheet.read(), clinic.clock())


def test_one_number_on_two_channels_is_one_conversation_until_a_days_silence(open_clinic):
    clinic = open_clinic(channels=(MemoryChannel("other"),))
    for when, channel in (("Mon 10:00", "terminal"), ("Tue 9:59", "other"), ("Wed 9:59", "other")):
        clinic.clock.set(at(when))
        clinic.patient(PAUL, channel).says("bonjour")

    assert [day.day for day, _ in report(clinic).by_day] == [11, 13]


def test_a_conversation_that_starts_during_a_handoff_is_not_finished_alone(clinic, camille):
    camille.says("je veux parler à quelqu'un")
    clinic.clock.set(at("Wed 10:00"))
    camille.says("vous êtes là ?")
    clinic.reception.says("/close 1")
    clinic.clock.set(at("Fri 10:00"))
    camille.says("bonjour")

    found = report(clinic)

    assert (found.conversations, found.finished_alone, found.waits.longest) == (3, 1, 49 * 60)


def test_a_request_with_no_slot_counts_once_in_each_hour_that_would_have_suited(clinic, camille):
    clinic.sheet.fill("Thu 9:00", "Fri 19:00", GREY)
    camille.says("un peeling jeudi matin")
    camille.says("et vendredi ?")
    clinic.patient(PAUL).says("une LED jeudi à 10h45")

    found = report(clinic)

    assert found.no_slot == {"full": 2}
    assert found.no_slot_when == {(3, 8): 1, (3, 9): 1, (3, 10): 2, (3, 11): 1}


def test_a_yes_confirms_only_the_reminder_that_it_answers(clinic):
    camille = clinic.patient(CAMILLE)
    book(camille, "un drainage jeudi à 10h")
    clinic.wait(at("Tue 10:00"))
    first = clinic.button(CAMILLE, "Je serai")
    clinic.sheet.write("Fri 10:00", "Camille Martin - LED - 06 39 98 00 01")
    clinic.wait(at("Wed 10:00"))

    for _ in range(2):
        camille.says(choice=first)

    assert (report(clinic).reminded, report(clinic).confirmed) == (2, 1)


def test_a_medical_question_is_never_quoted(clinic, camille):
    reply = camille.says("je peux faire du sport le lendemain des injections ou c'est déconseillé ?")

    found = report(clinic)

    assert reply.handoff == "medical" and not found.unknown_treatments and not found.unanswered


def test_a_wish_on_the_waiting_list_found_no_slot_and_then_refills_one(open_clinic):
    clinic = fill_thursday(open_clinic(ON))
    camille = join(clinic.patient(CAMILLE))
    free(clinic)
    camille.says("oui")
    camille.says("oui")

    found = report(clinic)

    assert (found.changes, found.no_slot) == ({"booked": 1, "refilled": 1}, {"full": 1})


def test_a_full_diary_is_counted_though_the_patient_declines_to_wait(open_clinic):
    clinic = open_clinic(ON)
    clinic.sheet.fill("Mon 0:00", "next Sun 0:00", YELLOW)

    assert not clinic.patient(CAMILLE).says("un drainage le soir").handoff
    assert report(clinic).no_slot_when == {(None, hour): 1 for hour in (17, 18, 19)}


def test_a_question_passed_on_by_a_tap_is_quoted_as_it_was_typed():
    said = [
        ("message", "read", "c'est réservé ?"),
        ("message", "button", "Demander"),
        ("handoff", "question", ""),
    ]
    records = [
        Logged(n, NOW, type, rule, "", None, {}, "contact", None, {"text": text})
        for n, (type, rule, text) in enumerate(said)
    ]

    assert [each.source.text for each in tally(records) if each.source] == ["c'est réservé ?"]
