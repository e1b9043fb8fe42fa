"""Reminders, and what becomes of messages that do not simply go."""

from datetime import date, datetime, timedelta

import pytest

from bot.testing import Harness, MemoryChannel
from bot.worker import patient_turn
from bot.worker.flood import Flood
from bot.worker.posting import split
from domain.errors import OutcomeUnknown, RetryLater, Undeliverable, Unreachable
from domain.messages import Delivery, PatientMessage, Receipt, Traits
from tests.clinic import CAMILLE, GREY, NADIA, PAUL, Grid, at
from tests.conversations.steps import book


@pytest.fixture
def line(clinic):
    return clinic.rehearsal.worker.runtime.channels["terminal"]


@pytest.fixture
def on_whatsapp(open_clinic):
    clinic = open_clinic(channels=(MemoryChannel("whatsapp", Traits(1200, timedelta(hours=24))),))
    return clinic.patient(CAMILLE, "whatsapp")


def test_a_reminder_goes_once_with_the_arrival_time_and_no_treatment(clinic, camille):
    book(camille)

    assert not clinic.wait(at("Tue 8:00")).text
    (reminder,) = clinic.wait(at("Tue 9:00")).messages

    assert "jeudi 14 janvier à 14h45" in reminder.text and "eeling" not in reminder.text
    assert not clinic.wait(at("Wed 9:00")).text
    assert camille.taps("button.attend").event("attending")


@pytest.mark.parametrize(("button", "awaiting"), [("Déplacer", "choice"), ("Annuler", "confirmation")])
def test_a_reminders_buttons_start_a_change(clinic, camille, button, awaiting):
    book(camille)
    clinic.wait(at("Tue 9:00"))

    assert camille.taps(button).awaiting == awaiting
    assert len(clinic.sheet.writes) == 1


def test_receptions_entries_are_reminded_only_to_patients_who_have_written(clinic, nadia):
    clinic.sheet.write("next Tue 11:00", "Paul Durand led 0639980003")
    nadia.says("bonjour")

    (reminder,) = clinic.wait(at("Sun 10:00")).messages

    assert reminder.to == NADIA and "mardi 19 janvier à 10h00." in reminder.text


@pytest.mark.parametrize(
    "edit",
    [
        lambda sheet: sheet.erase(sheet.ours()[0]),
        lambda sheet: sheet.cut_and_paste(sheet.ours()[0], "next Thu 10:00"),
        lambda sheet: sheet.fill("Thu 9:00", "Thu 19:00", GREY),
        lambda sheet: setattr(sheet, "down", True),
    ],
    ids=["deleted", "moved", "painted closed", "unreadable"],
)
def test_a_reminder_is_checked_against_the_sheet(open_clinic, edit):
    clinic = open_clinic(refresh_seconds=3600)
    book(clinic.patient(CAMILLE))

    edit(clinic.sheet)

    assert not clinic.wait(at("Tue 9:00")).text


def test_a_reminder_held_up_by_an_outage_never_carries_an_old_time(clinic, camille, line):
    book(camille)
    line.failures.extend([RetryLater("down")] * 50)
    clinic.wait(at("Tue 9:00"))
    clinic.sheet.cut_and_paste(clinic.sheet.ours()[0], "Thu 10:00")
    clinic.wait()

    line.failures.clear()

    assert [message.text.count("à 10h00") for message in clinic.wait().messages if message.to == CAMILLE] == [
        1
    ]


def test_stop_ends_reminders_and_her_replies_until_start(clinic, camille):
    book(camille)
    camille.says("accueil")

    assert "START" in camille.says("STOP").text
    assert not clinic.wait(at("Tue 9:00")).text
    refused = clinic.reception.replies("Bonjour")
    assert not refused.text and refused.said("desk.delivery.failed")
    camille.says("START")
    assert clinic.wait(at("Tue 10:00")).event("reminded")


def test_a_cancellation_beside_a_stop_is_not_lost(camille):
    book(camille)

    reply = camille.says("annulez mon rendez-vous et arrêtez de m'écrire")

    assert reply.event("stopped") and reply.said("read_back.cancel")
    assert camille.says("oui").event("cancelled")


def test_a_reminder_between_the_read_back_and_the_yes_voids_the_yes(clinic, nadia):
    clinic.wait(at("Sun 8:55"))
    nadia.says("je voudrais réserver un peeling le 21 à 15h")
    nadia.says("1")
    assert clinic.wait(at("Sun 9:00")).event("reminded")

    nadia.says("oui")

    assert clinic.sheet.writes == []


def test_the_clocks_changing_moves_no_time():
    grid = Grid.new(days=[date(2027, 3, 26), date(2027, 3, 30)])
    with Harness(grid.clinic, grid, datetime(2027, 3, 26, 9)) as clinic:
        confirmation = book(clinic.patient(PAUL), "un peeling le 30 mars à 15h").text
        reminder = clinic.wait(datetime.fromisoformat("2027-03-28T07:00+00:00")).text

    assert "14h45" in confirmation and "14h45" in reminder and "14:45" in grid.ours()[0].text


def test_outside_the_window_her_text_is_held_behind_one_template(on_whatsapp):
    clinic = on_whatsapp.harness
    on_whatsapp.says("accueil")
    clinic.wait(at("Wed 9:00"))

    first, second = clinic.reception.replies("Bonjour"), clinic.reception.replies("Vous êtes là ?")

    assert [
        each.outgoing.template.purpose for each in first.messages + second.messages if each.to == CAMILLE
    ] == ["reopen"]
    assert first.said("desk.delivery.held")
    assert on_whatsapp.says("oui").text == "Accueil : Bonjour\nAccueil : Vous êtes là ?"


def test_a_reminder_outside_the_window_is_a_template(on_whatsapp):
    book(on_whatsapp)

    (reminder,) = on_whatsapp.harness.wait(at("Tue 10:00")).messages

    assert reminder.outgoing.template.values == {
        "clinic": "Cabinet Test",
        "day": "jeudi 14 janvier",
        "time": "14h45",
    }


def receipt(clinic, sent, delivery):
    event = Receipt(f"{sent.ref}:{delivery}", sent.outgoing.id, delivery, sent.ref, "63024")
    return clinic.step(clinic.rehearsal.deliver(event))


def test_a_window_that_the_service_says_is_closed_holds_the_text_too(on_whatsapp):
    clinic = on_whatsapp.harness
    on_whatsapp.says("accueil")
    sent = clinic.reception.replies("Bonjour").messages[0]

    assert receipt(clinic, sent, Delivery.WINDOW_CLOSED).messages[0].outgoing.template.purpose == "reopen"
    assert on_whatsapp.says("oui").text == "Accueil : Bonjour"


def test_a_failure_reported_later_is_shown_to_reception_and_statuses_only_move_forward(on_whatsapp):
    clinic = on_whatsapp.harness
    first, second = (on_whatsapp.says("bonjour").messages[0] for _ in range(2))

    assert "63024" in receipt(clinic, first, Delivery.FAILED).desk
    receipt(clinic, second, Delivery.DELIVERED)
    assert not receipt(clinic, second, Delivery.FAILED).desk


def test_buttons_refused_late_go_again_as_numbered_text_and_still_answer(on_whatsapp):
    offer = on_whatsapp.says("un peeling jeudi à 15h").messages[0]

    again = receipt(on_whatsapp.harness, offer, Delivery.CONTENT_REFUSED)

    assert again.messages[0].outgoing.numbered and again.text == offer.text and not again.desk
    assert on_whatsapp.says("oui").event("booked")


def test_numbered_text_that_is_refused_too_goes_to_reception(on_whatsapp):
    clinic, offer = on_whatsapp.harness, on_whatsapp.says("un peeling jeudi").messages[0]

    again = receipt(clinic, offer, Delivery.CONTENT_REFUSED).messages[0]
    last = receipt(clinic, again, Delivery.CONTENT_REFUSED)

    assert last.desk and not last.text


def test_a_passing_failure_reported_late_is_retried_but_not_for_ever(on_whatsapp):
    reply, texts = on_whatsapp.says("quelle est votre adresse ?"), []
    while reply.text and len(texts) < 10:
        texts.append(reply.text)
        reply = receipt(on_whatsapp.harness, reply.messages[0], Delivery.RETRY)

    assert texts == texts[:1] * 5 and reply.desk


def test_an_old_read_back_is_not_sent_again_after_a_newer_one(on_whatsapp):
    old = on_whatsapp.says("un peeling jeudi à 15h").messages[0]
    on_whatsapp.says("plutôt à 16h")

    assert not receipt(on_whatsapp.harness, old, Delivery.RETRY).text


@pytest.mark.parametrize("error", [Unreachable("blocked"), Undeliverable("bad number"), ValueError()])
def test_she_sees_when_her_reply_was_not_delivered(clinic, camille, line, error):
    camille.says("accueil")
    line.failures.append(error)

    assert "non remis à Camille Martin" in clinic.reception.replies("Bonjour").desk


def test_messages_keep_their_order_through_an_outage_which_reception_hears_of_once(clinic, camille, line):
    line.failures.extend([RetryLater("down")] * 100)
    replies = [
        camille.says("quelle est votre adresse ?"),
        camille.says("un peeling jeudi"),
        clinic.wait(),
        clinic.wait(),
    ]

    line.failures.clear()
    after = clinic.wait()

    assert sum(reply.said("desk.service.down") for reply in replies) == 1
    assert after.text.index("rue des Essais") < after.text.index("jeudi 14")
    assert after.said("desk.service.up")


def test_a_send_of_unknown_outcome_is_repeated_but_a_reminder_is_not(clinic, camille, line):
    line.failures.append(OutcomeUnknown())
    assert "Cabinet Test" in camille.says("bonjour").text + clinic.wait().text
    book(camille)

    line.failures.append(OutcomeUnknown())
    replies = [clinic.wait(at("Tue 9:00")), clinic.wait(), clinic.wait()]

    assert not any(reply.text for reply in replies)
    assert sum(reply.said("desk.delivery.reminder") for reply in replies) == 1


def test_a_message_delivered_three_times_gets_one_turn(clinic):
    message = PatientMessage("same", "terminal", PAUL, "bonjour", phone=PAUL)

    replies = [clinic.step(clinic.rehearsal.deliver(*[message] * copies)) for copies in (2, 1)]

    assert [len(reply.messages) for reply in replies] == [1, 0]


def test_a_message_that_keeps_crashing_is_parked_and_handed_over(camille, nadia, monkeypatch):
    interpret = patient_turn.interpret
    monkeypatch.setattr(
        patient_turn,
        "interpret",
        lambda heard, *rest: 1 / 0 if "boum" in heard.text else interpret(heard, *rest),
    )

    reply = camille.says("boum")

    assert reply.handoff == "failure" and "boum" in reply.desk and "112" in reply.text
    assert nadia.says("bonjour").text


def test_reception_is_warned_once_a_week_that_the_grid_is_ending(open_clinic):
    clinic = open_clinic({"reception": {"diary_warning_days": 14}})

    warned = [
        "23 janvier" in clinic.wait(at(when)).desk for when in ("Mon 9:00", "Tue 9:00", "next Mon 9:00")
    ]

    assert warned == [True, False, True]


def test_a_flood_is_slowed_to_the_stated_rate_and_others_are_not(monkeypatch):
    monkeypatch.setattr("bot.worker.flood.time.monotonic", lambda: 1000.0)
    flood, waits = Flood(per_minute=30), []
    for _ in range(32):
        waits.append(flood.wait("loud"))
        flood.count("loud")

    assert waits == [0] * 30 + [2, 4]
    assert flood.wait("quiet") == 0


def test_a_long_text_is_split_within_the_limit_and_loses_nothing():
    text = "un mot 🙂 " * 40 + "x" * 150

    parts = split(text, 100)

    assert all(len(part.encode("utf-16-le")) <= 200 for part in parts)
    assert "".join(parts).replace(" ", "") == text.replace(" ", "")


def test_a_message_is_taken_with_its_storing_and_a_reply_claimed_with_its_decision(clinic, camille):
    """Three commits in place of five: store, decide, and record the send."""
    store, commits = clinic.rehearsal.worker.runtime.store, []
    camille.says("bonjour")
    run = store.run
    store.run = lambda work, **how: commits.append(how.get("write", True)) or run(work, **how)

    async def turn():
        await clinic.rehearsal.worker.accept([PatientMessage("k", "terminal", CAMILLE, "votre adresse ?")])
        await clinic.rehearsal.worker.idle()

    clinic.run(turn())

    assert commits == [True] * 3
    assert clinic.wait().said("answer.address")


def test_a_conversation_that_cannot_be_prepared_keeps_no_message_from_being_stored(clinic, monkeypatch):
    worker = clinic.rehearsal.worker
    with monkeypatch.context() as patch:
        patch.setattr(patient_turn.PatientTurns, "_prepare", lambda *_: 1 / 0)
        clinic.run(worker.accept([PatientMessage("k", "terminal", CAMILLE, "votre adresse ?")]))
        clinic.run(worker.idle())

    assert clinic.wait().said("answer.address")
