import json

import pytest

from tests.command_line import NOW, invoke


@pytest.fixture
def creneau(monkeypatch, capsys):
    """Lines of standard input may be given as JSON values."""

    def run(*arguments, stdin=(), now=NOW):
        typed = "".join((line if isinstance(line, str) else json.dumps(line)) + "\n" for line in stdin)
        return invoke(monkeypatch, capsys, arguments, typed, now)

    return run


@pytest.fixture
def chat(creneau, tilleuls):
    """One patient's messages to a copy of Tilleuls, and the line of output for each."""

    def talk(phone, *texts):
        result = creneau("chat", tilleuls, "--jsonl", stdin=[{"from": phone, "text": text} for text in texts])
        assert (result.status, len(result.lines)) == (0, len(texts))
        return result.lines

    return talk
