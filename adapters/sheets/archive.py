"""Tabs that are long past. Years of them would delay the first answer, so each is read only on demand."""

import re
import threading
import unicodedata
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from datetime import date, timedelta
from typing import NamedTuple
from weakref import WeakKeyDictionary

from adapters.sheets.grid.dates import Day, period_in, read_date
from adapters.sheets.plain import Plain, Tab
from domain.schedule import Entry

RECENT = timedelta(days=14)  # reception still marks absences this far back
_KEPT = 8  # of the old tabs, the latest are read with the others: they show how the diary is kept
_LAST_DIGITS = 7  # of a number: those before them depend on how it was typed
_DIGIT = re.compile(r"\d")
_PHONE = re.compile(r"\d(?:[ .-]?\d){8}(?![\d:h])")
_NOT_DIGITS = re.compile(r"\D+")


class Summary(NamedTuple):
    days: Collection[date]  # any that it may hold
    text: str
    digits: str


class Shelf:
    """Tells old tabs from the others, and remembers just enough of each to know when to open it."""

    def __init__(self) -> None:
        self._summaries: WeakKeyDictionary[Tab, Summary] = WeakKeyDictionary()
        self._month = date.min

    def old(
        self, tabs: Sequence[Tab], today: date, days_of: Callable[[Tab], Collection[date]]
    ) -> dict[Tab, Summary]:
        if len(tabs) <= 2 * _KEPT:
            return {}
        if self._month != today.replace(day=1):  # a date with no year takes the nearest
            self._month, self._summaries = today.replace(day=1), WeakKeyDictionary()
        for tab in tabs:
            if tab not in self._summaries:
                text = "\n".join({cell.text for cell in tab.contents})
                digits = _NOT_DIGITS.sub("", unicodedata.normalize("NFKC", text))
                self._summaries[tab] = Summary(_stated_days(tab) or days_of(tab), text, digits)
        past = [tab for tab in tabs if (self.last_day(tab) or today) < today - RECENT]
        oldest = sorted(past, key=lambda tab: self.last_day(tab) or today)[:-_KEPT]
        return {tab: self._summaries[tab] for tab in oldest}

    def last_day(self, tab: Tab) -> date | None:
        return max(self._summaries[tab].days, default=None) if tab in self._summaries else None


def _stated_days(tab: Tab) -> set[date] | None:
    """Its full dates, if no text may name another day. This spares finding its grid."""
    cells = [Plain(tab.title), *tab.contents]
    cells = [
        cell for cell in cells if cell.value or (_DIGIT.search(cell.text) and not _PHONE.search(cell.text))
    ]
    labels = [day for cell in cells if (day := read_date(cell))]
    full = [day for day in labels if day.day and day.month and day.year]
    days = {each for label in full for each in _readings(label)}
    periods = (period for cell in cells if cell.value is None and (period := period_in(cell.text)))
    for said in (*labels, *periods):
        parts = [(name, value) for name in ("day", "month", "year") if (value := getattr(said, name))]
        if not any(all(getattr(day, name) == value for name, value in parts) for day in days):
            return None
    # A lone date may be a stamp on a tab whose days are only named.
    return days if len(full) > 1 else None


def _readings(label: Day) -> Iterator[date]:
    for month, day in {(label.month, label.day), (label.day, label.month) if label.swappable else (0, 0)}:
        with suppress(ValueError):
            yield date(label.year or 0, month or 0, day or 0)


class OldTabs:
    """A schedule's `Archive`. It may be asked from any thread."""

    _lock = threading.Lock()

    def __init__(self, tabs: dict[Tab, Summary], entries_in: Callable[[Tab], Sequence[Entry]]) -> None:
        self._tabs, self._entries_in = tabs, entries_in
        self._of_phone: dict[str, list[Entry]] = {}  # a turn asks several times

    def entries_on(self, day: date) -> list[Entry]:
        return [each for each in self._entries(lambda tab: day in tab.days) if each.start.date() == day]

    def entries_of(self, phone: str) -> list[Entry]:
        if phone not in self._of_phone:
            digits = phone[-_LAST_DIGITS:]
            found = self._entries(lambda tab: bool(digits) and digits in tab.digits)
            self._of_phone[phone] = [each for each in found if each.phone == phone]
        return list(self._of_phone[phone])

    def entries_marked(self, reference: str) -> list[Entry]:
        found = self._entries(lambda tab: bool(reference) and f"#{reference}" in tab.text)
        return [each for each in found if each.reference == reference]

    def _entries(self, may_hold: Callable[[Summary], bool]) -> list[Entry]:
        tabs = [tab for tab, summary in self._tabs.items() if may_hold(summary)]
        with self._lock:
            return [entry for tab in tabs for entry in self._entries_in(tab)]
