import json
import shutil

import pytest

from tests.command_line import NOW, invoke
from tests.conversations.conftest import camille, clinic, nadia, open_clinic  # noqa: F401
from tests.manager.week import WEEK


@pytest.fixture
def creneau(monkeypatch, capsys):
    def run(*arguments, stdin=(), now=NOW):
        return invoke(monkeypatch, capsys, arguments, "".join(f"{json.dumps(line)}\n" for line in stdin), now)

    return run


@pytest.fixture
def week(creneau, tilleuls, tmp_path_factory):
    """The clinic's folder once the week has been played, which is done once and then copied."""
    played = tmp_path_factory.getbasetemp() / "week"
    if not played.exists():
        assert creneau("chat", tilleuls, "--jsonl", stdin=WEEK).status == 0
        shutil.copytree(tilleuls, played)
    return shutil.copytree(played, tilleuls, dirs_exist_ok=True)


@pytest.fixture
def january(creneau):
    def report(folder, *options):
        days = ("--from", "2027-01-01", "--to", "2027-01-31")
        return creneau("report", folder, *days, *options, now="2027-02-01T09:00")

    return report
