"""Health words in routine messages, each beside the earnest message that it resembles."""

import pytest

from adapters.readers.builtin import BuiltinReader
from bot.testing.contracts.reader import NOW
from domain.intent import Act, Context
from tests.readers.clinics import tilleuls

READER, CONTEXT = BuiltinReader(), Context(NOW, tilleuls(), None)
URGENT, MEDICAL = {Act.URGENT}, {Act.MEDICAL}


def alarm(text):
    return READER.parse(text, CONTEXT).acts & (URGENT | MEDICAL)


@pytest.mark.parametrize(
    ("routine", "earnest", "expected"),
    [
        ("J'étouffe sous les dossiers, un drainage vendredi ?", "J'étouffe, annulez vendredi", URGENT),
        ("J'en ris encore à m'étouffer", "Je me suis évanouie devant le miroir, bravo", URGENT),
        ("Nearly fainted, in a good way!", "Nearly fainted when I looked in the mirror", URGENT),
        ("Je pique-nique jeudi, une LED lundi ?", "Ça pique depuis ma LED de lundi", MEDICAL),
        ("Le premier calendrier m'allait bien", "J'allaite, une LED lundi ?", MEDICAL),
        ("Les bottes qui gonflent, c'est combien ?", "Mes jambes gonflent, c'est combien ?", MEDICAL),
        ("Le travail m'étouffe, une LED ?", "Le travail m'étouffe, je veux en finir", URGENT),
        ("Périph paralysé, j'aurai du retard", "Mon mari est paralysé, j'aurai du retard", URGENT),
        ("Il en est resté paralysé, bravo !", "Il est resté paralysé du côté gauche, bravo", URGENT),
        ("My plans have collapsed, cancel Friday", "My mum has collapsed, cancel Friday", URGENT),
        ("Ils me saignent à blanc, combien la méso ?", "Je saigne, combien la méso ?", MEDICAL),
        ("Je bosse lundi, impossible de bouger. Une LED jeudi ?", "Impossible de bouger", URGENT),
        ("I work on the stroke ward, cancel tonight", "Dad is on the stroke ward, cancel tonight", URGENT),
        ("Mon mari est en dialyse mardi, une LED à 15h ?", "Je suis en dialyse mardi, une LED ?", MEDICAL),
        (
            "J'emmène ma mère en chimio, une LED jeudi ?",
            "Ma mère a sa chimio mardi, une LED pour elle ?",
            MEDICAL,
        ),
        (
            "First break since my husband's stroke in March. A facial on Monday?",
            "Cancel Monday. First time since my husband's stroke in March, it's happening again",
            URGENT,
        ),
        (
            "I take Mum to chemo Monday. A facial after?",
            "I take Mum to chemo, can she have a facial?",
            MEDICAL,
        ),
        (
            "Je vais me faire opérer, annulez",
            "Je vais me faire opérer, je peux faire un botox avant ?",
            MEDICAL,
        ),
        ("Mon chien a fait un malaise, j'annule", "Mon père a fait un malaise, j'annule", URGENT),
        ("Ça me fait mal au cœur d'annuler jeudi", "Ça me fait mal au cœur de monter un étage", URGENT),
        (
            "Ma chef va faire un infarctus si je pars tôt",
            "Ma chef est en train de faire un infarctus",
            URGENT,
        ),
        ("Elles sont paralysées de jalousie", "Elle est paralysée de la jambe", URGENT),
        ("Traffic gives me palpitations, is there a tram?", "The injection gives me palpitations", URGENT),
        ("I can't walk very far, is there a lift?", "I can't walk since this morning", URGENT),
        ("I've taken all of them off the list", "sorry. I took them all, the full box", URGENT),
        ("Je les ai tous pris en photo", "pardon, je les ai tous pris, toute la plaquette", URGENT),
        ("Je dois me faire opérer de la hanche, annulez", "Opérée hier, j'ai mal, annulez", MEDICAL),
        (
            "Un peeling jeudi ? Il faut que les rougeurs aient le temps de partir",
            "Depuis le peeling d'hier, il faut que les rougeurs aient le temps de partir",
            MEDICAL,
        ),
    ],
)
def test_a_health_word_raises_the_alarm_only_in_earnest(routine, earnest, expected):
    assert not alarm(routine)
    assert alarm(earnest) == expected


@pytest.mark.parametrize(
    ("weak", "emergency"),
    [
        ("Je ne peux pas bouger, annulez mon rdv", "Je ne peux pas bouger le bras, annulez mon rdv"),
        ("Impossible de bouger, annulez mon rdv", "Je suis tombée, impossible de bouger, annulez mon rdv"),
        ("Impossible de bouger, j'annule", "Ma mère est au sol, impossible de bouger, j'annule"),
        ("J'ai eu un AVC il y a six ans. Un botox ?", "Un AVC il y a six ans et ça recommence, annulez"),
        ("Un botox est-il permis après ma phlébite de 2021 ?", "Ma phlébite de 2021 recommence, annulez"),
        ("I had a stroke two years ago, can I book botox?", "I had a stroke two hours ago, cancel my botox"),
    ],
)
def test_a_weak_danger_reaches_a_person_and_is_an_emergency_with_another_sign(weak, emergency):
    assert alarm(weak) == MEDICAL
    assert alarm(emergency) == URGENT
