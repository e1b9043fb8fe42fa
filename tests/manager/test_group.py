"""The morning's summary and `/report`."""

import threading

import pytest

from bot.worker import week_report
from domain.messages import DeskMessage, PatientMessage
from tests.clinic import CAMILLE, GREY, NADIA, PAUL, at
from tests.conversations.steps import book


@pytest.fixture
def clinic(open_clinic):
    return open_clinic({"reception": {"digest": "08:00"}})


def test_the_summary_names_who_has_not_confirmed_what_waits_and_the_gaps(clinic):
    camille, paul = clinic.patient(CAMILLE), clinic.patient(PAUL)
    book(camille, "un drainage vendredi à 10h")
    book(paul, "un drainage vendredi à 15h")
    clinic.sheet.write("Fri 9:15", "Mme Roy - peeling")
    clinic.sheet.fill("Fri 12:00", "Fri 14:00", GREY)
    clinic.wait(at("Wed 10:00"))
    camille.says("oui")
    clinic.wait(at("Thu 22:00"))
    clinic.patient(NADIA).says("je veux parler à quelqu'un")

    assert clinic.wait(at("Fri 7:59")).desk == ""
    summary = clinic.wait(at("Fri 8:00")).desk

    assert "vendredi 15 janvier : 3 rendez-vous" in summary
    assert "• 15h00 · Paul Durand · 06 39 98 00 03 · Salle 2" in summary and "Camille" not in summary
    assert "Confirmés : 1. Sans rappel de l'assistant : 1." in summary
    assert "Nadia Benali · 06 39 98 00 02 · Demande une personne · attend depuis 10 h" in summary
    assert "• Salle 1 · 10h00–12h00, 14h00–19h00\n• Salle 2 · 9h00–10h00, 10h45–12h00, 14h00–15h00" in summary
    assert clinic.wait(at("Fri 8:01")).desk == ""


def test_an_appointment_removed_since_its_reminder_is_not_chased(clinic):
    book(clinic.patient(PAUL), "un drainage vendredi à 15h")
    clinic.wait(at("Wed 10:00"))
    clinic.sheet.erase(clinic.sheet.ours()[0])
    clinic.wait(at("Thu 10:00"))

    assert "N'ont pas répondu" not in clinic.wait(at("Fri 8:00")).desk


def test_nothing_is_posted_on_a_closed_day_or_after_closing(clinic):
    clinic.sheet.fill("Wed 0:00", "Wed 23:00", GREY)

    posted = [
        when for when in ("Tue 15:00", "Wed 8:00", "Thu 20:00", "Sun 8:00") if clinic.wait(at(when)).desk
    ]

    assert posted == ["Tue 15:00"]


def test_there_is_no_summary_unless_it_is_set(open_clinic):
    assert open_clinic().wait(at("Tue 8:30")).desk == ""


@pytest.mark.parametrize("discreet", [False, True])
def test_report_gives_the_last_seven_days(open_clinic, discreet):
    clinic = open_clinic({"reception": {"discreet": discreet}})
    book(clinic.patient(PAUL))
    clinic.wait(at("Tue 10:00"))
    clinic.patient(NADIA).says("Vous prenez la carte vitale ?")
    clinic.wait(at("Sun 10:00"))

    week = clinic.reception.says("/report").desk
    clinic.wait(at("next Mon 10:00"))

    assert "Conversations : 2" in week and "Rendez-vous pris : 1" in week
    assert ("carte vitale" in week) is not discreet
    assert "Conversations : 1" in clinic.reception.says("/report").desk


def test_patients_are_answered_while_it_is_counted(clinic, monkeypatch):
    answered, count = threading.Event(), week_report.report_on
    clinic.rehearsal.worker.runtime.channels["terminal"].on_send = lambda *_: answered.set()

    def slowly(*arguments):
        assert answered.wait(20)
        return count(*arguments)

    monkeypatch.setattr(week_report, "report_on", slowly)
    events = DeskMessage("a", "a", command="report"), PatientMessage("b", "terminal", PAUL, "bonjour")

    assert "📊" in clinic.step(clinic.rehearsal.deliver(*events)).desk
