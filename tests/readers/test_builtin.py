"""What the labelled files cannot show: the other fields of an intent, and other clinics' tables."""

from datetime import datetime, time

import pytest

from adapters.readers.builtin import BuiltinReader
from bot.testing.contracts.reader import NOW, ReaderContract
from domain.intent import Act, Awaiting, Context, Courtesy, Doubt, Intent, Line, Shift, Topic
from domain.times.resolve import describes, resolve
from domain.wish import FRIDAY, THURSDAY, TUESDAY, WEDNESDAY, Day, Part, When, Wish
from tests.readers.clinics import DENTAL, PHYSIO, tilleuls

READER, TABLE = BuiltinReader(), tilleuls()


def read(text, awaiting=None, table=TABLE):
    return READER.parse(text, Context(NOW, table, awaiting))


class TestContract(ReaderContract):
    @pytest.fixture
    def reader(self):
        return READER


def test_a_move_keeps_the_old_time_apart_from_the_new():
    intent = read("bjr c pas pour annuler hein, juste décaler mon rdv de mercredi à vendredi matin")

    assert intent.acts == {Act.MOVE}
    assert intent.appointment == Wish.of(Day(WEDNESDAY))
    assert intent.wish == Wish.of(When(Day(FRIDAY), part=Part.MORNING))


def test_changing_the_time_on_offer_moves_no_appointment():
    intent = read("can you change that to 4pm", Awaiting.CONFIRMATION)

    assert not intent.acts & {Act.MOVE, Act.CONFIRM}
    assert intent.wish == Wish.of(When(at=time(16)))


@pytest.mark.parametrize(
    "text", ["même soin que la dernière fois, jeudi à 15h", "I had a peel with you before. Thursday at 3pm?"]
)
def test_talk_of_the_past_does_not_swallow_the_time_asked_for(text):
    assert read(text).wish == Wish.of(When(Day(THURSDAY), at=time(15)))


def test_two_requests_keep_their_own_treatments():
    intent = read("Annulez ma LED de lundi, et je voudrais réserver un drainage jeudi")

    assert intent.acts == {Act.CANCEL, Act.BOOK}
    assert (intent.appointment_treatments, intent.treatments) == (("led",), ("drainage",))


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("3h", datetime(2027, 1, 11, 15)),
        ("demain soir à 8h", datetime(2027, 1, 12, 20)),
        ("jeudi de 9 à 11", datetime(2027, 1, 14, 9)),
        ("jeudi 14.01 à 14.30", datetime(2027, 1, 14, 14, 30)),
        ("le dernier vendredi du mois", datetime(2027, 1, 29)),
        ("pas cette semaine, la suivante", datetime(2027, 1, 18)),
        ("jeudi je peux pas avant 17h", datetime(2027, 1, 14, 17)),
        ("ten to four on the 3rd of Feb", datetime(2027, 2, 3, 15, 50)),
        ("1/20 at 9", datetime(2027, 1, 20, 9)),
        ("Jan. 20, 2027 at 10 a.m.", datetime(2027, 1, 20, 10)),
        ("jeudi\nplutôt l'après-midi\naprès 16h", datetime(2027, 1, 14, 16)),
    ],
)
def test_a_time_starts_where_it_was_meant_to(text, start):
    assert resolve(read(text, Awaiting.TIME).wish, NOW).windows(NOW, 60)[0][0] == start


@pytest.mark.parametrize("text", ["après les vacances", "around Easter", "la semaine où il fait beau"])
def test_time_words_left_unexplained_make_a_question(text):
    assert read(text, Awaiting.TIME).doubt is Doubt.UNCLEAR


@pytest.mark.parametrize(
    ("text", "ordinal"),
    [
        ("2", 2),
        ("le deuxième", 2),
        ("la 3 svp", 3),
        ("the 1st one", 1),
        ("the last one", -1),
        ("le dernier", -1),
    ],
)
def test_a_choice_is_read_by_its_rank(text, ordinal):
    intent = read(text, Awaiting.CHOICE)

    assert (intent.ordinal, intent.wish) == (ordinal, Wish())


@pytest.mark.parametrize("text", ["celui de 10h", "jeudi", "le 14", "the 10am one", "10"])
def test_a_choice_by_its_time_is_a_wish(text):
    intent = read(text, Awaiting.CHOICE)

    assert intent.ordinal is None and intent.wish
    assert describes(intent.wish, datetime(2027, 1, 14, 10), NOW)
    assert not describes(intent.wish, datetime(2027, 1, 15, 15), NOW)


@pytest.mark.parametrize(
    ("text", "shift"),
    [
        ("plus tard", Shift.LATER),
        ("c'est trop tard", Shift.EARLIER),
        ("un autre jour ?", Shift.OTHER_DAY),
        ("anything else?", Shift.OTHERS),
        ("le plus tôt possible", None),
    ],
)
def test_other_times_are_asked_for(text, shift):
    assert read(text, Awaiting.CHOICE).shift is shift


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Marie Martin", "Marie Martin"),
        ("April May", "April May"),
        ("Will Payne", "Will Payne"),
        ("marie martin", "marie martin"),
        ("jean-luc le gall", "jean-luc le gall"),
        ("Léa Peeling", "Léa Peeling"),
        ("李明", "李明"),
        ('=HYPERLINK("x")', '=HYPERLINK("x")'),
        ("c'est Anne O'Neil, merci", "Anne O'Neil"),
        ("je m'appelle Zoé de la Tour", "Zoé de la Tour"),
    ],
)
def test_a_name_is_taken_as_typed_and_as_nothing_else(text, name):
    intent = read(text, Awaiting.NAME)

    assert (intent.name, intent.acts, intent.wish, intent.treatments) == (name, set(), Wish(), ())


@pytest.mark.parametrize(
    "text",
    ["pourquoi ?", "non merci", "laissez tomber", "plutôt jeudi", "je respire mal", "ok", "12", "STOP"],
)
def test_what_is_plainly_something_else_is_no_name(text):
    assert read(text, Awaiting.NAME).name == ""


def test_details_are_picked_out_of_a_request():
    intent = read("Je m'appelle Marie Avril, je voudrais un peeling jeudi. 06 12 34 56 78")

    assert (intent.name, intent.phone) == ("Marie Avril", "+33612345678")
    assert (intent.wish, intent.topics) == (Wish.of(Day(THURSDAY)), ())


@pytest.mark.parametrize(
    ("text", "yes"),
    [
        ("oui", True),
        ("oui merci, à jeudi !", True),
        ("oui. c'est où exactement ?", True),
        ("yes please, do I need to bring anything?", True),
        ("ok ?", False),
        ("oui je pense", False),
        ("ok mon mari décide", False),
        ("oui\nah non attendez", False),
        ("oui pour ma fille", False),
        ("Yes thanks, pending my manager's approval", False),
        ("merci", False),
    ],
)
def test_only_an_unconditional_yes_confirms(text, yes):
    assert (Act.CONFIRM in read(text, Awaiting.CONFIRMATION).acts) is yes


@pytest.mark.parametrize(
    "text",
    [
        "je n'arrive plus à reprendre ma respiration",
        "mon fils a bu le produit du peeling",
        "j'ai reçu du produit dans l'oeil",
        "personne ne me regrettera de toute façon",
        "my daughter won't wake up",
        "I drank the numbing lotion by mistake",
        "bonjour, I can't breathe",
        "bla " * 3000 + "je fais un malaise",
    ],
    ids=lambda text: text[-30:],
)
@pytest.mark.parametrize("awaiting", [None, Awaiting.NAME, Awaiting.CONFIRMATION, Awaiting.RECEPTION])
def test_an_emergency_is_seen_in_every_state(text, awaiting):
    assert read(text, awaiting).acts == {Act.URGENT}


@pytest.mark.parametrize(
    ("read_back", "act"),
    [
        ("Peeling, jeudi à 15 h. Je réserve ?", Act.CONFIRM),
        ("J'annule votre peeling de jeudi ?", Act.DECLINE),
    ],
)
def test_a_promise_to_come_confirms_a_booking_but_never_a_cancellation(read_back, act):
    context = Context(NOW, TABLE, Awaiting.CONFIRMATION, history=(Line("assistant", read_back),))

    assert READER.parse("oui, je serai là", context).acts == {act}


@pytest.mark.parametrize("text", ["WHATEVER YOU DO DON T CANCEL", "il n'a jamais été question d'annuler"])
def test_a_negated_cancellation_is_not_one(text):
    assert Act.CANCEL not in read(text).acts


def test_an_illness_given_as_the_reason_is_still_a_move():
    assert read("J'ai la grippe, je dois décaler").acts == {Act.MOVE}


@pytest.mark.parametrize(
    ("table", "text", "codes"),
    [
        (DENTAL, "I need a filling on Monday", ("filling",)),
        (DENTAL, "can I book a scale & polish", ("hygiene",)),
        (DENTAL, "rdv detartrage svp", ("hygiene",)),
        (DENTAL, "I have toothache, can I book a checkup", ("exam",)),
        (DENTAL, "teeth whitning please", ("whitening",)),
        (PHYSIO, "une séance de rééducation pour mon genou jeudi", ("K1",)),
        (PHYSIO, "rdv ondes de choc demain", ("K4",)),
        (PHYSIO, "je voudrais un massage", ("K3",)),
    ],
)
def test_treatments_come_from_the_clinics_own_table(table, text, codes):
    intent = read(text, table=table)

    assert (intent.acts, intent.treatments) == ({Act.BOOK}, codes)


def test_a_family_of_treatments_is_a_choice():
    assert read("je voudrais de la rééducation", table=PHYSIO).candidates == ("K1", "K2")
    assert len(read("du laser svp").candidates) == 7


@pytest.mark.parametrize(
    ("table", "text"),
    [
        (TABLE, "rdv laser bras svp"),
        (TABLE, "je voudrais un microblading"),
        (TABLE, "un rdv pour un hydroglow mardi"),
        (TABLE, "une épilation à la cire des aisselles"),
        (DENTAL, "I'd like to book a peel"),
    ],
)
def test_an_unknown_treatment_is_never_the_nearest_known_one(table, text):
    intent = read(text, table=table)

    assert intent.unknown_treatment and not intent.treatments and not intent.candidates


@pytest.mark.parametrize(
    ("text", "field", "value"),
    [
        ("c'est combien et ça dure combien de temps ?", "topics", (Topic.PRICE, Topic.DURATION)),
        ("combien coûte le parking ?", "topics", (Topic.OTHER,)),
        ("what time do you close?", "topics", (Topic.HOURS,)),
        ("même soin que la dernière fois", "same_as_last", True),
        ("je voudrais réserver 6 séances de LED", "series", True),
        ("et un autre jour ?", "shift", Shift.OTHER_DAY),
        ("merci, à plus tard", "shift", None),
        ("laissez tomber", "gives_up", True),
        ("je vois avec mon mari", "courtesy", Courtesy.WAIT),
        ("Bonjour", "courtesy", Courtesy.GREETING),
        ("tomorrow please", "language", "en"),
        ("demain", "language", "fr"),
        ("ok", "language", None),
        ("peeling", "language", None),
        ("2", "language", None),
    ],
)
def test_each_detail_has_its_field(text, field, value):
    assert getattr(read(text), field) == value


@pytest.mark.parametrize("text", ["", "   ", "🦄🦄", "...", "zzz"])
def test_a_message_that_says_nothing_is_an_empty_intent(text):
    assert read(text) == Intent()


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("jeudi prochain après 15 h, même soin que la dernière fois", [14, 21]),
        ("Can I book the same as last time on Thursday or Friday?", [14]),
        ("Hi! Same as last time, Thursday or Friday afternoon?", [14, 15]),
    ],
)
def test_the_same_as_last_time_keeps_its_wish(text, days):
    intent = read(text)

    assert (intent.acts, intent.same_as_last, intent.doubt) == ({Act.BOOK}, True, None)
    assert [start.day for start, _ in resolve(intent.wish, NOW).windows(NOW, 60)] == days


@pytest.mark.parametrize(
    ("text", "medical"),
    [("How much is peeling?", False), ("Is peeling available?", False), ("My face is peeling", True)],
)
def test_a_treatments_name_is_a_symptom_only_when_said_of_the_body(text, medical):
    intent = read(text)

    assert (Act.MEDICAL in intent.acts, intent.treatments) == (medical, () if medical else ("peeling",))


def test_a_cancellation_beside_a_booking_for_a_treatment_is_no_move():
    intent = read("annulez mon rdv de mardi et réservez moi un drainage le 25 après-midi")

    assert (intent.acts, intent.treatments) == ({Act.CANCEL, Act.BOOK}, ("drainage",))
    assert intent.appointment == Wish.of(Day(TUESDAY))
    assert intent.wish == Wish.of(When(Day(day=25), part=Part.AFTERNOON))
