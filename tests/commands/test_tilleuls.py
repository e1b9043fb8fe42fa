"""From a patient's message to the cell in the workbook, through `chat --jsonl`."""

from datetime import datetime, timedelta

import openpyxl
import pytest

from bot.site import Site
from bot.testing import Harness, count_phrase
from tests.conversations.steps import book


def event(line, type):
    return next((each for each in line["events"] if each["type"] == type), None)


def told(line, to):
    return "\n".join(message["text"] for message in line["messages"] if message["to"] == to)


def written(tilleuls, change):
    book = openpyxl.load_workbook(tilleuls / "planning.xlsx")
    return [
        book[tab][cell]
        for tab, cell in (each["cell"].split("!") for each in change["cells"] if each["after"])
    ]


def test_camille_books_her_usual_on_a_thursday_after_three(creneau, chat, tilleuls):
    cells = creneau("check", tilleuls, "--json").json["cells"]
    phone, wish = (
        "+33612345601",
        "jeudi prochain après 15 h ce serait parfait, même soin que la dernière fois",
    )

    offer, read_back, done = chat(phone, wish, "2", "oui")

    assert [line["awaiting"] for line in (offer, read_back, done)] == ["choice", "confirmation", None]
    assert event(offer, "offered")["treatment"] == "peeling"
    for slot in event(offer, "offered")["slots"]:
        arrival = datetime.fromisoformat(slot["arrival"])
        under = [c for c in cells if c["room"] == slot["room"] and slot["arrival"] <= c["at"] < slot["end"]]
        assert (
            arrival.weekday() == 3 and arrival.hour >= 15 and [cell["open"] for cell in under] == [True] * 3
        )
    booked = event(done, "booked")
    arrival = datetime.fromisoformat(booked["start"]) - timedelta(minutes=15)
    assert f"arriver à {arrival:%Hh%M}" in told(done, phone)
    first = written(tilleuls, booked)[0]
    assert first.data_type == "s" and "Camille Martin" in first.value and "06 12 34 56 01" in first.value
    listed = creneau("check", tilleuls, "--json").json["appointments"]
    assert [
        (a["phone"], a["treatment"])
        for a in listed
        if (a["room"], a["at"]) == (booked["room"], booked["arrival"])
    ] == [(phone, "peeling")]


def test_nadias_merged_entry_is_moved_and_its_cells_are_open_again(creneau, chat, tilleuls):
    *_, done = chat("+33612345602", "est-ce que je peux plutôt venir jeudi après-midi", "1", "oui")

    start = datetime.fromisoformat(event(done, "moved")["start"])
    assert start.weekday() == 3 and start.hour >= 12
    cells = creneau("check", tilleuls, "--json").json["cells"]
    assert [c["open"] for c in cells if c["tab"] == "Sem 3" and c["cell"] in ("G9", "G10")] == [True, True]


@pytest.mark.parametrize(
    ("phone", "texts", "outcome"),
    [
        ("02", ["annulez mon rendez-vous", "oui"], "cancelled"),
        ("03", ["annulez mon rendez-vous"], "handoff"),
        ("03", ["je voudrais décaler mon rendez-vous"], "handoff"),
        ("04", ["annulez mon rendez-vous", "oui"], "cancelled"),
        ("04", ["je voudrais décaler mon rendez-vous à vendredi", "1", "oui"], "moved"),
        ("05", ["annulez", "1", "oui"], "cancelled"),
        ("05", ["annulez", "2"], "handoff"),
        ("06", ["je dois annuler"], "handoff"),
        ("99", ["Je voudrais un peeling et un microneedling le même jour"], "handoff"),
        ("99", ["Je voudrais une cryolipolyse"], "handoff"),
    ],
)
def test_each_patient_gets_their_outcome(chat, tilleuls, phone, texts, outcome):
    before = (tilleuls / "planning.xlsx").read_bytes()

    last = chat(f"+336123456{phone}", *texts)[-1]

    assert event(last, outcome)
    assert ((tilleuls / "planning.xlsx").read_bytes() == before) == (outcome == "handoff")
    assert outcome != "handoff" or texts[0] in told(last, "reception")


def test_a_name_never_becomes_a_formula(chat, tilleuls):
    *_, done = chat("+33612345699", "un peeling jeudi", "1", '=HYPERLINK("x")', "oui")

    first = written(tilleuls, event(done, "booked"))[0]

    assert first.data_type == "s" and '=HYPERLINK("x")' in first.value


@pytest.mark.parametrize("lock", ["~$planning.xlsx", ".~lock.planning.xlsx#"])
def test_nothing_is_written_or_confirmed_while_the_file_is_open(creneau, chat, tilleuls, lock):
    (tilleuls / lock).touch()
    before = (tilleuls / "planning.xlsx").read_bytes()

    noted = chat("+33612345601", "un peeling jeudi", "1", "oui")[-1]

    assert not event(noted, "booked") and (tilleuls / "planning.xlsx").read_bytes() == before
    (tilleuls / lock).unlink()
    (later,) = creneau("chat", tilleuls, "--jsonl", stdin=[{"now": "2027-01-11T09:10"}]).lines
    assert event(later, "booked") and count_phrase(told(later, "+33612345601"), "booked")


def test_a_workbook_that_breaks_in_use_is_neither_all_free_nor_all_cancelled(tilleuls):
    site = Site(tilleuls, datetime(2027, 1, 11, 9))
    with Harness(site.clinic, site.sheet, site.clock()) as clinic:
        book(clinic.patient("+33612345601"), "un peeling jeudi")
        (tilleuls / "planning.xlsx").write_bytes(b"")

        reply = clinic.patient("+33612345602").says("je voudrais réserver un peeling jeudi")

    assert (reply.handoff, reply.offered, reply.event("followed")) == ("sheet", [], None)
