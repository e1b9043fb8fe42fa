"""All that is asked of excelize. It keeps every part of a file that it does not edit; openpyxl does not."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from domain.guard import Edit
from domain.schedule import Place


def save_edited(content: bytes, edits: Sequence[Edit], destination: Path) -> None:
    """Raises `RuntimeError`."""
    with _opened(content) as book:
        # First, because a write to the inside of a merge would go to its first cell.
        for tab, area in {(edit.place.tab, edit.unmerge) for edit in edits if edit.unmerge}:
            book.unmerge_cell(tab, Place(tab, area.top, area.left).a1, Place(tab, area.bottom, area.right).a1)
        for edit in edits:
            if edit.stored:
                book.set_cell_str(edit.place.tab, edit.place.a1, edit.stored)
            else:
                book.set_cell_default(edit.place.tab, edit.place.a1, "")
        book.save_as(str(destination))


class Calculator:
    """Works out date formulas that were saved with no result. The file is opened only if there are some."""

    def __init__(self, content: bytes, stack: ExitStack) -> None:
        self.used: set[str] = set()
        self._content, self._stack = content, stack
        self._book: Any = None

    def of(self, tab: str) -> Callable[[str], str]:
        def calculate(address: str) -> str:
            import excelize

            self.used.add(tab)
            self._book = self._book or self._stack.enter_context(_opened(self._content))
            try:
                result = self._book.calc_cell_value(tab, address, excelize.Options(raw_cell_value=True))
                return str(float(result))
            except (RuntimeError, ValueError):
                return ""

        return calculate


@contextmanager
def _opened(content: bytes) -> Iterator[Any]:
    import excelize  # a large native library, which reading seldom needs

    book = excelize.open_reader(content)
    try:
        yield book
    finally:
        book.close()
