"""Booking, moving and cancelling on every sample layout, in a file and on Google Sheets."""

import shutil
from contextlib import ExitStack
from datetime import datetime

import pytest

from bot.server.settings import Settings
from bot.site import Site
from bot.testing import Harness
from tests.conftest import CLINICS
from tests.conversations.steps import book, reach_read_back
from tests.servers.sheets import SheetsServer

NOW = datetime(2027, 1, 11, 9)
TREATMENT = {"times-across": "filling", "practitioners": "kine"}


@pytest.fixture
def serve(tmp_path):
    with ExitStack() as stack:

        def open_clinic(name, on_google):
            folder, server, variables = shutil.copytree(CLINICS / name, tmp_path / name), None, {}
            if on_google:
                server = stack.enter_context(SheetsServer(folder / "planning.xlsx"))
                settings = folder / "clinic.toml"
                settings.write_text(
                    settings.read_text("utf-8").replace("planning.xlsx", server.address), "utf-8"
                )
                variables = {"GOOGLE_SHEETS_API_URL": server.url}
            site = Site(folder, NOW, settings=Settings.from_environment(variables))
            return stack.enter_context(Harness(site.clinic, site.sheet, NOW, refresh_seconds=3600)), server

        yield open_clinic


@pytest.mark.parametrize("on_google", [False, True], ids=["xlsx", "google"])
@pytest.mark.parametrize("name", sorted(path.name for path in CLINICS.iterdir()))
@pytest.mark.slow
def test_a_booking_moved_and_cancelled_leaves_the_grid_as_it_was(serve, name, on_google):
    clinic, _ = serve(name, on_google)
    patient, treatment = clinic.patient("+33639980009"), TREATMENT.get(name, "peeling")

    def ours():
        return [
            (entry.start.day, entry.treatments) for entry in clinic.sheet.read().entries if entry.reference
        ]

    def grid():
        return [(cell.place, cell.text.strip(), cell.fill, cell.why) for cell in clinic.sheet.read().cells()]

    before, day = grid(), 20 if name == "practitioners" else 21  # no physio is free there on the 21st

    book(patient, f"un rendez-vous pour {treatment} le {day} janvier")
    assert ours() == [(day, (treatment,))]
    reach_read_back(patient, "je voudrais déplacer mon rendez-vous au 27 janvier")
    assert patient.says("oui").event("moved") and ours() == [(27, (treatment,))]
    patient.says("annulez mon rendez-vous")
    assert patient.says("oui").event("cancelled")

    assert grid() == before


def test_on_google_an_offer_costs_no_call_and_a_booking_two(serve):
    clinic, server = serve("tilleuls", on_google=True)
    camille = clinic.patient("+33612345601")
    server.calls.clear()

    reach_read_back(camille, "un peeling jeudi")
    assert server.calls == []

    assert camille.says("oui").event("booked")
    assert [call.kind for call in server.calls] == ["get", "batchUpdate"]
