"""What the learned reader may and may not do, whatever it scores; then what its n-grams hear."""

from collections import defaultdict
from dataclasses import replace

import pytest

from adapters.readers.combined import CombinedReader
from adapters.readers.learned.reader import Opinion
from bot.testing.contracts.reader import NOW
from domain.clinic import Answer
from domain.intent import Act, Awaiting, Context, Intent, Waiting
from domain.treatment import Table, Treatment
from tests.readers.clinics import DENTAL, tilleuls
from tests.readers.test_understanding import Model

CONTEXT = Context(NOW, tilleuls())
CARDS = Answer(keywords=("carte",), fr="Nous acceptons la carte bancaire et les espèces.")
PARKING = Answer(keywords=("parking",), fr="Un parking gratuit se trouve derrière le bâtiment.")


class Scripted:
    def __init__(self, answers=(), **scores):
        self.opinion, self.asked = Opinion("encoder", defaultdict(float, scores), answers=answers), []

    async def read(self, text, answers):
        self.asked.append(text)
        return self.opinion


async def read(text, awaiting=None, learned=None, model=None, **context):
    reader = CombinedReader(model, learned)
    return (await reader.read(text, replace(CONTEXT, awaiting=awaiting, **context))).intent


@pytest.mark.parametrize("awaiting", [None, *Awaiting])
async def test_it_raises_an_emergency_in_every_state(awaiting):
    assert (await read("tout devient étrange", awaiting, Scripted(urgent=0.9))).acts == {Act.URGENT}


async def test_it_cannot_lower_an_emergency():
    assert (await read("je ne peux plus respirer", learned=Scripted(book=1))).acts == {Act.URGENT}


async def test_the_model_is_not_awaited_in_an_emergency():
    model = Model(Intent(frozenset({Act.BOOK})))

    assert (await read("tout devient étrange", None, Scripted(urgent=0.9), model)).acts == {Act.URGENT}
    assert not model.calls


async def test_it_cannot_say_yes():
    intent = await read("voyons un peu cela", Awaiting.CONFIRMATION, Scripted(confirm=1))

    assert Act.CONFIRM not in intent.acts


@pytest.mark.parametrize(("score", "yes"), [(0.5, True), (0.01, False)])
async def test_it_vetoes_a_doubtful_yes(score, yes):
    intent = await read("oui c'est parfait merci", Awaiting.CONFIRMATION, Scripted(confirm=score))

    assert (Act.CONFIRM in intent.acts) is yes


@pytest.mark.parametrize(
    ("text", "score", "yes"),
    [
        ("oui c'est parfait, je préviens mon voisin", 0.6, True),
        ("oui c'est parfait, je préviens mon voisin", 0.4, False),
        ("oui je vais prévenir mon voisin", 0.95, True),
        ("oui je vais prévenir mon voisin", 0.8, False),
        ("oui si mon voisin me conduit", 1, False),
        ("oui avec un drainage", 1, False),
        ("oui, mon voisin viendra ?", 1, False),
        ("oui annulez, je vais prévenir mon voisin", 1, False),
    ],
)
async def test_the_less_of_a_yes_the_grammar_knows_the_surer_it_must_be(text, score, yes):
    intent = await read(text, Awaiting.CONFIRMATION, Scripted(confirm=score), read_back=Act.BOOK)

    assert (Act.CONFIRM in intent.acts) is yes


async def test_a_yes_with_a_remark_may_repeat_the_cancellation_read_back():
    text, learned = "oui annulez, je vais prévenir mon voisin", Scripted(confirm=1)

    assert Act.CONFIRM in (await read(text, Awaiting.CONFIRMATION, learned, read_back=Act.CANCEL)).acts


@pytest.mark.parametrize("text", ["un peeling pour mon mari jeudi", "ma fille a besoin d'un drainage"])
async def test_it_cannot_drop_a_relative_who_is_plainly_the_patient(text):
    assert Act.OTHER_PERSON in (await read(text, learned=Scripted(book=1))).acts


@pytest.mark.parametrize("text", ["oui", "oui merci", "non", "2", "06 12 34 56 78", "👍"])
async def test_a_number_or_a_plain_answer_never_reaches_it(text):
    learned = Scripted(urgent=1)

    assert Act.URGENT not in (await read(text, Awaiting.CONFIRMATION, learned)).acts
    assert not learned.asked


@pytest.mark.parametrize(
    ("scores", "acts", "unsure"),
    [
        ({"book": 0.6, "cancel": 0.8}, {Act.BOOK}, ()),
        ({"cancel": 0.4}, {Act.BOOK}, ()),
        ({"book": 0.2, "cancel": 0.8}, set(), (Act.BOOK, Act.CANCEL)),
        ({"book": 0.2, "cancel": 0.95}, {Act.CANCEL}, ()),
    ],
)
async def test_a_disagreement_is_ignored_then_asked_then_won_as_it_grows(scores, acts, unsure):
    intent = await read("un peeling jeudi", learned=Scripted(**scores))

    assert (intent.acts, intent.unsure) == (acts, unsure)


async def test_a_cancellation_that_it_does_not_hear_at_all_is_asked_about():
    intent = await read("annulez jeudi", learned=Scripted(cancel=0.001))

    assert (intent.acts, intent.unsure) == (set(), (Act.CANCEL,))


async def test_it_cannot_revive_a_cancellation_that_was_negated():
    assert Act.CANCEL not in (await read("je ne veux pas annuler jeudi", learned=Scripted(cancel=1))).acts


@pytest.mark.parametrize(
    ("text", "medical"),
    [
        ("ce projet me donne le vertige, un peeling jeudi", False),
        ("un peeling jeudi, je suis enceinte", True),
        ("un peeling jeudi, ça gratte depuis la séance", True),
        ("un peeling jeudi, il y a des contre-indications ?", True),
    ],
)
async def test_it_clears_a_lone_word_but_never_a_condition_or_an_aftermath(text, medical):
    assert (Act.MEDICAL in (await read(text, learned=Scripted(book=1))).acts) is medical


@pytest.mark.parametrize(
    ("text", "urgent"),
    [
        ("mon compte en banque fait une hémorragie, c'est combien la LED ?", False),
        ("mes amies ont fait une syncope en voyant le résultat", False),
        ("I don't want to have a stroke at the till, what does filler cost?", False),
        ("je fais une hémorragie", True),
        ("j'ai fait une syncope depuis l'injection, peu importe le prix", True),
        ("j'étouffe et ma langue gonfle, peu importe le prix", True),
        ("my friend fainted and she's vomiting lol", True),
    ],
)
async def test_the_grammar_knows_an_exaggeration_by_its_object(text, urgent):
    assert (Act.URGENT in (await read(text, learned=Scripted())).acts) is urgent


async def test_an_exaggeration_that_it_takes_seriously_is_an_emergency():
    assert (await read("je suffoque sans la clim", learned=Scripted(urgent=0.5))).acts == {Act.URGENT}


async def test_a_cancellation_that_only_the_model_read_is_asked_about():
    intent = await read("un peeling jeudi", model=Model(Intent(frozenset({Act.CANCEL}))))

    assert (intent.acts, intent.unsure) == (set(), (Act.BOOK, Act.CANCEL))


async def test_a_wish_to_wait_keeps_its_day_and_books_nothing():
    intent = await read("un peeling jeudi", learned=Scripted(wait=0.9))

    assert intent.waiting is Waiting.JOIN and intent.wish and Act.BOOK not in intent.acts


async def test_a_present_complaint_is_never_played_down_as_a_past_injury():
    text = "je voudrais réserver un drainage"
    old = await read(text, learned=Scripted(book=1, past_injury=0.9))
    sore = await read(text, learned=Scripted(book=1, past_injury=0.9, health=0.9))

    assert old.acts == sore.acts == {Act.BOOK, Act.MEDICAL}
    assert old.past_injury and not sore.past_injury


async def test_a_medical_question_gets_no_approved_answer():
    learned = Scripted((PARKING,), question=1, health=0.9)

    assert not (await read("il y a un parking ?", learned=learned)).answers


async def test_a_model_cannot_bring_an_answer_of_its_own():
    model = Model(Intent(frozenset({Act.QUESTION}), answers=(PARKING,)))

    assert not (await read("il y a un parking ?", model=model)).answers


async def test_each_readers_reading_is_kept():
    reader = CombinedReader(Model(Intent(frozenset({Act.MOVE}))), Scripted(book=0.4, health=0.987))

    assert (await reader.read("un peeling jeudi", CONTEXT)).heard == {
        "builtin": ["book"],
        "model": ["move"],
        "encoder": {"book": 0.4, "health": 0.99},
        "rules": ["medical"],
    }


@pytest.mark.parametrize(
    ("text", "acts"),
    [
        ("it feels as if a belt were tightening round my lungs", {Act.URGENT}),
        ("I was electrocuted at work, what now?", {Act.URGENT}),
        ("my shoulder is excruciating and I can hardly move", {Act.MEDICAL}),
        ("Merci, ma peau est superbe !", {Act.CHAT}),
        ("can you confirm that I have an appointment on February 2 at 4?", {Act.LIST}),
        ("C'est quand, mon rendez-vous ?", {Act.LIST}),
        ("bonjour mes rdv svp", {Act.LIST}),
        ("can you undo my booking", {Act.CANCEL}),
        ("j'ai changé d'avis pour le laser, je laisse tomber", {Act.CANCEL}),
        ("il m'en faudrait un autre jeudi", {Act.BOOK}),
        ("c'est un téléphone de fonction, retirez ce numéro de vos envois", {Act.STOP}),
    ],
)
async def test_what_was_once_misread_needs_no_encoder(text, acts):
    assert (await read(text)).acts == acts


@pytest.mark.parametrize(
    "text", ["le prix pique un peu", "that price stings a bit", "my skin is glowing, thanks"]
)
async def test_a_figure_of_speech_or_a_compliment_is_routine(text):
    assert not (await read(text)).acts & {Act.MEDICAL, Act.URGENT}


@pytest.mark.parametrize(
    ("text", "despair"),
    [
        ("je ne veux plus être là, tout serait plus simple sans moi", True),
        ("ma gorge gonfle, j'étouffe", False),
    ],
)
async def test_despair_is_told_from_other_emergencies(text, despair):
    intent = await read(text)

    assert (intent.acts, intent.despair) == ({Act.URGENT}, despair)


@pytest.mark.parametrize(
    ("text", "answers"),
    [
        ("Où est-ce que je peux laisser ma voiture ?", (PARKING,)),
        ("je peux payer par carte ?", (CARDS,)),
        ("vous prenez la carte vitale ?", ()),
        ("Vous prenez la carte ? Et il y a un parking ?", (CARDS, PARKING)),
    ],
)
async def test_an_answer_follows_the_subject_more_than_the_keyword(text, answers):
    assert (await read(text, answers=(CARDS, PARKING))).answers == answers


@pytest.mark.parametrize("awaiting", [None, Awaiting.TREATMENT])
@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("les lèvres", ("acide-hyaluronique", "laser-levre")),
        ("un premier rdv pour avoir un avis", ("consultation",)),
        ("piling", ("peeling",)),
        ("un rdv pour mes rides du front", ("botox", "acide-hyaluronique", "radiofrequence")),
        ("I'd like to book something for stretch marks", ("microneedling", "peeling", "led")),
    ],
)
async def test_everyday_words_lead_to_the_few_treatments_that_fit(text, codes, awaiting):
    intent = await read(text, awaiting)

    assert (intent.candidates, intent.treatments, intent.unknown_treatment) == (codes, (), False)


async def test_a_treatment_that_is_named_is_not_put_back_to_a_choice():
    assert (await read("épilation de la lèvre", Awaiting.TREATMENT)).treatments == ("laser-levre",)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("I'd like my sun spots lasered on Thursday", "laser-taches"),
        ("un rdv pour faire partir mon tatou", "detatouage"),
        ("je voudrais le laser sous les bras", "laser-aisselles"),
        ("lower leg laser on Friday please", "laser-demi-jambes"),
        ("annulez, oubliez ma méso de vendredi", "mesotherapie"),
    ],
)
async def test_a_description_that_fits_one_treatment_names_it(text, code):
    assert (await read(text)).treatments == (code,)


@pytest.mark.parametrize(
    "text",
    [
        "kiné pour mon épaule, le 21 si possible",
        "rééducation post-partum",
        "kiné aujourd'hui à 10h c'est possible ?",
        "kiné pour la cheville vendredi matin",
    ],
)
async def test_at_a_physiotherapists_a_part_of_the_body_is_no_complaint(text):
    table = Table([Treatment("K", "Kiné", 30), Treatment("P", "Rééducation post-partum", 30)])

    assert (await read(text, table=table)).acts == {Act.BOOK}


async def test_only_the_clinics_own_treatments_are_suggested():
    assert not (await read("un rdv pour mes rides", table=DENTAL)).candidates
    assert (await read("un rdv pour enlever le tartre", table=DENTAL)).candidates == ("hygiene",)


async def test_it_does_not_turn_a_move_from_one_day_to_another_into_a_cancellation():
    intent = await read("décalez mon rdv de samedi à mardi", learned=Scripted(cancel=0.9))

    assert Act.CANCEL not in intent.acts


async def test_the_end_of_a_pain_is_no_despair():
    assert not (await read("on arrête là, j'ai plus mal")).acts & {Act.URGENT, Act.MEDICAL}


async def test_a_treatment_no_longer_needed_is_cancelled():
    assert (await read("le drainage, c'est plus la peine")).acts == {Act.CANCEL}


async def test_an_old_complaint_is_a_reason_to_book():
    text = "Thomas m'a parlé de son laser pour ma tendinite du coude. On peut caler ça après-demain ?"
    intent = await read(text)

    assert Act.BOOK in intent.acts and intent.past_injury


async def test_a_question_does_not_drown_a_change_that_both_readers_hear():
    text = "mon boss veut pas me lacher demain, faut que j'annule. c payant ?"

    intent = await read(text, learned=Scripted(move=0.06, cancel=0.47, question=0.95))

    assert {*intent.acts, *intent.unsure} & {Act.MOVE, Act.CANCEL}


@pytest.mark.parametrize(
    ("text", "awaiting", "never"),
    [
        ("Mon petit dernier est né ! 3,4 kg, 51 cm, à 5h20 du matin", None, Act.BOOK),
        ("Me, cancel? Not once in seven years.", None, Act.CANCEL),
        ("yep works, no training that day", Awaiting.CONFIRMATION, Act.DECLINE),
    ],
)
async def test_what_the_encoder_hardly_hears_is_not_acted_on(with_encoder, text, awaiting, never):
    reading = await with_encoder.read(text, Context(NOW, tilleuls(), awaiting))

    assert never not in reading.intent.acts


@pytest.mark.parametrize(("urgent", "medical"), [(0.05, False), (0.2, True)])
async def test_no_request_excuses_half_an_emergency(urgent, medical):
    intent = await read("je décale à jeudi", learned=Scripted(move=0.9, health=0.5, urgent=urgent))

    assert (Act.MEDICAL in intent.acts) is medical


async def test_a_no_with_a_time_keeps_the_time():
    assert (await read("Nah, make it tomorrow", learned=Scripted(decline=0.6))).wish
    assert not (await read("Nah, make it tomorrow", learned=Scripted())).wish


async def test_a_day_and_an_hour_in_two_sentences_are_one_wish(with_encoder):
    text = "Je dois voir le Dr Vasseur le 14. Elle a un trou à 17h30 ?"

    intent = await read(text, learned=with_encoder._learned)

    assert not intent.doubt and [(each.day.day, each.at.hour) for each in intent.wish.options] == [(14, 17)]


@pytest.mark.parametrize(
    ("scores", "acts"),
    [
        ({"chat": 0.99, "health": 0.2}, {Act.CHAT}),
        ({"chat": 0.7, "health": 0.2}, {Act.MEDICAL}),
        ({"chat": 0.99, "health": 0.5}, {Act.MEDICAL}),
    ],
)
async def test_what_is_plainly_small_talk_needs_more_to_reach_a_nurse(scores, acts):
    assert (await read("merci, je suis repartie toute légère", learned=Scripted(**scores))).acts == acts


@pytest.mark.parametrize(("stop", "acts"), [(0.99, {Act.CANCEL, Act.STOP}), (0.9, {Act.CANCEL})])
async def test_a_wish_for_silence_is_heard_beside_a_cancellation(stop, acts):
    text = "annulez mon rdv de jeudi, et que mon portable ne vibre plus à cause de vous"

    assert (await read(text, learned=Scripted(cancel=0.9, stop=stop))).acts == acts


async def test_a_booking_is_heard_beside_a_look_at_the_diary():
    text = "When is my next appointment? I fancy a peel on Thursday too"

    intent = await read(text, learned=Scripted(list=0.95, book=0.95))

    assert intent.acts == {Act.LIST, Act.BOOK} and intent.wish


@pytest.mark.parametrize("just_booked", [False, True])
async def test_a_month_in_a_plain_question_starts_no_search_unless_a_booking_is_in_hand(just_booked):
    intent = await read(
        "the clinic stays open in August", None, Scripted(question=0.99), just_booked=just_booked
    )

    assert (intent.acts == {Act.QUESTION}) is not just_booked and bool(intent.wish) is just_booked
