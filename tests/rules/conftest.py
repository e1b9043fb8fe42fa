import pytest

from tests.clinic import Grid


@pytest.fixture
def grid():
    return Grid.new()
