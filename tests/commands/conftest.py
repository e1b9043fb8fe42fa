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
        return json.loads(self.out)

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def creneau(monkeypatch, capsys):
    """The command, in this process. Lines of standard input may be given as JSON values."""
    monkeypatch.setattr("bot.cli.configure_logs", lambda: None)
    monkeypatch.setenv("COLUMNS", "200")

    def run(*arguments, stdin=(), now=NOW):
        typed = "".join((line if isinstance(line, str) else json.dumps(line)) + "\n" for line in stdin)
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed.encode()), encoding="utf-8"))
        monkeypatch.setattr(sys, "argv", ["creneau", *map(str, arguments), *(["--now", now] if now else [])])
        with pytest.raises(SystemExit) as exit:
            main()
        return Result(exit.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def chat(creneau, tilleuls):
    """One patient's messages to a copy of Tilleuls, and the line of output for each."""

    def talk(phone, *texts):
        result = creneau("chat", tilleuls, "--jsonl", stdin=[{"from": phone, "text": text} for text in texts])
        assert (result.status, len(result.lines)) == (0, len(texts))
        return result.lines

    return talk
