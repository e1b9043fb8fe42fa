"""Choosing the adapter that a clinic's settings call for."""

import re
from collections.abc import Callable
from datetime import date
from pathlib import Path

from adapters.sheets.workbook import Workbook
from adapters.sheets.xlsx.sheet import XlsxSheet
from domain.clinic import Clinic
from domain.errors import BadInput

_GOOGLE = re.compile(r"/spreadsheets/(?:u/\d+/)?d/([\w-]+)")


def open_sheet(
    folder: Path,
    clinic: Clinic,
    today: Callable[[], date],
    *,
    google_account: str | None = None,
    google_url: str | None = None,
    archive: bool = False,
) -> Workbook:
    """Nothing is read or fetched until the sheet is first used.

    With `archive`, the old tabs of a long diary are read only when a schedule is asked for their entries.
    """
    workbook = clinic.schedule.workbook
    if found := _GOOGLE.search(workbook):
        # gspread is slow to import, and a clinic with a file never needs it.
        from adapters.sheets.google.client import Client
        from adapters.sheets.google.sheet import GoogleSheet

        client = Client(found[1], google_account, google_url, clinic.schedule.google_requests_per_minute)
        return GoogleSheet(client, folder, clinic, today, archive=archive)
    if "://" in workbook:
        raise BadInput(
            f"{folder / 'clinic.toml'}: schedule.workbook is neither a file nor the address of a "
            "Google Sheet (https://docs.google.com/spreadsheets/d/…)."
        )
    return XlsxSheet(folder, clinic, today, archive=archive)
