import shlex

import pytest

from tests.command_line import NOW, invoke


@pytest.fixture
def creneau(monkeypatch, capsys, tmp_path):
    """Runs a command line in `tmp_path`."""
    monkeypatch.chdir(tmp_path)
    return lambda line, *, typed="", now=NOW: invoke(monkeypatch, capsys, shlex.split(line), typed, now)
