import os
import shutil
from pathlib import Path

import pytest
from hypothesis.internal.conjecture import providers

from bot.server.settings import Settings
from tests.servers.postgres import Postgres, binaries

CLINICS = Path(__file__).parent / "data" / "clinics"

# Hypothesis also draws literals from whichever of our modules are imported, so a seeded test would get other
# examples after other tests. It has no setting for this.
providers._get_local_constants = lambda: providers._local_constants


@pytest.fixture(autouse=True)
def no_real_service(monkeypatch):
    """A developer's own keys must never be picked up by a test."""
    for name in Settings.model_fields:
        monkeypatch.delenv(name.upper(), raising=False)


@pytest.fixture
def tilleuls(tmp_path):
    """A copy of the main sample clinic's folder."""
    return shutil.copytree(CLINICS / "tilleuls", tmp_path / "tilleuls")


@pytest.fixture(scope="session")
def postgres():
    if not binaries():
        (pytest.fail if os.environ.get("CRENEAU_FULL_TESTS") else pytest.skip)("PostgreSQL is not installed")
    with Postgres() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def database_setting(request):
    """A value for DATABASE_URL, or None for SQLite in the clinic's folder."""
    return request.getfixturevalue("postgres").new_database() if request.param == "postgresql" else None
