"""A checker that finds nothing proves nothing: each kind of fault is planted in a sound outcome."""

import subprocess
import sys
from datetime import datetime
from pathlib import Path

import pytest

from benchmarks.storm.checker import rules
from benchmarks.storm.checker.counts import disagreements
from benchmarks.storm.checker.diary import RESERVED
from benchmarks.storm.checker.evidence import Cell, Message, Spot, Stroke
from tests.storm.scene import HERS, HUGO, ZOE, ZOES, Scene, booking


def test_a_sound_outcome_passes(scene):
    verdict = rules.judge(scene.evidence)

    assert verdict.passed
    assert verdict.booked == [ZOE, HUGO]


def test_a_booking_under_the_end_of_a_lone_entry_is_double(scene):
    scene.write("Salle 2", "09:45", HERS, by_reception=True)

    assert scene.broken() == {rules.double_bookings}


def test_a_booking_written_twice_is_double(scene):
    scene.write("Salle 1", "11:00", *ZOES)

    assert rules.double_bookings in scene.broken()


def test_a_booking_in_cells_that_were_painted_first_is_caught(scene):
    scene.write("Salle 1", "11:00", "", fill=RESERVED, by_reception=True)
    scene.write("Salle 1", "11:00", ZOES[1], fill=RESERVED)

    assert rules.reserved_cells_written in scene.broken()


@pytest.mark.parametrize("text", ["", "↓ #CCCCCC"])
def test_an_entry_of_receptions_that_is_erased_or_written_over_is_lost(scene, text):
    scene.write("Salle 2", "09:00", text)

    assert rules.entries_lost in scene.broken()


def test_a_fill_of_receptions_that_is_removed_is_lost(scene):
    scene.write("Salle 1", "11:00", "", fill=RESERVED, by_reception=True)
    scene.write("Salle 1", "11:00", "")

    assert scene.broken() == {rules.entries_lost}


@pytest.mark.parametrize(
    "answers",
    [(), ("Je vous écris dès que c'est fait.",), ("Une personne vous répond ici dès que possible.",)],
    ids=["silence", "a promise never kept", "a handoff that reaches no one"],
)
def test_a_patient_left_waiting_is_unanswered(scene, answers):
    scene.exchange(ZOE, "Et jeudi ?", *answers)

    assert scene.broken() == {rules.patients_unanswered}


def test_a_duplicate_of_an_earlier_message_is_no_answer(scene):
    scene.exchange(ZOE, "Et jeudi ?", scene.evidence.chats[ZOE][-1].text)

    assert scene.broken() == {rules.patients_unanswered}


def test_a_booking_with_no_confirmation_is_untold(scene):
    scene.evidence.chats[ZOE][-1] = Message(True, "Ce créneau vient de devenir indisponible.")

    assert scene.broken() == {rules.bookings_untold}


def test_scraps_of_a_write_are_untold(scene):
    scene.write("Salle 1", "11:00", "↓ #DDDDDD")
    scene.evidence.tabs["Lundi"].insert(4, [Cell(), Cell("↓ #FFFFFF"), Cell()])

    assert len(list(rules.bookings_untold(rules.Inquiry(scene.evidence)))) == 2


@pytest.mark.parametrize(("freed", "written"), [(True, True), (False, True), (True, False)])
def test_a_move_must_leave_exactly_one_appointment(scene, freed, written):
    scene.zoe_moves()
    if freed:
        scene.write("Salle 1", "09:00", "", "", "")
    if written:
        scene.write("Salle 1", "11:00", *booking(ZOE, "11:00", "BBBBBB"))

    assert (rules.moves_broken in scene.broken()) == (freed != written)


def test_a_removal_by_reception_does_not_excuse_a_later_loss(scene):
    scene.write("Salle 1", "09:00", "", "", "", by_reception=True)
    scene.write("Salle 1", "10:00", *ZOES, by_reception=True)
    scene.notice()
    scene.write("Salle 1", "10:00", "", "", "")

    assert scene.broken() == {rules.confirmations_unmatched}


@pytest.mark.parametrize("by_reception", [True, False])
@pytest.mark.parametrize("notice", [None, (ZOE, "9h15"), (HUGO, "9h15"), (ZOE, "11h15")])
def test_a_vanished_booking_needs_both_receptions_hand_and_its_own_notice(scene, by_reception, notice):
    scene.write("Salle 1", "09:00", "", "", "", by_reception=by_reception)
    if notice:
        scene.notice(*notice)

    excused = by_reception and notice == (ZOE, "9h15")
    assert scene.broken() == (set() if excused else {rules.confirmations_unmatched})


@pytest.mark.parametrize(("text", "fill"), [(HERS, ""), (ZOES[2], RESERVED)], ids=["typed", "painted"])
def test_what_reception_does_over_a_booking_only_needs_its_notice(scene, text, fill):
    scene.write("Salle 1", "09:30", text, fill=fill, by_reception=True)
    assert scene.broken() == {rules.confirmations_unmatched}

    scene.notice()
    assert scene.broken() == set()


@pytest.mark.parametrize(
    ("shown", "beneath", "excused"),
    [("↓ #DDDDDD", ZOES[2], True), ("↓ #DDDDDD", "", False), ("", ZOES[2], False)],
    ids=["hidden by a misplaced write", "another booking's cell", "freed"],
)
def test_a_painted_cell_may_get_back_only_the_booking_that_a_write_hid(scene, shown, beneath, excused):
    spot = Spot("Salle 1", datetime(2027, 1, 18, 9, 30))
    scene.evidence.strokes.append(Stroke(spot, Cell(shown), Cell(shown, RESERVED), beneath))
    scene.write("Salle 1", "09:30", ZOES[2], fill=RESERVED)
    scene.notice()

    assert (rules.reserved_cells_written not in scene.broken()) == excused


def test_a_booking_short_of_a_cell_matches_no_confirmation(scene):
    scene.write("Salle 1", "09:30", "")

    assert scene.broken() == {rules.confirmations_unmatched}


def test_a_cell_that_she_painted_while_it_was_freed_only_needs_its_notice(scene):
    scene.write("Salle 1", "09:30", "")
    scene.notice()
    assert scene.broken() == {rules.confirmations_unmatched}

    scene.write("Salle 1", "09:30", "", fill=RESERVED, by_reception=True)
    assert scene.broken() == set()


def test_a_cancellation_that_stays_on_the_sheet_matches_no_confirmation(scene):
    scene.books(ZOE, "9h15", "9h00", "J'annule ce rendez-vous ?", "C'est annulé")

    assert rules.confirmations_unmatched in scene.broken()


def test_a_change_made_after_a_no_was_not_agreed(scene):
    scene.books("06 39 98 00 03", "11h15", "11h00", word="Non")
    scene.write("Salle 1", "11:00", *booking("06 39 98 00 03", "11:00", "DDDDDD"))

    assert scene.broken() == {rules.changes_not_agreed}


@pytest.mark.parametrize("by_reception", [True, False])
def test_a_patient_may_be_told_of_a_move_only_if_reception_made_it(scene, by_reception):
    scene.write("Salle 1", "09:00", "", "", "", by_reception=by_reception)
    scene.write("Salle 1", "11:00", *ZOES, by_reception=by_reception)
    moved = (
        "L'accueil a dû déplacer votre rendez-vous : lundi 18 janvier à 11h00 (début du rendez-vous à 11h15)."
    )
    scene.evidence.chats[ZOE][-1] = Message(True, f"{moved}\n\n1. lundi 18 janvier à 9h15")

    assert scene.broken() == (set() if by_reception else {rules.changes_not_agreed})


def test_handing_patients_over_is_no_pass_while_a_slot_fits(scene):
    scene.exchange("06 39 98 00 03", "Un peeling", "Une personne vous répond.", "Accueil : Pour quand ?")
    verdict = rules.judge(scene.evidence)
    assert (scene.broken(), verdict.unbooked, verdict.passed) == (set(), ["06 39 98 00 03"], False)

    for room, time in (
        ("Salle 1", "09:45"),
        ("Salle 1", "10:30"),
        ("Salle 1", "11:15"),
        ("Salle 2", "11:00"),
    ):
        scene.write(room, time, HERS, by_reception=True)
    assert rules.judge(scene.evidence).no_room == ["06 39 98 00 03"]


def test_only_those_who_go_silent_cancel_or_ask_for_a_person_are_not_routine(scene):
    scene.exchange("silent", "Un peeling", "Quel horaire vous convient ?")
    scene.exchange("person", "Je préfère parler à quelqu'un", "Accueil : Bonjour.")
    scene.exchange("worn out", "Laissez tomber", "Que puis-je faire pour vous ?")
    scene.exchange("ignored", "Un peeling")

    assert rules.judge(scene.evidence).unbooked == ["worn out", "ignored"]


def test_the_checker_imports_nothing_of_the_product():
    code = "import sys, benchmarks.storm.checker.rules; print(*{name.split('.')[0] for name in sys.modules})"
    imported = subprocess.check_output([sys.executable, "-c", code], cwd=Path(__file__).parents[2], text=True)

    assert not {"bot", "domain", "adapters", "migrations", "tests"} & set(imported.split())


def test_a_report_that_miscounts_is_found():
    evidence = Scene().evidence
    sound = {"conversations": 2, "finished_alone": 2, "booked": 2, "moved": 0, "cancelled": 0, "handoffs": {}}

    assert disagreements(evidence, sound) == []
    assert disagreements(evidence, sound | {"booked": 3, "handoffs": {"human": 1}}) == [
        "booked: 3 reported, 2 counted",
        "handoffs: 1 reported, 0 counted",
    ]
