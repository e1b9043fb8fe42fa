"""The rules that read a message, in order. The first that gives commands has the last word."""

from datetime import timedelta

from domain.copying import replace
from domain.dialogue import commands as c
from domain.dialogue.facts import Facts, Heard, Oddity
from domain.dialogue.interpret.consent import agreement, applied, chosen
from domain.dialogue.interpret.context import in_context
from domain.dialogue.interpret.courses import plan_lines, what_is_left
from domain.dialogue.interpret.details import details, introduction
from domain.dialogue.interpret.message import Message
from domain.dialogue.interpret.pending import while_pending
from domain.dialogue.interpret.requests import requests
from domain.dialogue.interpret.small_talk import needs_answer, recap, small_talk
from domain.dialogue.interpret.waiting import waiting_list
from domain.dialogue.requests import Book, Cancel, Goal
from domain.dialogue.state import PAUSE, Ask, Dialogue
from domain.handoff import CLINICAL, Reason
from domain.intent import Act, Awaiting, Hint, Intent, Topic
from domain.planning.rules import check_max_sessions
from domain.text import mentions, words

_FORGOTTEN = timedelta(days=7)
_SLASH = {
    "book": Act.BOOK,
    "appointments": Act.LIST,
    "move": Act.MOVE,
    "cancel": Act.CANCEL,
    "reception": Act.HUMAN,
    "stop": Act.STOP,
}
_FOR_A_PERSON = {Act.URGENT: Reason.EMERGENCY, Act.MEDICAL: Reason.MEDICAL, Act.HUMAN: Reason.HUMAN}
_OF_THE_CLINIC = {Topic.ADDRESS, Topic.HOURS, Topic.PHONE, Topic.LANGUAGE, Topic.CLINIC}


def interpret(heard: Heard, dialogue: Dialogue, facts: Facts) -> list[c.Command]:
    intent = Intent(frozenset({_SLASH[heard.command]})) if heard.command in _SLASH else heard.intent
    message = Message(heard, intent, dialogue, facts)
    # "Mary O'Neil" says nothing of the language that Mary writes in.
    language = None if intent.name and dialogue.awaiting is Awaiting.NAME else intent.language
    introduces = not (dialogue.introduced or message.says(Act.URGENT) or facts.with_reception)
    opening: list[c.Command] = [c.Hear(language, introduces)]
    if facts.handoff and _takes_back(message):
        opening.append(c.TakeBack(heard.text))
        message = replace(message, facts=replace(facts, handoff=None))
        if intent.acts <= {Act.CHAT, Act.DECLINE, Act.CONFIRM} and not (
            message.names_time or message.names_care
        ):
            return opening
    if _starts_afresh(message):
        opening.append(c.Expire())
        message = replace(message, dialogue=replace(dialogue, agenda=(), question=None))
    if not heard.choice:  # a button's label is not the patient's words
        message = in_context(message)
    return opening + _commands(message)


def _commands(message: Message) -> list[c.Command]:
    return next(filter(None, (rule(message) for rule in _RULES)))


def _takes_back(message: Message) -> bool:
    """ "Pas besoin", or "je voulais juste" with something that we can do ourselves."""
    facts = message.facts
    if not (
        facts.handoff and facts.handoff.can_be_taken_back and message.dialogue.only_relays(facts.handoff)
    ):
        return False
    if facts.paused or message.heard.choice or message.says(Act.STOP) or _reason(message):
        return False
    if message.says(Act.QUESTION) and Topic.OTHER in message.intent.topics:
        return False
    ours = message.goal or message.says(Act.LIST)
    return message.hints(Hint.NEVER_MIND) or bool(ours and message.hints(Hint.ONLY_WANTED))


def _starts_afresh(message: Message) -> bool:
    """Days later, a new request starts afresh. Anything else picks the old one up."""
    silence = message.dialogue.silence(message.facts.now)
    long_ago = silence >= _FORGOTTEN or (silence >= PAUSE and message.goal is not None)
    return (
        long_ago and bool(message.dialogue.agenda) and not message.heard.choice and not message.facts.pending
    )


def _reason(message: Message) -> Reason | None:
    """What the message alone settles, gravest first."""
    if reason := next((reason for act, reason in _FOR_A_PERSON.items() if message.says(act)), None):
        return Reason.PAST_INJURY if reason is Reason.MEDICAL and message.intent.past_injury else reason
    if message.says(Act.OTHER_PERSON) and not message.facts.clinic.policy.relatives:
        theirs = message.request and message.request.who.is_another and message.request.is_waived
        return None if theirs else Reason.OTHER_PERSON
    too_many = check_max_sessions(message.intent.sessions, message.facts.clinic.policy)
    if message.intent.series and message.says(Act.BOOK) and too_many:
        return Reason.SERIES
    return Reason.ATTACHMENT if message.heard.oddity is Oddity.ATTACHMENT else None


def _emergency(message: Message) -> list[c.Command]:
    return [c.HandOver(Reason.EMERGENCY, message.intent.despair)] if message.says(Act.URGENT) else []


def _consent(message: Message) -> list[c.Command]:
    if message.says(Act.STOP):
        # Whoever leaves with "annulez jeudi et ne m'écrivez plus" must not keep the slot unawares.
        rest = replace(message, intent=replace(message.intent, acts=message.intent.acts - {Act.STOP}))
        return [c.Consent(stopped=True), *(_commands(rest) if message.says(Act.CANCEL) else ())]
    starts = message.heard.command == "start" or words(message.heard.text) == ("start",)
    return [c.Consent(stopped=False)] if starts and message.facts.contact.stopped else []


def _with_reception(message: Message) -> list[c.Command]:
    """We only relay, but a reminder's buttons act, and a waiting patient still gets the clinic's answers."""
    facts, intent = message.facts, message.intent
    if not facts.handoff or not message.dialogue.only_relays(facts.handoff):
        return []
    if message.says(Act.MEDICAL) and facts.handoff.reason not in CLINICAL:
        return [c.HandOver(Reason.MEDICAL)]
    tap = applied(chosen(message), message) if message.heard.choice else None
    if isinstance(tap, c.Attend) or (isinstance(tap, c.Start) and tap.among and not facts.paused):
        return [tap, c.Relay(needs_answer=False)]
    commands: list[c.Command] = [c.Introduce(phone=intent.phone)]
    approved, topics = intent.answers, set(intent.topics) & _OF_THE_CLINIC
    if facts.handoff.allows_answers and message.says(Act.QUESTION) and (approved or topics):
        commands.append(c.Reply(tuple(sorted(topics)), approved=approved))
    return [*commands, c.Relay(needs_answer(message))]


def _old_button(message: Message) -> list[c.Command]:
    tap = chosen(message)
    if not (tap or message.heard.choice) or applied(tap, message):
        return []
    # Most likely a second tap on yes, so show that the first one worked.
    shows = isinstance(tap, c.Agree) and not message.request and message.facts.upcoming
    return [c.Remark("old_button"), *([c.ShowAppointments()] if shows else []), c.Remark("", "menu")]


def _for_a_person(message: Message) -> list[c.Command]:
    """What was understood goes on the card."""
    tap = chosen(message)
    paused = message.facts.paused and not isinstance(tap, c.Attend | c.HandOver)
    if not (reason := _reason(message) or (Reason.PAUSED if paused else None)):
        return []
    tap = applied(tap, message)
    understood = [tap] if isinstance(tap, c.Start | c.Detail) else requests(message)
    kept = (each for each in understood if not isinstance(each, c.AskWhich))
    return [*introduction(message), *(() if message.facts.pending else kept), c.HandOver(reason)]


def _unreadable(message: Message) -> list[c.Command]:
    if message.heard.oddity:
        return [c.Remark(f"oddity.{message.heard.oddity}", "menu")]
    if message.asked is Ask.NAME and message.hints(Hint.TWO_NAMES) and words(message.intent.name)[4:]:
        return [c.Remark("one_name")]
    if message.intent.foreign:
        again = message.dialogue.misses
        return [c.HandOver(Reason.MISUNDERSTOOD) if again else c.Remark("foreign", "rest", is_miss=True)]
    return []


def _unsure(message: Message) -> list[c.Command]:
    """Our readers disagree on what is asked."""
    readings = tuple(c.Start(Goal(act)) for act in message.intent.unsure)
    if not readings or message.heard.choice:
        return []
    if not readings[1:] and readings[0].goal in (Goal.MOVE, Goal.CANCEL) and message.facts.upcoming:
        # The menu has no button for either.
        readings = tuple(dict.fromkeys((*readings, c.Start(Goal.MOVE), c.Start(Goal.CANCEL))))
    if which := message.intent.appointment:  # so that they need not say it again
        told = (c.Describe(which),)
        readings = tuple(
            replace(e, details=told) if e.goal in (Goal.MOVE, Goal.CANCEL) else e for e in readings
        )
    return (
        [c.Remark("ask.unsure", "menu")]
        if message.request or not readings[1:]
        else [c.AskWhich("unsure", readings)]
    )


def _pending(message: Message) -> list[c.Command]:
    pending = message.facts.pending
    return while_pending(message, pending) if pending and not message.heard.choice else []


def _gives_up(message: Message) -> list[c.Command]:
    intent, request = message.intent, message.request
    if not request or message.heard.choice or intent.treatments or message.names_practitioner:
        return []
    if request.appointment and intent.keeps and not intent.shift:
        return [c.Keep()]
    if (
        message.asked is Ask.TREATMENT
        and isinstance(request, Book)
        and not (intent.wish or intent.candidates)
    ):
        # "Non, je veux seulement savoir…": the booking was our own idea.
        only = intent.keeps or (
            message.says(Act.LIST) and (message.says(Act.DECLINE) or not request.timing.wanted)
        )
        if only and intent.acts <= {Act.DECLINE, Act.LIST, Act.CHAT}:
            return [c.Keep(shows_upcoming=True)]
    if (
        message.names_time
        or (message.names_rhythm and not intent.gives_up)
        or intent.one_more
        or intent.the_other
        or intent.in_its_place
    ):
        return []
    if isinstance(request, Cancel) and message.says(Act.DECLINE) and message.asked is Ask.READ_BACK:
        return [] if intent.appointment or message.says(Act.MOVE) or intent.person else [c.Keep()]
    if message.says(Act.CANCEL):
        # In the middle of a booking, a bare "annulez" is about that booking.
        bare = not (intent.appointment or intent.appointment_treatments or intent.person or intent.relation)
        return [c.Keep(shows_upcoming=True)] if isinstance(request, Book) and bare else []
    refuses = intent.acts == {Act.DECLINE} and message.asked in (Ask.TIME, Ask.TREATMENT, Ask.PRACTITIONER)
    shows = isinstance(request, Book) and (intent.keeps or message.says(Act.LIST, Act.QUESTION))
    return [c.Keep(shows)] if intent.gives_up or refuses else []


def _unknown_treatment(message: Message, commands: list[c.Command]) -> list[c.Command]:
    intent, started = message.intent, [each.goal for each in commands if isinstance(each, c.Start)]
    booking = started[0] is Goal.BOOK if started else isinstance(message.request, Book)
    if not (intent.unknown_treatment and booking) or intent.same_as_last or message.says(Act.QUESTION):
        return []
    if (
        message.asked is Ask.SLOT
        and message.names_time
        and not (message.goal or intent.corrects or intent.adds)
    ):
        return []  # "le 20 à 16 h, mercredi il a l'orthodontiste"
    if message.dialogue.misses and not intent.treatments:
        return [c.HandOver(Reason.UNKNOWN_TREATMENT)]
    return [c.Remark("unknown_treatment", is_miss=not intent.treatments)]


def _asides(message: Message) -> list[c.Command]:
    intent, text, commands = message.intent, message.heard.text, list[c.Command]()
    # Only reception knows whether a late patient can still be seen.
    asks = ("?" in text or message.says(Act.QUESTION)) and set(intent.topics) <= {Topic.OTHER}
    waits = message.says(Act.LATE) and asks and not (message.goal or intent.answers)
    if message.says(Act.LATE):
        commands.append(c.ReportLate(text, asks=waits))
    if intent.deposit_paid:
        commands.append(c.Report("paid", text))
    if intent.past_injury:
        commands.append(c.Report("injury", text))
    if intent.wants_calendar:
        commands.append(c.SendCalendar())
    if message.says(Act.QUESTION) and not waits:
        named = intent.treatments, intent.candidates
        reply = c.Reply(
            intent.topics, *named, intent.answers, intent.unknown_treatment, bool(intent.questions)
        )
        commands += recap(message) or [reply, *[c.Reply()] * _leaves_one_open(intent)]
    if intent.answers and message.hints(Hint.CANCELS) and not (message.goal or message.request):
        # The terms alone would let "donc c'est annulé ?" pass for done.
        commands += [c.ShowAppointments()] if message.facts.upcoming and not message.says(Act.LIST) else []
    if message.says(Act.LIST) and not {Topic.PRACTITIONER, Topic.ARRIVAL} & set(intent.topics):
        idle, facts = not message.request and not message.goal, message.facts
        if facts.readable and facts.upcoming and not message.points_at(intent.appointment, facts.upcoming):
            commands.append(c.Remark("list.not_then"))
        commands.append(c.Start(Goal.LIST, details(message, Goal.LIST)) if idle else c.ShowAppointments())
    return commands


def _leaves_one_open(intent: Intent) -> bool:
    """The answer to "un parking ? et le wifi ?" must not hide that half of it has none."""
    if not 0 < len(intent.answers) < len(intent.questions):
        return False
    told = " ".join(" ".join((*each.keywords, *each.questions, each.fr, each.en)) for each in intent.answers)
    return any(each.word and not mentions(told, each.word) for each in intent.questions)


def _the_rest(message: Message) -> list[c.Command]:
    tap = applied(chosen(message), message)
    yes = agreement(message, tap)
    commands: list[c.Command] = [tap] if tap and not isinstance(tap, c.Agree) else []
    commands += [] if isinstance(tap, c.Start) else requests(message)
    adds = any(isinstance(each, c.Start) and not each.waits for each in commands)
    # A yes that stands by itself, before a further request, holds whatever that request comes to.
    adds = adds and not (message.intent.then and message.intent.acts == {Act.CONFIRM})
    if message.intent.unknown_practitioner and commands:
        commands.append(c.Remark("unknown_practitioner"))
    commands += (
        ([] if tap else _unknown_treatment(message, commands)) + _asides(message) + ([] if adds else yes)
    )
    if message.heard.proved_phone:
        commands.append(c.Remark("" if message.request else "phone_noted", "menu"))
    elif isinstance(tap, c.Agree) and not yes:
        commands.append(c.Remark(""))
    if message.facts.with_reception and not tap:
        commands.append(c.Relay(needs_answer=False))
    said_no = message.says(Act.DECLINE) and all(
        isinstance(each, c.SetCare) and not each.same_as_last for each in commands
    )
    repeats = (
        said_no and message.request and set(message.intent.treatments) <= set(message.request.treatments)
    )
    return introduction(message) + (commands if commands and not repeats else small_talk(message))


_RULES = (
    _emergency, _consent, _with_reception, _old_button, _for_a_person, _unreadable, waiting_list,
    _pending, what_is_left, plan_lines, _unsure, _gives_up, _the_rest,
)  # fmt: skip
