"""`kill -9` on each side of every call that a change makes, on Google Sheets."""

import re

import pytest
import pytest_asyncio

from tests.end_to_end.clinic import open_clinic
from tests.end_to_end.people import Phrase
from tests.end_to_end.waiting import eventually

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def clinic(tmp_path_factory):
    async with open_clinic(tmp_path_factory.mktemp("crashes"), google=True) as clinic:
        await clinic.start()
        yield clinic


async def says_yes_and_the_worker_dies(clinic, patient, moment):
    google, worker = clinic.google, clinic.worker

    def die_at(kind, lost=False):
        def hook(call):
            if call.kind == kind:
                worker.kill()
                if lost:
                    google.fail(0)

        return hook

    match moment:
        case "during the reread":
            google.before_call = die_at("get")
        case "before the batch":
            google.before_call = die_at("batchUpdate", lost=True)
        case "after the batch":
            google.after_call = die_at("batchUpdate")
        case "before the confirmation":
            clinic.twilio.fail("hang")
    sends = len(clinic.twilio.called("send"))
    await patient.writes("oui")
    if moment == "before the confirmation":
        await eventually(lambda: len(clinic.twilio.called("send")) > sends, "the confirmation to set off")
        worker.kill()
    assert await worker.exit_status() == -9
    google.before_call = google.after_call = lambda call: None
    await worker.restart()


def cells_of(clinic, patient):
    """The tab and column of each cell of her one appointment."""
    (heading,) = clinic.cells_with(patient.dialled).values()
    return [address.rstrip("0123456789") for address in clinic.cells_with(re.search(r"#\w+", heading)[0])]


# A write is a reread, one batch and a message. Each moment has its own patient, who has a day to herself.
@pytest.mark.parametrize(
    ("moment", "weekday", "column"),
    [
        ("during the reread", 0, "C"),
        ("before the batch", 1, "F"),
        ("after the batch", 2, "I"),
        ("before the confirmation", 3, "L"),
    ],
)
async def test_a_booking_and_then_a_move_survive(clinic, moment, weekday, column):
    patient = clinic.on_whatsapp(f"+3361234569{weekday}")
    first, second = f"{18 + weekday} janvier", f"{25 + weekday} janvier"

    await patient.gets_to_the_read_back(f"un drainage le {first}", "Jade Moulin")
    await says_yes_and_the_worker_dies(clinic, patient, moment)
    await patient.is_told(Phrase("booked"), first)
    await patient.is_owed_nothing()
    assert cells_of(clinic, patient) == [f"Sem 3!{column}"] * 3

    await patient.gets_to_the_read_back(f"je voudrais déplacer mon rendez-vous au {second}")
    await says_yes_and_the_worker_dies(clinic, patient, moment)
    await patient.is_told(Phrase("moved"), second)
    await patient.is_owed_nothing()
    assert cells_of(clinic, patient) == [f"Sem 4!{column}"] * 3
    await clinic.reception.sees("🔁", patient.dialled)
    assert clinic.reception.messages("⚠️") == []
