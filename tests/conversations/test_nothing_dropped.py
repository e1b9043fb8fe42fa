"""Words that are easily passed over: each is acted on, or the patient hears why not."""

import pytest

from benchmarks.storm.checker.words import JOINED
from tests.clinic import GREY, at
from tests.conversations import test_loose_words
from tests.conversations.steps import book, reach_read_back
from tests.conversations.test_loose_words import close, course, days, each
from tests.conversations.test_under_discussion import plan

pytestmark = pytest.mark.slow
clinic, paul = test_loose_words.clinic, test_loose_words.paul


@pytest.mark.parametrize(
    ("text", "name"),
    [
        *((f"{name} gautier",) * 2 for name in ("nathan", "marcel", "anne", "marc", "raymond")),
        ("JE L AI DEJA DIT TESSIER RAYMOND", "TESSIER RAYMOND"),
        ("Lucien Gautier sans H", "Lucien Gautier"),
        ("Madame veuve Renaud Paulette", "Renaud Paulette"),
        ("au nom d'Antoine Rialland", "Antoine Rialland"),
    ],
)
def test_a_name_is_taken_whole_and_alone(paul, text, name):
    paul.says("kiné jeudi à 15h")
    paul.says("1")

    assert f"pour {name}," in paul.says(text).text


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Kiné jeudi à 15h, au nom d'Antoine Rialland.", "Antoine Rialland"),
        ("Je voudrais de la kiné jeudi à 15h. Madame Colin Suzanne.", "Colin Suzanne"),
        ("kiné jeudi à 15h pour ma maman de 91 ans, Renée Poirier.", "Renée Poirier"),
    ],
)
def test_a_name_in_the_request_is_not_asked_for(paul, text, name):
    assert f"pour {name}" in paul.says(text).text


@each("bon bah vendredi aprem alors", "bon vendredi après-midi")
def test_a_day_after_bon_is_no_greeting(paul, text):
    paul.says("kiné mardi")

    assert days(paul.says(text)) == {15}


def test_a_mistake_owned_after_a_wait_moves_the_booking(paul):
    book(paul, "kiné mercredi à 11h")

    assert days(paul.says("attends jme suis planté c'etait mercredi 20 que je voulais")) == {20}


def test_whoever_thinks_it_cancelled_is_shown_that_it_stands(paul):
    book(paul, "kiné jeudi à 15h")

    assert "jeudi 14 janvier à 15h00" in paul.says("ok donc c annulé ?").text


def test_a_day_that_cannot_be_kept_is_moved_and_not_added_to(clinic, paul):
    book(paul, "kiné le 19 à 10h")
    clinic.wait(at("Tue 9:00"))

    reply = paul.says("je ne pourrai pas venir le 19, vous pouvez me prendre avant ?")
    reply = reply if reply.offered else paul.says("le déplacer plus tôt")  # n-grams alone ask which is meant

    assert max(slot.start for slot in reply.offered) < at("next Tue 10:00")
    paul.says("1")
    assert paul.says("oui").event("moved")


def test_hours_that_no_day_has_are_said_to_be_so(clinic, paul):
    for cell in list(clinic.sheet.read().cells()):
        if 12 <= cell.start.hour < 14:
            clinic.sheet.paint(cell.place, GREY)
    clinic.wait()

    assert "aucun jour" in paul.says("kiné mardi entre midi et deux").text
    assert "aucun jour" in paul.says("et un autre jour ?").text


def test_hours_that_another_day_has_are_not(clinic, paul):
    close(clinic, "Tue", "12:00", "14:00")

    assert "aucun jour" not in paul.says("kiné mardi entre midi et deux").text
    assert days(paul.says("n'importe quel jour")) - {12}


@each("Trop tard. Vous avez 9h ?", "c'est trop tard")
def test_too_late_is_about_the_hour_when_nothing_is_sooner(paul, text):
    first = min(slot.start.time() for slot in paul.says("kiné le plus tôt possible").offered[:1])

    reply = paul.says(text)

    assert reply.offered and "Je n'ai rien de plus tôt." not in reply.text
    assert all(slot.start.time() < first for slot in reply.offered)


def test_another_day_at_about_an_hour_is_another_day(paul):
    paul.says("kiné le 26 à 9h")

    reply = paul.says("vous n'avez rien vers 11h un autre jour ?")

    assert reply.offered and 26 not in days(reply)


def test_an_offer_is_taken_beside_one_turned_down(paul):
    offered = paul.says("kiné en début d'après-midi").offered
    assert [slot.start.day for slot in offered] == [11, 12, 13]

    assert paul.says("pas aujourd'hui mais mercredi c'est bien").awaiting == "name"


def test_an_earlier_place_that_is_lost_leads_to_other_earlier_ones(clinic, paul):
    book(paul, "kiné le 21 à 17h")
    first = paul.says("si une place se libère avant mon rdv du 21 vous pouvez me prévenir ?").offered[0]
    close(clinic, f"{first.start:%a}")

    reply = paul.says("1")

    assert reply.event("conflict") and max(days(reply)) < 21


def test_waiting_for_earlier_at_some_hours_is_for_any_earlier_day(paul):
    book(paul, "kiné le 21 à 17h")

    reply = paul.says("Si quelqu'un se désiste avant, en fin d'après-midi, pourriez-vous penser à moi ?")

    assert min(days(reply)) < 21 and all(slot.start < at("next Thu 17:00") for slot in reply.offered)
    assert max(days(paul.says("Non, c'est encore plus tard ! Je voudrais venir avant le 14"))) < 14


def test_the_weekday_waited_for_is_the_one_that_was_full(clinic, paul):
    close(clinic, "next Thu")
    paul.says("kiné le jeudi 21 au matin")
    paul.says("Je prends le vendredi 22 à 9h30, mais prévenez-moi si le jeudi matin se libère.")
    paul.says("Paul Durand")

    reply = paul.says("oui")

    assert reply.event("waiting") and "jeudi 21 janvier" in reply.text


def test_a_second_visit_asked_with_the_yes_leaves_the_first_booked(paul):
    reach_read_back(paul, "kiné lundi 18 à 11h")

    reply = paul.says("Oui. Et la deuxième le jeudi 21 à la même heure si vous pouvez.")

    assert reply.event("booked") and "lundi 18" in reply.text and days(reply) == {21}


def test_giving_in_books(paul):
    reach_read_back(paul, "kiné jeudi à 15h")

    assert paul.says("ok tant pis réserve").event("booked")


@each(
    "Il manque le mardi 26 mais ce n'est pas grave, ça fera un repos à ma voisine. D'accord.",
    "Le premier calendrier m'allait aussi",
)
def test_a_remark_on_a_plan_neither_rebuilds_it_nor_calls_a_nurse(paul, text):
    plan(paul)

    reply = paul.says(text)

    assert not reply.event("handoff") and "1/4 · vendredi 15 janvier" in reply.text


@each("et en 2 par semaine ça rentre pas ?", "Ça va traîner, le docteur a dit deux fois par semaine.")
def test_a_rhythm_put_as_a_remark_is_taken(paul, text):
    plan(paul, "4 séances de kiné")

    reply = paul.says(text)

    assert not reply.event("handoff") and "février" not in reply.text


@each("ah mince la derniere je serai en vacances, annule la", "tu peux virer la dernière ?")
def test_the_last_session_needs_no_list(paul, text):
    course(paul)

    reply = paul.says(text)

    assert reply.awaiting == "confirmation" and "29 janvier" in reply.text


def test_only_the_first_sessions_of_a_prescription_are_planned(paul):
    reply = plan(paul, "j'ai 15 séances de kiné prescrites mais je voudrais juste poser les 3 premières")

    assert "3/3" in reply.text


@each(
    "Aucun soin de plus, j'ai ma réponse, le 15 février. Merci !",
    "Non non, je ne veux rien réserver d'autre. Au revoir.",
    "Mais non, je vous disais juste merci, je n'ai besoin de rien d'autre.",
    "Je vous demande seulement si mon rendez-vous est toujours confirmé ?",
)
def test_a_booking_that_was_our_own_idea_is_easily_left(paul, text):
    book(paul, "kiné jeudi à 15h")
    assert paul.says("je voudrais prendre un autre rendez-vous").awaiting == "treatment"

    assert paul.says(text).awaiting != "treatment"


@each(
    "Merci mon petit, vous êtes bien gentil.",
    "combien il me reste de séances ? C'est pour réserver notre location à Pornic.",
)
def test_a_remark_begins_no_booking(paul, text):
    course(paul)

    reply = paul.says(text)

    assert reply.awaiting != "treatment" and not reply.event("handoff") and "adresse" not in reply.text


@each(
    "Va pour 15h, comme ça je ne me presse pas.",
    "15h alors, comme ça je fais mes courses avant",
    "Oui c'est parfait, elle va être contente.",
)
def test_a_remark_leaves_the_offer_as_it_was(paul, text):
    paul.says("kiné jeudi à 15h")
    paul.says(text)

    assert "Kiné pour Paul Durand, jeudi 14 janvier à 15h00" in paul.says("Paul Durand").text


def test_a_line_of_a_plan_is_known_by_the_day_ruled_out(paul):
    plan(paul)

    reply = paul.says("Le 29 janvier je suis pris, peut-on mettre celle-là le samedi 30 ?")

    assert "1/4 · vendredi 15 janvier" in reply.text and "3/4 · samedi 30 janvier" in reply.text


def test_the_day_one_leaves_is_no_appointment(paul):
    book(paul, "kiné le jeudi 28 à 15h")

    assert max(days(paul.says("Oups en fait je pars le 27, y a moyen de l'avancer ?"))) < 27


@each(
    "je serai en déplacement jeudi donc je ne viendrai pas. Il y a des frais ?",
    "Annuler. Et est-ce que c'est facturé ?",
    "ce n'est plus la peine de me garder le rendez-vous",
)
def test_a_cancellation_beside_a_question_is_read_back(clinic, paul, text):
    book(paul, "kiné jeudi à 15h")
    clinic.wait(at("Tue 9:00"))

    assert "J'annule" in paul.says(text).text


def test_a_day_ruled_out_is_not_repeated_where_it_changes_nothing(clinic, paul):
    close(clinic, "next Thu", until="12:00")

    reply = paul.says("kiné le jeudi 21 à 10h, pas le mercredi")

    assert "J'ai cherché : jeudi 21 janvier 10h00." in reply.text


def test_two_names_are_not_written_as_one(paul):
    paul.says("kiné jeudi à 15h pour moi et mon frère")
    paul.says("1")

    reply = paul.says("Samir Ziani et Ilyes Ziani")

    assert reply.awaiting == "name" and "un seul nom" in reply.text


@each("hein ? non c bon on a nos 2 rdv, merci", "NON rien d'autre")
def test_one_booking_too_many_is_dropped(paul, text):
    paul.says("kiné jeudi")

    assert "je ne réserve ni ne modifie rien" in paul.says(text).text


def test_ruling_out_the_only_day_asked_for_frees_the_others(paul):
    paul.says("kiné mardi matin")

    reply = paul.says("j'ai dit pas mardi")

    assert "pas de place" not in reply.text and 12 not in days(reply)
    assert reply.offered and all(slot.start.hour < 12 for slot in reply.offered)


def test_to_bring_forward_to_either_day_is_before_the_appointment(clinic, paul):
    book(paul, "kiné le 19 à 10h")

    assert days(paul.says("on peut avancer ma séance à mercredi ou jeudi ?")) <= {13, 14}


@each(
    "kiné, je peux pas lundi ni mardi",
    "kiné, pas dispo le lundi ni le mardi",
    "Kiné please, I can't do Monday nor Tuesday",
)
def test_neither_day_is_neither(paul, text):
    offered = paul.says(text).offered

    assert offered and all(slot.start.weekday() > 1 for slot in offered)


def wait_for_a_morning(clinic, paul):
    close(clinic, "next Thu", until="12:00")
    paul.says("kiné le jeudi 21 au matin avec Marie")
    paul.says("mettez-moi sur la liste d'attente")
    return paul.says("Paul Durand")


def test_a_remark_after_joining_the_list_begins_no_search(clinic, paul):
    assert "6h00" not in wait_for_a_morning(clinic, paul).text

    reply = paul.says("Merci. Pas à 6h du matin tout de même !")

    assert not reply.offered and "avec Marie" in reply.text


@each("Aucun, merci, j'attendrai votre message. Au revoir.", "Non merci, je ne veux rien réserver d'autre.")
def test_offers_can_be_turned_down_for_good(paul, text):
    paul.says("kiné jeudi")

    assert "je ne réserve ni ne modifie rien" in paul.says(text).text


@each("Oui c'est bien pour lui", "Oui merci pour nous deux")
def test_a_word_on_the_relative_read_back_keeps_their_name(paul, text):
    paul.says("kiné jeudi pour mon mari René Hamon")
    assert paul.says("1").awaiting == "confirmation"

    assert "René Hamon" in paul.says(text).text


def test_the_storms_checker_can_read_a_waiting_wish(clinic, paul):
    """It knows the product only by its words, and passes over a wish that it cannot read."""
    wish = JOINED.search(wait_for_a_morning(clinic, paul).text)

    assert wish and wish.group("day", "since", "until") == ("21", None, "12h00")
