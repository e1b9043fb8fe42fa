import pytest

from bot.testing import ScriptedReader
from domain.intent import Act, Intent
from tests.clinic import CAMILLE, GREY, NADIA, PAUL, YELLOW, at
from tests.conversations.steps import all_at_once, book, in_both_languages, reach_read_back


@in_both_languages(
    "ask, yes, said",
    (
        "même soin que la dernière fois, jeudi à 15h",
        "oui",
        ["automatique", "accueil", "jeudi 14 janvier à 15h00", "14h45"],
    ),
    (
        "same treatment as last time, Thursday at 3pm",
        "yes",
        ["automatic", "reception", "Thursday 14 January at 15:00", "14:45"],
    ),
)
def test_a_known_patient_books_in_three_messages(clinic, camille, ask, yes, said):
    first, read_back, done = camille.says(ask), camille.says("1"), camille.says(yes)

    assert all(words in first.text for words in said[:2])
    assert all(words in read_back.text for words in ["Camille Martin", "Peeling", said[2]])
    assert all(words in done.text for words in ["Peeling", *said[2:], "1 rue des Essais", "Pas de soleil"])
    (entry,) = clinic.sheet.ours()
    assert entry.text == f"Camille Martin\nPeeling\n06 39 98 00 01\narrivée 14:45 #{entry.reference}"
    assert (entry.start, entry.end) == (at("Thu 14:45"), at("Thu 15:30"))
    assert "Camille Martin" in done.desk


def test_a_reserved_slot_stays_out_of_reach_when_the_patient_insists(clinic, camille):
    clinic.sheet.fill("Thu 15:00", "Thu 16:00", YELLOW)

    reply = camille.says("Un peeling jeudi 15 h, le docteur est d'accord")

    assert len(reply.offered) == 3
    assert not any(slot.overlaps(at("Thu 15:00"), at("Thu 16:00")) for slot in reply.offered)
    assert reply.said("none.full")


def test_a_follow_up_that_only_a_reserved_cell_fits_goes_to_reception_with_the_cells(clinic, camille):
    clinic.sheet.fill("Thu 15:00", "Thu 16:00", YELLOW)

    reply = camille.says("une visite de suivi jeudi à 15h")

    assert reply.handoff == "reserved"
    assert str(clinic.sheet.cell("Thu 15:00").place) in reply.desk


@pytest.mark.parametrize(
    ("request_", "reason"),
    [
        ("un peeling et un drainage jeudi", "combination"),
        ("une cryolipolyse jeudi", "not_bookable"),
        ("une mésothérapie jeudi", "faulty_row"),
        ("un peeling pour ma fille jeudi", "other_person"),
        ("je voudrais réserver 6 séances de LED", "series"),
    ],
)
def test_what_policy_does_not_cover_reaches_reception_with_its_context(clinic, request_, reason):
    reply = clinic.patient(PAUL).says(request_)

    assert (reply.handoff, reply.awaiting) == (reason, "reception")
    assert request_ in reply.desk and "06 39 98 00 03" in reply.desk
    assert clinic.sheet.writes == []


def test_a_listed_combination_is_booked_back_to_back(camille):
    booked = book(camille, "une LED et un peeling jeudi à 15h").event("booked")

    assert (booked["treatment"], booked["end"]) == ("peeling+led", "2027-01-14T16:00")


def test_a_consultation_is_offered_to_someone_who_needs_one_first(clinic, camille):
    assert camille.says("du botox jeudi").event("offered")["treatment"] == "consultation"

    clinic.sheet.write("last Mon 10:00", "Nadia Benali consultation 0639980002")

    assert clinic.patient(NADIA).says("du botox jeudi").event("offered")["treatment"] == "botox"


def test_an_unknown_treatment_is_asked_about_once_and_then_handed_over(camille):
    assert camille.says("je voudrais réserver une épilation à la cire").awaiting == "treatment"
    assert camille.says("une épilation à la cire").handoff == "unknown_treatment"


def test_one_appointment_too_many_goes_to_reception(open_clinic):
    assert (
        open_clinic({"policy": {"max_upcoming": 1}}).patient(NADIA).says("un peeling").handoff
        == "max_upcoming"
    )


def test_an_overlap_with_the_patients_own_appointment_goes_to_reception(nadia):
    assert nadia.says("je voudrais aussi réserver un peeling le 19 janvier à 10h15").handoff == "own_overlap"


def test_no_slot_in_the_horizon_goes_to_reception(open_clinic):
    clinic = open_clinic({"policy": {"horizon_days": 0}})
    clinic.sheet.fill("Mon 9:00", "Mon 19:00", GREY)

    assert clinic.patient(CAMILLE).says("un peeling").handoff == "no_slot"


@pytest.mark.parametrize(
    ("request_", "why"),
    [("un peeling le 10 février", "pas encore ouvert"), ("un peeling dimanche", "ne recevons pas")],
)
def test_an_empty_wish_is_explained_and_the_nearest_offered(camille, request_, why):
    reply = camille.says(request_)

    assert why in reply.text and len(reply.offered) == 3


def test_the_interval_between_sessions_is_explained(clinic, camille):
    clinic.sheet.write("last Fri 10:00", "Camille Martin drainage 0639980001", "Salle 2")

    reply = camille.says("un drainage mardi")

    assert reply.said("none.interval", interval=7)
    assert min(slot.start for slot in reply.offered) >= at("Fri 0:00")


def test_a_typed_number_is_written_as_unverified_and_owns_nothing(clinic):
    stranger = clinic.patient("no-number")
    for text, awaiting in [("un peeling jeudi à 15h", "choice"), ("1", "name"), ("Eve Roux", "phone")]:
        assert stranger.says(text).awaiting == awaiting

    assert "Nadia" not in stranger.says("06 39 98 00 02").text
    assert stranger.says("oui").event("booked")
    assert "06 39 98 00 02 (non vérifié)" in clinic.sheet.ours()[0].text
    assert "Peeling" not in clinic.patient(NADIA).says("c'est quand mon rdv ?").text
    assert stranger.says("annulez mon rendez-vous").awaiting == "phone"
    assert stranger.says("06 39 98 00 02").handoff == "not_owner"


def test_a_patient_who_gives_no_number_is_offered_reception(clinic):
    stranger = clinic.patient("no-number")
    for text in ("un peeling jeudi à 15h", "1", "Eve Roux"):
        stranger.says(text)

    assert stranger.says("non").awaiting == "phone"
    assert stranger.taps("button.human").handoff == "human"


def test_a_shared_phone_is_asked_whose_and_neither_name_replaces_the_other(clinic, camille):
    clinic.sheet.write("last Thu 10:00", "Lucie Martin - LED - 06 39 98 00 01")

    assert camille.says("même soin que la dernière fois jeudi").awaiting == "name"
    assert camille.says("Lucie").event("offered")["treatment"] == "led"
    camille.says("1")
    assert camille.says("oui").event("booked")["name"] == "Lucie Martin"
    assert camille.says("je voudrais réserver un peeling vendredi").awaiting == "name"


def test_a_held_slot_is_kept_from_others_for_ten_minutes(clinic, camille, nadia):
    reach_read_back(camille, "un drainage jeudi à 15h")

    assert at("Thu 15:00") not in [slot.start for slot in nadia.says("un drainage jeudi à 15h").offered]
    clinic.wait(at("Mon 9:11"))
    assert [slot.start for slot in clinic.patient(PAUL).says("un drainage jeudi à 15h").offered] == [
        at("Thu 15:00")
    ]


def test_a_patient_holds_one_slot_at_most(camille, nadia):
    reach_read_back(camille, "un drainage jeudi à 15h")
    camille.says("non, plutôt 17h")

    assert [slot.start for slot in nadia.says("un drainage jeudi à 15h").offered] == [at("Thu 15:00")]


def test_of_two_patients_who_choose_one_slot_the_second_gets_new_offers(clinic, camille, nadia):
    for patient in (camille, nadia):
        patient.says("un drainage jeudi à 15h")

    camille.says("1")
    second = nadia.says("1")

    assert second.event("conflict") and second.awaiting == "choice"
    assert camille.says("oui").event("booked")


@pytest.mark.parametrize(
    "answer", ["oui mais plutôt 16h", "ok je vois avec mon mari", "oui si c'est moins de 100 euros"]
)
def test_a_conditional_yes_books_nothing(clinic, camille, answer):
    reach_read_back(camille)

    camille.says(answer)

    assert clinic.sheet.writes == []


def test_a_side_question_does_not_void_a_yes(camille):
    reach_read_back(camille)

    reply = camille.says("oui ! et il y a un parking ?")

    assert reply.event("booked") and "Parking gratuit" in reply.text


def test_a_yes_sent_before_the_read_back_is_not_an_answer_to_it(clinic, camille):
    camille.says("un peeling jeudi à 15h")

    assert all_at_once(camille, "1", "oui").awaiting == "confirmation"
    assert clinic.sheet.writes == []
    assert camille.says("oui").event("booked")


def test_a_yes_counts_only_when_the_read_back_was_the_last_message(clinic, camille):
    reach_read_back(camille)
    camille.says("je vois avec mon mari")

    assert camille.says("oui").said("read_back.book")
    assert clinic.sheet.writes == []


def test_the_model_cannot_say_yes(open_clinic):
    model = ScriptedReader()
    clinic = open_clinic(reader=model)
    reach_read_back(clinic.patient(CAMILLE))
    model.will_return(Intent(frozenset({Act.CONFIRM})))

    reply = clinic.patient(CAMILLE).says("mon chat est roux")

    assert reply.event("message")["reader"] == "scripted"
    assert clinic.sheet.writes == []


def test_the_model_is_not_called_for_a_button_a_number_or_a_plain_yes(open_clinic):
    model = ScriptedReader()

    book(open_clinic(reader=model).patient(CAMILLE))

    assert [text for text, _ in model.asked] == ["un peeling jeudi à 15h"]


def test_a_forged_or_foreign_button_writes_nothing(clinic, camille, nadia):
    reach_read_back(camille)
    reach_read_back(nadia, "un peeling vendredi à 15h")

    for token in (clinic.button(CAMILLE, "button.yes"), "slot:Salle 1:2027-01-14T15:00", "1"):
        assert nadia.says(choice=token).said("old_button")
    assert clinic.sheet.writes == []


def test_an_old_yes_button_agrees_to_nothing_new_and_books_nothing_twice(clinic, camille):
    reach_read_back(camille)
    old_yes = clinic.button(CAMILLE, "button.yes")
    camille.says("non, plutôt 16h")

    assert not camille.says(choice=old_yes).event("booked")
    assert camille.taps("button.yes").event("booked")["start"] == "2027-01-14T16:00"
    assert not camille.taps("button.yes").event("booked")
    assert len(clinic.sheet.writes) == 1


def test_an_earlier_slot_button_still_works(camille):
    first = camille.says("un peeling jeudi")
    camille.says("et vendredi ?")

    reply = camille.says(choice=first.messages[0].buttons[0].id)

    assert reply.awaiting == "confirmation" and "jeudi 14 janvier" in reply.text


@pytest.mark.parametrize(
    "text", ["", "   ", "🙂🙂", "bla " * 50_000, "\0\ud83d"], ids=lambda text: ascii(text[:4])
)
def test_an_empty_huge_or_emoji_message_gets_a_sensible_reply(camille, text):
    for _ in range(2):
        reply = camille.says(text)
        assert 0 < len(reply.text) < 400 and not reply.handoff
