"""The receptionist: she edits the sheet at will, logs each cell she touches, and answers every card."""

import asyncio
import json
import re
from collections import Counter, deque
from collections.abc import Callable
from itertools import count
from random import Random

from adapters.sheets.plain import covers
from benchmarks.storm.checker.diary import CORNER, DITTO, RESERVED, TABLE, Care, Diary, Entry
from benchmarks.storm.checker.evidence import Cell, Spot, Stroke
from benchmarks.storm.google import Google
from benchmarks.storm.week import FOLLOW_UP
from domain.schedule import Area, Place
from tests.servers.sheets import Call
from tests.servers.telegram import Person

Aim = list[tuple[str, int, int]]  # the cells that a write on its way will change
Edit = Callable[[Diary, list[Spot]], bool]
_MARKER = re.compile(r"_(\d+)_on_\d{8}")  # a write is round 0, and each undo one more
_TELL_THEM = re.compile("Prévenir les patients|Passer aux appels")  # on an absence's card
_CARDS = ("🔔", "🚨", "💬")


class Reception:
    """Each edit takes the day as she sees it and the cells to prefer, and says whether she found a place."""

    def __init__(self, google: Google, chance: Random, rounds: int) -> None:
        self._google, self._chance, self._rounds = google, chance, rounds
        self._numbers = count(1)
        self._ambushes: deque[Edit] = deque()
        self._beneath: dict[tuple[str, int, int], str] = {}
        self.strokes: list[Stroke] = []
        self.done: Counter[str] = Counter()
        monday = next(title for title in google.titles if title != TABLE)
        self._rooms = next(row for row in google.rows(monday) if row[0].text == CORNER)
        google.before_call = self._ambush

    def fill_in(self, entries: int) -> None:
        """What was in the diary before the first patient wrote."""
        for _ in range(entries):
            self._do(self.type, self._any_day(), [])
        self.done.clear()

    def edit(self, ambushes: float) -> None:
        """At once, or at the worst moment: between the worker's last read and its write, on those cells."""
        edits = (self.type, self.paint, self.insert_row, self.overwrite, self.move, self.delete)
        (edit,) = self._chance.choices(edits, weights=(5, 3, 1, 2, 3, 2))
        if self._chance.random() < ambushes:
            self._ambushes.append(edit)
        else:
            self._do(edit, self._any_day(), [])

    def stop(self) -> None:
        self._ambushes.clear()

    def type(self, diary: Diary, aimed: list[Spot]) -> bool:
        care = self._chance.choice(diary.cares)
        openings = list(diary.openings(care, RESERVED if care.name == FOLLOW_UP.name and not aimed else ""))
        if not (openings := [spots for spots in openings if set(spots) & set(aimed)] or openings):
            return False
        spots = care.spots(self._chance.choice(openings)[0], by_hand=True)
        self._write(diary, spots[0], self._own_entry(care))
        top, bottom = (Place(*diary.places[spot]) for spot in (spots[0], spots[-1]))
        match self._chance.choice(("lone", "ditto", "merge")):
            case "ditto":
                for spot in spots[1:]:
                    self._write(diary, spot, DITTO)
            case "merge" if top != bottom:
                self._google.merge(top.tab, Area(*top[1:], *bottom[1:]))
        return True

    def paint(self, diary: Diary, aimed: list[Spot]) -> bool:
        """Any open cell, booked or not."""
        spot = self._chance.choice(aimed or [spot for spot, cell in diary.cells.items() if not cell.fill])
        before = diary.cells[spot]
        self._google.paint(Place(*diary.places[spot]), RESERVED)
        beneath = self._beneath.get(diary.places[spot], "")
        self.strokes.append(Stroke(spot, before, Cell(before.text, RESERVED), beneath))
        return True

    def insert_row(self, diary: Diary, aimed: list[Spot]) -> bool:
        tab, row, _ = diary.places[self._chance.choice(aimed or list(diary.places))]
        self._google.insert_row(tab, self._chance.randint(1, row))
        return True

    def overwrite(self, diary: Diary, aimed: list[Spot]) -> bool:
        """Squeeze a check-up into any one cell of a booking."""
        if entry := self._booking(diary, aimed):
            self._write(
                diary, self._chance.choice(entry.spots), self._own_entry(diary.care_in(FOLLOW_UP.name))
            )
        return bool(entry)

    def move(self, diary: Diary, aimed: list[Spot]) -> bool:
        entry = self._booking(diary, aimed)
        if not entry or not (openings := list(diary.openings(entry.care))):
            return False
        for source, destination in zip(entry.spots, self._chance.choice(openings), strict=True):
            self._write(diary, destination, diary.cells[source].text)
            self._write(diary, source, "")
        return True

    def delete(self, diary: Diary, aimed: list[Spot]) -> bool:
        entry = self._booking(diary, aimed)
        for spot in entry.spots if entry else ():
            self._write(diary, spot, "")
        return bool(entry)

    def _booking(self, diary: Diary, aimed: list[Spot]) -> Entry | None:
        whole = [entry for entry in diary.entries if diary.is_whole(entry)]
        among = [entry for entry in whole if entry.spots[0] in aimed] or whole
        return self._chance.choice(among) if among else None

    def _own_entry(self, care: Care) -> str:
        number = f"{next(self._numbers):04}"
        return f"Mme Garnier - {care.name} - 02 61 91 {number[:2]} {number[2:]}"

    def _write(self, diary: Diary, spot: Spot, text: str) -> None:
        # Typing anywhere in a merge changes its first cell, so that is the one to log.
        tab, row, column = diary.places[spot]
        row = next((area.top for area in self._google.grid(tab).merges if covers(area, row, column)), row)
        spot = next(each for each, place in diary.places.items() if place == (tab, row, column))
        self._google.type(Place(tab, row, column), text)
        self.strokes.append(Stroke(spot, diary.cells[spot], diary.cells[spot]._replace(text=text)))

    def _any_day(self) -> str:
        return self._chance.choice([title for title in self._google.titles if title != TABLE])

    def _do(self, edit: Edit, day: str, aim: Aim) -> None:
        with self._google.lock:
            # A write may stand on a room's name until it is undone. She still knows which room that is.
            rows = [self._rooms if row[0].text == CORNER else row for row in self._google.rows(day)]
            diary = Diary({TABLE: self._google.rows(TABLE), day: rows})
            if edit(diary, [spot for spot, place in diary.places.items() if place in aim]):
                self.done.update([edit.__name__.replace("_", " "), *(["just before a write"] if aim else [])])

    def _ambush(self, call: Call) -> None:
        """Runs on the server's thread."""
        with self._google.lock:
            steps = (each for step in call.body.get("requests", ()) for each in step.values())
            ranges = [step["range"] for step in steps if "rows" in step or "find" in step]
            aim = [
                (grid.title, each["endRowIndex"], each["endColumnIndex"])
                for each in ranges
                if (grid := self._google.grids.get(each["sheetId"])) and grid.title in self._google.titles
            ]
            round = max(map(int, _MARKER.findall(json.dumps(call.body))), default=0)
            if aim and self._ambushes and round < self._rounds:
                self._do(self._ambushes.popleft(), aim[0][0], aim)
            for tab, row, column in aim:
                self._beneath[tab, row, column] = "" if round else self._google.text(Place(tab, row, column))


async def answer_cards(her: Person, seconds: float) -> None:
    async with asyncio.timeout(seconds):
        while message := await her.chat.unread.get():
            if message.text.startswith(_CARDS):
                her.reply(message, "Bonjour, je m'en occupe.")
            for label in filter(_TELL_THEM.match, message.buttons):
                her.tap(message, label)
