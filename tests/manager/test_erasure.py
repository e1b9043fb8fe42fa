"""Counts outlive `forget` and the retention period. Texts do not."""

import pytest

from tests.manager.week import HUGO, INES, LINA, MARC, WEEK, YANN, ZOE
from tests.store.test_releases import RELEASES, load

TEXTS = ("unanswered", "unknown_treatments")


def figures(report):
    return {key: value for key, value in report.items() if key not in TEXTS}


@pytest.fixture
def folder(creneau, tilleuls, database_setting, monkeypatch):
    if database_setting:
        monkeypatch.setenv("DATABASE_URL", database_setting)
    creneau("chat", tilleuls, "--jsonl", stdin=WEEK)
    return tilleuls


def test_forgetting_patients_changes_no_figure(folder, creneau, january):
    before = january(folder, "--json").json

    creneau("forget", folder, LINA, "--yes")
    partly = january(folder, "--json").json
    for phone in (ZOE, YANN, INES, HUGO, MARC):
        creneau("forget", folder, phone, "--yes")
    after = january(folder, "--json").json

    assert figures(before) == figures(partly) == figures(after)
    assert partly["unanswered"][0]["text"] == "Bonjour, c'est …. Vous prenez la carte vitale ?"
    assert all(before[key] and not after[key] for key in TEXTS)
    assert "Leur texte a été effacé" in january(folder).said


@pytest.mark.slow
def test_the_retention_period_changes_no_figure_as_it_passes(folder, creneau, january):
    before = figures(january(folder, "--json").json)

    # Ninety days after a moment in the middle of Hugo's request, and then after it all.
    for day in ("2027-04-12T01:00", "2027-04-14T09:00"):
        creneau("chat", folder, "--jsonl", stdin=[{"now": day}])
        after = january(folder, "--json").json
        assert figures(after) == before

    assert not any(after[key] for key in TEXTS)


def test_a_backup_holds_the_counts_of_those_forgotten(week, creneau, january, tmp_path):
    creneau("forget", week, HUGO, "--yes")
    before = january(week, "--json").json

    creneau("backup", week, tmp_path / "copy.db", now=None)
    for file in week.glob("creneau.db*"):
        file.unlink()
    creneau("restore", week, tmp_path / "copy.db", now=None)

    assert january(week, "--json").json == before


def test_so_it_is_for_records_of_the_first_release(tilleuls, creneau, january):
    load(RELEASES / "0.1.0", tilleuls / "creneau.db")
    before = january(tilleuls, "--json").json

    for number in range(1, 7):
        creneau("forget", tilleuls, f"+3363998000{number}", "--yes")

    assert not any("conversation" in record for record in creneau("audit", tilleuls, "--json").json)
    assert january(tilleuls, "--json").json == before
