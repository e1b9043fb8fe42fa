"""On random grids, with a model that returns anything and patients who say anything."""

from datetime import time, timedelta
from itertools import combinations

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from bot.testing import Harness, ScriptedReader
from domain.dialogue.facts import Facts
from domain.dialogue.requests import Agreement, Book, Care, Move, Timing, Who, aim
from domain.dialogue.writes import plan
from domain.guard import Change
from domain.intent import Act, Intent, Shift, Topic
from domain.people import Contact
from domain.planning import search
from domain.planning.visit import Placement
from domain.schedule import Cell, Why
from domain.wish import Wish
from tests.clinic import CAMILLE, GREEN, GREY, NADIA, NOW, PAUL, TABLE, YELLOW, Grid
from tests.marks import slow_after

PATIENTS = [CAMILLE, NADIA, PAUL]
CODES = [treatment.code for treatment in TABLE]
YESES = ["oui", "yes please"]
SEEDED = settings(derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))


@st.composite
def grids(draw):
    days = [NOW.date() + timedelta(n) for n in (2, 3)]
    grid = Grid.new(days=days, closes=time(13), step=draw(st.sampled_from([10, 15, 20, 30])))
    places = st.sampled_from([cell.place for cell in grid.read().cells()])
    entries = [
        "Camille Martin led 0639980001",
        "Nadia Benali peeling 0639980002",
        "Durand",
        "Roux laser dos",
        '"',
    ]
    for place, colour in draw(
        st.lists(st.tuples(places, st.sampled_from([YELLOW, YELLOW, GREY, GREEN])), min_size=4, max_size=14)
    ):
        grid.paint(place, colour)
    for place, text in draw(st.lists(st.tuples(places, st.sampled_from(entries)), max_size=5)):
        grid.type(place, text)
    return grid


wishes = st.just(Wish()) | st.from_type(Wish)
codes = st.lists(st.sampled_from([*CODES, "sauna"]), max_size=2).map(tuple)
intents = st.builds(
    Intent,
    acts=st.frozensets(
        st.sampled_from([Act.BOOK, Act.MOVE, Act.CANCEL, Act.CONFIRM]) | st.sampled_from(Act), max_size=2
    ),
    treatments=codes,
    candidates=codes,
    same_as_last=st.booleans(),
    wish=wishes,
    appointment=wishes,
    ordinal=st.none() | st.integers(-3, 12),
    shift=st.none() | st.sampled_from(Shift),
    name=st.sampled_from(["", "Paul"]),
    topics=st.lists(st.sampled_from(Topic), max_size=1).map(tuple),
)
requests = st.sampled_from(
    ["un peeling", "une LED jeudi", "un suivi", "laser dos mercredi", "annulez mon rdv", "décalez mon rdv"]
)
gibberish = st.text(max_size=12).map("{} zqx".format)  # alone, it could spell a true yes
noises = st.lists(
    st.tuples(st.sampled_from(["Paul écrit ceci", "non", "plus tard", "2"]) | gibberish, intents),
    max_size=2,
)
# Left to chance alone, hardly any conversation would reach a write.
visits = st.lists(
    st.tuples(
        st.sampled_from(PATIENTS),
        requests,
        st.sampled_from("123"),
        noises,
        st.sampled_from([*YESES, "1", "bof"]),
    ),
    min_size=2,
    max_size=5,
)


def converse(grid, script):
    """Checks every write against the sheet as it stood, and returns how many there were."""
    model, last = ScriptedReader(), {}
    with Harness(grid.clinic, grid, NOW, reader=model) as clinic:

        def say(phone, text, intent=None):
            model.will_return(*[intent] if intent else [])
            before, count = grid.read(), len(grid.writes)
            reply = clinic.patient(phone).says(text)
            assert not reply.event("parked")
            for change in grid.writes[count:]:
                lone = len(last[phone].offered) == 1 and text in YESES
                asked = lone or last[phone].awaiting == "confirmation"
                assert asked and text in [*YESES, "1"], "written without a yes"
                check_cells(change, before, phone)
            with clinic.rehearsal.worker.runtime.store.transaction(write=False) as tx:
                ledger = tx.bookings.coming(NOW)
            for slot in reply.offered:
                treatments = reply.event("offered")["treatments"]
                assert can_be_booked(grid, slot, treatments, phone, ledger), "offered in vain"
            last[phone] = reply
            return reply

        for phone, request, pick, noise, answer in script:
            say(phone, request)
            if say(phone, pick).awaiting == "name":
                say(phone, "Paul Durand")
            for text, intent in noise:
                say(phone, text, intent)
            if say(phone, answer).awaiting == "reception":
                clinic.reception.replies("/close")
    for one, other in combinations(grid.entries(), 2):
        if one.room == other.room and (one.reference or other.reference):
            assert one.end <= other.start or other.end <= one.start, "overlap"
    return len(grid.writes)


def check_cells(change, before, phone):
    cells = {cell.place: cell for cell in before.cells()}
    own = {cell.place for entry in before.entries_of(phone) for cell in entry.cells}
    for edit in change.edits:
        cell = cells[edit.place]
        assert cell.fill == "none" and (cell.why is Why.OPEN or cell.place in own), (
            "a closed cell was written"
        )


def can_be_booked(grid, slot, treatments, phone, ledger=()):
    """As a new booking, or as the move of one of the patient's own."""
    facts = Facts(grid.clinic, grid.read(), NOW, "token", Contact(phone), bookings=ledger)
    timing = Timing(chosen=Placement(slot))
    tried = [Book(who=Who("Paul"), care=Care(tuple(treatments)), timing=timing)]
    for appointment in facts.upcoming:
        tried.append(Move(timing=timing))
        aim(tried[-1], appointment)
    plans = (plan(Agreement(each, phone, True, NOW), facts, "op", "BCDFGH") for each in tried)
    return any(isinstance(each, Change) for each in plans)


@pytest.mark.parametrize(("examples", "fewest_writes"), slow_after(1, [(8, 1), (30, 10)]))
def test_nothing_closed_is_written_nothing_without_a_yes_and_nothing_overlaps(examples, fewest_writes):
    writes = []

    @settings(SEEDED, max_examples=examples)
    @given(grids(), visits)
    def holds(grid, script):
        writes.append(converse(grid, script))

    holds()
    assert sum(writes) >= fewest_writes  # about one an example, varying with the modules that are imported


def test_an_offer_may_follow_a_booking_that_ends_inside_its_last_cell():
    grid = Grid.new(days=[NOW.date() + timedelta(2)], closes=time(13), step=20)

    assert converse(grid, [(NADIA, "un peeling", pick, [], "oui") for pick in "21"]) == 2


def test_the_property_fails_with_the_guard_removed(monkeypatch):
    monkeypatch.setattr(Cell, "open", property(lambda cell: cell.use is None))
    monkeypatch.setattr("domain.planning.search._open_slots", search._open_slots.__wrapped__)
    monkeypatch.setattr("domain.planning.search.Search._refuse_cells", lambda *_: None)
    monkeypatch.setattr("adapters.sheets.memory.still_fits", lambda edits, schedule: True)

    # The examples vary with the modules that are imported, so allow many. The first failure ends the run.
    @settings(SEEDED, max_examples=500, phases=[Phase.generate], report_multiple_bugs=False)
    @given(grids(), visits)
    def holds(grid, script):
        converse(grid, script)

    with pytest.raises(AssertionError, match="a closed cell was written"):
        holds()


@pytest.mark.slow
@settings(SEEDED, max_examples=60)
@given(grids(), st.sampled_from(["peeling", "led", "suivi", "drainage", "laser-jambes"]))
def test_the_search_lists_exactly_the_slots_that_can_be_booked(grid, code):
    found = grid.search(code)
    starts = [found.visit.at(cell.room, cell.start) for cell in grid.read().cells()]

    assert set(found.all()) == {slot for slot in starts if can_be_booked(grid, slot, [code], PAUL)}
