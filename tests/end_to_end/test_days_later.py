"""WhatsApp once its 24 hours are over: templates, reminders and replies that must wait."""

from tests.end_to_end.clinic import open_clinic
from tests.end_to_end.people import Phrase
from tests.end_to_end.waiting import eventually

SUNDAY = "2027-01-17T10:00"
SIX_DAYS = 6 * 24 * 3600


async def test_reminders_and_late_replies_go_through_templates(tmp_path):
    async with open_clinic(tmp_path) as clinic:
        twilio, reception = clinic.twilio, clinic.reception
        created = await clinic.command("templates")
        assert created.returncode == 0, created.stdout + created.stderr
        assert (
            sum(each.approval == "approved" for each in twilio.templates.values()) == 8
        )  # 4 purposes, 2 languages
        worker = await clinic.start()

        # On Monday, Camille books Tuesday week with buttons.
        camille = clinic.on_whatsapp("+33612345601")
        offer = await camille.asks("un peeling le 19 janvier", "mardi 19 janvier")
        await camille.taps(offer, next(iter(offer.buttons)))
        await camille.taps(await camille.reads("Je récapitule"), "Oui")
        arrival = (await camille.reads(Phrase("booked"))).text.split("arriver à ")[1].split(",")[0]
        # Reception has typed in Nadia and Julie for that day. Both have written to us, and Julie opts out.
        nadia, julie = clinic.on_whatsapp("+33612345602"), clinic.on_whatsapp("+33612345603")
        await nadia.is_owed_nothing()
        await julie.asks("STOP", Phrase("stopped"))
        victor = clinic.on_whatsapp("+33612345641")
        await victor.asks("je voudrais parler à une personne", "je transmets")
        card = await reception.sees("🔔", victor.dialled)

        await twilio.settled()
        assert await worker.terminate() == 0
        twilio.age(SIX_DAYS)
        await worker.restart(SUNDAY)

        reminder = await camille.reads("mardi 19 janvier", arrival)
        assert "reminder" in reminder.template
        assert "peeling" not in reminder.text.lower()
        await camille.taps(reminder, next(iter(reminder.buttons)))
        await camille.reads(Phrase("attending"))
        reminder = await nadia.reads("mardi 19 janvier", "10h00")
        await nadia.taps(reminder, list(reminder.buttons)[-1])
        await nadia.taps(await nadia.reads(Phrase("read_back.cancel")), "Oui, annuler")
        await nadia.reads(Phrase("cancelled"))
        assert "Sem 3!G9" not in clinic.cells_with("BENALI")

        reply = reception.app.reply(card, "Pardon pour l'attente, que puis-je faire ?")
        invitation = await victor.reads("Clinique des Tilleuls")
        assert "reopen" in invitation.template
        assert "Pardon" not in invitation.text
        assert (await reception.sees(Phrase("desk.delivery.held"))).reply_to == reply.id
        assert reply.reaction is None
        await victor.writes("oui, je suis là")
        await victor.reads("Accueil : Pardon pour l'attente")
        await eventually(lambda: reply.reaction == "👍", "the mark on her reply")

        await julie.asks("START", Phrase("started"))  # and none came before it
        # The Girards are due on Monday, but have never written.
        assert "whatsapp:+33612345605" not in twilio.patients
        assert [each.error for each in twilio.messages.values() if each.error] == []
