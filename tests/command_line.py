"""The `creneau` command through its real entry point, in this process."""

import io
import json
import sys
from dataclasses import dataclass

import pytest

from bot.cli import main

NOW = "2027-01-11T09:00"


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


def invoke(monkeypatch, capsys, arguments, typed, now):
    monkeypatch.setattr("bot.cli.configure_logs", lambda: None)
    monkeypatch.setenv("COLUMNS", "200")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed.encode()), encoding="utf-8"))
    monkeypatch.setattr(sys, "argv", ["creneau", *map(str, arguments), *(["--now", now] if now else [])])
    with pytest.raises(SystemExit) as ended:
        main()
    return Result(ended.value.code or 0, *capsys.readouterr())
