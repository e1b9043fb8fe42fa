"""What loose words mean, given the appointments that the patient holds or lacks."""

from datetime import timedelta

from domain.appointments import Appointment
from domain.copying import replace
from domain.dialogue.interpret.message import Message
from domain.dialogue.interpret.subject import day_of
from domain.dialogue.requests import Book, Move
from domain.intent import Act, Hint, Intent, Shift, Topic, Waiting
from domain.times.resolve import describes, resolve
from domain.times.wanted import Wanted
from domain.wish import SAME_DAY, Day, When, Wish


def _like_it(message: Message) -> list[Appointment]:
    """Those that are for the treatment named, if one is."""
    named = {*message.intent.treatments, *message.intent.candidates}
    return [each for each in message.facts.upcoming if not named or named & set(each.treatments)]


def _meant(message: Message) -> Appointment | None:
    """The appointment that is being moved, or the only one that the message can be about."""
    if message.request:
        return message.request.appointment
    own = [each for each in _like_it(message) if message.points_at(message.intent.appointment, [each])]
    return own[0] if len(own) == 1 else None


def counted_from_it(message: Message) -> Intent:
    """ "Plus tôt dans la journée" is on the appointment's day, and "avancer à mercredi" is before it."""
    intent, whens = message.intent, message.intent.wish.options
    if not message.hints(Hint.THAT_DAY, Hint.ADVANCES) or not (old := _meant(message)):
        return intent
    waits = intent.waiting in (Waiting.JOIN, Waiting.EARLIER)
    if waits and message.hints(Hint.THAT_DAY) and all(when.day in (None, SAME_DAY) for when in whens):
        unsaid = When(earliest=old.end.time()) if message.hints(Hint.LATER) else When()
        whens = tuple(replace(w if w.names_hours else unsaid, day=day_of(old)) for w in whens or [unsaid])
    elif message.hints(Hint.ADVANCES) and whens and all(w.day and w.day == Day(w.day.weekday) for w in whens):
        backs = [(old.start.weekday() - (when.day.weekday or 0)) % 7 for when in whens if when.day]
        if (old.start - timedelta(max(backs))).date() <= message.facts.now.date():
            return intent
        whens = tuple(
            replace(w, day=replace(day_of(old), then=-n)) for w, n in zip(whens, backs, strict=True)
        )
    else:
        return intent
    return replace(intent, wish=replace(intent.wish, options=whens))


def sooner(message: Message) -> Intent:
    """From someone who is due on the 21st, "une place avant le 21" is to bring that appointment forward."""
    intent, own = message.intent, message.facts.upcoming and _like_it(message)
    waits = intent.waiting in (Waiting.JOIN, Waiting.EARLIER)
    further = intent.adds or intent.series or intent.then or intent.unknown_treatment
    if message.request or further or not own or message.says(Act.OTHER_PERSON, Act.MOVE, Act.CANCEL):
        return intent
    if not (waits or intent.acts <= {Act.BOOK}):
        return intent

    def is_held(wish: Wish) -> bool:
        dated = wish.options and all(when.day and not when.day.span for when in wish.options)
        return bool(dated) and message.points_at(wish, own)

    limit = Wish.of(*(when.before for when in intent.wish.options if when.before))
    says_so = message.hints(Hint.SOONER)
    days = Wish.of(*(When(when.day) for when in intent.wish.options))
    if waits and is_held(days) and (message.hints(Hint.THAT_DAY) or not is_held(intent.wish)):
        return replace(intent, waiting=Waiting.EARLIER, appointment=intent.appointment or days)
    if waits and not intent.appointment and is_held(intent.wish):  # nobody waits for what they have
        return replace(intent, waiting=Waiting.EARLIER, appointment=intent.wish, wish=Wish())
    if waits and (is_held(intent.appointment) or is_held(limit)):
        return replace(intent, waiting=Waiting.EARLIER, appointment=intent.appointment or limit)
    if waits:
        return replace(intent, waiting=Waiting.EARLIER) if says_so and not intent.wish else intent
    if is_held(limit) and (says_so or not message.names_care):
        return replace(intent, acts=frozenset({Act.MOVE}), appointment=limit)
    if says_so and not (intent.wish or intent.doubt):
        return replace(
            intent, acts=frozenset({Act.MOVE}), shift=Shift.EARLIER, corrects=bool(message.subject)
        )
    return intent


def a_day_held(message: Message) -> Intent:
    """ "Le 16 je suis en formation" says which of several appointments is to move."""
    intent, facts = message.intent, message.facts
    if message.request or intent.appointment or intent.several or intent.adds:
        return intent
    if message.says(Act.CANCEL) and not intent.wish.options and intent.wish.excluded:
        # "Je garde les petits le 3, supprimez celui-là": the day ruled out is the one to cancel.
        away = Wish(intent.wish.excluded)
        if message.points_at(away, facts.upcoming):
            return replace(intent, appointment=away, wish=Wish())
    only_refuses = not (intent.acts - {Act.DECLINE} or intent.wish.options or message.subject)
    loose = message.says(Act.MOVE) or (message.subject and not message.names_care)
    if not ((loose and facts.upcoming[1:]) or (only_refuses and not message.names_care)):
        return intent
    dated = (each for each in intent.wish.excluded if each.day and each.day.day and not each.day.span)
    hours = (each for each in intent.wish.excluded if each.at and not each.day and only_refuses)
    for when in (*dated, *hours):
        if message.points_at(Wish.of(when), facts.upcoming):
            acts = intent.acts - {Act.BOOK, Act.DECLINE} | {Act.MOVE}
            return replace(intent, acts=acts, appointment=Wish.of(when))
    if not message.says(Act.MOVE) or intent.session_number or intent.then:
        return intent
    # Whatever keeps them away, a date that is theirs and is not asked for is the one to leave.
    whens = intent.wish.options
    asked = {day.day for w in whens for day in (w.day, w.since, w.until, w.after, w.before) if day}
    # In "le 29 je suis prise, mettez-la plus tard", it is both.
    within_it = intent.shift in (Shift.EARLIER, Shift.LATER) and all(w.day and w.names_hours for w in whens)
    told = set(message.heard.intent.dates) - (set() if within_it and len(asked) == 1 else asked)
    held = told & {each.start.day for each in facts.upcoming}
    return replace(intent, appointment=Wish.of(Day(day=min(held)))) if len(held) == 1 else intent


def a_day_away(message: Message) -> Intent:
    """Just after booking the 28th, "je pars le 27, peut-on l'avancer ?" names no other appointment."""
    intent, upcoming, whens = message.intent, message.facts.upcoming, message.intent.appointment.options
    if message.request or not (message.subject and message.says(Act.MOVE) and message.hints(Hint.ADVANCES)):
        return intent
    day = whens[0].day if len(whens) == 1 else None
    if not (day and day.day) or upcoming[1:] or message.points_at(intent.appointment, upcoming):
        return intent
    wish = intent.wish or Wish.of(When(before=day))
    return replace(intent, appointment=Wish(), wish=wish, shift=None)


def by_how_much(message: Message) -> Intent:
    """No appointment is known by its distance from itself: "d'une semaine" is how far to move it."""
    intent, whens = message.intent, message.intent.appointment.options
    if not whens or not message.says(Act.MOVE) or intent.several:
        return intent
    if message.subject and message.facts.upcoming[1:]:  # it may be the one a week after that
        return intent
    day = whens[0].day
    if whens[1:] or not (day and day.from_anchor and day.counted) or day.span:
        return intent
    if not intent.wish:
        return replace(intent, appointment=Wish(), wish=intent.appointment)
    hours = intent.wish.options
    if not hours or any(when.names_days and when.day != SAME_DAY for when in hours):
        return intent
    moved = tuple(replace(when, day=day) for when in hours)  # "d'une semaine, à la même heure"
    return replace(intent, appointment=Wish(), wish=replace(intent.wish, options=moved))


def its_new_hour(message: Message) -> Intent:
    """In "mettez celle du 22 à 16 h", the hour is the new one unless the appointment is at that hour."""
    intent, facts, whens = message.intent, message.facts, message.intent.appointment.options
    if intent.acts != {Act.MOVE} or message.names_time or len(whens) != 1 or not message.hints(Hint.PUTS):
        return intent
    day = Wish.of(When(whens[0].day))
    exact, that_day = (message.points_at(wish, facts.upcoming) for wish in (intent.appointment, day))
    if exact or not (that_day and whens[0].day and whens[0].at):
        return intent
    return replace(intent, appointment=day, wish=Wish.of(When(SAME_DAY, at=whens[0].at)))


def could_it_be(message: Message) -> Intent:
    """ "La 2e pourrait-elle être le mercredi ?" and "celle du 8 … l'après-midi ?" move one that is held."""
    intent, whens = message.intent, message.intent.wish.options
    if not (message.hints(Hint.COULD_BE) and message.facts.upcoming) or message.request or intent.series:
        return intent
    if intent.session_number and not message.says(Act.CANCEL):  # one session has one Wednesday
        whens = tuple(
            replace(w, day=Day(w.day.weekday)) if w.day and w.day.only_weekday else w for w in whens
        )
        return replace(
            intent, acts=intent.acts - {Act.BOOK} | {Act.MOVE}, wish=replace(intent.wish, options=whens)
        )
    if intent.appointment or intent.adds or len(whens) != 1 or not message.hints(Hint.ITS_OWN):
        return intent
    day, hours = Wish.of(When(whens[0].day)), replace(whens[0], day=SAME_DAY)
    if not (intent.dates and hours.names_hours and message.points_at(day, message.facts.upcoming)):
        return intent
    return replace(intent, acts=intent.acts | {Act.MOVE}, appointment=day, wish=Wish.of(hours), doubt=None)


def with_another(message: Message) -> Intent:
    """ "Je peux passer avec Thomas plutôt ?" changes the appointment that is with Marie."""
    intent, upcoming = message.intent, message.facts.upcoming
    loose = intent.acts <= {Act.QUESTION} and set(intent.topics) <= {Topic.OTHER} and not intent.answers
    if message.request or message.names_care or not (loose and intent.practitioners and upcoming):
        return intent
    rather = message.hints(Hint.RATHER) and not (intent.waiting or intent.asks_remaining)
    if not rather or any(each.practitioner in intent.practitioners for each in upcoming):
        return intent
    return replace(intent, acts=frozenset({Act.MOVE}), topics=())


def one_day_kept(message: Message) -> Intent:
    """ "Je garde le 19 mais pas le 22" moves nothing to the 19th."""
    intent, facts = message.intent, message.facts
    if message.request or intent.acts != {Act.MOVE} or not (intent.appointment and intent.wish.options):
        return intent
    others = (each for each in facts.upcoming if not describes(intent.appointment, each.start, facts.now))
    if not message.hints(Hint.KEEPS) or not all(w.names_days for w in intent.wish.options):
        return intent
    relative = any(when.day and when.day.from_anchor for when in intent.wish.options)
    kept = not relative and message.points_at(intent.wish, others)
    return replace(intent, acts=frozenset({Act.CANCEL}), wish=Wish()) if kept else intent


def only_waiting(message: Message) -> Intent:
    """Someone who holds nothing but a place on the waiting list speaks of that place."""
    intent, facts = message.intent, message.facts
    if (
        message.request
        or facts.expected
        or facts.pending
        or not facts.waiting
        or intent.waiting
        or intent.then
    ):
        return intent
    if message.hints(Hint.A_VISIT) or intent.appointment_treatments or message.says(Act.OTHER_PERSON):
        return intent
    if intent.acts == {Act.MOVE} and intent.wish and not intent.appointment:
        care = intent.treatments or (() if facts.waiting[1:] else facts.waiting[0].request.treatments)
        return replace(intent, acts=frozenset({Act.BOOK}), treatments=care, corrects=False)
    gives_up = intent.acts - {Act.DECLINE} == {Act.CANCEL} or (intent.gives_up and not message.goal)
    if gives_up and not (intent.appointment or intent.wish):
        return replace(intent, waiting=Waiting.LEAVE)
    only_refuses = intent.wish.excluded and not (intent.wish.options or message.goal or message.names_care)
    return replace(intent, waiting=Waiting.SEE) if intent.acts == {Act.LIST} or only_refuses else intent


def only_kept(message: Message) -> Intent:
    """ "Je garde la kiné" asks for no treatment. With "pas le drainage", it gives that one up."""
    intent = message.intent
    if message.request or message.goal or message.names_time or not (intent.keeps and intent.treatments):
        return intent
    held = {code for each in message.facts.upcoming for code in each.treatments}
    if not held.issuperset(intent.treatments):
        return intent
    if gone := tuple(code for code in intent.replaces if code in held):
        together = any({*gone, *intent.treatments} <= set(each.treatments) for each in message.subject)
        cancels = Intent(frozenset({Act.CANCEL}), appointment_treatments=gone)
        return replace(intent, corrects=True) if together else cancels
    if intent.corrects and {code for each in message.subject for code in each.treatments} > {
        *intent.treatments
    }:
        return intent
    shown = {Act.LIST} if message.facts.upcoming[1:] else set()
    return replace(intent, acts=intent.acts | shown, treatments=())


def not_booked_yet(message: Message) -> Intent:
    """In the middle of a booking, "il faut décaler, je serai à Paris le 26" is about the time proposed."""
    intent, request, facts = message.intent, message.request, message.facts
    if not isinstance(request, Book) or request.course or not message.says(Act.MOVE, Act.CANCEL):
        return intent
    which = intent.appointment
    if intent.then or message.names_care or message.says(Act.OTHER_PERSON) or intent.waiting:
        return intent
    if message.points_at(which, facts.expected) and (
        which or message.hints(Hint.ITS_OWN) or not request.slot
    ):
        return intent
    proposed = message.points_at(which, request.timing.discussed)
    if not proposed and (message.hints(Hint.ITS_OWN, Hint.CANCELS) or not facts.contact.phone):
        return intent  # reception may have typed it with no number
    if message.hints(Hint.CANCELS) and not message.says(Act.MOVE):
        return replace(intent, appointment=Wish())
    if message.names_time or message.names_practitioner:
        return intent if proposed else replace(intent, acts=intent.acts - {Act.CANCEL}, appointment=Wish())
    if not which:
        return replace(
            intent, acts=intent.acts - {Act.CANCEL} | {Act.DECLINE, Act.MOVE}, already_booked=False
        )
    whole_day = proposed and not any(when.names_hours for when in which.options)
    return replace(
        intent,
        acts=intent.acts - {Act.MOVE, Act.CANCEL},
        appointment=Wish(),
        wish=Wish(excluded=which.options),
        shift=Shift.OTHER_DAY if whole_day else None,
    )


def insists_and_waits(message: Message) -> Intent:
    """ "Je ne peux que le 21, mettez-moi sur la liste" takes no offer: it says what to wait for."""
    intent, request, now = message.intent, message.request, message.facts.now
    waits = intent.then
    if not (isinstance(request, Book | Move) and waits and waits.waiting is Waiting.JOIN and intent.wish):
        return intent
    if waits.wish and intent.shift:  # "17 h c'est trop tard, liste d'attente pour avant 16 h"
        return replace(waits, name=intent.name, phone=intent.phone)
    if waits.wish or message.points_at(intent.wish, request.timing.discussed):
        return intent
    wanted = resolve(intent.wish, now)
    firsts = [each.days.first for each in wanted.options] if isinstance(wanted, Wanted) else []
    as_before = all(request.timing.wanted.covers(day) for day in firsts if day)
    return replace(waits, wish=intent.wish, name=intent.name, phone=intent.phone) if as_before else intent
