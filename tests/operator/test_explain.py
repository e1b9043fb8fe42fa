from datetime import date, datetime, timedelta

import pytest

from adapters.sheets.memory import MemorySheet
from bot.catalogues import read_catalogue
from bot.site import Site
from domain.planning.explain import explain
from domain.planning.rules import check_treatments
from domain.planning.search import Search
from domain.planning.visit import Visit
from domain.schedule import Place
from domain.treatment import Table, Treatment
from tests.marks import slow_after
from tests.sheets.clinics import CLINICS, a_clinic
from tests.sheets.workbooks import small_book, small_clinic

NOW = datetime(2027, 1, 11, 9)


@pytest.mark.parametrize("name", slow_after(1, ["times-across", "tilleuls"]))
def test_it_agrees_with_slots_on_every_start_of_every_treatment(name):
    site = Site(CLINICS / name, NOW)
    schedule, clinic = site.sheet.read(), site.clinic
    starts = {cell.start for cell in schedule.cells()}
    starts |= {max(starts) + timedelta(days=1), NOW + timedelta(days=1, minutes=7)}
    for codes in [*([each.code] for each in schedule.table), *clinic.policy.combinations]:
        if check_treatments(schedule.table, codes, clinic.policy):
            continue
        slots = Search(schedule, clinic, Visit(schedule.table, codes), NOW).all()
        answers = {start: explain(schedule, clinic, codes, start, NOW) for start in starts}
        assert {v.slot for each in answers.values() for v in each.rooms if not v.refusal} == set(slots)
        assert {start for start, each in answers.items() if not each.rule} == {s.start for s in slots}


@pytest.mark.parametrize(
    ("arguments", "rule", "words"),
    [
        ("peeling 2027-01-12T09:15", None, "Oui : Peeling le mar. 12 janv. 2027 à 09:15"),
        ("peeling 2027-01-11T11:00", "booking_notice", "policy.booking_notice_hours = 2"),
        ("peeling 2027-01-12T10:30 --room 'salle 2'", "not_open", "Sem 2!E8 pris (Blanc peeling"),
        ("peeling 2027-01-12T09:00", "does_not_fit", "08:45 à 09:30"),
        ("peeling 2027-01-12T09:20", "not_on_grid", "début d'une case"),
        ("peeling 2027-01-13T10:00", "diary_not_open", "s'arrête le mar. 12 janv. 2027"),
        ("peeling+suivi 2027-01-12T09:15", "combination", "passent par l'accueil"),
    ],
)
def test_the_answer_names_the_rule_and_its_setting(creneau, tmp_path, arguments, rule, words):
    small_clinic(tmp_path, small_book())

    found = creneau(f"explain . {arguments} --json").json

    assert (found["bookable"], found["rule"]) == (rule is None, rule)
    assert words in creneau(f"explain . {arguments}").said


@pytest.mark.parametrize(
    ("arguments", "now", "words"),
    [
        ("peeling 'jeudi 15h'", "2027-01-11T09:00", "Règle reserved."),
        ("peeling 2027-01-14T10:00", "2026-11-01T09:00", "74 jours : policy.horizon_days = 60"),
        ("peeling 2027-01-01T10:00", "2026-12-28T09:00", "férié"),
        ("peeling 2027-01-14T10:00 --room Laser", "2027-01-11T09:00", "Ses salles : Salle 1, Salle 2"),
        ("cryolipolyse 2027-01-14T10:00", "2027-01-11T09:00", "passe toujours par l'accueil"),
    ],
)
def test_rules_of_the_day_the_room_and_the_treatment(creneau, arguments, now, words):
    assert words in creneau(f"explain {CLINICS / 'tilleuls'} {arguments}", now=now).said


def test_an_english_clinic_is_answered_in_english(creneau, tmp_path):
    file = small_clinic(tmp_path) / "clinic.toml"
    file.write_text(file.read_text("utf-8").replace('language = "fr"', 'language = "en"'), "utf-8")
    french, english = (read_catalogue("bot.cli", f"explain.{language}") for language in ("fr", "en"))

    assert "ends on Tue 12 Jan 2027" in creneau("explain . peeling 2027-01-13T10:00").said
    assert (french.keys(), french["reason"].keys()) == (english.keys(), english["reason"].keys())


def test_the_cells_come_with_their_reasons(creneau, tmp_path):
    small_clinic(tmp_path)

    found = creneau("explain . peeling 'lundi 10h30' --room 'Salle 1' --json", now="2027-01-10T09:00").json

    assert [(cell["cell"], cell["why"]) for cell in found["cells"]] == (
        [("B8", "open"), ("B9", "reserved"), ("B10", "reserved")]
    )


def test_a_busy_device_is_shown_where_it_is_in_use():
    table, clinic = Table([Treatment("laser", "Laser", 30, resources=("Lampe",))]), a_clinic()
    sheet = MemorySheet.blank(clinic, table, [date(2027, 1, 12)], ["A", "B"])
    sheet.type(Place("2027-01-12", 3, 3), "Roux laser")

    found = explain(sheet.read(), clinic, ["laser"], datetime(2027, 1, 12, 9), NOW, "A")

    assert found.rule == "resource"
    assert [cell.place.a1 for cell in found.cells] == ["B3", "B4", "C3", "C4"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("peeling 2027-01-12", "has no hour"),
        ("peeling 'mardi matin'", "does not name one moment"),
        ("peeling 15h", "does not name one moment"),
        ("peeling 2027-02-30T10:00", "does not name one moment"),
        ("peeling 'jeudi prochain 15h'", "2027-01-14T15:00 or 2027-01-21T15:00"),
        ("peeling 2027-01-12T10:00 --room Cave", "Its rooms: Salle 1, Salle 2"),
        ("massage 2027-01-12T10:00", "not in the treatment table"),
    ],
)
def test_an_unclear_question_is_refused(creneau, tmp_path, arguments, cause):
    small_clinic(tmp_path)

    result = creneau(f"explain . {arguments} --json")

    assert (result.status, result.out) == (2, "") and cause in result.err
