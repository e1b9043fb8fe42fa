import csv
from datetime import datetime, timedelta
from importlib.metadata import version

import openpyxl
import pytest

from tests.conftest import CLINICS

CAMILLE = "+33612345601"
ALL_CLINICS = sorted(path.name for path in CLINICS.iterdir())


def expected(clinic, name):
    with (CLINICS / clinic / "expected" / name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("clinic", ALL_CLINICS)
def test_check_agrees_with_the_expected_reading(creneau, clinic):
    read = creneau("check", CLINICS / clinic, "--json").json

    def rows(items, *keys):
        return sorted(
            tuple(item[key] or "" for key in ("tab", "cell", "room", "at", *keys)) for item in items
        )

    cells = [cell | {"open": "yes" if cell["open"] else "no"} for cell in read["cells"]]
    assert rows(cells, "open") == rows(expected(clinic, "cells.csv"), "open")
    if clinic != "practitioners":  # its entries hold no number, so it comes with no list of them
        wanted = expected(clinic, "appointments.csv")
        assert rows(read["appointments"], "phone", "treatment") == rows(wanted, "phone", "treatment")


def test_check_tells_a_person_about_days_rooms_and_colours(creneau):
    out = creneau("check", CLINICS / "tab-per-room").out

    assert "couvre encore 19 jours" in out and "Salle 1, Salle 2, Laser" in out
    assert all(
        any(colour in line and meaning in line for line in out.splitlines())
        for colour, meaning in [("#FFF2CC", "réservé"), ("#D9D9D9", "fermé"), ("#", "inconnu")]
    )


def test_slots_lists_each_start_whose_cells_are_open(creneau):
    cells = [c for c in expected("tilleuls", "cells.csv") if c["room"] == "Laser" and c["open"] == "yes"]
    free, quarter = {datetime.fromisoformat(cell["at"]) for cell in cells}, timedelta(minutes=15)
    starts = sorted(
        at for at in free if {at - quarter, at + quarter} <= free and at >= datetime(2027, 1, 11, 11, 15)
    )

    slots = creneau("slots", CLINICS / "tilleuls", "Laser aisselles", "--json").json

    assert [datetime.fromisoformat(slot["start"]) for slot in slots] == starts
    assert slots[0].keys() == {"room", "arrival", "start", "end"}


def test_reconcile_finds_the_nineteen_divergences(creneau):
    result = creneau("reconcile", CLINICS / "tilleuls", CLINICS / "tilleuls" / "printed.csv", "--json")

    found = [{key: "" if value is None else str(value) for key, value in row.items()} for row in result.json]

    assert result.status == 1
    assert sorted(found, key=str) == sorted(expected("tilleuls", "divergences.csv"), key=str)


def test_understand_answers_every_line_even_a_bad_one(creneau):
    asked = {"id": "a", "now": "2027-01-11T09:00", "text": "un peeling demain matin"}

    result = creneau("understand", CLINICS / "tilleuls", stdin=["{oops", asked])

    assert result.status == 2 and "line 1" in result.err
    assert (result.lines[1]["id"], result.lines[1]["treatments"]) == ("a", ["peeling"])


def test_jsonl_serves_reception_buttons_the_clock_and_bad_lines(creneau, tilleuls):
    lines = [
        {"from": CAMILLE, "text": "je voudrais parler à quelqu'un"},
        {"from": "reception", "handoff": 1, "text": "Bonjour, je regarde."},
        {"from": "reception", "handoff": 1, "text": "/close"},
        {"from": CAMILLE},
        "[]",
        {"now": "2027-01-13T10:00"},
        {"from": CAMILLE, "text": "un peeling demain"},
    ]

    result = creneau("chat", tilleuls, "--jsonl", stdin=lines)

    handoff, reply, _, incomplete, wrong, _, offer = result.lines
    assert [message["to"] for message in handoff["messages"]] == [CAMILLE, "reception"]
    assert (handoff["awaiting"], handoff["events"][-1]["id"]) == ("reception", 1)
    assert reply["messages"] == [{"to": CAMILLE, "text": "Accueil : Bonjour, je regarde.", "choices": []}]
    assert result.status == 2 and "error" in incomplete and "error" in wrong
    assert "jeudi 14 janvier" in offer["messages"][0]["text"]
    tap = {"from": CAMILLE, "choice": offer["messages"][0]["choices"][0]["id"]}
    assert (
        creneau("chat", tilleuls, "--jsonl", stdin=[tap], now="2027-01-13T10:01").json["awaiting"]
        == "confirmation"
    )


def test_a_sandbox_chat_for_a_person_leaves_the_folder_as_it_was(creneau, tilleuls):
    before = {file: file.read_bytes() for file in tilleuls.iterdir() if file.is_file()}
    typed = ["un peeling jeudi [bold]", "1", "oui", "accueil", "/desk Bonjour", "/now soon", "/quit"]

    out = creneau("chat", tilleuls, "--sandbox", "--phone", "06 12 34 56 01", stdin=typed).out

    assert all(words in out for words in ("C'est réservé", "[bold]", "Accueil : Bonjour", "is not a time"))
    assert {file: file.read_bytes() for file in tilleuls.iterdir() if file.is_file()} == before


def test_audit_tells_one_appointments_story_and_forget_blanks_it(creneau, chat, tilleuls):
    chat("+33612345602", "je voudrais réserver une LED vendredi")
    reference = chat(CAMILLE, "un peeling jeudi", "1", "oui")[-1]["events"][-1]["reference"]
    chat(CAMILLE, "annulez mon peeling", "oui")

    story = creneau("audit", tilleuls, "--reference", f"#{reference}").out

    steps = [
        "'un peeling jeudi', read by builtin",
        "We offered",
        "said yes",
        "Booked peeling for Camille Martin",
        "'' → 'Camille",
        "Cancelled",
    ]
    assert sorted(steps, key=story.index) == steps and "LED" not in story
    assert {"at", "type", "rule"} <= creneau("audit", tilleuls, "--phone", CAMILLE, "--json").json[0].keys()
    assert "Camille Martin" in creneau("export", tilleuls, CAMILLE).out
    assert creneau("forget", tilleuls, "0612345601", "--yes").status == 0
    assert "Booked peeling for (erased)" in creneau("audit", tilleuls, "--reference", reference).out
    assert not any(b"Camille" in file.read_bytes() for file in tilleuls.glob("creneau.db*"))


def without_the_table(folder):
    book = openpyxl.load_workbook(folder / "planning.xlsx")
    del book["Soins"]
    book.save(folder / "planning.xlsx")


def editing(old, new):
    def edit(folder):
        file = folder / "clinic.toml"
        file.write_bytes(file.read_bytes().replace(old, new))

    return edit


@pytest.mark.parametrize(
    "command", [["check"], ["slots", "peeling"], ["chat", "--jsonl"]], ids=lambda c: c[0]
)
@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda folder: (folder / "clinic.toml").unlink(), ["clinic.toml", "No such file"]),
        (editing(b"[policy]", b"[policy"), ["clinic.toml", "line 19"]),
        (editing(b"= 60", b'= "soon"'), ["clinic.toml", "policy.horizon_days", "whole number"]),
        (editing(b"max_upcoming", b"max_upcomming"), ["policy.max_upcomming", "not a known setting"]),
        (editing(b"#FFF2CC", b"yellow"), ["colours.reserved", "not a colour"]),
        (editing(b'"none"', b'"none", "#fff2cc"'), ["#FFF2CC", "two meanings"]),
        (editing(b"Europe/Paris", b"Paris"), ["clinic.timezone"]),
        (editing("é".encode(), b"\xe9"), ["clinic.toml", "UTF-8"]),
        (lambda folder: (folder / "planning.xlsx").unlink(), ["planning.xlsx"]),
        (lambda folder: (folder / "planning.xlsx").write_text("hello"), ["planning.xlsx"]),
        (without_the_table, ["planning.xlsx", "Soins"]),
    ],
)
def test_bad_input_gets_one_message_and_status_2(creneau, tilleuls, command, damage, words):
    damage(tilleuls)

    result = creneau(command[0], tilleuls, *command[1:])

    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert all(word in result.err for word in words)


def test_settings_as_windows_saves_them_read_the_same(creneau, tilleuls):
    clean = creneau("slots", tilleuls, "peeling", "--json").out
    file = tilleuls / "clinic.toml"

    file.write_bytes(
        b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n").replace(b"#FFF2CC", b"fff2cc")
    )

    assert creneau("slots", tilleuls, "peeling", "--json").out == clean


def test_version(creneau):
    assert creneau("--version", now=None).out == f"creneau {version('creneau')}\n"


@pytest.mark.parametrize("command", [(), ("check",), ("init",)])
def test_help_shows_no_value_after_a_flag(creneau, command):
    out = creneau(*command, "--help", now=None).out

    assert "--help" in out and "<bool>" not in out
