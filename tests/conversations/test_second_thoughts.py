"""Changes of mind, where a word such as "annulez" could mean two things."""

import pytest

from tests.clinic import CAMILLE, NADIA, PAUL, at
from tests.conversations.steps import all_at_once, book, reach_read_back

ANOTHER = "je voudrais aussi réserver un peeling jeudi à 15h"


@pytest.fixture
def trial(open_clinic):
    return open_clinic({"reception": {"approve_changes": True}})


def agree(patient, request):
    reach_read_back(patient, request)
    reply = patient.says("oui")
    assert reply.said(f"delayed.{reply.event('delayed')['rule']}")


def test_asking_again_for_a_cancellation_that_waits_does_not_withdraw_it(trial):
    nadia = trial.patient(NADIA)
    for text in ("annulez mon rdv", "oui", "je veux annuler mon rdv"):
        nadia.says(text)

    reply = trial.reception.taps("desk.button.approve")

    assert reply.event("cancelled") and not reply.event("read_back")


def test_cancelling_another_appointment_waits_for_the_booking_in_hand(trial):
    nadia = trial.patient(NADIA)
    agree(nadia, ANOTHER)
    nadia.says("et annulez ma LED du 19")

    reply = trial.reception.taps("desk.button.approve")

    assert reply.event("booked") and reply.said("read_back.cancel", when="mardi 19 janvier à 10h00")


def test_reception_hears_that_a_request_to_approve_is_withdrawn(trial):
    agree(trial.patient(CAMILLE), "un peeling jeudi à 15h")

    assert trial.patient(CAMILLE).says("annulez").said("desk.withdrawn")
    assert not trial.reception.taps("desk.button.approve").text


def test_another_day_replaces_a_request_that_waits(trial):
    agree(trial.patient(CAMILLE), "un peeling jeudi à 15h")

    reply = trial.patient(CAMILLE).says("finalement plutôt vendredi")

    assert reply.said("withdrawn") and [slot.start for slot in reply.offered] == [at("Fri 15:00")]


def test_a_bare_cancel_during_a_booking_drops_that_booking_alone(clinic, nadia):
    reach_read_back(nadia, ANOTHER)

    reply = nadia.says("annuler")
    nadia.says("oui")

    assert reply.awaiting is None and "mardi 19 janvier" in reply.text
    assert clinic.sheet.writes == []


def test_a_yes_to_something_else_is_not_a_yes_to_the_booking(clinic, camille):
    reach_read_back(camille)

    camille.says("oui annulez")

    assert clinic.sheet.writes == []


def test_after_a_booking_a_cancellation_still_asks_which(nadia):
    book(nadia, ANOTHER)

    assert nadia.says("et annulez mon autre rdv").awaiting == "appointment"


def test_a_second_tap_on_yes_shows_the_appointment(camille):
    book(camille)

    assert "jeudi 14 janvier à 15h00" in camille.taps("button.yes").text


def test_no_to_a_reminder_asks_whether_to_move_or_cancel_that_appointment(clinic, nadia):
    book(nadia, ANOTHER)
    clinic.wait(at("Tue 10:00"))

    assert nadia.says("non").said("ask.move_or_cancel")
    assert nadia.says("annulez").said("read_back.cancel", when="jeudi 14 janvier à 15h00")


def test_a_patient_can_accept_where_reception_moved_them(clinic, camille):
    book(camille)
    clinic.sheet.cut_and_paste(clinic.sheet.ours()[0], "Fri 10:00")
    clinic.wait()

    assert {slot.start.day for slot in clinic.reception.taps("desk.button.tell").offered} == {15}
    reply = camille.says("ok ça me va")

    assert reply.said("kept", when="vendredi 15 janvier à 10h15") and reply.awaiting is None


def test_a_booking_survives_receptions_answer_to_a_side_question(clinic, camille):
    reach_read_back(camille)
    card = camille.says("vous prenez les chèques ?").messages[-1]

    assert [button.id.partition(":")[0] for button in card.buttons] == ["take", "close"]
    assert clinic.reception.replies("Oui.").said("desk.done.interrupts")
    assert clinic.reception.replies("/close").said("read_back.book")
    assert camille.says("oui").event("booked")


def test_a_move_with_no_wish_is_offered_from_the_appointments_day(nadia):
    assert [slot.start.day for slot in nadia.says("je dois décaler mon rdv").offered] == [19, 20, 21]


def test_under_discretion_a_patient_with_no_number_is_asked_for_one(open_clinic):
    stranger = open_clinic({"reception": {"discreet": True}}).patient("no-number")

    assert stranger.says("accueil").said("handoff.by_phone_to_give")
    assert "06 39 98 00 09" in stranger.says("06 39 98 00 09").desk


def test_a_number_typed_twice_is_not_a_yes(clinic, camille):
    camille.says("un peeling jeudi")

    assert all_at_once(camille, "1", "1").awaiting == "confirmation"
    clinic.wait(at("Tue 9:00"))
    assert camille.says("1").awaiting == "confirmation"
    assert clinic.sheet.writes == []


def test_a_reminder_does_not_revive_a_cancellation_left_unanswered(clinic, nadia):
    nadia.says("annulez mon rdv")
    clinic.wait(at("Sun 10:00"))

    assert "J'annule" not in nadia.taps("button.attend").text + nadia.says("ok").text
    assert clinic.sheet.writes == []


@pytest.mark.parametrize(
    ("answer", "event"), [("oui mardi à 10h", "attending"), ("possible à 11h ?", "offered")]
)
def test_a_time_in_answer_to_a_reminder_is_about_that_appointment(clinic, nadia, answer, event):
    nadia.says("bonjour")
    clinic.wait(at("Sun 10:00"))

    assert nadia.says(answer).event(event)


def test_insisting_on_a_treatment_that_needs_a_consultation_goes_to_reception(camille):
    camille.says("du botox jeudi")

    assert camille.says("non je veux du botox").handoff == "consultation_first"


def test_a_move_earlier_by_the_preparation_time_is_offered(camille):
    book(camille)

    assert [slot.start for slot in camille.says("je voudrais le déplacer à 14h45").offered] == [
        at("Thu 14:45")
    ]


def test_a_number_typed_and_then_proved_owns_its_booking(clinic):
    patient = clinic.patient("no-number")
    for text in ("un peeling jeudi à 15h", "1", "Eve Roux", "06 39 98 00 09", "oui"):
        patient.says(text)

    assert patient.says("je voudrais réserver une LED jeudi à 15h").handoff == "own_overlap"
    clinic.reception.replies("/close")
    patient.says("annulez mon rdv")
    assert patient.says(phone="+33639980009").awaiting == "confirmation"


@pytest.mark.parametrize(
    "text",
    [
        "finalement je viens, n'annulez pas",
        "je garde mon rendez-vous",
        "je ne veux plus annuler",
        "actually don't cancel, I can come",
        "please keep my appointment",
    ],
)
def test_a_cancellation_that_waits_can_be_taken_back(trial, text):
    nadia = trial.patient(NADIA)
    for said in ("annulez mon rdv", "oui"):
        nadia.says(said)

    reply = nadia.says(text)
    trial.reception.taps("desk.button.approve")

    assert reply.event("dropped") and "19" in reply.text and trial.sheet.writes == []


@pytest.mark.parametrize("text", ["c'est bien annulé ?", "ce n'est pas encore annulé", "annulez svp"])
def test_talk_of_a_cancellation_that_waits_does_not_take_it_back(trial, text):
    nadia = trial.patient(NADIA)
    for said in ("annulez mon rdv", "oui", text):
        nadia.says(said)

    assert trial.reception.taps("desk.button.approve").event("cancelled")


def test_a_cancellation_that_waits_can_become_a_move(trial):
    nadia = trial.patient(NADIA)
    for said in ("annulez mon rdv", "oui"):
        nadia.says(said)

    reply = nadia.says("en fait je préfère le déplacer à vendredi")

    assert {slot.start.weekday() for slot in reply.offered} == {4} and reply.said("withdrawn")


@pytest.mark.parametrize("text", ["c'est bon pour jeudi à 15h ?", "ok pour jeudi 15h"])
def test_repeating_the_time_of_a_booking_that_waits_changes_nothing(trial, text):
    camille = trial.patient(CAMILLE)
    agree(camille, "un peeling jeudi à 15h")

    assert camille.says(text).said("still_pending")
    approved = trial.reception.taps("desk.button.approve")
    assert approved.event("booked") and not approved.offered


def test_another_session_of_the_same_treatment_waits_for_the_first(trial):
    camille = trial.patient(CAMILLE)
    agree(camille, "un peeling jeudi à 15h")
    camille.says("je voudrais aussi un autre peeling le 22")

    approved = trial.reception.taps("desk.button.approve")

    assert approved.event("booked") and {slot.start.day for slot in approved.offered} == {22}


@pytest.mark.parametrize(
    "text",
    [
        "finalement je préfère un drainage à la place du peeling",
        "je voudrais changer mon peeling pour un drainage",
        "can I have a drainage instead of my peel?",
    ],
)
def test_another_treatment_in_place_of_a_booked_one_goes_to_reception(camille, text):
    book(camille)

    assert camille.says(text).handoff == "swap"


def test_a_treatment_in_place_of_one_that_is_not_booked_is_simply_offered(camille):
    assert camille.says("un drainage au lieu du peeling").event("offered")["treatments"] == ["drainage"]


@pytest.mark.parametrize(
    ("text", "treatments"),
    [
        ("je peux ajouter une LED ?", ["peeling", "led"]),
        ("can I add LED too?", ["peeling", "led"]),
        ("plutôt une LED", ["led"]),
    ],
)
def test_a_treatment_is_added_to_the_one_being_booked_or_takes_its_place(camille, text, treatments):
    camille.says("un peeling jeudi")

    assert camille.says(text).event("offered")["treatments"] == treatments


@pytest.mark.parametrize(
    "opening",
    [
        ["un peeling jeudi", "et un drainage aussi"],
        ["un peeling jeudi et un drainage vendredi"],
        ["a peel on Thursday, and a drainage on Friday"],
    ],
)
def test_treatments_that_do_not_go_together_are_booked_in_turn(camille, opening):
    *_, booked = (camille.says(text) for text in [*opening, "1", "oui"])

    assert booked.event("booked")["treatments"] == ["peeling"] and "14" in booked.text
    assert booked.event("offered")["treatments"] == ["drainage"]
    assert opening[1:] or {slot.start.day for slot in booked.offered} == {15}


def test_two_treatments_with_a_choice_of_days_are_one_visit(camille):
    offer = camille.says("un peeling et une LED jeudi ou vendredi")

    assert offer.event("offered")["treatments"] == ["peeling", "led"]


@pytest.mark.parametrize(
    "opening",
    [["annulez mes rdv"], ["annulez mon rdv", "les deux"], ["cancel my appointment", "both please"]],
)
@pytest.mark.parametrize(("first", "cancelled"), [("oui", 2), ("non", 1)])
def test_several_appointments_are_each_read_back(clinic, nadia, opening, first, cancelled):
    clinic.sheet.write("Fri 10:00", "Nadia Benali - peeling - 06 39 98 00 02")
    clinic.wait()

    *_, last = (nadia.says(text) for text in [*opening, first, "oui"])

    assert len(clinic.sheet.writes) == cancelled and last.event("cancelled") and last.awaiting is None


@pytest.mark.parametrize("text", ["je dois annuler un de mes rdv", "cancel one of my 2 appointments"])
def test_one_of_several_appointments_is_asked_for(clinic, nadia, text):
    clinic.sheet.write("Fri 10:00", "Nadia Benali - peeling - 06 39 98 00 02")
    clinic.wait()

    assert nadia.says(text).awaiting == "appointment"


@pytest.mark.parametrize("text", ["non déplacez le", "oui déplacez le", "no, move it"])
def test_asking_to_move_is_no_yes_to_a_cancellation(clinic, nadia, text):
    nadia.says("annulez mon rdv")

    assert nadia.says(text).offered and clinic.sheet.writes == []


@pytest.mark.parametrize(
    "text",
    ["je voudrais annuler mon rdv et en reprendre un autre", "cancel my appointment and book another one"],
)
def test_to_cancel_and_take_another_is_to_move(nadia, text):
    assert nadia.says(text).offered


@pytest.mark.parametrize("text", ["non le 2", "pardon, le deuxième", "sorry I meant the second one"])
def test_another_of_the_times_offered_can_be_picked_at_the_read_back(camille, text):
    second = camille.says("un peeling jeudi").offered[1]
    for said in ("1", text):
        camille.says(said)

    assert camille.says("oui").event("booked")["start"].startswith(f"{second.start:%Y-%m-%dT%H:%M}")


@pytest.mark.parametrize("text", ["non, Paul Durandet", "non c'est Paul Durandet", "Paul Durandet"])
def test_a_name_can_be_corrected_at_the_read_back(clinic, text):
    paul = clinic.patient(PAUL)
    reach_read_back(paul)

    reply = paul.says(text)

    assert reply.awaiting == "confirmation" and "pour Paul Durandet, jeudi 14 janvier à 15h00" in reply.text


@pytest.mark.parametrize(
    "text",
    ["en fait je voudrais déplacer mon rendez-vous à vendredi", "please move my appointment to Friday"],
)
def test_my_appointment_is_the_one_already_booked_while_another_is_on_offer(nadia, text):
    nadia.says(ANOTHER)

    reply = nadia.says(text)

    assert reply.event("offered")["treatments"] == ["led"]
    nadia.says("1")
    assert nadia.says("oui").event("moved")


def test_my_appointment_is_the_one_being_read_back(nadia):
    reach_read_back(nadia, ANOTHER)

    reply = nadia.says("décalez mon rendez-vous à vendredi")

    assert reply.event("offered")["treatments"] == ["peeling"]


@pytest.mark.parametrize("text", ["un peeling jeudi", "un peeling mardi 14 janvier"])
def test_a_patient_who_keeps_getting_the_same_answer_reaches_a_person(clinic, text):
    camille = clinic.patient(CAMILLE)

    replies = [camille.says(text) for _ in range(3)]

    assert [bool(reply.event("handoff")) for reply in replies] == [False, False, True]
    assert replies[-1].event("handoff")["rule"] == "misunderstood" and not replies[-1].offered
