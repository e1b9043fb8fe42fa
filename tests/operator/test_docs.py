"""The commands and examples of the operator's pages run as written."""

import re
import subprocess
from pathlib import Path

import pytest

from tests.marks import slow_after

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page: str, language: str) -> list[str]:
    return re.findall(rf"(?s)```{language}\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"))


@pytest.mark.parametrize("page", slow_after(1, ["scenarios.md", "setup.md", "installation.md"]))
def test_every_command_runs(creneau, tmp_path, page):
    """All but those that install, which are marked `bash`."""
    lines = [line for block in blocks(page, "sh") for line in block.splitlines()]
    assert lines
    for line in lines:
        if line.startswith("creneau "):
            result = creneau(line.removeprefix("creneau "))
            assert result.status == 0, (line, result.out, result.err)
        else:
            subprocess.run(line.split(), check=True)
    for example in blocks(page, "toml"):
        (tmp_path / "example.toml").write_text(example, encoding="utf-8")
        assert "1 passed, 0 failed" in creneau("test glycines example.toml").out
