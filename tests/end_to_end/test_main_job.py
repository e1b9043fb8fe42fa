"""Book, correct, move and cancel, on each clinic, sheet and channel."""

import pytest

from tests.conftest import CLINICS
from tests.end_to_end.clinic import open_clinic
from tests.end_to_end.people import Phrase


@pytest.mark.parametrize("google", [False, True], ids=["xlsx", "google"])
@pytest.mark.parametrize(
    ("source", "wish", "named"),
    [
        (CLINICS / "tilleuls", "un peeling", ""),
        (CLINICS / "practitioners", "kiné avec Thomas", "avec Thomas"),
    ],
    ids=["tilleuls", "practitioners"],
)
async def test_the_main_job(tmp_path, source, wish, named, google):
    async with open_clinic(tmp_path, source=source, google=google) as clinic:
        await clinic.start()
        on_telegram = clinic.on_telegram("+33612345651")
        on_telegram.app.share_contact()
        await on_telegram.reads(Phrase("phone_noted"))

        for patient in (on_telegram, clinic.on_whatsapp("+33612345652")):
            await patient.gets_to_the_read_back(f"{wish} le 26 janvier", "Alex Quenneville")
            await patient.asks("oui", Phrase("booked"), "26 janvier", named)
            first = clinic.cells_with("Alex Quenneville")

            await patient.asks("pardon, mon nom c'est Alexandra Quenneville", Phrase("read_back.change"))
            await patient.asks("oui", Phrase("changed"))
            assert len(first) == 1 and clinic.cells_with("Alexandra Quenneville").keys() == first.keys()

            await patient.gets_to_the_read_back("je me suis trompée de jour, c'est le 28")
            await patient.asks("oui", Phrase("moved"), "28 janvier", named)
            assert len(moved := clinic.cells_with("Quenneville")) == 1 and moved.keys() != first.keys()

            await patient.asks("laissez tomber", Phrase("read_back.cancel"))
            await patient.asks("oui", Phrase("cancelled"))
            assert clinic.cells_with("Quenneville") == {}
