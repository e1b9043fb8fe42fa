"""Installed outside the checkout, the product books an appointment. These need the package index."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.servers.instance import environment

ROOT = Path(__file__).parents[2]


def run(*command, cwd, stdin=""):
    return subprocess.run(
        command, cwd=cwd, input=stdin, env=environment(), check=True, stdout=subprocess.PIPE, encoding="utf-8"
    ).stdout


@pytest.mark.parametrize("source", ["wheel", "git"])
@pytest.mark.slow
def test_an_installed_copy_books_an_appointment(tmp_path, tilleuls, source):
    uv = shutil.which("uv")
    requirement = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        run(uv, "build", "--quiet", "--wheel", "--out-dir", tmp_path, cwd=ROOT)
        (requirement,) = tmp_path.glob("*.whl")
    run(uv, "venv", "--quiet", "venv", cwd=tmp_path)
    run(uv, "pip", "install", "--quiet", "--python", "venv", requirement, cwd=tmp_path)
    creneau = tmp_path / "venv" / "bin" / "creneau"
    lines = "".join(
        json.dumps({"from": "+33612345601", "text": text}) + "\n" for text in ("un peeling jeudi", "1", "oui")
    )

    out = run(creneau, "chat", tilleuls, "--jsonl", "--now", "2027-01-11T09:00", cwd=tmp_path, stdin=lines)

    assert json.loads(out.splitlines()[-1])["events"][-1]["type"] == "booked"
    run(creneau, "sample", "clinic", cwd=tmp_path)
    run(creneau, "test", "clinic", cwd=tmp_path)
    run(creneau, "check", "clinic", "--html", "grid.html", cwd=tmp_path)
