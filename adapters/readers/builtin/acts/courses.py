"""A course of sessions: how many, how often, and which of them is meant."""

from dataclasses import dataclass

from adapters.readers.builtin.acts.topics import TOPICS
from adapters.readers.builtin.text.cues import Cue
from adapters.readers.builtin.text.message import Message
from adapters.readers.builtin.text.patterns import CARE, Match
from domain.intent import Act, Awaiting, Context

_ROUND = {Cue.ABOUT_TEN: 10, Cue.ABOUT_TWELVE: 12, Cue.ABOUT_FIFTEEN: 15, Cue.ABOUT_TWENTY: 20}
_PERIODS = {Cue.DAILY: 1, Cue.FORTNIGHTLY: 14, Cue.MONTHLY: 28}  # four weeks keep the weekday
_DAYS_IN = {"{days}": 1, "{weeks}": 7, "{months}": 28}
_IDIOMS = {8: 7, 15: 14}  # "tous les quinze jours" is every other week
# Not in the word files, where they would become everyday words and no longer name a treatment.
_REHABILITATION = ("reeduc", "kine", "physio", "rehab")
_CHANGES = (Cue.MOVE, Cue.CANCEL, Cue.ABSENT)


@dataclass(frozen=True)
class Course:
    sessions: int | None = None
    per_week: int | None = None
    every_days: int | None = None
    weeks: int | None = None
    number: int | None = None
    said: tuple[int, ...] = ()  # the tokens that would otherwise pass for a time
    keeps_them: bool = False  # that many, and gives up the others

    def __bool__(self) -> bool:
        """Whether several sessions are asked for."""
        return bool(self.sessions or self.per_week or self.every_days or self.weeks)


def read_course(message: Message, context: Context, names_someone: bool) -> Course:
    awaiting = Awaiting.CONFIRMATION if context.shows_plan else context.awaiting
    asked = message.all(Cue.PER_WEEK, Cue.EVERY, *_PERIODS)[:12]
    asked = [
        m
        for m in asked
        if (context.shows_plan and message.is_question(m.start)) or not _is_a_habit(m, message)
    ]
    rhythms = sorted(asked, key=lambda match: match.start - match.end)[:1]
    said = [at for match in rhythms for at in match.places if not message.within([at], Cue.VISIT)]
    counts = [m for m in message.all(Cue.SESSIONS) if not message.within([m.end - 1], Cue.EVERY)]
    counts = [m for m in counts if m.start not in said and _count(m, message) > 1]
    if counts and (fewer := [m for m in message.all(Cue.ONLY_THAT_MANY) if _count(m, message) > 1][-1:]):
        # "15 sur l'ordonnance, mais je n'en prends que 3"
        said += [at for at in fewer[0].places if "{number}" in message.tokens[at].values]
        counts = fewer
    if not counts:
        due = message.all(Cue.STILL_DUE) if rhythms or message.has(Cue.BOOKS_THEM) else []
        whole = [m for m in message.all(Cue.ALL_AT_ONCE) if _count(m, message) > 2]  # "les 2" may be offers
        counts = [m for m in (*due, *whole) if _count(m, message) > 1 and not message.has(*_CHANGES)][:1]
        said += [at for match in whole[:1] for at in match.places[1:] if counts]
    in_hand = context.shows_plan or context.asks_sessions
    if not counts and (in_hand or context.just_booked or context.read_back is Act.BOOK):
        counts = [m for m in message.all(Cue.THAT_MANY) if _count(m, message) > 1][:1]
        said += [at for match in counts for at in match.places if "{number}" in message.tokens[at].values]
    if not counts and message.has(Cue.IN_ALL) and _is_booking(message, context):
        counts = [m for m in message.all(Cue.IN_ALL) if _count(m, message) > 2][:1]
        said += [at for match in counts for at in match.places if "{number}" in message.tokens[at].values]
    refused = {at for match in message.all(Cue.NOT_THAT_MANY) for at in match.places if counts}
    counts = [m for m in counts if m.start not in refused]
    said += [*refused, *(m.start for m in counts if message.tokens[m.start + 1].word == "rdv")]
    # In "6 physio sessions", a word that we do not know keeps the number from its noun.
    parted = (m for m in counts if m.end - m.start == 3 and message.tokens[m.start].word.isdigit())
    said += [m.start for m in parted if CARE not in message.tokens[m.start + 1].keys]
    per_week = next((_times_a_week(m, message) for m in rhythms if m.label is Cue.PER_WEEK), None)
    every_days = next((_period(m, message) for m in rhythms if m.label is not Cue.PER_WEEK), None)
    if context.asks_sessions and not counts:
        counts = [m for m in message.all(Cue.COUNT) if m.start not in said][:1]
        said += [at for match in counts for at in match.places]
    regular = rhythms or counts or in_hand or message.has(Cue.EACH_WEEKDAY)
    lasts = [m for m in message.all(Cue.LASTS) if regular and not _is_time_away(m, message)][:1]
    said += [at for match in lasts for at in match.places]
    weeks = next((_period(m, message) // 7 for m in lasts), None)
    for match in message.all(Cue.ALL_BUT)[:1] if context.awaiting is None else ():
        if message.has(Cue.CANCEL) or not message.within([match.start], Cue.EXCEPT):
            return Course(_count(match, message) or 1, said=tuple(match.places), keeps_them=True)
    number = None
    for match in message.all(Cue.LAST_FEW)[:1] if message.has(*_CHANGES) or in_hand else ():
        number, said = -match.slots[0][1], [*said, *match.places[1:]]
    # With no plan on show, "the 14th at 3" is a date.
    nths = message.all(Cue.NTH_SESSION, *[Cue.NTH_LINE] * context.shows_plan)
    for match in [m for m in nths if not number and _is_changed(m, message, awaiting, names_someone)][:1]:
        number = match.slots[0][1] if match.slots else -1
        said += [at for at in match.places[1:] if not message.within([at], Cue.VISIT, Cue.RATHER)]
    sessions = _count(counts[0], message) if counts else None
    if in_hand and not (sessions or rhythms or number) and (alone := message.all(Cue.ONLY_ONE)):
        sessions, said = 1, [*said, *alone[0].places]
    return Course(sessions, per_week or None, every_days or None, weeks or None, number or None, tuple(said))


def orders_them(course: Course, message: Message) -> bool:
    """ "Quatre drainages, peut-on tous les fixer ?" is no question for reception."""
    if not course.sessions or course.keeps_them or message.has(*_CHANGES, *TOPICS, Cue.LIST, Cue.WAITS):
        return False
    return message.has(Cue.BOOKS_THEM, Cue.SERIES) and message.names_care(message.everywhere)


def _is_booking(message: Message, context: Context) -> bool:
    named = context.awaiting in (Awaiting.CHOICE, Awaiting.TIME) or message.names_care(message.everywhere)
    return named and not message.has(*_CHANGES, Cue.PRICE)


def is_prescribed(message: Message) -> bool:
    return message.has(Cue.PRESCRIBED) or any(t.word.startswith(_REHABILITATION) for t in message.tokens)


def _is_time_away(match: Match[Cue], message: Message) -> bool:
    return bool(message.within(message.clause(match.start), Cue.BUSY, Cue.EVENT, Cue.UNABLE, Cue.ABSENT))


def _is_a_habit(match: Match[Cue], message: Message) -> bool:
    """ "Je fais du sport trois fois par semaine" asks for no course."""
    clause = message.clause(match.start)
    ours = message.within(clause, Cue.VISIT, Cue.WANT, Cue.BOOK, Cue.SESSIONS, Cue.RATHER, Cue.COMING)
    treatment = message.names_care(clause)
    return bool(message.within(clause, Cue.SUBJECT)) and not (ours or treatment)


def _count(match: Match[Cue], message: Message) -> int:
    rounded = (_ROUND[each.label] for each in message.within(match.places, *_ROUND))
    return match.slots[0][1] if match.slots else next(rounded, 0)


def _times_a_week(match: Match[Cue], message: Message) -> int:
    times = match.slots[0][1] if match.slots else 2 if message.within(match.places, Cue.TWICE) else 1
    return times if times <= 7 else 0


def _period(match: Match[Cue], message: Message) -> int:
    if not match.slots:
        return _PERIODS[match.label]
    unit, count = match.slots[0]
    days = count * _DAYS_IN[unit]
    return _IDIOMS.get(days, days) if message.words.language == "fr" else days


def _is_changed(match: Match[Cue], message: Message, awaiting: Awaiting | None, named: bool) -> bool:
    """Alone, "la 3e" chooses among offers; it names a session where something is asked of that session."""
    timed = any(time.start >= match.end and time.label[0][0] != "glue" for time in message.times)
    if awaiting is Awaiting.CONFIRMATION:
        return named or timed or message.has(*_CHANGES, Cue.UNABLE, Cue.EARLIER, Cue.LATER, Cue.OTHER_DAY)
    rather = timed and message.has(Cue.RATHER, Cue.SESSIONS)
    # "La dernière pourrait-elle être le matin ?", unlike "la dernière est bien le matin ?"
    rather = rather or (message.has(Cue.HINT_COULD_BE) and (timed or message.has(Cue.EARLIER, Cue.LATER)))
    set_off = message.clause(match.start).stop == match.end  # "la dernière, on peut la décaler ?"
    set_off |= bool(message.within([match.end], Cue.SUBJECT))  # "la dernière je serai au ski, annule-la"
    near = message.sentence if set_off or message.within([match.end], Cue.VISIT) else message.clause
    return awaiting is None and (rather or bool(message.within(near(match.start), *_CHANGES, Cue.UNABLE)))
