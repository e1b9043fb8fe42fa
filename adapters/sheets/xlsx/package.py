"""An .xlsx file as plain tabs, parsing again only the parts that changed."""

import re
import zlib
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TypeVar, cast
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from zipfile import BadZipFile

from adapters.sheets.collector import collector_paused
from adapters.sheets.plain import EPOCH, Tab
from adapters.sheets.xlsx.editing import Calculator, save_edited
from adapters.sheets.xlsx.parts import LARGEST_PART, LARGEST_UNPACKED, Parts, TooLarge
from adapters.sheets.xlsx.repacking import repacked, without_strings
from adapters.sheets.xlsx.rows import LARGE, only_rows, with_other_rows
from adapters.sheets.xlsx.shapes import read_shapes
from adapters.sheets.xlsx.styles import read_styles
from adapters.sheets.xlsx.unopened import Unopened, distinct_cells
from adapters.sheets.xlsx.worksheet import Shared, read_text, read_worksheet
from domain.errors import BadInput
from domain.guard import Edit

T = TypeVar("T")
LARGEST_FILE = 30_000_000
_MANY_TABS = 16
_DAMAGE = (
    BadZipFile,
    zlib.error,
    EOFError,
    ElementTree.ParseError,
    LookupError,
    ValueError,
    RuntimeError,
    TypeError,
    OverflowError,
)


class Damaged(BadInput):
    """Not a whole workbook, which is also how one looks while it is being saved."""


def _what_is_wrong(content: bytes) -> str:
    if b"application/vnd.oasis.opendocument" in content[:200]:
        cause = "this is an OpenDocument (.ods) file, which cannot be read"
    elif content.startswith(b"\xd0\xcf\x11\xe0"):
        cause = "this is an old Excel (.xls) file, or one with a password, which cannot be read"
    else:
        cause = "not a readable .xlsx workbook"
    return f"{cause}. Open it and save it as an Excel workbook (.xlsx), with no password."


def read_file(path: Path, largest: int = LARGEST_FILE) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(largest + 1)
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}.") from error
    if len(content) > largest:
        raise BadInput(f"{path}: the file is too large; the limit is {largest // 10**6} MB.")
    return content


class Loader:
    def __init__(self, path: Path, *, lazy: bool = False) -> None:
        """With `lazy`, the tabs of a long workbook are parsed when they are first used."""
        self._path, self._lazy = path, lazy
        self._shared: Shared | None = None
        self._strings_part = ""
        self._tab_parts: dict[str, str] = {}  # by title
        self._kept: dict[object, object] = {}  # parts, by their checksums
        self._tabs: dict[object, Tab] = {}

    @collector_paused()
    def load(self, content: bytes) -> tuple[Tab, ...]:
        """A tab that has not changed since the last load is the same object."""
        with self._explaining(content), ExitStack() as stack:
            return self._load(Parts(content), Calculator(content, stack))

    @contextmanager
    def _explaining(self, content: bytes) -> Iterator[None]:
        try:
            yield
        except TooLarge:
            raise BadInput(
                f"{self._path}: the workbook is too large once unpacked; the limit is "
                f"{LARGEST_UNPACKED // 10**6} MB, and {LARGEST_PART // 10**6} MB for what one tab holds."
            ) from None
        except _DAMAGE:
            raise Damaged(f"{self._path}: {_what_is_wrong(content)}") from None  # the cause may quote a cell

    def _load(self, package: Parts, calculator: Calculator) -> tuple[Tab, ...]:
        name = package.related("", "officeDocument")[0]
        book, links = package.xml(name), package.links(name)
        shared = self._read_shared(package, name, book)
        known, tabs = self._still_true(shared), {}
        sheets = book.findall("{*}sheets/*")
        for sheet in sheets:
            kind, part = links[next(value for key, value in sheet.items() if key.endswith("}id"))]
            if kind != "worksheet":
                continue
            title, hidden = sheet.attrib["name"], sheet.get("state", "visible") != "visible"
            self._tab_parts[title] = part
            attached = package.related(part, "comments", "threadedComment", "drawing")
            key: object = (title, hidden, *map(package.checksum, (part, *attached)))
            parse = partial(_read_tab, package, part, title, hidden, shared)
            tab = known.get(key)
            if tab is None and self._lazy and len(sheets) > _MANY_TABS:
                tab = self._unopened(package, part, title, shared, parse)
            tab = tab or parse(calculator.of(title))
            # What was calculated may rest on another tab, so it is not kept.
            tabs[object() if title in calculator.used else key] = tab
        self._shared, self._tabs = shared, tabs
        self._strings_part = next(iter(package.related(name, "sharedStrings")), "")
        return tuple(tabs.values())

    def _unopened(
        self,
        package: Parts,
        part: str,
        title: str,
        shared: Shared,
        parse: Callable[[Callable[[str], str]], Tab],
    ) -> Tab | None:
        def whole() -> Tab:
            with self._explaining(package.content):
                return parse(str)

        def calculate(address: str) -> str:
            uncalculated.append(address)
            return ""

        uncalculated: list[str] = []
        if package.size(part) > LARGE or not (row := distinct_cells(package.read(part))):
            return None
        contents = read_worksheet(ElementTree.fromstring(row), title, False, {}, shared, calculate).contents
        return None if uncalculated else Unopened.of(title, contents, whole)

    def edited(self, content: bytes, edits: Sequence[Edit], freed: Collection[str], scratch: Path) -> bytes:
        """The file last loaded, with these edits made and the freed texts gone. Raises `RuntimeError`."""
        rows: dict[str, list[int]] = {}
        for edit in edits:
            rows.setdefault(self._tab_parts[edit.place.tab], []).append(edit.place.row)
        package = Parts(content)
        # excelize would build every cell of a tab, so of a large one it is given the edited rows alone.
        large = {part: (min(rows[part]), max(rows[part])) for part in rows if package.size(part) > LARGE}
        cuts = {part: partial(only_rows, top=top, bottom=end) for part, (top, end) in large.items()}
        save_edited(repacked(content, cuts), edits, scratch)
        changes = {
            part: partial(with_other_rows, whole=package.read(part), top=top, bottom=end)
            for part, (top, end) in large.items()
        }
        strings = self._shared.strings if self._shared and freed else ()
        if indexes := {index for index, string in enumerate(strings) if string.text in freed}:
            changes[self._strings_part] = partial(without_strings, indexes=indexes)
        return repacked(scratch.read_bytes(), changes)

    def _still_true(self, shared: Shared) -> dict[object, Tab]:
        """Writing adds strings at the end and empties freed ones, which leaves other tabs as they were."""
        old = self._shared
        if old is None or old[1:] != shared[1:] or len(shared.strings) < len(old.strings):
            return {}
        changed = {a.text for a, b in zip(old.strings, shared.strings, strict=False) if a != b}
        return {} if "" in changed else {k: tab for k, tab in self._tabs.items() if not tab.holds(changed)}

    def _read_shared(self, package: Parts, name: str, book: Element) -> Shared:
        kept, self._kept = self._kept, {}

        def parsed(read: Callable[..., T], *kinds: str) -> T:
            parts = [next(iter(package.related(name, kind)), "") for kind in kinds]
            key = (kinds, *map(package.checksum, parts))
            self._kept[key] = kept[key] if key in kept else read(*map(package.xml, parts))
            return cast(T, self._kept[key])

        from_1904 = any(each.get("date1904") in ("1", "true") for each in book.iterfind("{*}workbookPr"))
        return Shared(
            parsed(lambda strings: list(map(read_text, strings.iterfind("{*}si"))), "sharedStrings"),
            parsed(read_styles, "styles", "theme"),
            datetime(1904, 1, 1) if from_1904 else EPOCH,
        )


def _comment(note: Element) -> str:
    """Less the author's name, which Excel puts on a first line."""
    return re.sub(r"^[^\n:]*:\n", "", "".join(note.itertext())).strip()


def _read_tab(
    package: Parts, part: str, title: str, hidden: bool, shared: Shared, calculate: Callable[[str], str]
) -> Tab:
    comments = map(package.xml, package.related(part, "comments", "threadedComment"))
    notes = {note.attrib["ref"]: _comment(note) for each in comments for note in each.iterfind(".//*[@ref]")}
    tab = read_worksheet(package.xml(part), title, hidden, notes, shared, calculate)
    shapes = [shape for each in package.related(part, "drawing") for shape in read_shapes(package.xml(each))]
    return replace(tab, shapes=tuple(shapes)) if shapes else tab
