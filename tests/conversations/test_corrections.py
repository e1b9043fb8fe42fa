"""After a booking or a reminder, that appointment is the subject. Other requests wait their turn."""

import pytest

from domain.cells.reword import reworded
from tests.clinic import CAMILLE, NADIA, PAUL, at
from tests.conversations.steps import book, reach_read_back


@pytest.fixture
def clinic(open_clinic):
    return open_clinic({"policy": {"swaps": True}})


@pytest.fixture
def reminded(clinic):
    nadia = clinic.patient(NADIA)
    nadia.says("bonjour")
    assert clinic.wait(at("Sun 10:00")).event("reminded")
    return nadia


def finish(patient, reply):
    reply = patient.says("1") if reply.awaiting == "choice" else reply
    assert reply.awaiting == "confirmation"
    return patient.says("oui")


@pytest.mark.parametrize(
    ("text", "start", "treatment"),
    [
        ("je me suis trompé de jour, c'est vendredi", "2027-01-15", "peeling"),
        ("une heure plus tard c'est possible ?", "2027-01-14T16:00", "peeling"),
        ("sorry, I meant Friday", "2027-01-15", "peeling"),
        ("finalement je préfère une LED à la place", "2027-01-14T15:00", "led"),
        ("non pas un peeling, une LED", "2027-01-14T15:00", "led"),
        ("plutôt un drainage vendredi finalement", "2027-01-15", "drainage"),
    ],
)
def test_a_correction_changes_the_appointment(clinic, camille, text, start, treatment):
    book(camille)

    moved = finish(camille, camille.says(text)).event("moved")

    assert moved["start"].startswith(start)
    assert [entry.treatments for entry in clinic.sheet.ours()] == [(treatment,)]


def test_a_name_is_corrected_in_the_cell_even_inside_the_change_notice(clinic):
    paul = clinic.patient(PAUL)
    book(paul, "un peeling aujourd'hui à 15h")

    finish(paul, paul.says("pardon, mon nom c'est Alexandra Rivière"))

    assert [(entry.name, entry.start) for entry in clinic.sheet.ours()] == [
        ("Alexandra Rivière", at("Mon 14:45"))
    ]
    assert paul.says("je voudrais aussi une LED jeudi").event("offered")["name"] == "Alexandra Rivière"


def test_a_treatment_added_just_after_booking_joins_that_visit_or_that_day(clinic, camille):
    book(camille)

    finish(camille, camille.says("je peux ajouter une LED ?"))

    assert [entry.treatments for entry in clinic.sheet.ours()] == [("peeling", "led")]
    assert {slot.start.day for slot in camille.says("et un drainage aussi").offered} == {14}


@pytest.mark.parametrize(
    "texts",
    [
        ["et un autre le jeudi 21 aprem"],
        ["je voudrais un rendez-vous jeudi 21", "un deuxième", "un peeling"],
    ],
)
def test_one_more_is_a_second_appointment(clinic, camille, texts):
    book(camille)

    *_, reply = map(camille.says, texts)

    assert finish(camille, reply).event("booked")["start"].startswith("2027-01-21")


def test_an_hour_that_is_complained_of_is_not_the_one_wanted(camille):
    book(camille)

    offered = camille.says("finalement 15h c'est juste, vous auriez un peu plus tard le même jour ?").offered

    assert offered and all(at("Thu 15:00") < slot.start < at("Thu 19:00") for slot in offered)


def test_what_was_just_cancelled_can_be_put_back(camille):
    book(camille)
    for text in ("annulez mon rdv", "oui"):
        camille.says(text)

    reply = camille.says("en fait je peux venir finalement, vous pouvez me le remettre ?")

    assert [slot.start for slot in reply.offered] == [at("Thu 15:00")]


def test_a_correction_with_its_reason_is_no_mere_question(camille):
    camille.says("un peeling jeudi")

    assert camille.says("en fait non plutôt une LED, c'est moins cher").event("offered")["treatment"] == "led"


def test_giving_up_offers_to_cancel_with_a_yes_that_says_so(camille):
    book(camille)

    reply = camille.says("j'ai changé d'avis, laissez tomber")

    assert [button.label for button in reply.messages[0].buttons] == ["Oui, annuler", "Non, le garder"]
    assert camille.taps("button.yes_cancel").event("cancelled")


@pytest.mark.parametrize(("button", "event", "entries"), [("Déplacer", "moved", 1), ("Un 2e", "booked", 2)])
def test_where_a_second_appointment_is_a_fair_reading_we_ask(clinic, camille, button, event, entries):
    book(camille)
    assert not camille.says("je voudrais un rendez-vous vendredi").offered

    reply = camille.taps(button)
    reply = camille.says("une LED") if reply.awaiting == "treatment" else reply

    assert finish(camille, reply).event(event)["start"].startswith("2027-01-15")
    assert len(clinic.sheet.ours()) == entries


def test_the_read_back_of_a_second_appointment_mentions_the_first(camille):
    book(camille)

    assert (
        "jeudi 14 janvier à 15h00" in reach_read_back(camille, "je voudrais réserver une LED vendredi").text
    )


@pytest.mark.parametrize(
    "texts",
    [
        ["Combien coûte la LED ?", "le même soin que la dernière fois"],
        ["une LED jeudi", "non, le même soin que la dernière fois"],
        ["How much is the LED?", "same as last time please"],
    ],
)
def test_the_same_as_last_time_outweighs_what_was_just_spoken_of(camille, texts):
    *_, reply = map(camille.says, texts)

    assert reply.event("offered")["treatment"] == "peeling"


def test_the_same_as_last_time_takes_an_addition(camille):
    reply = camille.says("le même soin que la dernière fois avec une LED en plus")

    assert reply.event("offered")["treatments"] == ["peeling", "led"]


def test_any_number_of_requests_wait_in_turn(camille):
    camille.says("un peeling jeudi et un drainage vendredi")
    reply, booked = camille.says("et aussi un laser dos samedi"), []
    for _ in range(3):
        reply = finish(camille, reply)
        booked.append((reply.event("booked")["treatment"], reply.event("booked")["start"][8:10]))

    assert booked == [("peeling", "14"), ("drainage", "15"), ("laser-dos", "16")]


def test_requests_that_wait_are_on_the_card_and_resume_afterwards(clinic, camille):
    assert "Drainage" in camille.says("une cryolipolyse jeudi et un drainage vendredi").desk

    assert clinic.reception.replies("/close").event("offered")["treatment"] == "drainage"


def test_one_yes_accepts_a_lone_offer_under_a_signed_name(clinic):
    zoe = clinic.patient(PAUL)
    zoe.says("Bonjour, un peeling jeudi à 15h svp. Cordialement, Zoé Lambert")

    assert zoe.says("oui").event("booked")["name"] == "Zoé Lambert"


@pytest.mark.parametrize("text", ["oui si c'est remboursé", "oui mais plutôt 16h", "peut-être"])
def test_a_doubtful_yes_does_not_accept_a_lone_offer(clinic, camille, text):
    camille.says("un peeling jeudi à 15h")
    camille.says(text)

    assert clinic.sheet.writes == []


@pytest.mark.parametrize(
    ("text", "name"), [("drainage", None), ("je sais pas", None), ("mettez Alex Rivière", "Alex Rivière")]
)
def test_only_a_name_is_taken_for_one(clinic, text, name):
    paul = clinic.patient(PAUL)
    for said in ("un peeling jeudi", "1"):
        paul.says(said)

    assert (paul.says(text).event("read_back") or {}).get("name") == name


def test_a_choice_and_a_question_in_one_message_are_both_handled(camille):
    camille.says("un peeling la semaine prochaine")

    reply = camille.says("le 20 à 11h ça me va. Il faut que je me rase avant ?")

    assert reply.event("answered") and reply.event("read_back")["slot"]["start"] == "2027-01-20T11:00"


def test_an_approved_answer_before_the_read_back_does_not_turn_a_yes(open_clinic):
    clinic = open_clinic(
        {
            "answers": [
                {"keywords": ["parking"], "fr": "Pour annuler, prévenez 24 h avant.", "en": "Free parking."}
            ]
        }
    )
    camille = clinic.patient(CAMILLE)
    reach_read_back(camille)
    assert "annuler" in camille.says("et le parking ?").text

    assert camille.says("oui je serai là").event("booked")


def test_a_day_of_the_month_is_read_in_the_month_that_the_diary_holds(camille):
    camille.says("un peeling le 1er février")

    assert {slot.start.day for slot in camille.says("le 20 ou le 21").offered} == {20, 21}


def test_after_a_reminder_another_day_turns_a_cancellation_into_a_move(reminded):
    reminded.says("je ne pourrai pas venir")

    assert finish(reminded, reminded.says("jeudi plutôt")).event("moved")["start"].startswith("2027-01-21")


def test_after_a_reminder_they_can_come_after_all(clinic, reminded):
    reminded.taps("button.move")

    reply = reminded.says("finalement je serai là")

    assert reply.awaiting is None and reply.said("kept", when="mardi 19 janvier à 10h00")


def test_a_treatment_is_changed_during_a_move_and_receptions_remark_is_kept(clinic, reminded):
    reminded.says("je voudrais le déplacer à jeudi")

    finish(reminded, reminded.says("et plutôt un peeling à la place"))

    (entry,) = clinic.sheet.ours()
    assert entry.treatments == ("peeling",) and "apporter ordonnance" in entry.text


@pytest.mark.parametrize("button", ["Déplacer", "Je serai là"])
def test_an_old_button_after_a_cancellation_says_that_it_was_cancelled(reminded, button):
    reminded.taps("button.cancel")
    reminded.says("oui")

    reply = reminded.taps(button)

    assert reply.said("already_cancelled") and not reply.handoff


def test_a_reminders_button_acts_during_a_handoff(reminded):
    reminded.says("accueil")

    assert reminded.taps("button.attend").event("attending")
    assert finish(reminded, reminded.taps("button.move")).event("moved")
    assert not reminded.says("une LED jeudi").text


@pytest.mark.parametrize(
    ("opening", "answered"), [("accueil", True), ("j'ai une brûlure depuis hier", False)]
)
def test_an_approved_answer_is_given_while_a_non_medical_handoff_waits(camille, opening, answered):
    camille.says(opening)

    reply = camille.says("où est le parking ?")

    assert bool(reply.event("answered")) is answered and "parking" in reply.desk


def test_earlier_the_same_day_is_only_earlier_times(camille):
    book(camille)

    offered = camille.says("je peux venir plus tôt le même jour ?").offered

    assert offered and all(at("Thu 9:00") <= slot.start < at("Thu 15:00") for slot in offered)


@pytest.mark.parametrize(
    ("text", "old", "new", "result"),
    [
        ("Léa - PEEL - à jeun", ["Peeling", "peel"], "LED", "Léa - LED - à jeun"),
        ("Léa\nPeeling + LED\n06", ["Peeling", "LED"], "Botox", "Léa\nBotox\n06"),
        ("Léa kiné", ["avec Marie"], "avec Thomas", "Léa kiné\navec Thomas"),
    ],
)
def test_one_fact_of_an_entry_is_reworded(text, old, new, result):
    assert reworded(text, old, new) == result
