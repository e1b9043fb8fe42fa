"""Everything that the page shows, for one patient, one day and one language."""

from dataclasses import asdict
from datetime import date, datetime, timedelta

from adapters.store.store import Transaction
from bot.demo.diary import Json, week
from bot.demo.marks import marks
from bot.demo.notes import Notes
from bot.demo.stage import Bubble, Stage, Trail
from bot.demo.suggestions import showcase, showcase_day, suggest
from bot.demo.words import words
from bot.plain import plain
from bot.sample.content import Patient
from bot.wording import Wording
from domain.clinic import Language
from domain.dialogue.commands import Agree
from domain.dialogue.facts import Facts
from domain.dialogue.requests import Cancel
from domain.dialogue.state import Dialogue
from domain.intent import Awaiting
from domain.people import Contact
from domain.phone import dialled
from domain.reminders import reminder_is_due


def view(stage: Stage, patient: Patient, language: Language, day: date | None, tx: Transaction) -> Json:
    clinic, schedule, now = stage.runtime.clinic, stage.runtime.schedule, stage.runtime.now()
    chat = stage.chat(tx, patient.phone)
    facts = chat.facts() if chat else Facts(clinic, schedule, now, token="", contact=Contact(patient.phone))
    awaiting = (
        Awaiting.RECEPTION
        if chat and chat.dialogue.only_relays(chat.handoff)
        else chat.dialogue.awaiting
        if chat
        else None
    )
    cancels = _cancelling_button(chat.dialogue) if chat and awaiting is Awaiting.CONFIRMATION else None
    lit = marks(chat, tx.holds.of_others([], now), stage.latest)
    theirs = [mark.first for mark in lit if mark.start] + [each.start for each in facts.appointments.upcoming]
    day = day or (theirs[0].date() if theirs else showcase_day(facts) or now.date())
    notes = Notes(Wording(clinic, schedule.table, language))
    lines = stage.phones.get(patient.phone, [])
    tomorrow = datetime.combine(now.date() + timedelta(1), clinic.reminders.earliest)
    return {
        "id": stage.id,
        "clinic": {"name": clinic.identity.name, "sample": stage.setting.sample},
        "now": plain(now),
        "jumps": {
            "hour": plain(now + timedelta(hours=1)),
            "tomorrow": plain(tomorrow),
            "reminder": plain(_next_reminder(facts, lines, tomorrow) if chat else None),
        },
        "patient": patient.phone,
        "patients": [
            {
                "name": each.name,
                "phone": each.phone,
                "dialled": dialled(each.phone, clinic.identity.country),
                "situation": getattr(each, language),
                "count": sum(isinstance(line, Bubble) for line in stage.phones.get(each.phone, [])),
            }
            for each in stage.setting.patients
        ],
        "phone": [_line(line, notes) for line in lines],
        "suggestions": suggest(facts, awaiting, patient.name, language, cancelling=bool(cancels)),
        "awaiting": awaiting,
        "cancels": cancels,
        "desk": [_line(line, notes) for line in stage.desk],
        "week": week(schedule, clinic, day, lit),
        "marks": [plain(mark._asdict()) for mark in lit if mark.start],
        "scribble": words(language)["suggestion"]["scribble"].format(treatment=showcase(schedule.table)),
    }


def _line(line: Bubble | Trail, notes: Notes) -> Json:
    return asdict(line) | {"at": plain(line.at)} if isinstance(line, Bubble) else notes.tell(line)


def _cancelling_button(dialogue: Dialogue) -> str | None:
    """The id of the yes, while a cancellation is being read back."""
    cancels = isinstance(dialogue.request, Cancel)
    return next((each.id for each in dialogue.options if cancels and isinstance(each.command, Agree)), None)


def _next_reminder(facts: Facts, lines: list[Bubble | Trail], tomorrow: datetime) -> datetime | None:
    """The first morning on which this patient will be reminded of something."""
    records = (record for line in lines if isinstance(line, Trail) for record in line.records)
    reminded = {record["start"] for record in records if record["type"] == "reminded"}
    settings, patient = facts.clinic.reminders, facts.appointments
    for appointment in () if facts.contact.stopped else patient.upcoming:
        ahead = appointment.start.date() - timedelta(settings.days_before)
        moment = max(tomorrow, datetime.combine(ahead, settings.earliest))
        due = reminder_is_due(appointment, patient.entries[appointment], None, settings, moment)
        if due and plain(appointment.start) not in reminded:
            return moment
    return None
