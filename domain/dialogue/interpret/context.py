"""What the same words mean, given the open question and the people on the contact."""

from datetime import time, timedelta

from domain.copying import replace
from domain.dialogue.interpret import held
from domain.dialogue.interpret.courses import first_session, new_start, of_the_course
from domain.dialogue.interpret.message import Message
from domain.dialogue.interpret.subject import day_of
from domain.dialogue.requests import Book, Cancel, Goal, Move
from domain.dialogue.state import PAUSE, Ask
from domain.intent import Act, Awaiting, Beside, Courtesy, Hint, Intent, Topic, Waiting
from domain.people import completed, known_as, mentioned_in, respelt
from domain.planning.resources import Resources
from domain.planning.rhythm import WEEK
from domain.text import words
from domain.times.dates import monday
from domain.treatment import without_title
from domain.wish import Day, When, Which, Wish

_SAME_HOUR = Wish.of(When(later_by=0))
_TAKING = frozenset({Act.BOOK, Act.CHAT, Act.CONFIRM})
_CHOOSING = (Ask.SLOT, Ask.PRACTITIONER)


def in_context(message: Message) -> Message:
    for rule in (
        first_session,
        new_start,
        _rehabilitation,
        _a_rank,
        _an_hour,
        _the_middle_one,
        _the_one_offered,
        _the_same_again,
        held.insists_and_waits,
        _any_day,
        _the_day_in_view,
        _the_day_waited_for,
        held.by_how_much,
        _advised_by,
        held.counted_from_it,
        held.sooner,
        held.a_day_held,
        held.its_new_hour,
        held.could_it_be,
        held.with_another,
        held.one_day_kept,
        held.only_waiting,
        held.only_kept,
        held.not_booked_yet,
        of_the_course,
        _same_question,
        _together,
        _whose_turn,
        _the_same_practitioner,
        _one_more_practitioner,
        _its_own_day,
        _keeps_its_hour,
        _a_spelling,
        _only_a_prescription,
        _someone_known,
        _payment,
        _leaves_the_list,
        _further_answers,
        _question_or_not,
        _the_subjects_own_time,
        _calendar_is_no_question,
    ):
        if (intent := rule(message)) is not message.intent:
            message = replace(message, intent=intent)
    return message


def _rehabilitation(message: Message) -> Intent:
    """An old injury is what physiotherapy is for, so it holds up no booking. Reception is still told."""
    intent = message.intent
    allowed = message.facts.clinic.policy.rehabilitation and not message.facts.with_reception
    expected = allowed and intent.past_injury and (intent.prescribed or _advised(message))
    return replace(intent, acts=intent.acts - {Act.MEDICAL}) if expected else intent


def _a_rank(message: Message) -> Intent:
    """In "le 2, mais avec Marie", the 2 is the second offer, unless one of them is on the 2nd."""
    intent, request = message.intent, message.request
    if (
        not isinstance(request, Book | Move)
        or request.course
        or message.asked not in (Ask.SLOT, Ask.READ_BACK)
    ):
        return intent
    offered = request.timing.offered
    rank = next((n for n in range(1, len(offered) + 1) if intent.wish == Wish.of(Day(day=n))), None)
    near = any(abs(each.start.day - (rank or 0)) < 4 or each.start.day > 24 for each in offered)
    return replace(intent, wish=Wish(), ordinal=rank) if rank and not near else intent


def _an_hour(message: Message) -> Intent:
    """Among three offers, "10 works" is ten o'clock."""
    intent, request = message.intent, message.request
    if not isinstance(request, Book | Move) or message.asked is not Ask.SLOT:
        return intent
    said = words(message.heard.text)
    numbers = [int(word) for word in said if word.isdecimal() and len(word) <= 2]
    if len(numbers) != 1:
        return intent
    bare = replace(intent, acts=frozenset(), ordinal=None, courtesy=None, language=None) == Intent()
    if not bare or intent.acts - {Act.CHAT, Act.CONFIRM} or intent.courtesy is Courtesy.WAIT or said[4:]:
        return intent
    number, hours = numbers[0], {each.start.hour for each in request.timing.offered}
    hour = number + 12 if number + 12 in hours and number not in hours else number
    takes = intent.acts or intent.courtesy or message.hints(Hint.AT)
    # "4 is fine" is 4 pm where that is on offer, though a bare "4" is the fourth button.
    buttons = request.timing.offered if takes and hour in hours else message.dialogue.options
    hour += 12 if takes and hour < 8 and hour not in hours else 0
    if number <= len(buttons) or not (hour in hours or (takes and 8 <= hour <= 19)):
        return intent
    starts = {each.start.time() for each in request.timing.offered if each.start.hour == hour}
    return Intent(wish=Wish.of(When(at=min(starts, default=time(hour)))))


def _the_middle_one(message: Message) -> Intent:
    intent, request = message.intent, message.request
    if not (isinstance(request, Book | Move) and message.asked is Ask.SLOT and message.hints(Hint.MIDDLE)):
        return intent
    if len(request.timing.offered) != 3 or intent.ordinal or intent.wish or "?" in message.heard.text:
        return intent
    return replace(intent, ordinal=2, doubt=None)


def _the_one_offered(message: Message) -> Intent:
    """Among offers, "celui de 18 h 30" is one of them, and no appointment that is held."""
    intent, request = message.intent, message.request
    if not (isinstance(request, Book | Move) and message.asked is Ask.SLOT and intent.appointment):
        return intent
    if intent.wish or intent.shift or intent.doubt or intent.keeps or intent.acts - _TAKING:
        return intent
    offered = message.points_at(intent.appointment, request.timing.offered)
    own = message.points_at(intent.appointment, message.facts.upcoming)
    return replace(intent, wish=intent.appointment, appointment=Wish()) if offered and not own else intent


def _the_same_again(message: Message) -> Intent:
    """Of what we have just proposed, "la même chose vers 10 h" is not the last visit's treatment."""
    intent, request = message.intent, message.request
    if not (intent.same_as_last and request and request.treatments and message.names_time) or intent.adds:
        return intent
    return intent if message.says(Act.OTHER_PERSON) else replace(intent, same_as_last=False)


def _the_day_in_view(message: Message) -> Intent:
    """With the 21st under discussion, "le jeudi" is that Thursday. So is the day that is waited for."""
    intent, request = message.intent, message.request
    if not isinstance(request, Book | Move) or request.course or len(intent.wish.options) != 1:
        return intent
    (when,), waits = intent.wish.options, intent.waiting is Waiting.JOIN
    weekday = when.day.weekday if when.day else None
    bare = when.day in (Day(weekday), Day(weekday, which=Which.EVERY)) and not message.hints(Hint.ANY_WEEK)
    limited = replace(when, day=None).names_days
    if limited or not (bare or (waits and not when.day)) or (intent.shift and not waits) or intent.adds:
        return intent
    shown = {each.start.date() for each in request.timing.discussed}
    asked = request.timing.wanted.dates(WEEK)
    days = {day for day in asked if weekday in (None, day.weekday())}
    if not waits and len(asked) == 1:
        days &= shown  # we have just said that it is full, so they mean another week
    mondays = {monday(day) for day in asked}
    if weekday is not None and len(mondays) == 1 and all(day.weekday() != weekday for day in asked):
        days = {day + timedelta(weekday) for day in mondays if day > message.facts.now.date() + timedelta(2)}
        days = days if when.day != Day(weekday) else set()  # that one is looked for near the offers
    if not days and isinstance(request, Move) and when.names_hours and not message.says(Act.DECLINE):
        days = {day for day in shown if day.weekday() == weekday and len(shown) == 1}
    if len(days) != 1 or (day := days.pop()) < message.facts.now.date():
        return intent
    dated = replace(when, day=Day(day=day.day, month=day.month, year=day.year))
    return replace(intent, wish=replace(intent.wish, options=(dated,)))


def _the_day_waited_for(message: Message) -> Intent:
    """So too in "je prends vendredi, mais prévenez-moi si le jeudi se libère"."""
    intent = message.intent
    if not (intent.then and intent.then.waiting):
        return intent
    return replace(intent, then=_the_day_in_view(replace(message, intent=intent.then)))


def _any_day(message: Message) -> Intent:
    """It lets go of the days under discussion, which an hour alone would keep."""
    intent, whens = message.intent, message.intent.wish.options
    if (
        not (isinstance(message.request, Book | Move) and message.hints(Hint.ANY_DAY))
        or message.request.course
    ):
        return intent
    if any(when.names_days for when in whens) or intent.doubt or message.says(Act.CONFIRM):
        return intent
    options = tuple(replace(when, since=Day(days=0)) for when in whens or [When()])
    return replace(intent, wish=replace(intent.wish, options=options))


def _advised_by(message: Message) -> Intent:
    """ "Thomas m'a conseillé du laser" is the laser that Thomas does."""
    intent = message.intent
    if not intent.candidates[1:] or intent.treatments or message.names_practitioner:
        return intent
    if len(theirs := _advised(message)) == 1:
        return replace(intent, treatments=theirs, candidates=())
    return replace(intent, candidates=theirs) if theirs else intent


def _advised(message: Message) -> tuple[str, ...]:
    """Of the treatments named, those done by the practitioner who is said to have advised one."""
    codes = message.intent.treatments or message.intent.candidates
    if not (codes and message.hints(Hint.ADVISED)):
        return ()
    resources, said = Resources.of(message.facts.schedule), set(words(message.heard.text))
    named = [name for name in resources.practitioners if said.intersection(without_title(name))]
    return resources.done_by(named, codes) if named else ()


def _same_question(message: Message) -> Intent:
    """After a price, "et la presso ?" asks for another."""
    intent, topics, text = message.intent, message.dialogue.topics, message.heard.text
    echoes = topics and message.hints(Hint.AND) and "?" in text and intent.acts <= {Act.BOOK, Act.QUESTION}
    if not (echoes and message.names_care) or message.names_time:
        return intent
    own = tuple(topic for topic in intent.topics if topic is not Topic.OTHER)
    return replace(intent, acts=frozenset({Act.QUESTION}), topics=own or topics)


def _together(message: Message) -> Intent:
    """For someone else, "à la même heure" is also on the same day, as is "et pour moi à 11 h"."""
    intent, whens = message.intent, message.intent.wish.options
    if intent.then and intent.then.relation and intent.then.wish == _SAME_HOUR:
        return replace(intent, then=replace(intent.then, wish=Wish(), beside=(Beside.SAME_TIME,)))
    if not (len(whens) == 1 and message.for_someone_else and message.goal in (None, Goal.BOOK)):
        return intent
    if intent.wish == _SAME_HOUR:
        return replace(intent, wish=Wish(), beside=(Beside.SAME_TIME,))
    if message.request or not (message.subject and message.hints(Hint.AND)):
        return intent
    when = whens[0] if whens[0].names_days else replace(whens[0], day=day_of(message.subject[0]))
    return replace(intent, wish=replace(intent.wish, options=(when,)), adds=True)


def _whose_turn(message: Message) -> Intent:
    """Of "11 h pour moi et 10 h 30 pour lui", the booking under way takes the part that is its own."""
    first, second = message.intent, message.intent.then
    if not (second and not second.then and isinstance(request := message.request, Book)):
        return first
    if not (first.wish and second.wish and all(each.relation or each.person for each in (first, second))):
        return first
    if not request.who.answers_to(first.relation, first.person):
        first, second = second, replace(first, then=None)
    own = replace(first, acts=frozenset({Act.BOOK}), relation=None, then=second)
    return own if request.who.answers_to(first.relation, first.person) else message.intent


def _the_same_practitioner(message: Message) -> Intent:
    """ "Le même kiné" and "quelqu'un d'autre" count from the appointment in view."""
    intent, request = message.intent, message.request
    if intent.same_practitioner is None or message.says(Act.CONFIRM) or message.names_practitioner:
        return intent
    own = (request.appointment, request.displaced, request.placement) if request else ()
    known = (*own, *message.subject, *message.facts.upcoming, *reversed(message.facts.appointments.history))
    name = next((each.practitioner for each in known if each and each.practitioner), None)
    if not name or set(intent.topics) - {Topic.OTHER}:
        return intent
    if intent.same_practitioner and not (request or message.goal or message.names_time):
        return replace(intent, topics=(Topic.PRACTITIONER,) if intent.topics else ())
    if intent.same_practitioner:
        return replace(intent, practitioners=(name,))
    return replace(intent, refused_practitioners=(name,), shift=None)


def _one_more_practitioner(message: Message) -> Intent:
    """ "Avec Thomas ça m'irait aussi" widens the choice."""
    intent, request = message.intent, message.request
    if not (isinstance(request, Book | Move) and intent.adds and intent.practitioners) or intent.one_more:
        return intent
    if message.names_care or message.says(Act.OTHER_PERSON):
        return intent
    asked, old = request.timing.preference, request.appointment
    had = asked.wanted if asked else (old.practitioner,) if old and old.practitioner else ()
    return replace(intent, practitioners=tuple(dict.fromkeys((*had, *intent.practitioners))), adds=False)


def _its_own_day(message: Message) -> Intent:
    """In "à modifier, je serai à Paris le 26", the date is that of the appointment."""
    intent, facts = message.intent, message.facts
    day = intent.wish.options[0].day if intent.wish.options else None
    if message.request or not message.says(Act.MOVE) or intent.appointment or message.names_practitioner:
        return intent
    if not (day and day.day and not day.span and intent.wish == Wish.of(day)) or intent.shift:
        return intent
    only = not facts.upcoming[1:] and message.points_at(intent.wish, facts.upcoming)
    return replace(intent, appointment=intent.wish, wish=Wish()) if only else intent


def _keeps_its_hour(message: Message) -> Intent:
    """In the middle of a move, "non, je garde 17 h" is the appointment as it stands."""
    intent, old = message.intent, message.request.appointment if message.request else None
    named = intent.wish.options or intent.wish.excluded  # "je garde" may have been heard as child-minding
    if not (old and named and message.hints(Hint.KEEPS)) or intent.waiting or intent.then:
        return intent
    same = all(message.points_at(Wish.of(when), [old]) for when in named)
    return replace(intent, keeps=True) if same and message.says(Act.DECLINE) else intent


def _a_spelling(message: Message) -> Intent:
    """At the read-back, "c'est Durant avec un t" mends one word of the name and keeps the rest."""
    intent, request = message.intent, message.request
    if not isinstance(request, Book) or message.asked is not Ask.READ_BACK or intent.name.split()[1:]:
        return intent
    if (
        intent.acts - {Act.DECLINE, Act.CHAT}
        or message.names_time
        or message.names_care
        or message.names_practitioner
    ):
        return intent
    said = intent.name or message.heard.text
    name = "" if intent.acts else completed(request.name, said, message.hints(Hint.SURNAME))
    name = respelt(request.name, said) or name
    return replace(intent, acts=frozenset(), name=name, corrects=True) if name else intent


def _only_a_prescription(message: Message) -> Intent:
    """ "J'ai une ordonnance" asks nothing of reception."""
    intent = message.intent
    errand = intent.waiting or intent.asks_remaining or intent.deposit_paid or intent.answers
    tells = intent.acts == {Act.QUESTION} and intent.topics == (Topic.OTHER,) and not errand
    if not (tells and message.hints(Hint.HAS_PRESCRIPTION)) or "?" in message.heard.text:
        return intent
    acts = frozenset({Act.CHAT if message.request or message.subject else Act.BOOK})
    return replace(intent, acts=acts, topics=(), courtesy=Courtesy.GREETING)


def _someone_known(message: Message) -> Intent:
    """On a shared phone, "celui d'Anne" says whose appointment it is, and needs no `relatives`."""
    intent, people = message.intent, message.facts.people
    if intent.person and not intent.relation and not known_as(intent.person, people):
        # "Pour Lucie Martin" may be the sender's own name, unless we know that already.
        if not message.facts.contact.name or not message.facts.clinic.policy.relatives:
            return intent
        return replace(intent, acts=intent.acts | {Act.OTHER_PERSON})
    if not (message.request or message.goal) or intent.name or intent.person or message.says(Act.CONFIRM):
        return intent
    name = mentioned_in(message.heard.text, people) if not message.names_practitioner else ""
    return replace(intent, person=name, unknown_treatment=False) if name else intent


def _further_answers(message: Message) -> Intent:
    """The second of two questions, and "je devrai payer ?", which beside a cancellation is about its fee."""
    intent = message.intent
    asks_fee = message.hints(Hint.FEE) and (message.says(Act.QUESTION) or "?" in message.heard.text)
    if asks_fee and (
        message.says(Act.CANCEL) or message.hints(Hint.CANCELS) or isinstance(message.request, Cancel)
    ):
        terms = tuple(each for each in message.facts.clinic.answers if each.is_on_cancelling)
        answers = terms if len(terms) == 1 else intent.answers
        topics = tuple(each for each in intent.topics if each is not Topic.PRICE) or (Topic.OTHER,)
        return replace(intent, acts=intent.acts | {Act.QUESTION}, topics=topics, answers=answers)
    named = tuple(each.answer for each in intent.questions if each.answer)
    if not (named and message.says(Act.QUESTION)) or intent.waiting:
        return intent
    one_is_placed = intent.answers or named[1:] or set(intent.topics) - {Topic.OTHER}
    return replace(intent, answers=tuple(dict.fromkeys(named + intent.answers))) if one_is_placed else intent


def _question_or_not(message: Message) -> Intent:
    intent, question, facts = message.intent, message.dialogue.question, message.facts
    if question and question.kind is Ask.TOPIC and intent.treatments and not message.goal:
        return replace(intent, acts=intent.acts | {Act.QUESTION}, topics=question.topics)
    if intent.answers:
        asks = intent.acts <= {Act.CHAT} and message.dialogue.awaiting is not Awaiting.NAME
        return replace(intent, acts=frozenset({Act.QUESTION})) if asks else intent
    if (
        message.hints(Hint.IS_IT_WITH)
        and facts.upcoming
        and not (message.request or message.goal or intent.wish)
    ):
        return Intent(frozenset({Act.QUESTION}), topics=(Topic.PRACTITIONER,))
    if Act.QUESTION not in intent.acts:
        return intent
    # "Jeudi, c'est possible ?" asks for a time, and is no question for reception.
    arranging = message.request or message.subject or facts.pending
    proposes = (
        intent.wish or intent.shift or intent.beside or message.names_practitioner or message.names_rhythm
    )
    proposes = proposes or (intent.adds and (intent.relation is not None or message.names_care))
    apart = (
        intent.waiting or intent.deposit_paid or intent.wants_calendar or message.says(Act.CONFIRM, Act.LATE)
    )
    if arranging and proposes and not apart and set(intent.topics) <= {Topic.OTHER}:
        return replace(intent, acts=intent.acts - {Act.QUESTION})
    if arranging and proposes and not message.goal and not apart:
        return replace(intent, acts=intent.acts | {Act.BOOK}) if message.asked in _CHOOSING else intent
    return intent


def _the_subjects_own_time(message: Message) -> Intent:
    """Just after a booking or a reminder, its own time agrees, or asks whether it stands."""
    intent = message.intent
    plain = intent.acts <= _TAKING and not (intent.corrects or intent.adds)
    if (
        not (plain and intent.wish)
        or message.request
        or message.names_care
        or message.names_practitioner
        or message.for_someone_else
    ):
        return intent
    if not message.points_at(intent.wish, message.subject):
        # "Ah 16 h 30, merci" repeats what we have just told them.
        thanks = intent.courtesy is Courtesy.THANKS and "?" not in message.heard.text
        echoes = thanks and all(when.at for when in intent.wish.options) and not intent.wish.excluded
        own = message.points_at(intent.wish, message.facts.upcoming)
        if echoes and intent.wish.options and _is_brief(message) and own:
            return Intent(frozenset({Act.CHAT}), courtesy=Courtesy.THANKS)
        return intent
    return Intent(
        frozenset({Act.LIST if "?" in message.heard.text else Act.CONFIRM}), appointment=intent.wish
    )


def _is_brief(message: Message) -> bool:
    """A few words or a "je le note", straight after ours, that name no appointment to make."""
    recent = message.dialogue.heard_at and message.dialogue.silence(message.facts.now) < PAUSE
    brief = len(message.heard.text.split()) <= 7 or message.hints(Hint.NOTED)
    return bool(recent) and brief and not message.hints(Hint.A_VISIT)


def _calendar_is_no_question(message: Message) -> Intent:
    """It comes as a question for reception, and stays one only if something else is asked beside it."""
    intent = message.intent
    errands = intent.waiting or intent.asks_remaining or intent.deposit_paid
    if not intent.wants_calendar or errands or message.hints(Hint.ASKS_MORE):
        return intent
    topics = tuple(topic for topic in intent.topics if topic is not Topic.OTHER)
    return replace(intent, acts=intent.acts if topics else intent.acts - {Act.QUESTION}, topics=topics)


def _leaves_the_list(message: Message) -> Intent:
    """From someone on the waiting list, "enlevez-moi de la liste" is about that list, and no STOP."""
    intent = message.intent
    if message.says(Act.STOP) and message.facts.waiting and message.hints(Hint.THE_LIST):
        return replace(intent, acts=frozenset({Act.WAIT}), waiting=Waiting.LEAVE)
    return intent


def _payment(message: Message) -> Intent:
    """It reaches reception on a card of its own, so it is no question unless it asks one."""
    intent = message.intent
    tells = intent.deposit_paid and "?" not in message.heard.text
    return replace(intent, acts=intent.acts - {Act.QUESTION}, topics=(), answers=()) if tells else intent
