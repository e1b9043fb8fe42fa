"""What is kept of a model's reading. The model may be wrong about anything, so each field is checked."""

import re
from datetime import date, datetime

from pydantic import TypeAdapter
from text_to_num import alpha2digit

from adapters.readers.builtin.acts.errands import for_reception
from domain.copying import replace
from domain.intent import Act, Context, Doubt, Intent, Relation, Waiting
from domain.text import mentions, one_line, words
from domain.times.resolve import resolve
from domain.times.wanted import Wanted
from domain.wish import Wish

NEVER_DROPPED = frozenset({Act.URGENT, Act.MEDICAL, Act.HUMAN, Act.STOP})
LONGEST_NAME = 80
DAYS_COMPARED = 120
# With no number and no rhythm, the model's word for a course needs one of these behind it.
_SEVERAL = frozenset(words("séances plusieurs série cure forfait sessions several series course package"))
_INTENT = TypeAdapter(Intent)


def reconcile(own: Intent, theirs: Intent, text: str, context: Context) -> Intent:
    """`own` is the built-in reading. Raises `ValueError` if `theirs` is not even a well-formed intent."""
    theirs = _INTENT.validate_python(_INTENT.dump_python(theirs, warnings=False))
    if replace(theirs, language=None) == Intent():
        return own
    acts = (theirs.acts - {Act.CONFIRM}) | (own.acts & NEVER_DROPPED)
    if own.foreign or theirs.foreign:
        return Intent(acts & NEVER_DROPPED, phone=own.phone, foreign=True)
    # Its flat form cannot say which day goes with which treatment.
    if (own.then and acts & {Act.BOOK, Act.MOVE, Act.WAIT}) or own.one_more or own.keeps_first:
        return replace(own, acts=own.acts | (acts & NEVER_DROPPED))
    if Act.CANCEL in acts - own.acts and Act.CONFIRM not in own.acts:
        # On the model's word alone nothing is cancelled, and nothing booked either: the patient is asked.
        harmless = own.keeps or (own.acts and Act.BOOK not in own.acts)
        kept = own if harmless else Intent(phone=own.phone, language=own.language)
        return replace(kept, acts=kept.acts | (acts & NEVER_DROPPED))
    # The model cannot say yes, but it may have seen a reservation that the grammar missed.
    objects = acts & {Act.DECLINE, Act.URGENT, Act.MEDICAL, Act.HUMAN} or theirs.gives_up
    adds_a_wish = theirs.practitioners or theirs.refused_practitioners or Act.OTHER_PERSON in acts
    other_day = own.wish and _doubt(own, theirs.wish or own.wish, context.now)
    if Act.CONFIRM in own.acts and not (objects or adds_a_wish or other_day):
        if own.wish:  # beside a question, the conversation would not compare it with the slot
            return own
        return replace(own, acts=own.acts | (acts & {Act.QUESTION}), topics=theirs.topics or own.topics)

    def known(codes: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(code for code in codes if code in context.table))

    invented = any(code not in context.table for code in theirs.treatments)
    # The nearest known treatment is no answer to a request for an unknown one.
    stretched = own.unknown_treatment and bool(theirs.treatments)
    unknown = theirs.unknown_treatment or invented or stretched
    wish = theirs.wish or own.wish
    checked = replace(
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
        name=_typed(theirs.name, text) or own.name,
        phone=own.phone,
        language=theirs.language or own.language,
        keeps=own.keeps and Act.CANCEL not in acts,
        adds=own.adds,
        several=own.several,
        one_more=False,
        in_its_place=own.in_its_place,
        beside=own.beside,
        the_other=own.the_other,
        prescribed=own.prescribed,
        replaces=own.replaces,
        hints=own.hints,
        dates=own.dates,
        then=None,
        already_booked=own.already_booked,
        corrects=own.corrects or theirs.corrects,
    )
    checked = _with_practitioners(_with_person(checked, own, text), own, text, context.practitioners)
    return _with_errands(_with_course(checked, own, text), own)


def _typed(name: str, text: str) -> str:
    name = one_line(name, LONGEST_NAME)
    return name if any(map(str.isalpha, name)) and mentions(text, name) else ""


def _with_person(theirs: Intent, own: Intent, text: str) -> Intent:
    """If either reader heard of someone else, the request is not the sender's own."""
    others = [each.relation for each in (theirs, own) if each.relation not in (None, Relation.SELF)]
    others += [Relation.OTHER] if Act.OTHER_PERSON in theirs.acts else []
    person = _typed(theirs.person, text) or own.person
    if not others:
        return replace(theirs, relation=theirs.relation or own.relation, person=person)
    name = own.name if words(theirs.name) == words(person) else theirs.name
    return replace(
        theirs, acts=theirs.acts | {Act.OTHER_PERSON}, relation=others[0], person=person, name=name
    )


def _with_practitioners(theirs: Intent, own: Intent, text: str, staff: tuple[str, ...]) -> Intent:
    """A name counts if the clinic has it and the message holds it. Where the readers clash, we ask."""
    heard = {*own.practitioners, *own.refused_practitioners}

    def known(name: str) -> tuple[str, ...]:
        return tuple(each for each in staff if words(name) and mentions(each, name))

    def checked(names: tuple[str, ...], ours: tuple[str, ...]) -> tuple[str, ...]:
        found = (each for name in names for each in known(name))
        said = (each for each in found if each in heard or any(mentions(text, w) for w in words(each)[-2:]))
        return tuple(dict.fromkeys((*ours, *said)))

    wanted = checked(theirs.practitioners, own.practitioners)
    refused = checked(theirs.refused_practitioners, own.refused_practitioners)
    disputed = set(wanted) & set(refused)
    stranger = not heard and any(_typed(name, text) and not known(name) for name in theirs.practitioners)
    return replace(
        theirs,
        practitioners=tuple(name for name in wanted if name not in disputed),
        refused_practitioners=tuple(name for name in refused if name not in disputed),
        unknown_practitioner=own.unknown_practitioner or stranger or bool(disputed),
        same_practitioner=own.same_practitioner,
        described_practitioner=own.described_practitioner,
        any_practitioner=(own.any_practitioner or theirs.any_practitioner) and not wanted,
    )


def _with_course(theirs: Intent, own: Intent, text: str) -> Intent:
    """The grammar's numbers come first. A count from the model must stand in the message."""
    figures = " ".join(alpha2digit(" ".join(words(text)), language, threshold=0) for language in ("fr", "en"))
    said = {int(number) for number in re.findall(r"(?<!\d)\d{1,3}(?!\d)", figures)}
    sessions = own.sessions or (theirs.sessions if theirs.sessions in said - {0, 1} else None)
    number = own.session_number or (theirs.session_number if theirs.session_number in said | {-1} else None)
    rhythm = own if own.per_week or own.every_days else theirs
    per_week = rhythm.per_week if 1 <= (rhythm.per_week or 0) <= 7 else None
    every_days = rhythm.every_days if 1 <= (rhythm.every_days or 0) <= 366 and not per_week else None
    plural = theirs.series and not _SEVERAL.isdisjoint(words(text))
    all_remaining = own.all_remaining or theirs.all_remaining
    return replace(
        theirs,
        series=Act.BOOK in theirs.acts and bool(own.series or sessions or per_week or every_days or plural),
        weeks=own.weeks,
        sessions=sessions,
        per_week=per_week,
        every_days=every_days,
        session_number=number,
        all_remaining=all_remaining,
        several=theirs.several or all_remaining,
    )


def _with_errands(theirs: Intent, own: Intent) -> Intent:
    """Leaving the list has no read-back, so the model alone can only have it shown."""
    waiting = theirs.waiting or (Waiting.JOIN if Act.WAIT in theirs.acts else None)
    return for_reception(
        replace(
            theirs,
            waiting=own.waiting or (Waiting.SEE if waiting is Waiting.LEAVE else waiting),
            asks_remaining=own.asks_remaining or theirs.asks_remaining,
            deposit_paid=own.deposit_paid or theirs.deposit_paid,
            wants_calendar=own.wants_calendar or theirs.wants_calendar,
        )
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
