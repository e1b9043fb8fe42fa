"""The loopback Google Sheet, made to outlive its clients and to be slow on demand."""

import sys
import time
from collections import deque
from pathlib import Path
from typing import Self

from benchmarks.storm.checker.evidence import Cell, Rows
from tests.servers.sheets import SheetsServer


class Google(SheetsServer):
    def __init__(self, workbook: Path) -> None:
        super().__init__(workbook)
        self.titles = [grid.title for grid in self.grids.values()]  # the clinic's own tabs
        self.stalls: deque[float] = deque()  # seconds that the next calls hang for, before they take effect

    def __enter__(self) -> Self:
        super().__enter__()
        # A worker killed in the middle of a call is no news.
        report = self._http.handle_error
        self._http.handle_error = lambda *call: (
            isinstance(sys.exception(), OSError | ValueError) or report(*call)
        )
        return self

    def answer(self, *request: object) -> tuple[int, str]:
        with self.lock:
            stall = self.stalls.popleft() if self.stalls else 0
        time.sleep(stall)
        return super().answer(*request)

    def rows(self, title: str) -> Rows:
        cells = self.grid(title).cells
        height, width = map(max, zip(*cells, strict=True))
        found = {spot: Cell(cell.text, cell.fill.removeprefix("none")) for spot, cell in cells.items()}
        return [[found.get((r, c), Cell()) for c in range(1, width + 1)] for r in range(1, height + 1)]
