import json
import shlex
import sys
from dataclasses import dataclass
from io import StringIO

import pytest

import bot.cli

NOW = "2027-01-11T09:00"


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)

    @property
    def said(self) -> str:
        """Standard output, however it was wrapped."""
        return " ".join(self.out.split())


@pytest.fixture
def creneau(monkeypatch, capsys, tmp_path):
    """Runs a command line in `tmp_path`, through the real entry point."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "200")
    monkeypatch.setattr(bot.cli, "configure_logs", lambda: None)

    def run(line: str, *, typed: str = "", now: str | None = NOW) -> Result:
        monkeypatch.setattr(sys, "argv", ["creneau", *shlex.split(line), *(["--now", now] if now else [])])
        monkeypatch.setattr(sys, "stdin", StringIO(typed))
        with pytest.raises(SystemExit) as ended:
            bot.cli.main()
        return Result(ended.value.code or 0, *capsys.readouterr())

    return run
