"""Patients who remark, count and take things back on their way to a plain request."""

import pytest

from tests.clinic import at
from tests.conversations.steps import book, reach_read_back
from tests.conversations.test_loose_words import clinic, close, course, days, each, paul

pytestmark = pytest.mark.slow

__all__ = ["clinic", "paul"]


def plan(patient, request="4 séances de kiné le mardi et le vendredi à 10h à partir du 19"):
    patient.says(request)
    return patient.says("Paul Durand")


def booked(patient):
    reply = patient.says("oui")
    return [each["start"][8:16] for each in reply.events if each["type"] == "booked"]


def cancelled(patient):
    return patient.says("oui").event("cancelled")["start"][8:10]


def chosen(patient):
    patient.says("Paul Durand")
    return booked(patient)


@each(
    "ca me fait combien de seances en fevrier du coup ? et il m'en reste combien en tout",
    "ca me fait combien de seances en janvier du coup ? et il m'en reste combien en tout",
    "ni l'un ni l'autre, je demande juste combien il me reste de seances",
    "du coup ca fini quand deja ? et jen ai combien de prevu",
    "j'ai combien de séances ?",
    "quand se termine ma série ?",
    "when does my course end?",
)
def test_a_course_is_counted_with_its_end(paul, text):
    course(paul)
    reply = paul.says(text)
    assert reply.said("course.left") and reply.said("course.ends") and not reply.event("handoff")


@each(
    "{0} c'est trop juste avec le tram, je prends celui de {1}",
    "{0} c'est un peu juste, je prends celui de {1}",
    "{0} c'est un peu tôt, je prends le deuxième",
    "{0} c'est rude, je prendrai donc {1}",
    "avec le bus ce sera {1}",
    "je sors de cours à {0}, va pour {1}",
    "celui du milieu",
    "the middle one",
)
def test_a_remark_hides_no_choice(paul, text):
    hours = [f"{slot.start:%Hh%M}" for slot in paul.says("kiné le 19").offered]
    assert not paul.says(text.format(*hours)).event("handoff")
    assert chosen(paul) == ["19T" + hours[1].replace("h", ":")]


@each("pas celui du milieu", "plutôt en milieu de semaine", "je prends le tram à 17h, donc après 18h")
def test_these_choose_nothing(paul, text):
    paul.says("kiné le 19")
    assert paul.says(text).awaiting != "name"


def test_a_day_refused_beside_the_one_taken(paul):
    first, *_, last = paul.says("kiné à 11h").offered
    names = ["lundi", "mardi", "mercredi", "jeudi", "vendredi", "samedi"]
    refused, taken = names[first.start.weekday()], names[last.start.weekday()]
    paul.says(f"{refused} c'est jour de marché, je prendrai donc le {taken} à 11h")
    assert chosen(paul) == [f"{last.start:%d}T11:00"]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Mon angiologue préconise quatre drainages, à raison d'un par semaine. Peut-on tous les fixer ?", 4),
        ("Rééducation périnéale : j'en ai trois à faire, tous les mardis si possible", 3),
        ("Trois passages de kiné à programmer, l'après-midi de préférence", 3),
        ("je dois attaquer une série de kiné, une douzaine je crois, 3 par semaine", 12),
        ("de la kiné, il m'en faut 4", 4),
    ],
)
def test_a_count_in_other_words(paul, text, count):
    plan(paul, text)
    assert len(booked(paul)) == count


def test_a_count_given_at_the_offers(paul):
    paul.says("kiné le mardi")
    plan(paul, "Les trois me vont, mais il m'en faut quatre en tout")
    assert len(booked(paul)) == 4


@each("kiné dans une douzaine de jours", "kiné le 12 svp", "kiné, j'en ai pour 3 minutes à pied")
def test_these_ask_for_no_course(paul, text):
    assert paul.says(text).awaiting != "name"


@each(
    "Il y a un trou la semaine du 25 mais bon ça ira, réservez",
    "10h c'est un peu tôt mais tant pis, je valide",
    "Voilà qui est mieux. Je prends.",
    "Je vous en prie, faites.",
    "Oui, vous me sauvez",
    "Déjà ! Je saute dessus",
)
def test_a_yes_with_a_remark_books_the_plan_as_shown(paul, text):
    plan(paul)
    starts = [each["start"][8:10] for each in paul.says(text).events if each["type"] == "booked"]
    assert starts == ["19", "22", "26", "29"]


@each(
    "décalez la 2e à jeudi mais bon ça ira, réservez",
    "c'est tôt mais bon ça ira, je vous redis",
    "c'est tôt mais ça ira pas",
    "avec Thomas mais bon ça ira, réservez",
    "c'est tôt mais bon ça ira, réservez plutôt le 20",
    "Voilà qui est mieux, mais pas le 22",
    "faites voir autre chose",
    "je saute dessus si c'est remboursé",
    "je vous en prie",
)
def test_these_are_no_yes(paul, text):
    plan(paul)
    assert not paul.says(text).event("booked")


def test_thanks_on_a_relatives_behalf(paul):
    reach_read_back(paul, "kiné le 19 pour ma mère")
    assert paul.says("Très bien, merci pour elle").event("booked")


@each("pas demain, on peut commencer la semaine prochaine ?", "je préfère démarrer la semaine du 18")
def test_a_later_start_keeps_the_rhythm(paul, text):
    plan(paul, "trois séances de kiné")
    paul.says(text)
    first, _, third = (int(each[:2]) for each in booked(paul))
    assert first >= 18 and third not in range(first, first + 7)


@pytest.mark.parametrize(
    ("text", "starts"),
    [
        ("je veux commencer jeudi 14 janvier à 11h", ["14T11:00", "22T10:00", "26T10:00", "29T10:00"]),
        (
            "le 26 à 10h c'est trop tôt pour moi, je finis à 10h45. Le reste ok",
            ["19T10:00", "22T10:00", "26T11:00", "29T10:00"],
        ),
        ("vous n'auriez pas la même chose à 15h ?", ["19T15:00", "22T15:00", "26T15:00", "29T15:00"]),
    ],
)
def test_a_plan_changes_only_where_asked(paul, text, starts):
    plan(paul)
    paul.says(text)
    assert booked(paul) == starts


@each(
    "Je viens de voir que le 26 on est chez le pédiatre. Retirez juste celle-là, je garde les autres",
    "Ma fille vient de m'appeler, je garde les petits le 26. Supprimez celui-là mais je garde le 29",
    "enlevez celle du 26",
    "le 26 je travaille, supprimez celle-là",
)
def test_that_one_is_cancelled(paul, text):
    course(paul)
    paul.says(text)
    assert cancelled(paul) == "26"


@each("Non je ne veux pas la déplacer, je veux l'annuler, celle du 26", "ne déplacez pas, annulez le 26")
def test_a_move_turns_into_a_cancellation(paul, text):
    course(paul)
    paul.says("décalez celle du 26")
    paul.says(text)
    assert cancelled(paul) == "26"


def test_the_next_weekday_and_the_second_count_from_what_is_booked(paul):
    book(paul, "kiné le 3 février à 10h")
    assert days(paul.says("Il m'en faudrait un autre le mercredi suivant à la même heure")) == {10}
    assert booked(paul) == ["10T10:00"]
    paul.says("Tout compte fait une seule suffira, supprimez la deuxième")
    assert cancelled(paul) == "10"


def test_a_move_by_a_week(clinic, paul):
    book(paul, "kiné le 19 à 10h")
    clinic.wait(at("Tue 9:00"))
    assert days(paul.says("faudrait repousser mon rdv d'une semaine dsl")) == {26}


def test_a_bare_weekday_is_not_today(paul):
    book(paul, "kiné vendredi à 15h")
    assert days(paul.says("vous pouvez le décaler à lundi ?")) == {18}


@each("rien après 16h le vendredi ?", "et après 16h le vendredi ?", "rien après 16h ?")
def test_asking_whether_there_is_nothing_later(paul, text):
    book(paul, "kiné le 28 à 10h")
    paul.says("décalez au vendredi 29")
    reply = paul.says(text)
    assert days(reply) == {29} and min(slot.start.hour for slot in reply.offered) >= 16


def test_the_hour_repeated_with_thanks(clinic, paul):
    book(paul, "kiné le 19 à 16h30")
    clinic.wait(at("Wed 9:00"))
    paul.says("c'est à quelle heure mon rdv ?")
    assert paul.says("Ah 16h30, merci bien").said("welcome")
    assert paul.says("un rdv de kiné à 16h30 merci").offered


def test_waiting_first_and_taking_one_meanwhile(clinic, paul):
    close(clinic, "next Thu")
    slot = paul.says("kiné le 21").offered[0]
    paul.says(f"Alors liste d'attente pour le 21, et en attendant je prends le {slot.start:%d à %Hh%M}")
    paul.says("Paul Durand")
    reply = paul.says("oui")
    assert reply.event("booked") and reply.event("waiting")


@each("Voilà, le virement des 30 € d'acompte vient de partir", "l'acompte vient d'être réglé")
def test_a_deposit_on_its_way(paul, text):
    book(paul, "kiné le 19")
    assert paul.says(text).said("deposit.paid")


def test_the_address_is_given_beside_a_question_for_reception(paul):
    assert paul.says("On se gare où ? Et c'est quel numéro dans la rue ?").said("answer.address")


@each("Je vous l'ai dit : Thomas Marié", "Thomas Marié", "c'est Marie Thomas")
def test_a_patient_named_like_the_staff(paul, text):
    paul.says("kiné le 19 avec Marie")
    paul.says("1")
    assert paul.says(text).awaiting == "confirmation"
    assert paul.says("oui").event("booked")["practitioner"] == "Marie"


@each("rappelle moi c'est avec qui déjà et à quelle heure ?", "rappelez-moi avec qui j'ai rdv")
def test_a_reminder_is_no_call(paul, text):
    book(paul, "kiné le 19")
    assert not paul.says(text).event("handoff")


@each(
    "non pas besoin, je veux juste l'heure de mon rdv",
    "Je voulais juste annuler le rendez-vous du 19",
    "laissez tomber",
    "plus besoin de l'accueil, merci",
    "never mind",
)
def test_a_request_for_a_person_is_taken_back(paul, text):
    book(paul, "kiné le 19")
    paul.says("accueil")
    reply = paul.says(text)
    assert reply.said("taken_back") and reply.event("handed_back")
    assert text in reply.desk
    assert paul.says("mes rdv").said("list.heading_one")


@each(
    "je veux juste parler à quelqu'un",
    "je voulais juste savoir si vous faites le tiers payant",
    "pas besoin d'ordonnance pour venir ?",
    "c'est pour annuler mon rdv",
    "pas besoin, mais j'ai le genou gonflé et très mal",
    "merci",
)
def test_these_leave_it_with_reception(paul, text):
    paul.says("accueil")
    assert not paul.says(text).event("handed_back")


@each("j'ai le genou gonflé depuis la séance", "je n'arrive plus à respirer")
def test_a_clinical_handoff_is_never_taken_back(paul, text):
    paul.says(text)
    assert not paul.says("non pas besoin, laissez tomber").event("handed_back")


def test_once_reception_has_answered_it_is_theirs(clinic, paul):
    paul.says("accueil")
    clinic.reception.replies("Bonjour, je vous écoute")
    assert not paul.says("pas besoin").event("handed_back")


def test_too_late_for_this_morning_leaves_the_afternoon(clinic, paul):
    clinic.wait(at("Tue 11:30"))
    assert 12 in days(paul.says("il reste une place en kiné ce matin ?"))


def test_a_card_shows_treatments_to_choose_from_as_such(paul):
    paul.says("de la kiné ou un drainage jeudi")
    assert " + " not in paul.says("accueil").desk
