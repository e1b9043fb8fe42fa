"""The `.ics` file that a patient adds to their calendar."""

from collections.abc import Sequence
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from bot.wording.wording import Wording
from domain.calendar_events import CalendarEvent
from domain.clinic import Identity


def calendar_file(
    events: Sequence[CalendarEvent], identity: Identity, wording: Wording, made: datetime
) -> bytes:
    """Times are in UTC, which every calendar reads alike on both sides of a change of clocks."""
    from icalendar import Calendar, Event  # slow to import, and most turns never need it

    def utc(moment: datetime) -> datetime:
        return moment.replace(tzinfo=ZoneInfo(identity.timezone)).astimezone(UTC)

    calendar = Calendar(version="2.0", prodid="-//Creneau//Appointments//EN", method="PUBLISH")
    several_people = len({each.name for each in events if each.name}) > 1
    for each in events:
        title = "calendar.title_for" if several_people and each.name else "calendar.title"
        properties = {
            "uid": each.uid,
            "sequence": each.sequence,
            "dtstamp": utc(made),
            "dtstart": utc(each.arrival),
            "dtend": utc(each.end),
            "summary": wording.say(title, name=each.name),
            "location": identity.address,
            "description": wording.say("calendar.description", it=each),
            "status": "CANCELLED" if each.cancelled else "CONFIRMED",
        }
        event = Event()
        for name, value in properties.items():
            event.add(name, value)
        calendar.add_component(event)
    return bytes(calendar.to_ical())
