"""What is kept of a model's reading. The model may be wrong about anything, so each field is checked."""

from dataclasses import replace
from datetime import date, datetime

from pydantic import TypeAdapter

from domain.intent import Act, Context, Doubt, Intent
from domain.text import mentions, one_line
from domain.times.resolve import resolve
from domain.times.wanted import Wanted
from domain.wish import Wish

NEVER_DROPPED = frozenset({Act.URGENT, Act.MEDICAL, Act.HUMAN, Act.STOP})
LONGEST_NAME = 80
DAYS_COMPARED = 120
_INTENT = TypeAdapter(Intent)


def reconcile(own: Intent, theirs: Intent, text: str, context: Context) -> Intent:
    """`own` is the built-in reading. Raises `ValueError` if `theirs` is not even a well-formed intent."""
    theirs = _INTENT.validate_python(_INTENT.dump_python(theirs, warnings=False))
    if replace(theirs, language=None) == Intent() or (own.then and theirs.acts == own.acts):
        return own  # its flat form cannot say which day goes with which treatment
    acts = (theirs.acts - {Act.CONFIRM}) | (own.acts & NEVER_DROPPED)
    # The model cannot say yes, but it may have seen a reservation that the grammar missed.
    objects = acts & {Act.DECLINE, Act.URGENT, Act.MEDICAL, Act.HUMAN} or theirs.gives_up
    other_day = own.wish and _doubt(own, theirs.wish or own.wish, context.now)
    if Act.CONFIRM in own.acts and not (objects or other_day):
        if own.wish:  # beside a question, the conversation would not compare it with the slot
            return own
        return replace(own, acts=own.acts | (acts & {Act.QUESTION}), topics=theirs.topics or own.topics)

    def known(codes: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(code for code in codes if code in context.table))

    invented = any(code not in context.table for code in theirs.treatments)
    # The nearest known treatment is no answer to a request for an unknown one.
    stretched = own.unknown_treatment and bool(theirs.treatments)
    unknown = theirs.unknown_treatment or invented or stretched
    name = one_line(theirs.name, LONGEST_NAME)
    wish = theirs.wish or own.wish
    return replace(
        theirs,
        acts=acts,
        treatments=() if unknown else known(theirs.treatments),
        candidates=known(theirs.candidates),
        appointment_treatments=known(theirs.appointment_treatments),
        unknown_treatment=unknown,
        wish=wish,
        appointment=theirs.appointment or own.appointment,
        doubt=theirs.doubt or _doubt(own, wish, context.now),
        ordinal=theirs.ordinal if theirs.ordinal == -1 or (theirs.ordinal or 0) > 0 else None,
        name=name if any(map(str.isalpha, name)) and mentions(text, name) else own.name,
        phone=own.phone,
        language=theirs.language or own.language,
        keeps=own.keeps and Act.CANCEL not in acts,
        adds=own.adds,
        several=own.several,
        replaces=own.replaces,
        then=None,
        already_booked=own.already_booked,
    )


def _doubt(own: Intent, wish: Wish, now: datetime) -> Doubt | None:
    found, sure = _dated(wish, now), _dated(own.wish, now)
    if isinstance(found, Doubt):
        return found
    if isinstance(sure, Doubt):
        # A model readily mends "mardi 14" to the day that fits; only the patient can say which half is right.
        return sure if sure in (Doubt.CONTRADICTION, Doubt.IMPOSSIBLE) else None
    if found is None or sure is None or own.doubt or not (sure.names_days and found.names_days):
        return None
    return None if _days(found, now) & _days(sure, now) else Doubt.UNCLEAR


def _dated(wish: Wish, now: datetime) -> Wanted | Doubt | None:
    """None for a wish that counts from an appointment, which only the conversation knows."""
    found = resolve(wish, now)
    return None if found is Doubt.UNCLEAR else found


def _days(wanted: Wanted, now: datetime) -> set[date]:
    whole_days = replace(wanted, excluded=())
    return {
        date.fromordinal(day)
        for start, end in whole_days.windows(now, DAYS_COMPARED)
        for day in range(start.toordinal(), (end - end.resolution).toordinal() + 1)
    }
