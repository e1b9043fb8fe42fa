import csv
import re
import shutil
import tomllib
from datetime import datetime, timedelta

import pytest
from openpyxl.formatting.rule import FormulaRule
from openpyxl.styles import PatternFill

from adapters.clinic_file import load_clinic
from bot.abilities import switched_off, switched_on
from bot.setup import guesses
from bot.setup.everyday_names import everyday_names
from bot.setup.settings_file import notes
from bot.site import Site
from domain.clinic import Answer, Clinic, Section
from domain.planning.search import Search
from domain.planning.visit import Visit
from domain.treatment import Table, Treatment
from tests.marks import slow_after
from tests.servers.sheets import SheetsServer
from tests.sheets.clinics import CLINICS, GREY, NAMES, YELLOW, expected
from tests.sheets.workbooks import small_book

NOW = datetime(2027, 1, 11, 9)


def paint(cell, colour):
    cell.fill = PatternFill("solid", colour[1:])


def with_legend(caption):
    book = small_book()
    paint(book.active["B17"], YELLOW)
    book.active["C17"] = caption
    return book


def slots_by_hand(name, treatment):
    """From the expected cells alone: every minute of the visit lies in an open cell."""
    opened = [row for row in expected(name, "cells") if row["open"] == "yes"]
    starts = [(row["room"], datetime.fromisoformat(row["at"]), int(row["minutes"])) for row in opened]
    free = {(room, at + timedelta(minutes=n)) for room, at, length in starts for n in range(0, length, 5)}
    before, length = int(treatment["preparation"]), int(treatment["duration"])
    return {
        (room, at - timedelta(minutes=before), at, at + timedelta(minutes=length))
        for room, at, _ in starts
        if room in treatment["rooms"].split(", ")
        and at - timedelta(minutes=before) >= NOW + timedelta(hours=2)
        and all((room, at + timedelta(minutes=n)) in free for n in range(-before, length, 5))
    }


@pytest.mark.parametrize("name", slow_after(1, NAMES))
def test_the_workbook_alone_gives_the_right_slots(creneau, tmp_path, name):
    workbook = shutil.copyfile(CLINICS / name / "planning.xlsx", tmp_path / "planning.xlsx")

    assert creneau("init planning.xlsx --yes").status == 0

    assert workbook.read_bytes() == (CLINICS / name / "planning.xlsx").read_bytes()
    site, real = Site(tmp_path, NOW), load_clinic(CLINICS / name).identity
    for key in ("country", "language", "timezone", "emergency_numbers"):
        assert getattr(site.clinic.identity, key) == getattr(real, key)
    schedule, treatments = site.sheet.read(), expected(name, "treatments")
    for each in treatments:
        found = Search(schedule, site.clinic, Visit(schedule.table, [each["code"]]), NOW).all()
        assert set(found) == slots_by_hand(name, each), each["code"]
    listed = creneau(f"slots . {treatments[2]['code']} --json").json
    assert {
        (s["room"], *map(datetime.fromisoformat, (s["arrival"], s["start"], s["end"]))) for s in listed
    } == (slots_by_hand(name, treatments[2]))
    assert listed


def test_every_setting_is_shown_with_its_default_and_a_comment(creneau, tmp_path):
    small_book().save(tmp_path / "planning.xlsx")
    creneau("init planning.xlsx --yes")
    text = (tmp_path / "clinic.toml").read_text(encoding="utf-8")

    shown = tomllib.loads(re.sub(r"(?m)^# (?=\w+ = |\[\[)", "", text))
    drafted, keys = load_clinic(tmp_path), set()
    for name, field in Clinic.model_fields.items():
        title, section = field.alias or name, getattr(drafted, name)
        model = type(section) if isinstance(section, Section) else Answer
        assert set(shown[title][0] if model is Answer else shown[title]) == set(model.model_fields)
        keys |= {f"{title}.{key}" for key in model.model_fields if model is not Answer}
        if model is not Answer and not field.is_required():
            assert section == model(**switched_on().get(title, {}))
    assert set(notes("fr")) == set(notes("en")) == keys
    assert f"# {notes('fr')['policy.horizon_days']}\nhorizon_days = 60" in text


def test_colours_are_listed_with_their_counts_and_legend(creneau, tilleuls):
    said = creneau("init tilleuls/planning.xlsx --yes --force").said

    assert "jaune clair (#FFF2CC) 400 249 Sem 1!B17 Réservé suivis / consultations" in said
    clinic = load_clinic(tilleuls)
    assert (clinic.colours.reserved, clinic.colours.closed) == ((YELLOW,), (GREY,))
    assert clinic.identity.name == "Clinique des Tilleuls"


@pytest.mark.parametrize("caption", ["Libre", "Open", "Disponible", "Non réservé", "Réservé ou fermé"])
def test_a_legend_never_opens_a_colour_and_an_unclear_one_says_nothing(creneau, tmp_path, caption):
    with_legend(caption).save(tmp_path / "planning.xlsx")

    assert caption in creneau("init planning.xlsx --yes").out

    assert load_clinic(tmp_path).colours == Clinic.model_fields["colours"].default


def test_the_operator_answers_and_is_asked_again_after_a_slip(creneau, tmp_path):
    book = small_book()
    paint(book.active["D3"], "#112233")
    book.active.conditional_formatting.add(
        "E3:E5", FormulaRule(formula=["ROW()>1"], fill=PatternFill(bgColor="CCEEFF"))
    )
    book.save(tmp_path / "planning.xlsx")
    typed = ["cosmetic", "maybe", "open", "", "Chez Nous", "1 rue Haute", "02 61 91 00 00", "XX", "be", "en"]

    result = creneau("init planning.xlsx", typed="\n".join(typed) + "\n")

    clinic = load_clinic(tmp_path)
    assert "bleu clair (#CCEEFF), par mise en forme conditionnelle" in result.out
    assert (
        "Répondez libre, réservé, fermé, venu, absent, ignorer." in result.out
        and "comme FR ou BE" in result.out
    )
    assert "Wrote clinic.toml" in result.out
    assert (clinic.colours.cosmetic, clinic.colours.open) == (("#CCEEFF",), ("none", "#FFFFFF", YELLOW))
    assert [value for _, value in clinic.identity][:6] == (
        ["Chez Nous", "1 rue Haute", "02 61 91 00 00", "BE", "Europe/Brussels", "en"]
    )
    cells = {cell["cell"]: cell["why"] for cell in creneau("check . --json").json["cells"]}
    assert (cells["B9"], cells["E3"], cells["D3"]) == ("open", "open", "unknown-colour")


def test_with_no_answer_at_all_colours_stay_out_of_reach(creneau, tmp_path):
    small_book().save(tmp_path / "planning.xlsx")

    result = creneau("init planning.xlsx")

    assert load_clinic(tmp_path).colours.open == ("none", "#FFFFFF")
    assert f"à {YELLOW}. D'ici là" in result.said and "complétez name, address, phone" in result.said


def test_existing_settings_are_replaced_only_by_force(creneau, tilleuls):
    before = (tilleuls / "clinic.toml").read_bytes()

    result = creneau("init tilleuls/planning.xlsx --yes")

    assert result.status == 2 and "--force" in result.err
    assert (tilleuls / "clinic.toml").read_bytes() == before


def test_with_no_table_one_is_drafted_that_guesses_nothing_and_names_nobody(creneau, tmp_path):
    book = small_book()
    del book["Soins"]
    book.save(tmp_path / "planning.xlsx")

    creneau("init planning.xlsx --yes")

    table = tmp_path / "soins.csv"
    rows = list(csv.DictReader(table.read_text(encoding="utf-8-sig").splitlines(), delimiter=";"))
    assert [(row["Soin"], row["Durée"]) for row in rows] == (
        [("Consultation", ""), ("Visite de suivi", ""), ("Peeling", "")]
    )
    assert creneau("explain . peeling 2027-01-12T10:00 --json").json["rule"] == "faulty_row"
    table.write_bytes(table.read_bytes().replace(b"Peeling;;;;;", b"Peeling;;;15;30;"))
    creneau("init planning.xlsx --yes --force")
    assert creneau("explain . peeling 2027-01-12T10:00 --json").json["bookable"]


def test_the_workbooks_text_stays_text(creneau, tmp_path):
    book = with_legend('Réservé [/bold] \u009b2J\ncosmetic = ["#FFF2CC"]')
    book.active["G1"] = 'Cabinet "A" \\ [red]B'
    book["Soins"].title = 'Soins "x" #y'
    book.save(tmp_path / 'le "planning".xlsx')

    result = creneau("init 'le \"planning\".xlsx' --yes")

    clinic = load_clinic(tmp_path)
    assert "[/bold]" in result.out and "\u009b" not in result.out
    assert (clinic.identity.name, clinic.schedule.treatments) == ('Cabinet "A" \\ [red]B', 'Soins "x" #y')
    assert (clinic.colours.open, clinic.colours.reserved) == (("none", "#FFFFFF"), (YELLOW,))
    assert creneau("slots . peeling --json").json


def test_a_google_sheet_is_only_read(creneau, tmp_path, monkeypatch):
    with_legend("Réservé").save(tmp_path / "source.xlsx")
    with SheetsServer(tmp_path / "source.xlsx") as server:
        monkeypatch.setenv("GOOGLE_SHEETS_API_URL", server.url)

        assert creneau(f"init {server.address} --yes --folder new/clinic").status == 0

        assert {call.kind for call in server.calls} == {"get"}
        assert creneau("slots new/clinic peeling --json").json
    clinic = load_clinic(tmp_path / "new/clinic")
    assert (clinic.schedule.workbook, clinic.colours.reserved) == (server.address, (YELLOW,))


def test_the_settings_can_live_away_from_the_workbook(creneau, tmp_path):
    small_book().save(tmp_path / "planning.xlsx")

    creneau("init planning.xlsx --yes --folder elsewhere --name Nous --country ch")

    assert creneau("slots elsewhere peeling --json").json
    assert load_clinic(tmp_path / "elsewhere").identity.emergency_numbers == ("144", "112")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("missing.xlsx", "No such file"),
        ("text.xlsx", "text.xlsx"),
        ("no-grid.xlsx", "no grid was found"),
        ("no-grid.xlsx --language de", "language"),
        ("https://example.org/planning", "Google Sheet"),
    ],
)
def test_bad_input_leaves_nothing_behind(creneau, tmp_path, arguments, cause):
    (tmp_path / "text.xlsx").write_text("not a workbook")
    book = small_book()
    del book["Sem 2"]
    book.save(tmp_path / "no-grid.xlsx")

    result = creneau(f"init {arguments} --yes")

    assert result.status == 2 and cause in result.err
    assert not (tmp_path / "clinic.toml").exists()


def test_the_clinics_number_picks_among_a_countrys_time_zones():
    assert guesses.time_zones("US", "+1 212 555 0100") == ["America/New_York"]
    assert guesses.time_zones("US", "+1 415 555 0100") == ["America/Los_Angeles"]


@pytest.mark.parametrize("command", slow_after(1, ["init planning.xlsx --yes --folder new", "sample new"]))
def test_a_new_clinic_has_every_ability(creneau, tmp_path, command):
    small_book().save(tmp_path / "planning.xlsx")

    assert creneau(command).status == 0

    assert switched_off(load_clinic(tmp_path / "new")) == []


@pytest.mark.parametrize(
    ("typed", "kept"), [("", ("Libre", "Dispo")), ("oui\nnon\n", ("Libre",)), ("n\nno\n", ())]
)
def test_each_word_that_says_a_cell_is_free_is_asked_about(creneau, tmp_path, typed, kept):
    book = small_book()
    book.active["D5"], book.active["D6"], book.active["E5"] = "LIBRE", "libre ", "Dispo"
    book.save(tmp_path / "planning.xlsx")

    result = creneau("init planning.xlsx", typed="\n" * 6 + typed)

    assert "2 case(s) disent « Libre »" in result.said
    assert load_clinic(tmp_path).schedule.free_words == kept


@pytest.mark.parametrize(
    ("typed", "understood"),
    [("", {"kiné"}), ("oui", {"kiné"}), ("non", set()), ("kiné, rééduc", {"kiné", "rééduc"})],
)
def test_an_everyday_name_is_proposed_and_then_understood(creneau, tmp_path, typed, understood):
    book = small_book()
    book["Soins"]["A3"] = "Séance de kinésithérapie"
    book.save(tmp_path / "planning.xlsx")

    result = creneau("init planning.xlsx", typed="\n" * 6 + typed)

    assert "[kinésithérapie, kiné]" in result.said
    table = Site(tmp_path, NOW).sheet.read().table
    assert {name for name in ("kiné", "rééduc") if table.find(name)} == understood


@pytest.mark.parametrize(
    ("names", "proposed"),
    [
        (["Bilan de kinésithérapie", "Kinésithérapie"], {"Kinésithérapie": ("kiné",)}),
        (["Kinésithérapie du sport", "Kinésithérapie respiratoire"], {}),
        (["Toxine botulique", "Botox"], {}),
        (["Radiographie", "Radiofréquence"], {}),
    ],
)
def test_a_name_that_could_mean_two_treatments_is_not_proposed(names, proposed):
    table = Table(Treatment(f"t{n}", name, 30) for n, name in enumerate(names))

    assert everyday_names(table, "fr") == proposed
