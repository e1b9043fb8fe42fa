"""The `creneau` command through its real entry point, in this process."""

import io
import json
import os
import sys
from dataclasses import dataclass

import pytest

from adapters.sheets.opening import open_sheet
from adapters.sheets.xlsx.sheet import XlsxSheet
from bot.cli import main

NOW = "2027-01-11T09:00"
_LAST_OPENED = {}


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status != 2, self.err
        return json.loads(self.out)

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def said(self):
        """Standard output, however it was wrapped."""
        return " ".join(self.out.split())


def remembering_tabs(folder, clinic, today, **options):
    """Most tests open a copy of one workbook. As in a running worker, an unchanged tab is read once."""
    sheet = open_sheet(folder, clinic, today, **options)
    if isinstance(sheet, XlsxSheet):
        key = clinic.schedule.workbook, clinic.identity.name, options["archive"]
        if last := _LAST_OPENED.get(key):
            vars(sheet._loader).update(_shared=last._loader._shared, _tabs=last._loader._tabs)
            if (last.clinic, last.today()) == (clinic, today()):
                sheet._reader.grid.take_over(last._reader.grid)
        _LAST_OPENED[key] = sheet
    return sheet


def invoke(monkeypatch, capsys, arguments, typed, now):
    if not os.environ.get("CRENEAU_FULL_TESTS"):
        monkeypatch.setattr("bot.site.open_sheet", remembering_tabs)
    monkeypatch.setattr("bot.cli.configure_logs", lambda: None)
    monkeypatch.setenv("COLUMNS", "200")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed.encode()), encoding="utf-8"))
    monkeypatch.setattr(sys, "argv", ["creneau", *map(str, arguments), *(["--now", now] if now else [])])
    with pytest.raises(SystemExit) as ended:
        main()
    return Result(ended.value.code or 0, *capsys.readouterr())
