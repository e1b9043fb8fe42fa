"""Installed outside the checkout, the product books an appointment. These need the package index."""

import asyncio
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from aiohttp import ClientSession

from bot.cli.demo import NO_ENCODER
from tests.command_line import NOW
from tests.demo.process import running
from tests.demo.visitor import Visitor
from tests.servers.instance import environment

ROOT = Path(__file__).parents[2]
pytestmark = pytest.mark.slow


def run(*command, cwd, stdin="", **variables):
    options = {"check": True, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    return subprocess.run(command, cwd=cwd, input=stdin, env=environment(**variables), **options).stdout


@pytest.fixture(scope="module", params=["wheel", "git"])
def installed(request, tmp_path_factory):
    """The `creneau` of a new environment. From git, it is that of the last commit."""
    uv, folder = shutil.which("uv"), tmp_path_factory.mktemp(request.param)
    requirement = f"git+{ROOT.as_uri()}"
    if request.param == "wheel":
        run(uv, "build", "--quiet", "--wheel", "--out-dir", folder, cwd=ROOT)
        (requirement,) = folder.glob("*.whl")
    run(uv, "venv", "--quiet", "venv", cwd=folder)
    run(uv, "pip", "install", "--quiet", "--python", "venv", requirement, cwd=folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)  # or every start compiles the SDKs again
        yield folder / "venv" / "bin" / "creneau"
    shutil.rmtree(folder)


def test_its_commands_book_test_and_draw(installed, tmp_path, tilleuls):
    lines = "".join(
        json.dumps({"from": "+33612345601", "text": text}) + "\n" for text in ("un peeling jeudi", "1", "oui")
    )

    out = run(installed, "chat", tilleuls, "--jsonl", "--now", NOW, cwd=tmp_path, stdin=lines)

    assert json.loads(out.splitlines()[-1])["events"][-1]["type"] == "booked"
    run(installed, "sample", "clinic", cwd=tmp_path)
    run(installed, "test", "clinic", cwd=tmp_path)
    run(installed, "check", "clinic", "--html", "grid.html", cwd=tmp_path)
    run(installed, "explain", "clinic", "peeling", "2027-01-14T15:00", cwd=tmp_path)


async def book(url):
    async with ClientSession(url, raise_for_status=True) as http:
        for path in ("/", "/main.js"):
            assert await (await http.get(path)).text()
        visitor = Visitor(http, "fr")
        await visitor.look()
        await visitor.follow("book", "first", "yes")
        assert "booked" in visitor.decided


async def test_with_no_model_hub_the_demo_says_so_and_books(installed, tmp_path):
    variables = {"HF_HUB_OFFLINE": "1", "CRENEAU_CACHE": str(tmp_path / "cache")}

    with running("--no-browser", "--now", NOW, program=installed, cwd=tmp_path, **variables) as (demo, url):
        assert demo.stderr.readline().strip() == NO_ENCODER
        await book(url)


@pytest.mark.skipif(
    not os.environ.get("CRENEAU_FULL_TESTS"), reason="CRENEAU_FULL_TESTS=1 fetches the encoder"
)
async def test_with_the_model_hub_the_demo_fetches_the_encoder_and_books(installed, tmp_path):
    cache = tmp_path / "cache"
    variables = {"HF_HUB_OFFLINE": "0", "CRENEAU_CACHE": str(cache)}

    with running("--no-browser", "--now", NOW, program=installed, cwd=tmp_path, **variables) as (_, url):
        async with asyncio.timeout(500):
            while not list(cache.glob("*/model/sha256")):  # noqa: ASYNC110
                await asyncio.sleep(0.5)
        await book(url)

    run(installed, "sample", "clinic", cwd=tmp_path)
    read = run(
        installed, "understand", "clinic", cwd=tmp_path, stdin='{"text": "un peeling jeudi"}', **variables
    )
    assert "encoder" in json.loads(read)["heard"]
    shutil.rmtree(cache)
