"""Shares a message's time phrases between the wish and the appointment meant."""

from collections.abc import Sequence
from datetime import datetime
from itertools import pairwise

from adapters.readers.builtin.text.cues import Cue
from adapters.readers.builtin.text.message import REACH, Message
from adapters.readers.builtin.times import references
from adapters.readers.builtin.times.doubts import is_unclear
from adapters.readers.builtin.times.judge import Verdict, judge, tried
from adapters.readers.builtin.times.phrases import Times
from adapters.readers.builtin.times.roles import Phrase, Role, from_old_to_new, of_role
from adapters.readers.builtin.times.terms import Kind, Term
from adapters.readers.builtin.times.wishes import possibilities
from domain.copying import replace
from domain.intent import Act, Awaiting, Doubt, Intent, Shift
from domain.times.resolve import wanted_by
from domain.wish import SAME_DAY, SATURDAY, SUNDAY, Day, Span, When, Which, Wish

WEEKENDS = When(Day(span=Span.WEEKEND, which=Which.EVERY))
MOST_PHRASES = 12
COMPARED_DAYS = 35  # of a wish with no last day
_ABOUT_EXISTING = frozenset({Act.MOVE, Act.CANCEL, Act.LIST, Act.LATE})


def with_times(
    intent: Intent,
    phrases: Sequence[Phrase],
    times: Times,
    message: Message,
    awaiting: Awaiting | None,
    just_booked: bool,
) -> Intent:
    wanted, refused, held = (of_role(phrases, role) for role in (Role.WANTED, Role.REFUSED, Role.HELD))
    acts = intent.acts
    about_existing = bool(acts & _ABOUT_EXISTING) or (Act.WAIT in acts and bool(held))
    if awaiting is Awaiting.APPOINTMENT and not (held and wanted):
        which = _wish(held or wanted, message)
        return replace(intent, appointment=which, wish=which)
    if not acts & {Act.BOOK, Act.MOVE, Act.WAIT}:
        if about_existing or message.has(Cue.KEEP) or (held and message.has(Cue.COMMITS)):
            return replace(intent, appointment=_wish(held or refused or wanted, message))
        if not _could_be_a_wish(acts, wanted, message, awaiting):
            return intent
    if not about_existing:
        _hold_nothing(held, wanted, bool(awaiting))
    elif Act.MOVE in acts and not held:
        phrases = [part for phrase in phrases for part in from_old_to_new(phrase, phrases, message)]
    errand = "move" if about_existing else "answer" if awaiting else "book"
    anchored = bool(awaiting) or (just_booked and not intent.treatments[1:])
    return _judged(intent, phrases, times, message, errand, anchored)


def _hold_nothing(held: list[Phrase], wanted: list[Phrase], under_way: bool) -> None:
    """ "Je voudrais mon peeling jeudi" holds no appointment yet; "plutôt que jeudi" turns one down."""
    dated = any(phrase.names(Kind.DAY) for phrase in wanted)
    for phrase in held:
        if not dated:
            phrase.role = Role.WANTED if phrase.cue in (Cue.HELD, Cue.KEEP, Cue.MOVE) else Role.REFUSED
        elif under_way and phrase.cue is Cue.INSTEAD_OF and _is_another_weekday(phrase, wanted):
            phrase.role = (
                Role.REFUSED
            )  # "mardi au lieu du lundi", which in a course leaves the other days alone
        else:
            phrase.role = Role.STORY


def _is_another_weekday(phrase: Phrase, wanted: Sequence[Phrase]) -> bool:
    days = [term.facts for each in (phrase, *wanted) for term in each.terms]
    bare = all(facts.keys() - {"which"} == {"weekday"} for facts in days)
    return bare and len({facts["weekday"] for facts in days}) == len(days)


def _judged(
    intent: Intent,
    phrases: Sequence[Phrase],
    times: Times,
    message: Message,
    errand: str,
    anchored: bool,
) -> Intent:
    def windows(verdicts: Sequence[Verdict]) -> list[tuple[datetime, datetime]] | None:
        wanted = wanted_by(
            placed(intent, tried(phrases, verdicts, errand), times, message, anchored), times.now
        )
        return None if isinstance(wanted, Doubt) else wanted.windows(times.now, COMPARED_DAYS)

    # The judge has only learned from one errand at a time.
    sure = (errand == "move" and Act.BOOK in intent.acts) or judge(phrases, message, errand, windows)
    intent = placed(intent, phrases, times, message, anchored)
    phrases = [phrase for phrase in phrases if phrase.terms]
    unclear = (
        not sure
        or len(phrases) > MOST_PHRASES
        or is_unclear(times, phrases, intent.wish, message, errand == "move")
    )
    return replace(intent, doubt=Doubt.UNCLEAR if unclear else None)


def placed(
    intent: Intent, phrases: Sequence[Phrase], times: Times, message: Message, anchored: bool
) -> Intent:
    """The wish and the appointment that these roles make. If `anchored`, a time is under discussion."""
    wanted, refused, held = (of_role(phrases, role) for role in (Role.WANTED, Role.REFUSED, Role.HELD))
    acts = intent.acts
    references.follow(phrases, wanted)
    references.share_the_month(phrases, message)
    references.borrow_from_the_reason(held, wanted, refused, phrases)
    if not (held or acts & _ABOUT_EXISTING):
        dated = any(
            term.is_one_day and not term.relative for p in phrases if p not in wanted for term in p.terms
        )
        if not (anchored or dated):  # "le peeling et la LED le même jour"
            for phrase in wanted:
                phrase.terms = [term for term in phrase.terms if term.facts != {"days": 0, "from_anchor": 1}]
        phrases, wanted = [p for p in phrases if p.terms], [p for p in wanted if p.terms]
        references.rebase([term for p in phrases for term in p.terms if term.kind is Kind.DAY], anchored)
    elif not held and any(term.relative for phrase in wanted for term in phrase.terms):
        # "Je suis prise jeudi. Le lendemain, même heure ?" counts from the day that was told.
        earlier = [phrase for phrase in phrases if phrase.end <= wanted[0].start]
        held = ([p for p in earlier if any(term.is_one_day for term in p.terms)] or earlier)[-1:]
    for term in (term for phrase in held for term in phrase.terms):
        if term.facts.get("which") == "every":  # "je garde le jeudi" is one Thursday
            del term.facts["which"]
    for term in (term for phrase in wanted for term in phrase.terms if held and term.kind is Kind.DAY):
        if message.typed(term.start) == "dès" and not message.has(Cue.POSTPONE):  # as early as that
            term.bound = None
    references.spell_out_the_hour(wanted)
    references.spell_out_the_day(wanted)
    references.narrow([phrase for phrase in wanted if phrase.terms], refused)
    wanted = [phrase for phrase in wanted if phrase.terms]
    if any("hour" in term.facts and term.bound == "since" for p in wanted[-1:] for term in p.terms[-1:]):
        # "Not before 10:30, I'm useless in the mornings": the hour says how much of the morning.
        refused = [p for p in refused if not (p.told and all(t.facts.keys() == {"part"} for t in p.terms))]
    if not held:
        references.repeat_the_hour(
            [term for phrase in wanted for term in phrase.terms if term.kind is Kind.HOUR]
        )
    weekdays = [at for at in times.working_days if _is_wanted(at, message)]
    weekend = any(_is_weekend(term) for phrase in wanted for term in phrase.terms)
    if weekdays and weekend and not _is_told(weekdays[0], message):
        # "En semaine après 18 h, ou le samedi": the working days are one choice among others.
        wanted, weekdays = sorted([*wanted, _working_days(weekdays[0])], key=lambda phrase: phrase.end), []

    appointment = _wish(_with_its_hour(held, phrases, wanted), message)
    wish = replace(
        _wish(wanted, message),
        excluded=tuple(when for phrase in refused[:MOST_PHRASES] for when in possibilities(phrase.terms)),
        soonest=times.soonest,
        postpones=Act.MOVE in acts and message.has(Cue.POSTPONE) and not message.has(Cue.ADVANCE),
    )
    if wish and weekdays:
        wish = replace(wish, excluded=(*wish.excluded, WEEKENDS))
    if Act.MOVE in acts:
        wish = _beside(wish, appointment, intent.shift)
    return replace(intent, wish=wish or Wish(), appointment=appointment)


def _could_be_a_wish(
    acts: frozenset[Act], wanted: list[Phrase], message: Message, awaiting: Awaiting | None
) -> bool:
    """Of the times in a message that neither books nor moves."""
    asks = any(phrase.cue in (Cue.WANT, Cue.BOOK, Cue.RATHER, Cue.SUITS) for phrase in wanted)
    # "Attendez, je regarde… lundi c'est libre" has finished looking.
    found = [p.start if p.names(Kind.HOUR) else message.clause(p.start).start for p in wanted]
    looking = any(max(found, default=0) < match.end for match in message.all(Cue.WAIT))
    asks = asks or message.has(Cue.MISTAKE)  # "attends, je me suis trompé, c'était le 20"
    if acts & {Act.MEDICAL, Act.HUMAN, Act.STOP} or ((looking or message.has(Cue.UNDECIDED)) and not asks):
        return False
    wonders = message.has(Cue.INQUIRES) or bool(message.voided & {Cue.CANCEL, Cue.MOVE})
    recounts = message.has(Cue.PAST, Cue.AFTERMATH) and all(phrase.told for phrase in wanted)
    said = set(message.unexplained(message.everywhere, *Cue)) - message.timed
    idle = wanted and not any(p.cue for p in wanted) and len(said) > 4  # a date in some other business
    return bool(awaiting) or not (acts or recounts or idle or (wonders and not asks))


def _with_its_hour(held: list[Phrase], phrases: Sequence[Phrase], wanted: list[Phrase]) -> list[Phrase]:
    """ "Même heure, c'était 15 h" gives the hour of the appointment apart from its day."""
    same_time = any(term.facts.get("later_by") == 0 for phrase in wanted for term in phrase.terms)
    if not (held and same_time) or held[0].names(Kind.HOUR):
        return held[:1]
    told = [p for p in phrases if p.role in (Role.HELD, Role.ASIDE, Role.STORY) and not p.names(Kind.DAY)]
    return held[:1] + told[:1]


def _is_wanted(at: int, message: Message) -> bool:
    refused = message.within(message.leading(at, 3), Cue.EXCEPT)
    return not refused and not message.within(message.clause(at), Cue.BUSY, Cue.UNABLE)


def _is_told(at: int, message: Message) -> bool:
    clause = message.clause(at)
    return bool(message.within(clause, Cue.SUBJECT, Cue.OWN)) and not message.within(
        clause, Cue.SUITS, Cue.WANT
    )


def _is_weekend(term: Term) -> bool:
    return term.facts.get("weekday") in (SATURDAY, SUNDAY) or term.facts.get("span") == "weekend"


def _working_days(at: int) -> Phrase:
    days = range(SATURDAY)
    return Phrase([Term(Kind.DAY, {"weekday": day, "which": "every"}, at, at + 1, link="or") for day in days])


def _wish(phrases: Sequence[Phrase], message: Message) -> Wish:
    for at, (before, phrase) in enumerate(pairwise(phrases[:MOST_PHRASES]), 1):
        between = range(max(before.end, phrase.start - REACH), phrase.start)
        if before.names(Kind.DAY) and not (phrase.names(Kind.DAY) or before.names(Kind.HOUR)):
            between = between[-2:]  # an hour is a choice beside a day only if the "ou" is its own
        if message.within(between, Cue.OTHERWISE) or phrase.terms[0].link == "or":
            # "Samedi ? Sinon lundi soir": a second choice in a sentence of its own keeps its hours.
            apart = phrase.start not in message.sentence(before.end - 1)
            apart = (apart or bool(message.within(between, Cue.FAILING_THAT))) and phrase.names(Kind.HOUR)
            # "Le 20, ou le 21 avant midi": so does one that is set off by a comma.
            apart |= message.tokens[before.end].word == "," and phrase.names(Kind.HOUR) and at == 1
            if apart and before.names(Kind.DAY) and phrase.names(Kind.DAY):
                return Wish(_wish(phrases[:at], message).options + _wish(phrases[at:], message).options)
            phrase.terms[0].link = "or"
        elif at == 1 and _are_two_statements(before, phrase, message):
            return Wish(_wish(phrases[:at], message).options + _wish(phrases[at:], message).options)
        elif phrase.terms[0].link == "to":  # a range does not reach across other words
            phrase.terms[0].link = None
    return Wish(possibilities([term for phrase in phrases for term in phrase.terms]))


def _are_two_statements(first: Phrase, second: Phrase, message: Message) -> bool:
    """In "I'm off Monday and I'm off Tuesday morning", the morning is Tuesday's alone."""
    days = all(any(term.is_one_day for term in phrase.terms) for phrase in (first, second))
    restarts = message.within([first.end], Cue.ALSO) and message.within([first.end], Cue.BREAK)
    return days and bool(restarts) and second.names(Kind.HOUR)


def _beside(wish: Wish, appointment: Wish, shift: Shift | None) -> Wish:
    """What a move leaves unsaid follows from the appointment: "de 11 h à 16 h" stays on its day."""
    if not any(when.day for when in appointment.options) or not wish.options:
        return wish
    if wish.options == (When(Day(weeks=1, span=Span.WEEK), later_by=0),):  # "same time next week"
        weekday = next(when.day.weekday for when in appointment.options if when.day)
        return replace(wish, options=(When(Day(weekday, weeks=1, span=Span.WEEK), later_by=0),))
    if shift is Shift.OTHER_DAY:
        return replace(wish, excluded=(*wish.excluded, When(SAME_DAY)))
    if not any(when.names_days for when in wish.options):
        return replace(wish, options=tuple(replace(when, day=SAME_DAY) for when in wish.options))
    if shift in (Shift.LATER, Shift.EARLIER) and all(when.day and when.day.span for when in wish.options):
        after, before = (SAME_DAY, None) if shift is Shift.LATER else (None, SAME_DAY)
        return replace(
            wish, options=tuple(replace(when, after=after, before=before) for when in wish.options)
        )
    return wish
