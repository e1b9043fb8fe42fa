"""Our copy of the spreadsheet, brought up to date by every reply. Old tabs are fetched again only seldom."""

import hashlib
import json
from collections.abc import Callable, Iterable, Sequence

from adapters.sheets.google.client import Client, Json, Refused
from adapters.sheets.google.parse import MASK, Page, Palette, read_page
from adapters.sheets.plain import Tab
from domain.errors import SheetUnavailable

OURS = "_creneau"  # how the titles of our hidden tabs begin
_LISTING = "sheets.properties(sheetId,title,sheetType)"
_FEW_OLD_TABS = 8  # up to this many are simply fetched with the rest
_TABS_PER_CALL = 30
_LISTING_SECONDS = 60
_OLD_TABS_PER_LISTING = 2


class Mirror:
    def __init__(self, client: Client, is_old: Callable[[Tab], bool]) -> None:
        self._client, self._is_old = client, is_old
        self.pages: dict[int, Page] = {}  # by Google's id for the tab
        self.names: dict[str, Json] = {}  # named ranges, by id
        self._titles: dict[int, str] = {}  # in the spreadsheet's order
        self._digests: dict[int, bytes] = {}  # least recently fetched first
        self._listed = 0.0

    def tabs(self) -> tuple[Tab, ...]:
        """The clinic's own."""
        pages = (self.pages[sheet] for sheet in self._titles if sheet in self.pages)
        return tuple(page.tab for page in pages if not page.tab.title.startswith(OURS))

    def id_of(self, title: str) -> int | None:
        return next((sheet for sheet, page in self.pages.items() if page.tab.title == title), None)

    def refresh(self, *, relist: bool = False) -> None:
        """One call, but for a first read, and for a new list of tabs where old ones are being left out."""
        old = self._old()
        if not self._titles or (old and (relist or self._client.clock() > self._listed + _LISTING_SECONDS)):
            self._list()
            old = self._old()[_OLD_TABS_PER_LISTING:]
        try:
            self._fetch(old)
        except Refused:  # a tab that we named has been renamed or deleted
            self._list()
            self._fetch(self._old())

    def exchange(self, steps: Sequence[Json]) -> None:
        """Send a batch, and take in the spreadsheet as it left it."""
        old = self._old()
        gone = {step["deleteSheet"]["sheetId"] for step in steps if "deleteSheet" in step}
        added = [step["addSheet"]["properties"]["title"] for step in steps if "addSheet" in step]
        titles = [title for sheet, title in self._titles.items() if sheet not in {*old, *gone}]
        reply = self._client.batch(steps, MASK, _ranges([*titles, *added]) if old else ())
        self._titles = {sheet: title for sheet, title in self._titles.items() if sheet not in gone}
        self._absorb([reply], whole=not old)

    def _old(self) -> list[int]:
        """The tabs to leave out, least recently fetched first."""
        known = ((sheet, self.pages[sheet].tab) for sheet in self._digests)
        old = [sheet for sheet, tab in known if tab.title == self._titles.get(sheet) and self._is_old(tab)]
        return old if len(old) > _FEW_OLD_TABS else []

    def _list(self) -> None:
        self._titles = _titles(self._client.get(_LISTING))
        self._listed = self._client.clock()

    def _fetch(self, old: list[int]) -> None:
        left_out = set(old)
        titles = [title for sheet, title in self._titles.items() if sheet not in left_out]
        unseen = len(self._titles.keys() - self.pages.keys())
        if not old and unseen <= _TABS_PER_CALL:
            self._absorb([self._client.get(MASK)], whole=True)
            return
        size = _TABS_PER_CALL if unseen > _TABS_PER_CALL else len(titles)
        parts = (titles[start : start + size] for start in range(0, len(titles), size))
        self._absorb((self._client.get(MASK, _ranges(part)) for part in parts), whole=False)

    def _absorb(self, replies: Iterable[Json], *, whole: bool) -> None:
        names: dict[str, Json] = {}
        for reply in replies:
            self._titles = _titles(reply) if whole else self._titles | _titles(reply)
            names |= {each["namedRangeId"]: each for each in reply.get("namedRanges", ())}
            properties = reply.get("properties", {})
            for sheet in _grids(reply):
                key = sheet["properties"].get("sheetId", 0)
                digest = hashlib.blake2b(json.dumps([properties, sheet]).encode()).digest()
                if self._digests.pop(key, None) != digest:
                    self.pages[key] = read_page(sheet, Palette(properties))
                self._digests[key] = digest
        self.names = names
        for key in self.pages.keys() - self._titles.keys():
            del self.pages[key], self._digests[key]


def _titles(reply: Json) -> dict[int, str]:
    if not reply.get("sheets"):
        raise SheetUnavailable("Google Sheets sent a reply with no tabs")
    return {sheet["properties"].get("sheetId", 0): sheet["properties"]["title"] for sheet in _grids(reply)}


def _grids(reply: Json) -> list[Json]:
    """A chart on a tab of its own has no cells, and naming it in a range fails the whole call."""
    return [sheet for sheet in reply["sheets"] if sheet["properties"].get("sheetType", "GRID") == "GRID"]


def _ranges(titles: Sequence[str]) -> list[str]:
    return ["'" + title.replace("'", "''") + "'" for title in titles]
