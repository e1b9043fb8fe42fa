"""For whom, with whom and under what name."""

import pytest

from domain.intent import Act, Awaiting, Relation, Topic
from domain.wish import FRIDAY, SATURDAY, THURSDAY, Day, Wish
from tests.readers.clinics import read, requests

MARIE, THOMAS, DOCTOR = STAFF = ("Marie", "Thomas", "Dr Lefèvre")


@pytest.mark.parametrize(
    ("text", "wanted", "refused"),
    [
        ("drainage samedi avec Marie uniquement, pas Thomas", (MARIE,), (THOMAS,)),
        ("drainage samedi avec marie ou thomas", (MARIE, THOMAS), ()),
        ("drainage samedi, ni Marie ni Thomas", (), (MARIE, THOMAS)),
        ("un drainage avec Tomas au lieu de Marie samedi", (THOMAS,), (MARIE,)),
        ("un botox avec le Dr Lefebvre samedi", (DOCTOR,), ()),
        ("un botox avec le docteur samedi", (DOCTOR,), ()),
        ("a facial on Saturday, anyone but Thomas", (), (THOMAS,)),
        ("la dernière fois j'ai eu Thomas, je voudrais Marie samedi pour un drainage", (MARIE,), ()),
        ("un drainage samedi, je ne veux pas que ce soit Thomas", (), (THOMAS,)),
        ("Bonjour Marie, un drainage samedi ?", (), ()),
        ("un drainage samedi. Merci, Marie", (), ()),
        ("Marie m'a dit de reprendre un drainage samedi", (), ()),
        ("je m'appelle Marie Dupont, un drainage samedi", (), ()),
        ("un drainage samedi pour ma fille Marie", (), ()),
        ("un drainage samedi, c'est Anne-Marie", (), ()),
    ],
)
def test_a_practitioner_is_asked_for_refused_or_only_mentioned(text, wanted, refused):
    intent = read(text, practitioners=STAFF)

    assert (intent.practitioners, intent.refused_practitioners) == (wanted, refused)
    assert Act.BOOK in intent.acts and not intent.unknown_practitioner
    assert (intent.wish, intent.doubt) == (Wish.of(Day(SATURDAY)), None)


@pytest.mark.parametrize(
    ("text", "unknown"),
    [
        ("un drainage avec Sophie", True),
        ("a peel with Dr Patel please", True),
        ("un drainage, je ne suis pas très fan de Thomas", True),
        ("je vois avec Paul", False),
        ("un drainage avec plaisir", False),
        ("un peeling avec LED", False),
    ],
)
def test_a_name_that_the_clinic_does_not_have_is_flagged(text, unknown):
    assert read(text, practitioners=STAFF).unknown_practitioner is unknown


@pytest.mark.parametrize("text", ["peu importe avec qui", "n'importe quel kiné", "I don't mind who"])
def test_anyone_will_do(text):
    intent = read(text, Awaiting.CHOICE, practitioners=STAFF)

    assert intent.any_practitioner and not (intent.acts or intent.wish)


@pytest.mark.parametrize(
    ("text", "yes"), [("oui avec Marie", False), ("oui, pas Thomas", False), ("oui merci Marie", True)]
)
def test_a_yes_that_asks_for_someone_is_read_back_again(text, yes):
    assert (Act.CONFIRM in read(text, Awaiting.CONFIRMATION, practitioners=STAFF).acts) is yes


@pytest.mark.parametrize(
    ("text", "topic"),
    [
        ("C'est avec qui mon rdv ?", Topic.PRACTITIONER),
        ("who is my appointment with?", Topic.PRACTITIONER),
        ("Je dois arriver à quelle heure ?", Topic.ARRIVAL),
        ("Do you speak English?", Topic.LANGUAGE),
    ],
)
def test_a_question_about_the_visit_has_its_topic(text, topic):
    intent = read(text)

    assert (intent.acts, intent.topics) == ({Act.QUESTION}, (topic,))


@pytest.mark.parametrize(
    ("text", "relation", "person"),
    [
        ("un peeling pour ma fille", Relation.DAUGHTER, ""),
        ("pour ma belle-fille, Léa Martin, un peeling", Relation.OTHER, "Léa Martin"),
        ("un peeling pour mon fils de 15 ans, il s'appelle Hugo Petit", Relation.SON, "Hugo Petit"),
        ("un peeling pour ma mère, au nom de Odile Roy", Relation.MOTHER, "Odile Roy"),
        ("book a peel for my husband John on Friday", Relation.PARTNER, "John"),
        ("ma fille", Relation.DAUGHTER, ""),
        ("annuler le rdv de Léa", None, "Léa"),
        ("please cancel Emma's appointment", None, "Emma"),
        ("non c'est pour moi", Relation.SELF, ""),
        ("jeudi c'est bon pour moi", None, ""),
        ("un peeling pour Noël", None, ""),
    ],
)
def test_who_it_is_for(text, relation, person):
    intent = read(text)

    assert (intent.relation, intent.person, intent.name) == (relation, person, "")
    assert (Act.OTHER_PERSON in intent.acts) is (relation not in (None, Relation.SELF))


def test_each_person_gets_a_request():
    found = requests(read("un drainage pour mes enfants Léa et Tom jeudi"))

    assert [(each.person, each.treatments) for each in found] == [
        ("Léa", ("drainage",)),
        ("Tom", ("drainage",)),
    ]


def test_each_request_keeps_its_own_person_and_day():
    found = requests(read("un drainage pour ma fille Léa jeudi et pour moi vendredi"))

    assert [(each.relation, each.treatments, each.wish) for each in found] == [
        (Relation.DAUGHTER, ("drainage",), Wish.of(Day(THURSDAY))),
        (Relation.SELF, ("drainage",), Wish.of(Day(FRIDAY))),
    ]


def test_any_number_of_requests_follow_one_another():
    text = "un peeling jeudi avec Marie, un drainage vendredi avec Thomas et un laser dos samedi"
    found = requests(read(text, practitioners=STAFF))

    assert [(each.treatments, each.wish, each.practitioners) for each in found] == [
        (("peeling",), Wish.of(Day(THURSDAY)), (MARIE,)),
        (("drainage",), Wish.of(Day(FRIDAY)), (THOMAS,)),
        (("laser-dos",), Wish.of(Day(SATURDAY)), ()),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "mettez Alex Rivière",
        "vous pouvez noter Alex Rivière svp",
        "bah c'est toujours Alex Rivière",
        "put it under Alex Rivière please",
        "elle s'appelle Alex Rivière",
        "Alex Rivière, et c'est où ?",
    ],
)
def test_only_the_name_is_taken_from_a_sentence(text):
    assert read(text, Awaiting.NAME).name == "Alex Rivière"


@pytest.mark.parametrize(
    "text", ["microneedling", "je sais pas", "vous l'avez déjà", "ma fille", "no idea", "same as before"]
)
def test_words_that_are_no_name(text):
    assert read(text, Awaiting.NAME).name == ""


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("un peeling jeudi svp. Alex Rivière", "Alex Rivière"),
        ("Bonjour, un peeling jeudi svp\nCordialement\nAlex RIVIÈRE\n06 12 34 56 78", "Alex RIVIÈRE"),
        ("Can I book a peel on Thursday? Thanks, Emma Clarke", "Emma Clarke"),
        ("Bonjour, Anne Petit, je voudrais un peeling jeudi", "Anne Petit"),
        ("un peeling jeudi svp. Bonne Journée", ""),
        ("un peeling jeudi svp. Julie", ""),
        ("Bonjour Anne Roy, un peeling jeudi", ""),
    ],
)
def test_a_signature_gives_the_name(text, name):
    intent = read(text)

    assert (intent.name, intent.acts, intent.wish) == (name, {Act.BOOK}, Wish.of(Day(THURSDAY)))


def test_a_move_asks_for_the_new_practitioner_and_not_the_old():
    assert read("déplacer mon rdv avec Thomas à jeudi avec Marie", practitioners=STAFF).practitioners == (
        MARIE,
    )


def test_a_name_may_end_on_an_everyday_word():
    assert read("anne marie du pont", Awaiting.NAME).name == "anne marie du pont"
