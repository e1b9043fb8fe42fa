"""Which clinic is rehearsed, and the patients that a visitor can play."""

from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path

from bot.clock import Clock
from bot.demo.words import words
from bot.sample import write_sample
from bot.sample.content import PATIENTS, Patient
from bot.site import Site
from domain.appointments import appointments_of
from domain.clinic import Clinic, Identity
from domain.people import Contact
from domain.planning import rules
from domain.schedule import Schedule

_SITUATIONS = ("regular", "movable", "unfreeable", "imminent")
_FICTION = {"GB": "+447700900{:03}"}  # numbers that regulators keep for fiction
_FRENCH_FICTION = "+33639980{:03}"


@dataclass(frozen=True)
class Setting:
    site: Site
    patients: tuple[Patient, ...]
    sample: bool


def sample_clinic(folder: Path, now: datetime | None) -> Setting:
    write_sample(folder, Clock(Identity.model_fields["timezone"].default, now)().date())
    return Setting(Site(folder, now), PATIENTS, sample=True)


def own_clinic(folder: Path, now: datetime | None) -> Setting:
    """One patient of the sheet for each situation that it holds, and a newcomer."""
    site = Site(folder, now)
    schedule, found = site.sheet.read(), dict[str, Patient]()
    for entry in sorted(schedule.entries, key=lambda entry: abs(entry.start - site.clock())):
        if entry.phone and entry.name and entry.treatments:
            situation = _situation(entry.phone, schedule, site.clinic, site.clock())
            if situation and situation not in found:
                found[situation] = _patient(entry.name, entry.phone, situation)
    numbers = map(_FICTION.get(site.clinic.identity.country, _FRENCH_FICTION).format, count(1))
    unused = next(number for number in numbers if not schedule.entries_of(number))
    known = (found[situation] for situation in _SITUATIONS if situation in found)
    return Setting(site, (*known, _patient(PATIENTS[-1].name, unused, "new")), sample=False)


def _situation(phone: str, schedule: Schedule, clinic: Clinic, now: datetime) -> str | None:
    patient = appointments_of(Contact(phone), schedule, (), now)
    if not patient.upcoming:
        return "regular" if patient.history else None
    coming = patient.upcoming[0]
    if rules.check_change_notice(coming, clinic, now):
        return "imminent"
    if rules.check_freeable(patient.entries[coming], schedule):
        return "unfreeable"
    return None if rules.check_treatments(schedule.table, coming.treatments, clinic.policy) else "movable"


def _patient(name: str, phone: str, situation: str) -> Patient:
    return Patient(name, phone, words("fr")["situation"][situation], words("en")["situation"][situation])
