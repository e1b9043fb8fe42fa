import gc
import os
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from sqlalchemy import create_engine

from bot.server.settings import Settings
from domain.clinic import ENCODER
from tests.servers.instance import CRENEAU
from tests.servers.postgres import PgBouncer, Postgres, binaries

CLINICS = Path(__file__).parent / "data" / "clinics"
END_TO_END = Path(__file__).parent / "end_to_end"
SLOW_FIXTURES = {"postgres", "chromium", "encoder"}

# No test reaches the model hub or a developer's own copy of the encoder, but through the `encoder` fixture.
ENCODER_CACHE = os.environ.get("CRENEAU_TEST_CACHE") or str(Path(__file__).parents[1] / ".cache")
NO_ENCODER = TemporaryDirectory(prefix="creneau-no-encoder-")
os.environ |= {"HF_HUB_OFFLINE": "1", "CRENEAU_CACHE": NO_ENCODER.name}


def pytest_configure(config):
    """The slow tests are left out only when nothing in particular was asked for."""
    named = config.args_source is pytest.Config.ArgsSource.ARGS
    if not (named or config.option.markexpr or os.environ.get("CRENEAU_FULL_TESTS")):
        config.option.markexpr = "not slow"


@pytest.hookimpl(tryfirst=True)  # before `-m` selects
def pytest_collection_modifyitems(items):
    for item in items:
        if END_TO_END in item.path.parents or SLOW_FIXTURES.intersection(item.fixturenames):
            item.add_marker(pytest.mark.slow)


def pytest_collection_finish():
    """The SDKs and the collected tests live to the end: searching them for cycles is time lost."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(scope="session", autouse=True)
def statements_compiled_once():
    """SQLAlchemy keeps compiled statements by engine and dialect, and each test has an engine of its own."""
    first, compiled = create_engine("sqlite://"), {}
    first.connect().close()  # a dialect learns what the database can do at its first connection

    def sharing(url, **options):
        engine = create_engine(url, **options)
        if engine.name == "sqlite":
            engine.dialect = first.dialect
            engine.update_execution_options(compiled_cache=compiled)
        return engine

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("adapters.store.engine.create_engine", sharing)
        yield


@pytest.fixture(autouse=True)
def no_real_service(monkeypatch):
    """A developer's own keys must never be picked up by a test."""
    for name in Settings.model_fields:
        monkeypatch.delenv(name.upper(), raising=False)


@pytest.fixture
def chromium():
    found = shutil.which("chromium") or shutil.which("chromium-browser")
    if not found:
        (pytest.fail if os.environ.get("CRENEAU_FULL_TESTS") else pytest.skip)("Chromium is not on PATH")
    return found


@pytest.fixture
def tilleuls(tmp_path):
    """A copy of the main sample clinic's folder."""
    return shutil.copytree(CLINICS / "tilleuls", tmp_path / "tilleuls")


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    """The real one, fetched once by `creneau prepare`. Gives the variables with which a command finds it."""
    folder = shutil.copytree(CLINICS / "tilleuls", tmp_path_factory.mktemp("encoder") / "tilleuls")
    with (folder / "clinic.toml").open("a") as settings:
        settings.write(f'\n[reader]\nencoder = "{ENCODER}"\n')
    full, found = os.environ.get("CRENEAU_FULL_TESTS"), {"CRENEAU_CACHE": ENCODER_CACHE}
    variables = os.environ | found | {"HF_HUB_OFFLINE": "0" if full else "1"}
    done = subprocess.run([CRENEAU, "prepare", folder], env=variables, capture_output=True, text=True)
    if done.returncode:
        pytest.fail(done.stderr) if full else pytest.skip("CRENEAU_FULL_TESTS=1 fetches the encoder")
    return found


@pytest.fixture(scope="session")
def postgres():
    if not binaries():
        (pytest.fail if os.environ.get("CRENEAU_FULL_TESTS") else pytest.skip)("PostgreSQL is not installed")
    with Postgres() as server:
        yield server


@pytest.fixture(scope="session")
def pgbouncer(postgres):
    if not PgBouncer.program():
        (pytest.fail if os.environ.get("CRENEAU_FULL_TESTS") else pytest.skip)("PgBouncer is not installed")
    with PgBouncer(postgres) as pooler:
        yield pooler


@pytest.fixture(
    params=["sqlite", *(pytest.param(name, marks=pytest.mark.slow) for name in ("postgres", "pgbouncer"))]
)
def database_setting(request):
    """A value for DATABASE_URL, or None for SQLite in the clinic's folder."""
    return None if request.param == "sqlite" else request.getfixturevalue(request.param).new_database()


@pytest.fixture
def not_root(monkeypatch):
    """Root may write to a read-only file, and tests often run as root."""
    access = os.access

    def as_owner(path, mode, **options):
        return access(path, mode, **options) and (
            not mode & os.W_OK or bool(Path(path).stat().st_mode & 0o200)
        )

    monkeypatch.setattr(os, "access", as_owner)
