"""Every kind of problem is explained, in both languages."""

import re
from pathlib import Path

import pytest

from bot.problems.catalogue import Gravity, catalogue, explain

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("language", ["fr", "en"])
def test_every_kind_that_the_source_raises_is_in_the_catalogue(language):
    sources = (path for top in ("adapters", "bot", "domain") for path in (ROOT / top).rglob("*.py"))
    raised = {
        kind for path in sources for kind in re.findall(r'\bProblem\(\s*"(.+?)"', path.read_text("utf-8"))
    }

    assert "too-short" in raised
    assert raised - catalogue(language).keys() == set()


def test_a_kind_from_another_adapter_is_still_shown():
    assert explain("from-elsewhere", "en").gravity is Gravity.MINOR
