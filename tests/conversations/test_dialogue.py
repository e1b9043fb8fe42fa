"""What a good receptionist copes with, in French and in English."""

from tests.clinic import PAUL, at
from tests.conversations.steps import all_at_once, book, in_both_languages, reach_read_back


def starts(reply):
    return [slot.start for slot in reply.offered]


@in_both_languages(
    "lines",
    [
        "Bonjour, je m'appelle Paul Durand",
        "je voudrais venir jeudi après-midi",
        "pour du laser",
        "le dos",
        "1",
        "oui",
    ],
    [
        "Hello, my name is Paul Durand",
        "I would like to come on Thursday afternoon",
        "for laser",
        "back",
        "1",
        "yes",
    ],
)
def test_details_come_in_any_order_and_are_never_asked_twice(clinic, lines):
    replies = [clinic.patient(PAUL).says(line) for line in lines]

    assert [reply.awaiting for reply in replies] == [
        None,
        "treatment",
        "treatment",
        "choice",
        "confirmation",
        None,
    ]
    assert [button.label for button in replies[2].messages[0].buttons] == ["Laser dos", "Laser jambes"]
    booked = replies[-1].event("booked")
    assert (booked["name"], booked["treatment"], booked["start"][:10]) == (
        "Paul Durand",
        "laser-dos",
        "2027-01-14",
    )


@in_both_languages(
    "ask, correction",
    ("un peeling jeudi matin", "non, plutôt 16h"),
    ("a peel on Thursday morning", "no, 4pm instead"),
)
def test_a_correction_keeps_the_day(camille, ask, correction):
    reach_read_back(camille, ask)

    assert starts(camille.says(correction)) == [at("Thu 16:00")]


@in_both_languages(
    "ask, correction",
    ("un peeling jeudi après 17h", "plutôt vendredi"),
    ("a peel on Thursday after 5pm", "Friday instead"),
)
def test_a_correction_keeps_the_hours(camille, ask, correction):
    camille.says(ask)

    offered = starts(camille.says(correction))

    assert offered and all(at("Fri 17:00") < start < at("Fri 19:00") for start in offered)


@in_both_languages(
    "ask, later, earlier, other_day",
    ("un peeling jeudi vers 14h", "plus tard", "plus tôt", "un autre jour"),
    ("a peel on Thursday around 2pm", "later", "earlier", "another day"),
)
def test_later_earlier_and_another_day(camille, ask, later, earlier, other_day):
    first, after, before, elsewhere = (
        starts(camille.says(text)) for text in (ask, later, earlier, other_day)
    )

    assert max(first) < min(after) and max(after) < at("Thu 19:00")
    assert at("Thu 9:00") < min(before) and max(before) < min(after)
    assert elsewhere and all(start.day != 14 and 13 <= start.hour <= 14 for start in elsewhere)


@in_both_languages(
    "ask, pick", ("un peeling la semaine prochaine", "le deuxième"), ("a peel next week", "the second one")
)
def test_choosing_by_rank(camille, ask, pick):
    offered = starts(camille.says(ask))

    assert camille.says(pick).event("read_back")["slot"]["start"] == f"{offered[1]:%Y-%m-%dT%H:%M}"


@in_both_languages(
    "ask, pick", ("un peeling jeudi", "celui de {:%Hh%M}"), ("a peel on Thursday", "the {:%H:%M} one")
)
def test_choosing_by_hour(camille, ask, pick):
    last = starts(camille.says(ask))[-1]

    assert camille.says(pick.format(last)).event("read_back")["slot"]["start"] == f"{last:%Y-%m-%dT%H:%M}"


@in_both_languages(
    "ask, pick", ("un peeling la semaine prochaine", "mercredi"), ("a peel next week", "Wednesday")
)
def test_choosing_by_day(camille, ask, pick):
    camille.says(ask)

    assert camille.says(pick).event("read_back")["slot"]["start"].startswith("2027-01-20")


@in_both_languages(
    "ask, question, answer",
    ("un peeling jeudi", "et la LED, c'est combien ?", "45\xa0€"),
    ("a peel on Thursday", "how much is the LED, by the way?", "€45"),
)
def test_a_question_in_the_middle_is_answered_and_the_booking_resumed(camille, ask, question, answer):
    offered = camille.says(ask).offered

    reply = camille.says(question)

    assert answer in reply.text
    assert (reply.offered, reply.event("offered")["treatment"]) == (offered, "peeling")


@in_both_languages(
    "questions",
    {
        "combien de temps dure un peeling ?": "30 min, plus 15 min",
        "comment me préparer avant le peeling ?": "Pas de soleil",
        "quelle est votre adresse ?": "1 rue des Essais",
        "quels sont vos horaires ?": "du lundi au samedi : 9h00–19h00",
        "le parking est payant ?": "Parking gratuit",
    },
    {
        "how long does a peel take?": "30 min, plus 15 min",
        "how should I prepare for a peel?": "Pas de soleil",
        "what is your address?": "1 rue des Essais",
        "what are your opening hours?": "Monday to Saturday: 9:00–19:00",
        "is there any parking?": "Free parking",
    },
)
def test_answers_come_from_the_table_the_settings_and_the_grid(camille, questions):
    for question, answer in questions.items():
        reply = camille.says(question)
        assert answer in reply.text and not reply.handoff, question


@in_both_languages(
    "question, then",
    ("c'est combien ?", "je voudrais un rdv jeudi"),
    ("how much is it?", "book me in on Thursday"),
)
def test_a_question_waits_for_its_treatment_which_a_booking_then_keeps(camille, question, then):
    assert camille.says(question).awaiting == "treatment"
    assert "120" in camille.says("peeling").text
    assert camille.says(then).event("offered")["treatment"] == "peeling"


def test_a_price_that_the_table_does_not_give_is_left_with_reception(camille):
    assert camille.says("combien coûte un drainage ?").handoff == "question"


@in_both_languages(
    "both, yes",
    ("Annulez ma LED de mardi, et je voudrais réserver un peeling vendredi", "oui"),
    ("Please cancel my LED on Tuesday. Also I would like to book a peel on Friday", "yes"),
)
def test_two_requests_in_one_message_are_done_in_turn(nadia, both, yes):
    assert nadia.says(both).awaiting == "confirmation"

    reply = nadia.says(yes)

    assert reply.event("cancelled")["treatment"] == "led"
    assert reply.event("offered")["treatment"] == "peeling"
    assert {start.day for start in starts(reply)} == {15}


@in_both_languages(
    "lines", ["bonjour", "je voudrais un peeling", "jeudi matin"], ["hi", "I want a peel", "Thursday morning"]
)
def test_short_messages_that_are_waiting_are_read_together(camille, lines):
    reply = all_at_once(camille, *lines)

    assert len(reply.messages) == 1
    assert reply.offered and all(at("Thu 9:00") < start < at("Thu 12:00") for start in starts(reply))


@in_both_languages(
    "ask, enough",
    ("un drainage jeudi à 15h", "laissez tomber"),
    ("a drainage on Thursday at 3pm", "never mind, forget it"),
)
def test_giving_up_frees_the_slot(clinic, camille, nadia, ask, enough):
    reach_read_back(camille, ask)

    assert camille.says(enough).awaiting is None
    assert starts(nadia.says(ask)) == [at("Thu 15:00")]
    assert clinic.sheet.writes == []


@in_both_languages("ask, yes", ("un peeling vendredi à 15h", "oui"), ("a peel on Friday at 3pm", "yes"))
def test_a_yes_days_later_gets_the_read_back_again(clinic, camille, ask, yes):
    reach_read_back(camille, ask)
    clinic.wait(at("Wed 10:00"))

    assert camille.says(yes).awaiting == "confirmation"
    assert clinic.sheet.writes == []
    assert camille.says(yes).event("booked")["start"] == "2027-01-15T15:00"


@in_both_languages("ask, hello", ("un peeling demain", "bonjour"), ("a peel tomorrow", "hello"))
def test_coming_back_after_the_offers_have_passed_gets_new_ones(clinic, camille, ask, hello):
    camille.says(ask)
    clinic.wait(at("Thu 10:00"))

    assert min(starts(camille.says(hello))) > at("Thu 12:00")


@in_both_languages(
    "ask, switch, words",
    ("a peel on Thursday please", "pardon, je préfère vendredi matin", "vendredi 15 janvier"),
    ("un peeling jeudi s'il vous plaît", "sorry, I would prefer Friday morning", "Friday 15 January"),
)
def test_the_language_follows_the_patient_and_a_number_does_not_change_it(camille, ask, switch, words):
    camille.says(ask)

    assert words in camille.says(switch).text
    assert words in camille.says("1").text


@in_both_languages(
    "ask, when",
    ("c'est quand mon rdv ?", "mardi 19 janvier à 10h00"),
    ("when is my appointment?", "Tuesday 19 January at 10:00"),
)
def test_receptions_entry_is_quoted_at_its_time_and_never_as_typed(nadia, ask, when):
    text = nadia.says(ask).text

    assert when in text
    assert "ordonnance" not in text and "arriv" not in text


def test_we_never_say_that_there_is_no_appointment(camille):
    assert camille.says("c'est quand mon rdv ?").said("list.none_found")


@in_both_languages("late", "j'aurai 10 minutes de retard", "I'm running 10 minutes late")
def test_reception_is_told_of_a_patient_running_late(clinic, camille, late):
    book(camille, "un peeling aujourd'hui à 15h")

    reply = camille.says(late)

    assert all(words in reply.desk for words in ("Camille Martin", late, "15h00"))
    assert reply.text and not reply.handoff


def test_two_misunderstandings_in_a_row_go_to_a_person(camille):
    assert [camille.says(text).handoff for text in ("qsdf", "un peeling", "wxcv", "azer")] == [
        None,
        None,
        None,
        "misunderstood",
    ]


def test_a_weekday_that_contradicts_its_date_gets_a_question(camille):
    reply = camille.says("un peeling mardi 14 janvier")

    assert (reply.awaiting, reply.offered) == ("time", [])
    assert {start.day for start in starts(camille.says("le 14"))} == {14}
