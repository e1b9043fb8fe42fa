"""The manual is checked against the product."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from bot.cli import app
from bot.server.settings import Settings
from domain.handoff import Reason
from domain.planning import rules

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


@pytest.mark.slow
def test_the_examples_for_developers_run(tmp_path):
    examples = re.findall(r"```python\n(.*?)```", page("extending.md"), re.DOTALL)
    (tmp_path / "test_examples.py").write_text("\n\n".join(examples), encoding="utf-8")

    result = subprocess.run(
        [sys.executable, "-m", "pytest", "-q"], cwd=tmp_path, capture_output=True, text=True, check=False
    )

    assert len(examples) == 2 and result.returncode == 0, result.stdout


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_every_link_leads_to_a_file(path):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", path.read_text(encoding="utf-8"))

    assert [target for target in targets if not (path.parent / target).exists()] == []


def test_every_rule_reason_command_and_variable_is_documented():
    checks = [name for name in vars(rules) if name.startswith("check_") and name != "check_treatments"]
    wanted = {
        "rules.md": [f"`{name}`" for name in (*checks, *Reason)],
        "interface.md": [f"`{command.callback.__name__} " for command in app.registered_commands],
        "deploying.md": [f"`{name.upper()}`" for name in Settings.model_fields],
    }

    assert [word for name, words in wanted.items() for word in words if word not in page(name)] == []
