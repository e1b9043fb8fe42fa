"""Finding the grid and the treatment table in a workbook that has no settings yet."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from adapters.sheets.plain import Tab
from adapters.sheets.reader import GridReader
from adapters.sheets.table.reader import find_table, read_table
from bot.setup.palette import Shade, find_shades
from domain.clinic import Clinic
from domain.schedule import Schedule
from domain.text import fold
from domain.treatment import Table

_TABLE = re.compile("soin|traitement|prestation|acte|treatment|service|procedure")
_FREE = ("Libre", "Dispo", "Disponible", "Créneau libre", "Free", "Available", "Vacant")


@dataclass(frozen=True)
class Survey:
    schedule: Schedule
    table_tab: str | None
    shades: list[Shade]
    free_words: dict[str, int]  # how many cells say each


def survey(tabs: Sequence[Tab], clinic: Clinic, today: date, name: str) -> Survey:
    reader, no_table = GridReader(clinic, lambda: today, name), Table(())
    # A grid headed "Time" and "Name" has the headings of a table too.
    listings = [tab for tab in tabs if find_table([tab]) and not reader.interpret([tab], no_table).days]
    chosen = min(listings, key=lambda tab: (tab.hidden, not _TABLE.search(fold(tab.title))), default=None)
    others = [tab for tab in tabs if tab is not chosen]
    schedule = reader.read(others, read_table(chosen, name)[0] if chosen else no_table)
    shades = find_shades(others, schedule)
    return Survey(schedule, chosen.title if chosen else None, shades, _free_words(schedule))


def _free_words(schedule: Schedule) -> dict[str, int]:
    said = Counter(fold(cell.text) for cell in schedule.cells() if cell.text)
    return {word: said[fold(word)] for word in _FREE if said[fold(word)]}
