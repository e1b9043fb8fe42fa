"""`creneau report`, on a week whose figures are worked out in `week.py`."""

import csv
import tomllib
from collections import Counter
from importlib.resources import files

import pytest

from tests.manager.week import MARKUP
from tests.store.test_releases import RELEASES, load


def test_the_figures_are_those_of_the_week(week, january):
    report = january(week, "--json").json

    expected = {
        "conversations": 9,  # Hugo's first runs from Monday night to Tuesday; he, Zoé and Inès come back
        "finished_alone": 5,
        "outside_hours": 2,
        "booked": 2,
        "moved": 1,
        "cancelled": 1,
        "refilled": 0,
        "reminded": 1,
        "confirmed": 1,
        "handoffs": {"question": 3, "human": 1},
        "waits": {"answered": 3, "unanswered": 1, "median": 60, "median_when_open": 40, "longest": 600},
        "no_slot": {"full": 1},
        "no_slot_when": [{"weekday": 7, "hour": 10, "count": 1}],
        "unknown_treatment_requests": 1,
    }
    assert {key: report[key] for key in expected} == expected
    assert [(each["text"], each["count"]) for each in report["unanswered"]] == [
        ("Vous prenez la carte vitale ?", 2),
        (MARKUP, 1),
    ]
    assert "hydrafacial" in report["unknown_treatments"][0]["remedy"]


def test_the_remedy_of_a_question_answers_it(week, january, creneau):
    remedy = january(week, "--json").json["unanswered"][0]["remedy"]
    with (week / "clinic.toml").open("a", encoding="utf-8") as file:
        file.write(f'\n[[answers]]\n{remedy[remedy.index("keywords") : -1]}\nfr = "Nous la prenons."\n')

    asked = {"from": "+33639980799", "text": "Vous prenez la carte vitale ?"}
    (reply,) = creneau("chat", week, "--jsonl", stdin=[asked]).lines

    assert "Nous la prenons." in reply["messages"][0]["text"]
    assert january(week, "--json").json["unanswered"][0]["remedy"] == "Une réponse a été ajoutée depuis."


def test_days_add_up_to_their_period(week, january, creneau):
    days = [
        creneau("report", week, "--from", day, "--to", day, "--json").json
        for day in ("2027-01-11", "2027-01-12", "2027-01-13")
    ]

    whole = january(week, "--json").json
    assert [day["conversations"] for day in days] == [5, 0, 4]
    for key in ("conversations", "finished_alone", "booked", "confirmed"):
        assert sum(day[key] for day in days) == whole[key]


def test_columns_agree_with_the_cells_expected_of_the_sample(tilleuls, january):
    with (tilleuls / "expected" / "cells.csv").open(encoding="utf-8") as file:
        cells = Counter(
            (row["room"], row["why"]) for row in csv.DictReader(file) if row["at"][:7] == "2027-01"
        )

    columns = january(tilleuls, "--json").json["columns"]

    assert {each["name"]: (each["minutes"] - each["taken"]) // 15 for each in columns} == {
        room: cells[room, "open"] + cells[room, "reserved"] for room, _ in cells
    }
    assert {each["name"]: each["reserved_unused"] for each in columns} == {
        room: cells[room, "reserved"] for room, _ in cells
    }


@pytest.mark.parametrize(
    ("options", "days"),
    [
        ((), ["2027-02-01", "2027-02-28"]),
        (("--from", "2027-03-02"), ["2027-03-02", "2027-03-15"]),
        (("--to", "2027-01-20"), ["2027-01-01", "2027-01-20"]),
    ],
)
def test_the_period_is_last_month_unless_days_are_given(tilleuls, creneau, options, days):
    report = creneau("report", tilleuls, *options, "--json", now="2027-03-15T09:00").json

    assert [report["from"], report["to"]] == days
    assert not (tilleuls / "creneau.db").exists()


def test_an_empty_period_says_so_and_where_the_records_are(week, creneau):
    result = creneau("report", week)

    assert result.status == 0
    assert "Aucune conversation" in result.said and "du 11 janvier 2027 au 13 janvier 2027" in result.said


@pytest.mark.parametrize("command", ["report", "audit"])
@pytest.mark.parametrize(
    ("first", "cause"),
    [("2027-02-01", "--from"), ("2027-02-30", "such as 2027-01-11"), ("1/2/27", "such as")],
)
def test_a_reversed_or_misspelt_period_is_refused(tilleuls, creneau, command, first, cause):
    result = creneau(command, tilleuls, "--from", first, "--to", "2027-01-31", "--json")

    assert (result.status, result.out) == (2, "") and cause in result.err


def test_audit_keeps_to_the_days_given(week, creneau):
    def days(*options):
        return sorted({record["at"][8:10] for record in creneau("audit", week, "--json", *options).json})

    assert days("--from", "2027-01-12") == ["12", "13"]
    assert days("--to", "2027-01-12") == ["11", "12"]
    assert days("--from", "2027-01-12", "--phone", "06 39 98 07 00") == ["13"]


@pytest.mark.parametrize(("language", "words"), [("fr", "Rappels confirmés"), ("en", "Reminders confirmed")])
def test_the_terminal_speaks_the_clinics_language(week, january, language, words):
    settings = week / "clinic.toml"
    settings.write_text(
        settings.read_text("utf-8").replace('language = "fr"', f'language = "{language}"'), "utf-8"
    )

    said = january(week).said

    assert words in said and 'keywords = ["vitale"]' in said and "<b>chèques</b>" in said


def test_both_catalogues_have_the_same_keys():
    def keys(tree):
        return {key: keys(value) if isinstance(value, dict) else None for key, value in tree.items()}

    french, english = (
        tomllib.loads((files("bot.report") / f"{x}.toml").read_text("utf-8")) for x in ("fr", "en")
    )

    assert keys(french) == keys(english)


def test_without_the_sheet_the_other_figures_are_given(week, january):
    (week / "planning.xlsx").unlink()

    result = january(week, "--json")

    assert (result.json["booked"], result.json["outside_hours"], result.json["columns"]) == (2, None, [])
    assert "planning.xlsx" in result.err and "n'a pas pu être lu" in january(week).said


def test_the_first_releases_database_reports_on_its_past(tilleuls, january):
    load(RELEASES / "0.1.0", tilleuls / "creneau.db")

    report = january(tilleuls, "--json").json

    assert [report[key] for key in ("conversations", "finished_alone", "booked", "handoffs")] == [
        5,
        4,
        1,
        {"not_bookable": 1},
    ]
