import pytest

from domain.report.quotes import alike, without_names


def quoted(text):
    return without_names(text, own={"rose", "petit"}, others={"nadia", "benali", "blanc"}, harmless={"led"})


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("c'est rose petit, y a-t-il un ascenseur ?", "c'est …, y a-t-il un ascenseur ?"),
        ("Je m'appelle jean dupont et je cherche le code", "Je m'appelle … et je cherche le code"),
        ("Ma fille Léa peut venir ?", "Ma fille … peut venir ?"),
        ("Mme Garnier demande le code", "Mme … demande le code"),
        ("nadia benali m'a parlé d'un parrainage", "… m'a parlé d'un parrainage"),
        ("Jean-Luc Le Goff : avez-vous le wifi ?", "… Le … : avez-vous le wifi ?"),
        ("Bonjour, Sophie à l'appareil, avez-vous le wifi ?", "Bonjour, … à l'appareil, avez-vous le wifi ?"),
        ("Il y a un ascenseur ? Merci, Sophie", "Il y a un ascenseur ? Merci, …"),
        ("Il y a un ascenseur ? Sophie", "Il y a un ascenseur ? …"),
        ("rappelez le +33 (0)6 39.98.00.01 ou a.b@exemple.fr", "rappelez le … ou …"),
        ("née le 03/04/1985, sécu 2 85 04 69 123 456", "née le …, sécu …"),
        ("My name is john smith, is there a lift?", "My name is …, is there a lift?"),
    ],
)
def test_names_and_numbers_are_masked(text, shown):
    assert quoted(text) == shown


@pytest.mark.parametrize(
    "text",
    [
        "Vous prenez la carte Vitale ?",
        "Peut-on payer en 3 fois un soin à 1200 € ?",
        "Vous faites le Hydrafacial ?",
        "Ascenseur ?",
        "Le gel blanc tache ?",
        "VOUS AVEZ UN ASCENSEUR ?",
        "Bonjour Madame, c'est pour la LED. Merci",
    ],
)
def test_a_question_with_no_name_is_left_whole(text):
    assert quoted(text) == text


def test_wordings_of_one_question_are_counted_together():
    texts = [
        "Acceptez-vous la carte Vitale",
        "vous prenez la carte bleue ?",
        "Vous prenez la carte vitale ?",
        "vous prenez la carte vitale?",
        "Bonjour, les cartes vitales sont acceptées ? Merci",
        "?",
    ]

    assert [(group.members, group.keywords) for group in alike(texts)] == [
        ((2, 3, 0, 4), ("carte", "vitale")),
        ((1,), ("carte", "bleue")),
        ((5,), ()),
    ]


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("Vous faites les greffes de cheveux ? C'est à quel prix ?", "greffes de cheveux"),
        ("je dois déplacer mon rdv, et pour un hydrafacial ?", "hydrafacial"),
        ("un rendez-vous demain", ""),
    ],
)
def test_the_name_to_add_stands_in_the_message_as_a_whole(text, phrase):
    assert alike([text])[0].phrase == phrase
