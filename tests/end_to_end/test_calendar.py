"""A patient's calendar through each real channel."""

from urllib.parse import urlsplit

import vobject

from tests.end_to_end.clinic import open_clinic
from tests.end_to_end.people import Phrase


async def booked_and_asked(patient, name):
    await patient.gets_to_the_read_back("un drainage le 27 janvier", name)
    await patient.asks("oui", Phrase("booked"))
    return await patient.asks("Ajoutez-le à mon agenda", "agenda")


async def test_it_is_a_file_on_telegram_and_a_link_on_whatsapp(tmp_path):
    async with open_clinic(tmp_path) as clinic:
        await clinic.start()
        anna, boris = clinic.on_telegram("+33612345651"), clinic.on_whatsapp("+33612345652")
        anna.app.share_contact()
        await anna.reads(Phrase("phone_noted"))

        document = await booked_and_asked(anna, "Anna Weber")
        message = await booked_and_asked(boris, "Boris Klein")

        path = urlsplit(message.text.split()[-1]).path
        status, linked = await clinic.worker.request("GET", path)
        assert status == 200 and not message.files
        for text in (document.file.decode(), linked):
            assert vobject.readOne(text).vevent.dtstart.value.day == 27
        status, text = await clinic.worker.request("GET", path.replace(".ics", "x.ics"))
        assert status == 404 and "a expiré" in text
