"""Reception edits between any two of the adapter's calls, and the worker dies between any two."""

import os
import tempfile
from contextlib import ExitStack
from itertools import count, product
from pathlib import Path

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from adapters.sheets.plain import covers
from bot.testing.contracts.sheet import change_for, open_slots
from domain.cells.label import ALPHABET
from domain.errors import SheetUnavailable
from domain.guard import can_free
from domain.schedule import Place
from tests.servers.sheets import SheetsServer
from tests.sheets.clinics import YELLOW, open_google
from tests.sheets.workbooks import small_clinic

# What she does, and how far from one of the cells being written.
EDIT = st.tuples(
    st.sampled_from(["type", "type", "formula", "paint", "insert", "insert", "rename", "delete"]),
    st.integers(0, 7),
    st.sampled_from([0, 0, 0, -1, 1, -3]),
)
INTERRUPTIONS = st.lists(st.none() | EDIT | st.just("die"), max_size=5)


class BesideReception(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.stack = ExitStack()
        self.folder = small_clinic(Path(self.stack.enter_context(tempfile.TemporaryDirectory())))
        self.server = self.stack.enter_context(SheetsServer(self.folder / "planning.xlsx"))
        self.sheet = open_google(self.server, self.folder)
        self.numbers = count()
        self.references = ("".join(letters) for letters in product(ALPHABET, repeat=6))
        self.hers = {cell.text for cell in self.grid.cells.values()} - {"", '"'}

    def teardown(self):
        self.stack.close()

    @property
    def grid(self):
        return self.server.grids[0]

    @rule(kind=st.sampled_from(["book", "move", "cancel"]), pick=st.integers(0, 50), during=INTERRUPTIONS)
    def change(self, kind, pick, during):
        schedule = self.sheet.read()
        slots = list(open_slots(schedule, 30)) if kind != "cancel" else [None]
        entries = [e for e in schedule.entries if can_free(schedule, e)] if kind != "book" else [None]
        if not (slots and entries):
            return
        reference, slot, entry = next(self.references), slots[pick % len(slots)], entries[pick % len(entries)]
        change = change_for(schedule, reference, write=slot, free=entry, reference=reference)

        surprises = self.carry_out(change, list(during))

        ours = {spot: cell for spot, cell in self.grid.cells.items() if reference in cell.text}
        after = self.sheet.read()
        if ours:
            placed = {cell.place[1:]: cell for cell in after.cells() if cell.place[1:] in ours}
            assert placed.keys() == ours.keys()
            assert all(
                cell.room == slot.room and slot.overlaps(cell.start, cell.end) for cell in placed.values()
            )
            assert len(ours) == sum(bool(edit.after) for edit in change.edits)
            assert all(cell.fill != YELLOW for cell in ours.values())
        if entry and (ours or not slot):
            self.hers -= {edit.before for edit in change.edits}
        self.hers -= {surprise.text for surprise in surprises if not surprise.restored}

    def carry_out(self, change, during):
        """Each interruption comes just before one call. After a death, a new process settles."""

        def interrupt(call):
            step = during.pop(0) if during and not dead else None
            if step == "die":
                dead.append(True)
                self.server.fail(0, applied=len(during) % 2 == 0)
                self.server.fail(0, times=3)
            elif step:
                self.edit(change, *step)

        dead = []
        self.server.before_call = interrupt
        try:
            try:
                return self.sheet.apply(change).surprises
            except SheetUnavailable:
                while True:
                    dead.clear()
                    self.sheet = open_google(self.server, self.folder)
                    try:
                        return self.sheet.settle(change.operation, change.edits)
                    except SheetUnavailable:
                        assert dead
        finally:
            self.server.before_call = lambda call: None

    def edit(self, change, action, which, offset):
        target = change.edits[which % len(change.edits)].place
        place = Place(self.grid.title, max(target.row + offset, 3), target.column)
        first = next((m for m in self.grid.merges if covers(m, *place[1:])), place[1:])[:2]
        if action in ("type", "formula", "delete"):
            text = {"type": "Durand suivi {}", "formula": "=Z{}", "delete": ""}[action].format(
                next(self.numbers)
            )
            self.hers = (self.hers - {self.grid.at(first).text}) | ({text} if text else set())
            self.server.type(place, text)
        elif action == "paint":
            self.server.paint(Place(place.tab, *first), YELLOW)
        elif action == "insert":
            self.server.insert_row(place.tab, place.row if which % 3 else 1)
        else:
            self.server.rename(place.tab, f"Sem {next(self.numbers) + 3}")

    @invariant()
    def nothing_of_hers_is_lost(self):
        assert self.hers <= {cell.text for cell in self.grid.cells.values()}


TestBesideReception = BesideReception.TestCase
TestBesideReception.settings = settings(
    max_examples=int(os.environ.get("CRENEAU_INTERLEAVINGS", "20")),
    stateful_step_count=5,
    deadline=None,
    derandomize=True,
    database=None,
    phases=[Phase.generate],  # shrinking takes minutes
    suppress_health_check=list(HealthCheck),
)
