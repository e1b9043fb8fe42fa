"""What the patient might write next, made from the clinic's own table and days."""

from datetime import date, timedelta

from babel.dates import format_date

from bot.demo.words import words
from domain.clinic import Language
from domain.dialogue.facts import Facts
from domain.intent import Awaiting
from domain.planning import rules
from domain.treatment import Kind, Table

_BY_STATE = {
    Awaiting.TREATMENT: ("treatment", "catalogue", "give_up"),
    Awaiting.TIME: ("afternoon", "soonest", "give_up"),
    Awaiting.CHOICE: ("first", "afternoon", "other_day", "price"),
    Awaiting.APPOINTMENT: ("first", "give_up"),
    Awaiting.NAME: ("name",),
    Awaiting.PHONE: ("human",),
    Awaiting.CONFIRMATION: ("yes", "duration", "no"),
    Awaiting.RECEPTION: ("call_back", "thanks"),
}
# Far enough to be moved and reminded of, near enough for a weekday to have one meaning.
_DAYS_AHEAD = (4, 3, 5, 6, 2, 1)


def suggest(
    facts: Facts, awaiting: Awaiting | None, name: str, language: Language, cancelling: bool
) -> dict[str, str]:
    patient, treatment, day = facts.appointments, showcase(facts.table), showcase_day(facts)
    if cancelling:
        # A yes here would appear under the finger that has just asked to cancel.
        keys: tuple[str, ...] = ("keep",)
    elif awaiting:
        keys = _BY_STATE[awaiting]
    elif patient.upcoming:
        keys = ("move", "list", "cancel", "medical")
    else:
        keys = ("book" if day else "book_soon", "same" if patient.history else "price", "medical", "human")
    weekday = format_date(day, "EEEE", language) if day else ""
    texts = words(language)["suggestion"]
    filled = {key: texts[key].format(treatment=treatment, weekday=weekday, name=name) for key in keys}
    return {key: text[:1].upper() + text[1:] for key, text in filled.items()}


def showcase(table: Table) -> str:
    """A treatment that anyone may book. One with preparation shows that arrival comes before the start."""
    ranked = sorted(
        table,
        key=lambda each: (
            bool(each.fault) or not each.bookable or each.consultation_first,
            each.kind is not Kind.TREATMENT,
            not each.preparation,
            len(each.name),
        ),
    )
    return ranked[0].name.lower() if ranked else ""


def showcase_day(facts: Facts) -> date | None:
    """One with room in the afternoon, which is the next suggestion."""
    for day in (facts.now.date() + timedelta(ahead) for ahead in _DAYS_AHEAD):
        cells = (cell for lane in facts.schedule.days.get(day, {}).values() for cell in lane)
        roomy = any(cell.open and cell.start.hour >= 14 for cell in cells)
        if roomy and not rules.check_holiday(day, facts.clinic.identity):
            return day
    return None
