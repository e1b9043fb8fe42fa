"""An absent practitioner, a broken machine or a closed day, from reception's word to the last patient."""

from contextlib import ExitStack
from datetime import timedelta
from pathlib import Path

import pytest

from adapters.channels.memory import MemoryChannel
from bot.testing import Harness
from domain.errors import Unreachable, WindowClosed
from domain.messages import Traits
from tests.clinic import CAMILLE, DAYS, GREY, NADIA, NOW, PAUL, YELLOW, Grid, at, settings
from tests.practice import PEOPLE, ROOMS, TABLE

CAMILLES, NADIAS = "Camille Martin kiné 06 39 98 00 01", "Nadia Benali kiné 06 39 98 00 02"


@pytest.fixture
def open_practice():
    with ExitStack() as stack:

        def open_one(entries, columns=PEOPLE, now=NOW, channels=(), **sections):
            clinic = settings(policy={"combinations": [], "unknown_entry_minutes": 30}, **sections)
            grid = Grid.blank(clinic, TABLE, DAYS, columns, step=30)
            for entry in entries:
                grid.write(*entry)
            practice = stack.enter_context(Harness(clinic, grid, now, channels=channels))
            for phone in (CAMILLE, NADIA):
                practice.patient(phone, *(each.name for each in channels)).says("bonjour")
            return practice

        yield open_one


SICK_DAY = [
    ("Tue 9:00", CAMILLES, "Thomas"),
    ("Tue 9:30", NADIAS, "Thomas"),
    ("Tue 11:00", "Yves Nicolas kiné", "Thomas"),
    ("Tue 12:00", "NE PAS PRENDRE", "Thomas"),
    ("Tue 15:00", "Paul Durand kiné 06 39 98 00 03", "Thomas"),
    ("Tue 15:00", "Alice Morin kiné", "Marie"),
]


@pytest.fixture
def practice(open_practice):
    return open_practice(SICK_DAY)


def tell(practice, command="/absent Thomas demain"):
    card = practice.reception.says(command).messages[-1]
    return practice.reception.says(choice=card.buttons[0].id)


def offers_to(reply, phone):
    return [button.label for each in reply.messages if each.to == phone for button in each.buttons]


def where(practice, name):
    return [(each.room, each.start) for each in practice.sheet.read().entries if name in each.text]


def close_by_words(practice, text="Thomas absent toute la journée"):
    practice.sheet.write("Tue 10:00", text, "Thomas")


def close_by_colour(practice):
    practice.sheet.fill("Tue 0:00", "Tue 23:00", GREY, ["Thomas"])


def test_the_preview_sorts_the_patients_and_sends_nothing(practice):
    preview = practice.reception.says("/absent Thomas 12/01")

    written, phoned = preview.desk.split("À appeler (2)")
    assert "Camille Martin" in written and "Nadia Benali" in written
    assert "Yves Nicolas" in phoned and "Paul Durand · 06 39 98 00 03" in phoned
    assert "Alice" not in preview.desk and preview.said("desk.absence.left", left=4, count=4)
    assert not preview.text and not practice.wait(at("Mon 12:00")).text


def test_nothing_more_is_booked_with_him_from_the_command_on(practice):
    paul = practice.patient(PAUL)
    paul.says("un laser antalgique demain à 16h")
    assert paul.says("1").awaiting == "confirmation"

    practice.reception.says("/absent Thomas demain")
    reply = paul.says("oui")

    assert not reply.event("booked")
    assert reply.offered and all(slot.start.date() != at("Tue 9:00").date() for slot in reply.offered)


def test_each_is_offered_their_own_time_with_a_colleague_and_no_slot_twice(practice):
    told = tell(practice)

    assert "1. mardi 12 janvier à 9h00 avec Marie" in told.to(CAMILLE)
    assert "1. mardi 12 janvier à 9h30 avec Marie" in told.to(NADIA)
    slots = [(s["room"], s["start"]) for e in told.events if e["type"] == "offered" for s in e["slots"]]
    assert len(set(slots)) == len(slots) == 6
    assert "kiné" not in told.text.lower()
    assert at("Tue 9:00") not in [
        s.start for s in practice.patient("+33639980009").says("kiné demain 9h").offered
    ]


def test_the_card_counts_down_until_everyone_is_settled(practice):
    tell(practice)
    camille, nadia = practice.patient(CAMILLE), practice.patient(NADIA)

    camille.says("1")
    assert camille.says("oui").said("desk.absence.left", left=3, count=4)  # inside the change notice
    assert where(practice, "Camille") == [("Marie", at("Tue 9:00"))]
    nadia.says("annulez")
    assert nadia.says("oui").said("desk.absence.left", left=2, count=4)
    assert practice.reception.taps("Appelé : Yves").said("desk.absence.left", left=1, count=4)
    assert practice.reception.says("/open").said("desk.absence.left", left=1, count=4)
    assert "Paul Durand" in practice.wait(at("Mon 9:30")).desk
    assert not practice.wait(at("Mon 9:45")).desk

    assert practice.reception.taps("Appelé : Paul").said("desk.absence.settled")
    assert practice.reception.says("/open").said("desk.open.none")
    assert not practice.wait(at("Mon 15:00")).desk


def test_a_second_tap_tells_nobody_twice(practice):
    tell(practice)
    assert not practice.reception.taps("desk.button.tell_all").text


@pytest.mark.parametrize(
    "text",
    [
        "mon rendez-vous de demain tient toujours ?",
        "je confirme mon rendez-vous de demain",
        "mes rendez-vous",
    ],
)
@pytest.mark.parametrize("say_it", [lambda p: p.reception.says("/absent Thomas demain"), close_by_words])
def test_we_never_say_that_it_stands(practice, say_it, text):
    say_it(practice)
    assert not practice.wait(at("Mon 10:00")).event("reminded")

    reply = practice.patient(CAMILLE).says(text).text

    assert "excuser" in reply or "désolés" in reply
    assert "maintenu" not in reply and "prochain rendez-vous" not in reply


def test_a_reminder_confirmed_after_the_absence_leads_to_a_move(practice):
    practice.wait(at("Mon 9:05"))
    practice.reception.says("/absent Thomas demain")
    camille = practice.patient(CAMILLE)

    assert not camille.taps("button.attend").event("attending")
    assert {slot.start.date() for slot in camille.says("jeudi alors").offered} == {at("Thu 9:00").date()}


def test_giving_up_leaves_the_patient_on_the_card(practice):
    tell(practice)
    assert "maintenu" not in practice.patient(CAMILLE).says("non, je garde mon rendez-vous").text
    assert "maintenus" not in practice.patient(NADIA).says("STOP").text
    assert practice.reception.says("/open").said("desk.absence.left", left=4, count=4)


@pytest.mark.parametrize("close", [close_by_words, close_by_colour])
def test_the_same_can_be_said_in_the_sheet(practice, close):
    close(practice)
    card = practice.wait()
    assert "Absence · Thomas · mardi 12 janvier" in card.desk and card.said(
        "desk.absence.left", left=4, count=4
    )
    assert not practice.wait().desk

    practice.reception.taps("desk.button.tell_all")
    practice.patient(CAMILLE).says("1")

    assert practice.patient(CAMILLE).says("oui").event("moved")
    assert where(practice, "Camille") == [("Marie", at("Tue 9:00"))]


def test_an_entry_on_a_reserved_cell_stays_receptions_even_under_an_absence(practice):
    practice.sheet.fill("Tue 9:00", "Tue 9:30", YELLOW, ["Thomas"])
    close_by_words(practice)
    practice.wait()

    told = practice.reception.taps("desk.button.tell_all")

    assert told.handoff == "cannot_free" and "maintenu" not in told.to(CAMILLE)
    assert not offers_to(told, CAMILLE) and offers_to(told, NADIA)


def test_a_patient_squeezed_into_the_lunch_break_is_no_absence(open_practice):
    practice = open_practice([("Tue 12:30", CAMILLES, "Thomas")])
    for week in ("last ", "", "next "):
        practice.sheet.fill(f"{week}Tue 12:00", f"{week}Tue 14:00", GREY, ["Thomas"])
    assert not practice.wait().event("absence")


def test_closed_cells_that_reception_calls_no_absence_raise_no_second_card(practice):
    close_by_colour(practice)
    practice.wait()
    practice.reception.taps("desk.button.not_absent")
    practice.sheet.write("Wed 9:00", "Alice Morin kiné", "Marie")

    assert not practice.wait().desk
    assert practice.patient(CAMILLE).says("mes rendez-vous").said("list.heading_one")


def test_reopening_the_cells_asks_reception_before_the_patients_hear_of_it(practice):
    close_by_words(practice)
    practice.wait()
    practice.reception.taps("desk.button.tell_all")
    close_by_words(practice, "")

    reopened = practice.wait()

    assert reopened.said("desk.absence.lifted") and not reopened.event("reassured")
    assert practice.reception.taps("desk.button.tell_all").said("absence.undone", to=NADIA)


def test_our_own_booking_is_on_the_one_card_and_deleting_it_still_raises_the_alert(open_practice):
    practice = open_practice([])
    paul = practice.patient(PAUL)
    for text in ("kiné demain à 15h avec Thomas", "1", "Paul Durand", "oui"):
        paul.says(text)
    close_by_words(practice)
    (card,) = practice.wait().messages
    assert "Paul Durand" in card.text

    practice.sheet.erase(practice.sheet.ours()[0])

    assert practice.wait().said("desk.edit.lost")
    assert practice.reception.says("/open").said("desk.open.untold")


def test_undoing_reassures_only_those_who_were_told_and_have_not_moved(practice):
    tell(practice)
    practice.patient(CAMILLE).says("1")
    practice.patient(CAMILLE).says("oui")
    practice.reception.taps("Appelé : Yves")

    undone = practice.reception.taps("desk.button.undo")

    assert undone.said("absence.undone", to=NADIA) and not undone.to(CAMILLE)
    assert "Yves Nicolas" in undone.desk and "Paul" not in undone.desk
    assert not practice.patient(NADIA).says("1").event("read_back")
    assert practice.patient("+33639980009").says("laser antalgique demain 16h").offered[0].start == at(
        "Tue 16:00"
    )


def test_a_patient_who_asked_before_the_tap_hears_that_it_was_undone(practice):
    practice.reception.says("/absent Thomas demain")
    practice.patient(CAMILLE).says("mes rendez-vous")

    undone = practice.reception.taps("desk.button.undo")

    assert undone.said("absence.undone", to=CAMILLE) and not undone.to(NADIA)


def test_an_entry_that_reception_removes_stays_on_the_card_unless_it_is_typed_elsewhere(practice):
    practice.reception.says("/absent Thomas demain")
    practice.sheet.write("Tue 9:00", "", "Thomas")
    practice.sheet.write("Tue 11:00", "", "Thomas")
    practice.wait()
    practice.sheet.write("Thu 11:00", "Yves Nicolas kiné", "Marie")
    assert practice.wait().said("desk.absence.left", left=3, count=4)

    practice.reception.taps("desk.button.tell_all")
    practice.patient(CAMILLE).says("1")

    assert practice.patient(CAMILLE).says("oui").said("desk.absence.left", left=2, count=4)
    assert where(practice, "Camille") == [("Marie", at("Tue 9:00"))]


def test_a_patient_who_answers_after_the_hour_can_still_book(practice):
    tell(practice)
    practice.wait(at("Tue 12:00"))
    camille = practice.patient(CAMILLE)

    assert camille.says("jeudi matin").offered
    camille.says("1")
    assert camille.says("oui").said("desk.absence.left", left=3, count=4)


def test_nobody_is_woken_and_those_due_first_are_phoned(open_practice):
    practice = open_practice([SICK_DAY[0], ("Tue 15:00", NADIAS, "Thomas")], now=at("Tue 7:00"))

    tapped = tell(practice, "/absent Thomas aujourd'hui")

    assert not tapped.text and "Camille" in tapped.desk.split("À appeler")[1].split("partira à 9h00")[0]
    morning = practice.wait(at("Tue 9:00"))
    assert offers_to(morning, NADIA) and not morning.to(CAMILLE)


def test_a_patient_who_said_stop_is_phoned(practice):
    practice.patient(CAMILLE).says("STOP")
    told = tell(practice)
    assert not told.to(CAMILLE) and told.said("desk.absence.to_call", count=3)


def test_a_broken_machine_displaces_only_those_who_need_it(open_practice):
    laser = "Camille Martin laser maillot 06 39 98 00 01"
    practice = open_practice([("Tue 9:00", laser, "Dr Roy"), ("Tue 9:00", NADIAS, "Thomas")])

    told = tell(practice, "/absent laser en panne jusqu'à mercredi")

    assert not told.to(NADIA) and min(slot.start for slot in told.offered) > at("Thu 0:00")
    assert practice.patient(PAUL).says("botox demain à 10h").offered[0].start == at("Tue 10:00")


def test_where_columns_are_rooms_an_entry_that_names_nobody_is_left_to_reception(open_practice):
    entries = [("Tue 9:00", f"{CAMILLES} avec Thomas", "Salle 1"), ("Tue 11:00", NADIAS, "Salle 2")]
    practice = open_practice(entries, ROOMS)

    told = tell(practice)

    assert "1. mardi 12 janvier à 9h00 avec Marie" in told.to(CAMILLE)
    assert not told.to(NADIA) and told.said("desk.absence.unsure")
    practice.patient(CAMILLE).says("1")
    assert practice.patient(CAMILLE).says("oui").event("moved")["practitioner"] == "Marie"


@pytest.mark.parametrize(
    ("argument", "title"),
    [
        ("thomas lundi", "Thomas · lundi 11 janvier\n"),
        ("Thomas demain après-midi", "Thomas · mardi 12 janvier à partir de 13h00\n"),
        ("Thomas à partir de 14h", "Thomas · lundi 11 janvier à partir de 14h00\n"),
        ("Dr. ROY 13/01 de 10h à 12h", "Dr Roy · mercredi 13 janvier à partir de 10h00 jusqu'à 12h00\n"),
        ("Marie et Thomas du 19 au 22", "Marie et Thomas · du mardi 19 janvier au vendredi 22 janvier\n"),
        ("salle 4 14/01", "Salle 4 · jeudi 14 janvier\n"),
        ("cabinet mardi et jeudi", "tout le cabinet · mardi 12 janvier, jeudi 14 janvier\n"),
        ("Thomas cette semaine sauf jeudi", "au mercredi 13 janvier, du vendredi 15 janvier au dimanche"),
    ],
)
def test_who_and_when_are_read_as_reception_types_them(practice, argument, title):
    assert title in practice.reception.says(f"/absent {argument}").desk


def test_what_is_unclear_closes_nothing(practice):
    for argument in (
        *("", "demain", "Tomas demain", "Marie et Tomas demain", "Salle 9 demain", "Thomas", "Thomas 31/02"),
        *(
            "Thomas hier",
            "Thomas jeudi prochain",
            "Thomas demain 14h",
            "Thomas lundi 12 janvier",
            "Thomas " * 99,
        ),
        *("Marie, Tomas demain", "Marie Tomas demain", "Thomas demain et Marie jeudi"),
    ):
        reply = practice.reception.says(f"/absent {argument}")
        assert reply.desk and not reply.event("absence"), argument


def test_the_same_absence_twice_is_one(practice):
    practice.reception.says("/absent Thomas demain")
    again = practice.reception.says("/absent Thomas 12/01")
    assert again.said("desk.absence.left", left=4, count=4) and not again.event("absence")


def test_a_move_waits_for_approval_and_a_discreet_card_names_no_treatment(open_practice):
    practice = open_practice(SICK_DAY, reception={"approve_changes": True, "discreet": True})
    assert "kiné" not in tell(practice).desk.lower()
    practice.patient(CAMILLE).says("1")
    assert not practice.patient(CAMILLE).says("oui").event("moved")
    assert practice.reception.taps("desk.button.approve").said("desk.absence.left", left=3, count=4)


class Windowed(MemoryChannel):
    def __init__(self):
        super().__init__("whatsapp")
        self.traits, self.refusals = Traits(window=timedelta(hours=24)), {}

    async def send(self, message):
        if message.template and message.template.purpose in self.refusals:
            raise self.refusals[message.template.purpose]
        return await super().send(message)


@pytest.fixture
def late(open_practice):
    """Camille last wrote on WhatsApp two days ago."""
    channel = Windowed()
    entries, quiet = [("Thu 9:00", CAMILLES, "Thomas")], {"enabled": False}
    practice = open_practice(entries, channels=(channel,), reminders=quiet)
    practice.wait(at("Wed 10:00"))
    return practice, channel.refusals


def test_outside_the_window_a_template_says_it_and_the_offers_follow_the_reply(late):
    practice, _ = late
    (template,) = [each.outgoing.template for each in tell(practice).messages if each.to == CAMILLE]

    assert (template.purpose, template.values["day"]) == ("absence", "jeudi 14 janvier")
    reply = practice.patient(CAMILLE, "whatsapp").says("ok")
    assert "jeudi 14 janvier à 9h00 avec Marie" in reply.text and not reply.event("moved")


def test_without_that_template_the_general_one_is_sent(late):
    practice, refusals = late
    refusals["absence"] = WindowClosed("there is no absence template")
    assert [m.outgoing.template.purpose for m in tell(practice).messages if m.to == CAMILLE] == ["reopen"]


def test_a_message_that_fails_puts_the_patient_on_the_call_list(late):
    practice, refusals = late
    refusals["absence"] = Unreachable("blocked")
    assert tell(practice).said("desk.delivery.failed")
    assert practice.reception.says("/absent").said("desk.absence.to_call", count=1)


def test_a_displaced_patient_is_exported_forgotten_and_aged_out(practice):
    tell(practice)
    with practice.rehearsal.worker.runtime.store.transaction() as tx:
        assert [row["appointment"].name for row in tx.privacy.export(PAUL)["displaced"]] == ["Paul Durand"]
        tx.privacy.forget(PAUL)
        assert len(tx.displaced.of(1)) == 3 and not tx.privacy.export(PAUL)["displaced"]
        tx.privacy.erase_text(at("Thu 0:00"))
        assert not tx.displaced.of(1)


def test_a_displaced_patient_who_asks_for_an_appointment_means_one_in_its_place(practice):
    practice.reception.says("/absent Thomas demain")
    camille = practice.patient(CAMILLE)
    camille.says("je voudrais un rendez-vous de kiné jeudi")
    camille.says("1")
    assert camille.says("oui").event("moved")


def test_a_handoffs_card_says_that_the_appointment_is_off(practice):
    tell(practice)
    card = practice.patient(CAMILLE).says("accueil")
    assert card.said("desk.today.displaced") and "mardi 12 janvier à 9h00 · Marie" in card.desk


def test_a_closed_day_is_not_called_full(practice):
    practice.reception.says("/absent cabinet jeudi")
    assert practice.patient(PAUL).says("un botox jeudi").said("none.closed")


@pytest.mark.parametrize("who", ["Thomas", "Salle 4", "cabinet"])
def test_a_visit_in_two_rooms_is_moved_as_a_whole(who):
    with Harness.copy_of(
        Path(__file__).parents[1] / "data/clinics/practitioners", at("next Thu 15:00")
    ) as practice:
        paul = practice.patient(PAUL)
        for text in ("drainage et presso demain matin avec Thomas", "1", "Paul Durand", "oui"):
            paul.says(text)
        tell(practice, f"/absent {who} demain")
        paul.says("1")

        moved = paul.says("oui")

        assert moved.event("moved") and not moved.handoff and not moved.awaiting
        assert "Paul Durand" not in practice.reception.says("/absent").desk
        assert len(where(practice, "Paul Durand")) == 2
