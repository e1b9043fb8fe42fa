from contextlib import ExitStack

import pytest

from bot.testing import Harness
from tests.clinic import CAMILLE, NADIA, NOW, Grid, settings


@pytest.fixture
def open_clinic():
    """Camille had a peeling last Wednesday. Nadia has an LED next Tuesday at 10:00, typed by reception."""
    with ExitStack() as stack:

        def open_one(sections=None, **options):
            grid = Grid.new(settings(**sections or {}))
            grid.write("last Wed 10:00", "Camille Martin - peeling - 06 39 98 00 01")
            grid.write("next Tue 10:00", "Nadia Benali - LED - 06.39.98.00.02 - apporter ordonnance")
            return stack.enter_context(Harness(grid.clinic, grid, NOW, **options))

        yield open_one


@pytest.fixture
def clinic(open_clinic):
    return open_clinic()


@pytest.fixture
def camille(clinic):
    return clinic.patient(CAMILLE)


@pytest.fixture
def nadia(clinic):
    return clinic.patient(NADIA)
