"""When a patient is reminded."""

from datetime import date, datetime, timedelta

from domain.appointments import Appointment
from domain.clinic import Reminders
from domain.schedule import Entry, Why

_TOO_CLOSE = timedelta(hours=1)


def in_waking_hours(now: datetime, settings: Reminders) -> bool:
    return settings.earliest <= now.time() < settings.latest


def reminder_is_due(
    appointment: Appointment, entry: Entry | None, booked_on: date | None, settings: Reminders, now: datetime
) -> bool:
    """Early enough to change it, never on the day it was booked, and only for what the sheet still shows."""
    shown = entry is not None and not any(cell.flaw in (Why.CLOSED, Why.UNCERTAIN) for cell in entry.cells)
    near = (appointment.start.date() - now.date()).days <= settings.days_before
    timely = near and appointment.due > now + _TOO_CLOSE and booked_on != now.date()
    return (
        settings.enabled and shown and not appointment.displaced and timely and in_waking_hours(now, settings)
    )
