"""A hidden tab of ours in the clinic's spreadsheet, on which the real protocol can be tried."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from adapters.sheets.google import journal
from adapters.sheets.google.client import Client, Json
from adapters.sheets.google.mirror import OURS, Mirror
from adapters.sheets.plain import Spot, Tab

TITLE = f"{OURS} selftest"  # a running worker takes it for a journal, and ignores it
_ID = journal.tab_id(TITLE)


class ScratchMirror(Mirror):
    """It shows no tab of the clinic's, so no change can be made for one."""

    def __init__(self, client: Client) -> None:
        super().__init__(client, lambda tab: not tab.title.startswith(OURS))  # seldom worth fetching
        self.batches: list[Sequence[Json]] = []

    def tabs(self) -> tuple[Tab, ...]:
        if (page := self.pages.get(_ID)) and page.tab.hidden:  # a hidden cell is never open
            self.pages[_ID] = page = page._replace(tab=replace(page.tab, hidden=False))
        return (page.tab,) if page else ()

    def id_of(self, title: str) -> int | None:
        """Markers are kept on the scratch tab too, so that they go with it."""
        return super().id_of(TITLE if title == OURS else title)

    def exchange(self, steps: Sequence[Json]) -> None:
        self.batches.append(steps)
        super().exchange(steps)

    def create(self, rows: Sequence[Sequence[str]], fills: Mapping[Spot, str]) -> None:
        self.remove()  # what a killed run has left
        lines = [
            {"values": [_cell(text, fills.get((row, column))) for column, text in enumerate(line, 1)]}
            for row, line in enumerate(rows, 1)
        ]
        fields = "userEnteredValue,userEnteredFormat.backgroundColorStyle"
        start = {"sheetId": _ID, "rowIndex": 0, "columnIndex": 0}
        filling = {"updateCells": {"start": start, "rows": lines, "fields": fields}}
        self.exchange([journal.new_tab(_ID, TITLE, len(rows), max(map(len, rows))), filling])

    def remove(self) -> None:
        self.refresh(relist=True)
        if steps := list(self._removals()):
            self.exchange(steps)

    def _removals(self) -> Iterator[Json]:
        for key, name in self.names.items():
            if name.get("range", {}).get("sheetId") == _ID:
                yield {"deleteNamedRange": {"namedRangeId": key}}
        for sheet, page in self.pages.items():
            its_journal = page.tab.title.startswith(f"{OURS} ") and page.tab.title.endswith(f" {_ID}")
            if sheet == _ID or its_journal:
                yield {"deleteSheet": {"sheetId": sheet}}


def _cell(text: str, fill: str | None) -> Json:
    cell: Json = {"userEnteredValue": {"stringValue": text}} if text else {}
    if fill:
        rgb = dict(
            zip(("red", "green", "blue"), (each / 255 for each in bytes.fromhex(fill[1:])), strict=True)
        )
        cell["userEnteredFormat"] = {"backgroundColorStyle": {"rgbColor": rgb}}
    return cell
