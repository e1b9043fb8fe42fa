from contextlib import closing

import pytest

from adapters.store.engine import database_url
from adapters.store.store import Store
from bot.testing import Harness
from tests.clinic import NOW, Grid


@pytest.fixture
def url(tmp_path, database_setting):
    return database_url(tmp_path, database_setting)


@pytest.fixture
def store(url):
    with closing(Store(url)) as store:
        yield store


@pytest.fixture
def clinic(store):
    grid = Grid.new()
    with Harness(grid.clinic, grid, NOW, store=store) as clinic:
        yield clinic
