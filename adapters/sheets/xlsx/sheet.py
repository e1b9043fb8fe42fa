"""The `Sheet` port over a local file, which is replaced whole or not at all."""

import os
import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from pathlib import Path

from filelock import FileLock, Timeout

from adapters.sheets.landing import require_latest, still_fits
from adapters.sheets.plain import Tab
from adapters.sheets.workbook import WorkbookReader, stamp, summary
from adapters.sheets.xlsx.package import Damaged, Loader, read_file
from domain.clinic import Clinic
from domain.errors import BadInput, SheetBusy, SheetReadOnly, SheetUnavailable
from domain.guard import Change, Edit
from domain.ports import Finding, Surprise, Written
from domain.schedule import Schedule

_LOCK_SECONDS = 10
_SAVE_SECONDS = 0.2
_NEAR = 24  # rows or columns


class XlsxSheet:
    def __init__(
        self, folder: Path, clinic: Clinic, today: Callable[[], date], *, archive: bool = False
    ) -> None:
        self.clinic, self.today = clinic, today
        named = folder / clinic.schedule.workbook
        self.path = named.resolve() if named.is_symlink() else named
        self.backup = self.path.with_name(f".{self.path.name}.backup")
        self._draft = self.path.with_name(f".draft.{self.path.name}")
        self._loader = Loader(self.path, lazy=archive)
        self._reader = WorkbookReader(folder, clinic, today, str(self.path), archive=archive)
        self._stamp: object = None
        self._content = b""
        self._tabs: tuple[Tab, ...] = ()

    def tabs(self) -> tuple[Tab, ...]:
        if self._stamp is None or stamp(self.path) != self._stamp:
            try:
                self._load()
            except Damaged:
                time.sleep(_SAVE_SECONDS)  # it may be halfway through a save
                self._load()
        return self._tabs

    def read(self) -> Schedule:
        return self._reader.read(self.tabs())

    def apply(self, change: Change) -> Written:
        require_latest(change, self._reader.grid.latest)
        with self._writing():
            self._require_writable()
            self._load()
            if not still_fits(change.edits, now := self.read()):
                return Written(False, now)
            content, tabs = self._prepare(change.edits)
            self.backup.unlink(missing_ok=True)  # it may be read-only, as the workbook once was
            self.backup.touch(0o600)
            self.backup.write_bytes(self._content)
            shutil.copymode(self.path, self.backup)
            self._require_writable()
            if read_file(self.path) != self._content:
                return Written(False, self.read())
            try:
                self._draft.replace(self.path)
            except PermissionError as error:  # how Windows says that the file is open
                raise SheetBusy(f"{self.path} is open in another program") from error
            _flush_folder(self.path.parent)
            self._stamp, self._content, self._tabs = None, content, tabs
            return Written(True, self.read())

    def settle(self, operation: str, edits: Sequence[Edit]) -> tuple[Surprise, ...]:
        """A write is one rename, so once no writer holds the lock there is only a draft to clear away."""
        try:
            with self._writing():
                return ()
        except SheetBusy as error:
            raise SheetUnavailable(str(error)) from error

    def diagnose(self) -> list[Finding]:
        try:
            findings = [summary("workbook", self.read())]
            self._require_writable()
        except BadInput as error:
            return [Finding("workbook", False, str(error))]
        except SheetBusy as error:
            findings.append(Finding("workbook", False, f"{error}: nothing is booked meanwhile"))
        if not os.access(self.path.parent, os.W_OK):
            findings.append(Finding("workbook", False, f"the folder of {self.path} must be writable"))
        return findings

    def _load(self) -> None:
        seen, content = stamp(self.path), read_file(self.path)
        if content != self._content or not content:
            self._tabs = self._loader.load(content)
        self._stamp, self._content = seen, content

    def _prepare(self, edits: Sequence[Edit]) -> tuple[bytes, tuple[Tab, ...]]:
        """Save a draft, and check that it differs from the workbook by these edits alone."""
        meant = [tab.edited(edits) for tab in self._tabs]
        before = {t.at(*e.place[1:]).text for t in self._tabs for e in edits if e.place.tab == t.title}
        freed = {text for text in before if text.strip() and not any(tab.holds({text}) for tab in meant)}
        try:
            content = self._loader.edited(self._content, edits, freed, self._draft)
        except RuntimeError:
            raise SheetUnavailable(f"{self.path} could not be edited") from None
        with self._draft.open("wb") as draft:
            draft.write(content)
            draft.flush()
            os.fsync(draft.fileno())
        tabs = self._loader.load(content)
        if len(tabs) != len(meant) or not all(map(_same, tabs, meant)):
            raise SheetUnavailable(f"{self.path} was left as it is: saving it would have changed other cells")
        shutil.copymode(self.path, self._draft)
        return content, tabs

    def _require_writable(self) -> None:
        """An office program would save over our booking. Its lock is only a file beside the workbook."""
        name = self.path.name
        for lock in (f"~${name}", f"~${name[1:]}", f"~${name[2:]}", f".~lock.{name}#"):
            if self.path.with_name(lock).exists():
                raise SheetBusy(f"{self.path} is open in Excel or LibreOffice ({lock} lies beside it)")
        # A rename would replace it all the same.
        if self.path.exists() and not os.access(self.path, os.W_OK):
            raise SheetReadOnly(f"{self.path} is read-only")

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            with FileLock(self.path.with_name(f".{self.path.name}.lock"), timeout=_LOCK_SECONDS):
                try:
                    yield
                finally:
                    self._draft.unlink(missing_ok=True)
        except Timeout as error:
            raise SheetBusy(f"another process is writing to {self.path}") from error
        except OSError as error:
            raise SheetUnavailable(f"{self.path} could not be written: {error.strerror}") from error
        except BadInput as error:
            raise SheetUnavailable(str(error)) from error


def _same(a: Tab, b: Tab) -> bool:
    """Far from any text, a large tab's empty cells are neither read nor rewritten."""
    if a is b:
        return True
    rows = {near for row in {row for row, _ in a.written} for near in range(row - _NEAR, row + _NEAR)}
    spots = {(r, c) for r, c in (*a.cells, *b.cells) if r in rows and c < a.size[1] + _NEAR}

    def frame(tab: Tab) -> object:
        hidden = tab.hidden, tab.hidden_rows & rows, tab.hidden_columns
        return tab.title, set(tab.merges), set(tab.rules), hidden, tab.written

    return frame(a) == frame(b) and all(a.at(*spot) == b.at(*spot) for spot in spots)


def _flush_folder(folder: Path) -> None:
    """A rename survives a power cut only once its folder is on disk. Windows cannot open a folder."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
