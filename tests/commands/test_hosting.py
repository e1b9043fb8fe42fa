"""Platforms that discard the disk, and that put every route on the internet."""

from types import SimpleNamespace

import pytest
from aiohttp import web
from aiohttp.test_utils import TestClient, TestServer

from bot.server.routes import operations
from bot.server.settings import Settings
from bot.site import Site
from bot.worker.metrics import Metrics
from tests.clinic import settings
from tests.command_line import NOW, invoke

POSTGRESQL = "postgres://127.0.0.1/clinic"


def test_a_dyno_refuses_to_keep_bookings_on_its_disk(tilleuls, monkeypatch, capsys):
    monkeypatch.setenv("DYNO", "web.1")
    monkeypatch.setattr("bot.cli.run.configure_logs", lambda *_: None)

    refused = invoke(monkeypatch, capsys, ["run", tilleuls], "", NOW)
    checked = invoke(monkeypatch, capsys, ["check", tilleuls, "--json"], "", NOW)

    assert refused.status == 2 and not (tilleuls / "creneau.db").exists()
    assert all(word in refused.err for word in ("DATABASE_URL", "Google Sheet", "CRENEAU_DISK_IS_KEPT"))
    assert [each["service"] for each in checked.json["services"] if not each["ok"]] == ["storage"]


@pytest.mark.parametrize(
    ("variables", "on_google", "named"),
    [
        ({"DATABASE_URL": POSTGRESQL}, False, ["Google Sheet"]),
        ({"DATABASE_URL": "sqlite:///elsewhere.db"}, True, ["DATABASE_URL"]),
        ({"DATABASE_URL": POSTGRESQL}, True, []),
        ({"CRENEAU_DISK_IS_KEPT": "1"}, False, []),
    ],
)
def test_only_what_would_be_lost_is_named(tilleuls, variables, on_google, named):
    if on_google:
        file = tilleuls / "clinic.toml"
        file.write_text(file.read_text("utf-8").replace("planning.xlsx", "https://sheet.example"), "utf-8")

    loss = Site(
        tilleuls, settings=Settings.from_environment({"DYNO": "web.1"} | variables)
    ).would_lose_files()

    assert [word for word in ("DATABASE_URL", "Google Sheet") if word in (loss or "")] == named


@pytest.mark.parametrize(
    ("variables", "private", "token", "status"),
    [
        ({}, True, "", 200),
        ({"DYNO": "web.1"}, True, "", 403),
        ({"DYNO": "web.1"}, False, "", 200),  # as with a clinic.toml of release 0.1.0
        ({"METRICS_TOKEN": "secret"}, False, "other", 401),
        ({"METRICS_TOKEN": "secret", "DYNO": "web.1"}, True, "secret", 200),
    ],
)
async def test_metrics_are_not_left_open_to_the_internet(variables, private, token, status):
    clinic = settings(privacy={"private_metrics": private})
    service = SimpleNamespace(
        worker=SimpleNamespace(runtime=SimpleNamespace(metrics=Metrics(), clinic=clinic))
    )
    app = web.Application()
    app.add_routes(operations(service, Settings.from_environment(variables)))

    async with TestClient(TestServer(app, host="127.0.0.1")) as client:
        response = await client.get("/metrics", headers={"Authorization": f"Bearer {token}"})

    assert response.status == status
