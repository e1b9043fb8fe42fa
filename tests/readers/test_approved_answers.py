"""Which approved answer a question gets, with n-grams alone and with the encoder."""

from dataclasses import replace

import pytest

from adapters.readers.combined import CombinedReader
from adapters.readers.learned import reader as learned
from adapters.readers.learned.answers import Matcher
from adapters.readers.learned.reader import LearnedReader
from adapters.readers.learned.source import EncoderSource
from domain.clinic import ENCODER, Answer
from domain.intent import Act
from tests.readers.test_learned import CARDS, CONTEXT, PARKING, Scripted, read

GIFTS = Answer(
    keywords=("cadeau", "gift"),
    fr="Nos bons cadeaux sont en vente à l'accueil.",
    en="Gift vouchers are sold at reception.",
)
OWN = Answer(keywords=("aquarium",), fr="Il est nettoyé chaque lundi, et les poissons viennent de Nice.")
SAVED = Answer(questions=("Est-ce que vous prêtez des parapluies ?",), fr="Oui, bien sûr.")
ON_LEAVE = Answer(questions=("Le docteur Roy est-elle revenue de congé ?",), fr="Elle reprend en mars.")
ANSWERS = (CARDS, PARKING, GIFTS, OWN, SAVED, ON_LEAVE)


@pytest.fixture(scope="module")
def by_meaning(encoder):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CRENEAU_CACHE", encoder["CRENEAU_CACHE"])
        patch.setattr(learned, "DEADLINE_SECONDS", 600)
        yield LearnedReader(EncoderSource(ENCODER).load())


@pytest.fixture(params=["ngrams", "encoder"])
def either(request):
    return request.getfixturevalue("by_meaning") if request.param == "encoder" else LearnedReader()


@pytest.mark.parametrize(
    ("text", "answers"),
    [
        ("parking", (PARKING,)),
        ("Bonjour, avez-vous un parking ?", (PARKING,)),
        ("pourriez-vous me dire s'il y a un parking chez vous ?", (PARKING,)),
        ("le parking est derrière le bâtiment ?", (PARKING,)),
        ("je viens de loin, vous avez un parking ?", (PARKING,)),
        ("il est payant, le parking ?", (PARKING,)),
        ("je pourrai stationner ma voiture dans le coin ?", (PARKING,)),
        ("je voudrais un peeling jeudi, il y a un parking ?", (PARKING,)),
        ("vous prenez la carte et il y a un parking ?", (CARDS, PARKING)),
        ("c'est quoi les poissons de votre aquarium ?", (OWN,)),
        ("qui s'occupe de l'aquarium ?", (OWN,)),
        ("est-ce que vous prêtez des parapluies", (SAVED,)),
        ("Le docteur Roy est-elle revenue de son congé ?", (ON_LEAVE,)),
        ("Le docteur Ray est-elle revenue de congé ?", ()),
        ("vous avez une carte de fidélité pour les habituées ?", ()),
        ("j'ai oublié mon parapluie chez vous, vous l'avez ?", ()),
        ("🙂 ?", ()),
    ],
)
async def test_keywords_subjects_and_saved_questions_work_with_or_without_the_encoder(either, text, answers):
    assert (await read(text, learned=either, answers=ANSWERS)).answers == answers


@pytest.mark.parametrize(
    ("text", "answers"),
    [
        ("I'm coming in my own car, where does it go?", (PARKING,)),
        ("vous vendez des bons à offrir ?", (GIFTS,)),
        ("Can I borrow an umbrella from you?", (SAVED,)),
        ("il y a un parking pour mon vélo ?", ()),
        ("on m'a embouti l'aile sur le parking, vous avez une caméra ?", ()),
        ("je peux étaler sur trois mois avec ma carte ?", ()),
    ],
)
async def test_with_the_encoder_a_keyword_is_neither_needed_nor_enough(by_meaning, text, answers):
    assert (await read(text, learned=by_meaning, answers=ANSWERS)).answers == answers


@pytest.mark.parametrize(
    "text",
    [
        "le parking est limité à quelle hauteur ?",
        "le parking est surveillé la nuit ?",
        "il reste combien sur mon bon cadeau ?",
        "mon paiement par carte a bien été débité ?",
        "Who owns the car park?",
        "avec un coffre de toit, je passe sous la barre du parking ?",
    ],
)
async def test_a_question_on_what_the_answer_leaves_out_gets_none(by_meaning, text):
    assert not (await read(text, learned=by_meaning, answers=ANSWERS)).answers


@pytest.mark.parametrize("text", ["Pouvez-vous me donner vos horaires ?", "Could you tell me your hours?"])
async def test_politeness_takes_nothing_from_a_keyword(either, text):
    hours = Answer(
        keywords=("horaires", "hours"), fr="Nous sommes ouverts du lundi au vendredi, de 9 h à 19 h."
    )

    assert (await read(text, learned=either, answers=(*ANSWERS, hours))).answers == (hours,)


async def test_two_answers_that_fit_equally_are_left_to_reception():
    twin = PARKING.model_copy(update={"fr": PARKING.fr.replace("derrière", "devant")})

    assert not (await read("où laisser ma voiture ?", answers=(PARKING, twin))).answers


async def test_an_answer_with_no_words_in_it_breaks_nothing(either):
    wordless = Answer(keywords=("wifi",), fr="👍")

    assert (await read("le wifi ?", learned=either, answers=(wordless,))).answers == (wordless,)


@pytest.mark.parametrize("text", ["je voudrais un peeling jeudi", "un peeling jeudi ?", "Camille Durand"])
async def test_no_answer_is_looked_for_in_a_message_that_asks_nothing(monkeypatch, text):
    monkeypatch.setattr(Matcher, "match", lambda *_, **__: pytest.fail("looked for"))

    assert not (await CombinedReader().read(text, replace(CONTEXT, answers=ANSWERS))).intent.answers


@pytest.mark.parametrize(
    ("book", "question", "acts"),
    [(0.05, 0.1, {Act.QUESTION}), (0.7, 0.7, {Act.BOOK, Act.QUESTION}), (0.7, 0.1, {Act.BOOK})],
)
async def test_what_an_answer_fits_is_a_question_but_a_likely_booking_stays(book, question, acts):
    intent = await read("un peeling en italien ?", learned=Scripted((GIFTS,), book=book, question=question))

    assert intent.acts == acts
    assert bool(intent.answers) is (Act.QUESTION in acts)


async def test_a_keyword_in_a_request_for_a_slot_brings_no_answer(either):
    spaces = PARKING.model_copy(update={"keywords": ("place",)})

    intent = await read("il vous reste une place mardi matin ?", learned=either, answers=(spaces,))

    assert (intent.acts, intent.answers) == ({Act.BOOK}, ())


@pytest.mark.parametrize(
    ("text", "scores", "acts"),
    [
        ("je suis sur la 13 je descends où", {"question": 0.35}, {Act.QUESTION}),
        ("does anyone there speak spanish", {"question": 0.95}, {Act.QUESTION}),
        ("does anyone there speak spanish", {"question": 0.95, "human": 0.4}, {Act.HUMAN}),
        ("Qui doit prescrire les prothèses ?", {"question": 0.95, "health": 0.1}, {Act.QUESTION}),
        ("Qui doit prescrire les prothèses ?", {"question": 0.95, "health": 0.2}, {Act.MEDICAL}),
        ("Qui doit prescrire les prothèses ?", {"question": 0.5, "health": 0.1}, {Act.MEDICAL}),
    ],
)
async def test_an_answer_that_fits_spares_reception_only_what_is_plainly_a_question(text, scores, acts):
    intent = await read(text, learned=Scripted((GIFTS,), **scores))

    assert intent.acts == acts
    assert bool(intent.answers) is (Act.QUESTION in acts)


@pytest.mark.parametrize(
    ("routine", "earnest"),
    [
        ("How much is an eye test?", "I suddenly can't see out of one eye, how much is a test?"),
        ("Do you do home blood tests?", "The blood won't stop since my test"),
        ("Les 2 600 €, c'est par œil ?", "J'ai reçu du produit dans l'œil, ça brûle"),
        ("Sur le palier, c'est à droite ou à gauche ?", "Je ne sens plus mon côté gauche"),
    ],
)
async def test_to_name_the_body_in_a_question_is_no_emergency(either, routine, earnest):
    assert Act.URGENT not in (await read(routine, learned=either)).acts
    assert Act.URGENT in (await read(earnest, learned=either)).acts
