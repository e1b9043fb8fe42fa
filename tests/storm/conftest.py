import pytest

from tests.storm.scene import Scene


@pytest.fixture
def scene():
    return Scene()
