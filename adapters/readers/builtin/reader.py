"""Reads one message into an `Intent`, with no model and no network."""

from adapters.readers.builtin.acts.beside import (
    read_beside,
    read_one_more,
    read_the_care_kept,
    read_the_one_kept,
    with_the_vague_one,
)
from adapters.readers.builtin.acts.care import Care, adds_to_the_last, read_care
from adapters.readers.builtin.acts.changes import (
    keeps_it,
    moves_what_is_held,
    retract_general,
    retract_negated,
    retract_supposed,
    wants_it_before,
    with_corrections,
)
from adapters.readers.builtin.acts.consent import says_no, says_yes, says_yes_to_a_time
from adapters.readers.builtin.acts.courses import is_prescribed, orders_them, read_course
from adapters.readers.builtin.acts.details import read_courtesy, read_ordinal, read_shift
from adapters.readers.builtin.acts.errands import (
    beside_waiting,
    read_waiting,
    retract_lookalikes,
    with_errands,
)
from adapters.readers.builtin.acts.health import in_danger, is_only_a_past_injury, triage
from adapters.readers.builtin.acts.hints import read_dates, read_hints
from adapters.readers.builtin.acts.names import bare_name, own_name
from adapters.readers.builtin.acts.people import Person, read_people
from adapters.readers.builtin.acts.practitioners import read_practitioners, read_same_one
from adapters.readers.builtin.acts.requests import read_requests
from adapters.readers.builtin.acts.several import after_remarks, chained, split
from adapters.readers.builtin.acts.topics import read_questions, read_topics
from adapters.readers.builtin.acts.treatments import Mention, catalogue
from adapters.readers.builtin.prepared import Prepared, prepare, without
from adapters.readers.builtin.text.cues import Cue
from adapters.readers.builtin.text.foreign import is_foreign
from adapters.readers.builtin.text.lexicon import lexicon
from adapters.readers.builtin.text.message import Message
from adapters.readers.builtin.text.phones import find_phone, mask_phones
from adapters.readers.builtin.text.tokens import LANGUAGES, Chunk, is_mixed, tokenise
from adapters.readers.builtin.times.phrases import read_times
from adapters.readers.builtin.times.placing import with_times
from adapters.readers.builtin.times.roles import assign_roles
from adapters.readers.builtin.times.salience import weigh
from adapters.readers.marks import Marks
from domain.copying import replace
from domain.intent import Act, Awaiting, Context, Courtesy, Intent, Relation, Shift, Topic
from domain.wish import Wish

LONGEST = 8192  # characters; twice what any channel delivers in one message
_PLAIN_ACTS = {Cue.HUMAN: Act.HUMAN, Cue.OTHER_PERSON: Act.OTHER_PERSON, Cue.STOP: Act.STOP}
_VOIDS = {Act.CANCEL: Cue.CANCEL, Act.MOVE: Cue.MOVE}  # what is negated or only supposed stays so
_FOR_A_PERSON = frozenset({Act.URGENT, Act.MEDICAL, Act.HUMAN, Act.STOP})


class BuiltinReader:
    name = "builtin"

    def __init__(self) -> None:
        for language in LANGUAGES:  # now, so that no patient waits for it
            lexicon(language)

    async def read(self, text: str, context: Context) -> Intent:
        return self.parse(text, context)

    def parse(
        self, text: str, context: Context, asked: frozenset[Act] | None = None, marks: Marks | None = None
    ) -> Intent:
        """`asked` stands in for the requests that it would read, since the times' roles follow from them."""
        if len(text) > LONGEST:
            text, marks = f"{text[: LONGEST // 2]}\n{text[-LONGEST // 2 :]}", None
        phone, text = find_phone(text, context.country), mask_phones(text)
        prepared = prepare(text, context, marks=marks)
        message, language = prepared.message, prepared.language
        if in_danger(message) or _danger_in_the_other_language(prepared.chunks, message, context):
            return Intent(frozenset({Act.URGENT}), phone=phone, language=language)
        if context.awaiting is Awaiting.RECEPTION and message.has(Cue.HINT_NEVER_MIND, Cue.HINT_ONLY_WANTED):
            return self._taken_back(message, context, asked)
        asked_name = context.awaiting is Awaiting.NAME
        if not asked_name and is_foreign(prepared.chunks):
            return Intent(_request(prepared, context).acts & _FOR_A_PERSON, phone=phone, foreign=True)
        span = own_name(message, context.awaiting)
        others = [person.name for person in read_people(message) if person.relation]
        name = text[span.start : span.stop] if span and span not in others else ""
        if span and name:
            prepared = without(prepared, [span], context, mark=",")
        elif asked_name and (name := bare_name(message)):
            return Intent(name=name, phone=phone, hints=read_hints(message, Intent(), context))
        intent = _request(prepared, context, asked)

        def read(part: str) -> Intent:
            own = marks.from_(text.find(part)) if marks and part in text else None
            return _request(prepare(part, context, language, own), context)

        if asked is None:
            intent = after_remarks(intent, prepared, read, context) if context.awaiting else intent
            choosing = context.awaiting in (Awaiting.CHOICE, Awaiting.CONFIRMATION) or context.shows_plan
            intent = split(intent, prepared, read, choosing)
        if questions := read_questions(message, context.answers):
            intent = replace(intent, questions=questions)
        if (name or phone) and intent.acts == {Act.CHAT}:
            intent = replace(intent, acts=frozenset())
        if name and message.has(Cue.MISTAKE, Cue.CORRECTS, Cue.CORRECTION):
            declines = {Act.DECLINE} if context.awaiting is None else set()
            intent = replace(intent, acts=intent.acts - declines, corrects=True)
        hints, dates = read_hints(message, intent, context), read_dates(message)
        return replace(intent, name=name, phone=phone, language=prepared.language, hints=hints, dates=dates)

    def _taken_back(self, message: Message, context: Context, asked: frozenset[Act] | None) -> Intent:
        """What is wanted in place of a person is read as a request of its own."""
        text = message.text
        for match in message.all(Cue.HINT_NEVER_MIND)[:8]:
            span = message.span([at for at in match.places if not message.within([at], Cue.SUBJECT)])
            text = text[: span.start] + " " * len(span) + text[span.stop :]
        rest = self.parse(text, replace(context, awaiting=None), asked)
        return replace(rest, hints=read_hints(message, rest, context))


def _request(prepared: Prepared, context: Context, asked: frozenset[Act] | None = None) -> Intent:
    """For whom, with whom and how often are read first, and the rest of the message without those words."""
    message = prepared.message
    people = read_people(message)
    prepared = without(prepared, (person.name for person in people), context)
    choice = read_practitioners(prepared.message, prepared.staff, context.practitioners)
    course = read_course(prepared.message, context, bool(choice))
    (beside, placed), first = read_beside(prepared.message), read_one_more(prepared.message)
    placed += read_the_one_kept(prepared.message) or read_the_care_kept(
        prepared.message, not context.awaiting
    )
    placed += _asks_if_none(prepared.message) if context.awaiting is Awaiting.CHOICE else []
    spans = [prepared.message.span([at]) for at in (*choice.said, *course.said, *placed, *(first or ()))]
    if first is not None or (asked is None and not context.awaiting and orders_them(course, message)):
        asked = frozenset({Act.BOOK})
    elif asked is None and _insists_on_cancelling(message):
        asked = frozenset({Act.CANCEL})
    rest = without(prepared, spans, context)
    intent = _understand(rest.message, rest.mentions, context, asked)
    if choice or course.number or beside or any(person.name for person in people):
        # "Oui, avec Marie" may not be what was read back.
        intent = replace(intent, acts=intent.acts - {Act.CONFIRM, Act.CHAT})
    intent = replace(
        intent,
        series=Act.BOOK in intent.acts and (intent.series or bool(course)),
        sessions=course.sessions,
        per_week=course.per_week,
        every_days=course.every_days,
        weeks=course.weeks,
        session_number=course.number,
        adds=intent.adds or (bool(course.sessions) and message.has(Cue.MORE)),
        beside=beside,
        practitioners=choice.wanted,
        refused_practitioners=choice.refused,
        unknown_practitioner=choice.unknown,
        any_practitioner=choice.anyone,
        same_practitioner=None if choice else read_same_one(message),
        described_practitioner=choice.described,
    )
    sooner = message.has(Cue.ADVANCE) or wants_it_before(message)
    if sooner and Act.MOVE in intent.acts and not (intent.wish or intent.doubt):
        intent = replace(intent, shift=intent.shift or Shift.EARLIER)
    if course.keeps_them:
        intent = replace(intent, acts=intent.acts - {Act.BOOK} | {Act.CANCEL}, series=False, keeps_first=True)
        intent = replace(intent, several=False, all_remaining=False)
    if context.just_booked and not context.awaiting and _is_hindered(intent, message):
        intent = replace(intent, acts=frozenset({Act.MOVE}), corrects=True)
    if first is not None:
        acts = intent.acts - {Act.MOVE, Act.DECLINE, Act.CONFIRM} | {Act.BOOK}
        intent = replace(intent, acts=acts, one_more=True, adds=True, corrects=False, keeps=False, shift=None)
    if people[1:] and course.sessions == len(people):  # "deux rendez-vous, pour moi et mon mari"
        intent = replace(intent, series=False, sessions=None)
    vague = intent.acts <= {Act.QUESTION} and set(intent.topics) <= {Topic.OTHER}
    unasked = vague or (intent.acts == {Act.MOVE} and not (intent.wish or message.has(Cue.MOVE)))
    if course.number and unasked and not intent.shift and message.has(Cue.CANCEL):  # "enlevez la dernière"
        intent = replace(intent, acts=frozenset({Act.CANCEL}), topics=())
    if message.has(Cue.NEXT_SESSION) and intent.acts & {Act.MOVE, Act.CANCEL} and not intent.appointment:
        intent = replace(intent, appointment=Wish(soonest=True))
    revises = (intent.acts <= {Act.MOVE} and (choice or people)) or (course.sessions and context.just_booked)
    mistaken = people and not intent.acts - {Act.DECLINE} and message.has(Cue.CORRECTION, Cue.MISTAKE)
    if (message.has(Cue.CORRECTS) and revises) or (mistaken and not context.awaiting):
        intent = replace(intent, corrects=True)
    return chained([_for(person, intent, message.text) for person in people] or [intent])


def _asks_if_none(message: Message) -> list[int]:
    """Of our offers, "rien après 17 h ?" asks for those hours. Its first word refuses nothing."""
    opening = (m for m in message.all(Cue.LACK) if not message.within(message.sentence(m.start), Cue.SUBJECT))
    return [
        at
        for m in opening
        if message.tokens[message.clause(m.start).stop].word == "?" and m.end in message.timed
        for at in m.places
    ]


def _insists_on_cancelling(message: Message) -> bool:
    """ "Je ne veux pas la déplacer, je veux l'annuler": a day beside it can only be the one to cancel."""
    return Cue.MOVE in message.voided and message.has(Cue.CANCEL) and not message.has(Cue.MOVE, Cue.BOOK)


def _is_hindered(intent: Intent, message: Message) -> bool:
    """ "Zut, je travaille à cette heure-là" asks for another time without saying so."""
    asks = intent.acts - {Act.DECLINE} or intent.wish or intent.doubt or intent.gives_up
    return message.has(Cue.BUSY) and not (asks or message.has(Cue.THANKS, Cue.FINE, Cue.YES))


def _for(person: Person, intent: Intent, text: str) -> Intent:
    another = {Act.OTHER_PERSON} if person.relation not in (None, Relation.SELF) else set()
    acts = intent.acts - {Act.OTHER_PERSON} | another
    return replace(
        intent, acts=acts, relation=person.relation, person=text[person.name.start : person.name.stop]
    )


def _danger_in_the_other_language(found: list[Chunk], message: Message, context: Context) -> bool:
    """People in trouble fall back on their own tongue, whichever they began in."""
    if not is_mixed(found):
        return False
    other = next(language for language in LANGUAGES if language != message.words.language)
    tokens = tokenise(message.text, found, other, catalogue(context.table))
    return in_danger(Message(message.text, tokens, other))


def _understand(
    message: Message, mentions: list[Mention], context: Context, asked: frozenset[Act] | None
) -> Intent:
    awaiting = context.awaiting
    retract_lookalikes(message)
    retract_negated(message)
    retract_supposed(message)
    care = read_care(mentions, message, context.table, expected=awaiting is Awaiting.TREATMENT)
    care = with_the_vague_one(care, mentions, message)
    times = read_times(message, context.now)
    retract_general(message, timed=bool(times.phrases))
    pick = read_ordinal(message, awaiting)
    if pick:
        times.phrases = [terms for terms in times.phrases if terms[-1].end - 1 not in pick[1]]
    phrases = weigh(assign_roles(times.phrases, message), message)
    requests = read_requests(message, phrases, care, None if _names_a_request(message, context) else awaiting)
    requests = beside_waiting(requests, message) if read_waiting(message) else requests
    # A treatment's name alone passes for a request, but must not hide a complaint about it.
    implied = requests == {Act.BOOK} and not message.has(Cue.BOOK, Cue.WANT, Cue.VISIT, Cue.SUITS)
    health = triage(message, frozenset() if implied else requests)
    requests = frozenset() if implied and health else requests
    if care.asked and not requests and message.has(Cue.PRESCRIBED) and is_only_a_past_injury(message):
        requests = frozenset({Act.BOOK})
    if asked is not None and not any(_VOIDS.get(act) in message.voided for act in asked):
        requests = asked
    if health is Act.URGENT:
        return Intent(frozenset({Act.URGENT}))

    acts = {*requests, *(act for cue, act in _PLAIN_ACTS.items() if message.has(cue))}
    acts |= {health} if health else set()
    tops_up = bool(care.asked) and message.has(Cue.SAME_AS_LAST) and adds_to_the_last(message)
    settles = awaiting in (Awaiting.CHOICE, Awaiting.TIME) and bool(phrases)  # "18 h, à cause du tram"
    topics = read_topics(message, busy=bool(acts) or settles)
    changes = bool(acts & {Act.MOVE, Act.CANCEL}) or awaiting is Awaiting.APPOINTMENT
    intent = Intent(
        frozenset(acts | ({Act.QUESTION} if topics else set())),
        same_as_last=message.has(Cue.SAME_AS_LAST) and (not care.asked or tops_up),
        series=Act.BOOK in acts and (message.has(Cue.SERIES) or _is_regular(message)),
        ordinal=pick[0] if pick else None,
        shift=read_shift(message) if awaiting or Act.MOVE in acts or not (acts or topics) else None,
        gives_up=message.has(Cue.GIVES_UP) and not requests & {Act.BOOK, Act.MOVE},
        topics=topics,
        courtesy=read_courtesy(message),
        keeps=not requests and keeps_it(message),
        adds=(message.has(Cue.ADDS) and not message.has(Cue.RATHER, Cue.INSTEAD_OF, Cue.NO)) or tops_up,
        in_its_place=message.has(Cue.IN_ITS_PLACE),
        the_other=message.has(Cue.THE_OTHER),
        prescribed=is_prescribed(message),
        several=message.has(Cue.SEVERAL, Cue.ALL_REMAINING, *[Cue.THOSE] * changes)
        and not message.has(Cue.KEEP, Cue.EXCEPT),
        all_remaining=message.has(Cue.ALL_REMAINING) and not message.has(Cue.KEEP, Cue.EXCEPT),
        already_booked=moves_what_is_held(message),
        past_injury=bool(health) and Act.BOOK in requests and is_only_a_past_injury(message),
    )
    intent = with_times(_with_care(intent, care), phrases, times, message, awaiting, context.just_booked)
    intent = with_errands(with_corrections(intent, message, awaiting), message)
    if awaiting is Awaiting.CONFIRMATION and message.has(Cue.KEEP, Cue.MOVE) and _offered_to_cancel(context):
        return replace(intent, acts=intent.acts | {Act.DECLINE if message.has(Cue.KEEP) else Act.MOVE})
    return _with_answer(intent, message, awaiting)


def _names_a_request(message: Message, context: Context) -> bool:
    return context.asks_which and message.has(Cue.MOVE, Cue.CANCEL)


def _is_regular(message: Message) -> bool:
    """ "Des séances tous les mardis", unlike "je suis libre tous les mardis"."""
    plural = any(message.typed(match.start).endswith("ances") for match in message.all(Cue.VISIT))
    return plural and message.has(Cue.EACH_WEEKDAY)


def _offered_to_cancel(context: Context) -> bool:
    """The same "oui, je serai là" accepts a booking and refuses a cancellation."""
    if context.read_back:
        return context.read_back is Act.CANCEL
    # A caller that does not say has only the history, where the question is our last line.
    said = next((line.text for line in reversed(context.history) if line.who == "assistant"), "")
    asked = said[: said.rfind("?") + 1].rpartition("\n")[2]
    message = prepare(asked, context).message
    return message.has(Cue.CANCEL) or Cue.CANCEL in message.voided


def _with_care(intent: Intent, care: Care) -> Intent:
    if not care and intent.acts & {Act.MOVE, Act.CANCEL}:  # "oubliez ma méso" says which appointment
        return replace(intent, treatments=care.replaced)
    apart = bool(care.asked and care.held and intent.acts & {Act.MOVE, Act.CANCEL, Act.LIST})
    return replace(
        intent,
        treatments=care.asked if apart else tuple(dict.fromkeys(care.asked + care.held)),
        appointment_treatments=care.held if apart else (),
        candidates=care.candidates,
        replaces=care.replaced,
        unknown_treatment=care.unknown and not intent.same_as_last,
    )


def _with_answer(intent: Intent, message: Message, awaiting: Awaiting | None) -> Intent:
    """Adds yes, no, or what is left when the message asks for nothing."""
    if awaiting in (None, Awaiting.TREATMENT) and _is_satisfied(intent, message):
        return Intent(frozenset({Act.DECLINE if awaiting else Act.CHAT}), courtesy=Courtesy.THANKS)
    acts, topics = set(intent.acts), intent.topics
    proposes = bool(intent.wish or intent.doubt or intent.shift or intent.ordinal)
    # "Je confirme mon rendez-vous de vendredi" may not be about what was read back.
    proposes |= awaiting is Awaiting.CONFIRMATION and bool(intent.appointment)
    about_care = bool(intent.treatments or intent.candidates or intent.unknown_treatment)
    for_a_person = acts & {Act.MEDICAL, Act.HUMAN, Act.OTHER_PERSON, Act.STOP}
    plain = not (proposes or for_a_person or (about_care and not topics)) and says_yes(message, awaiting)
    repeats = awaiting is Awaiting.CONFIRMATION and not about_care and says_yes_to_a_time(message, intent)
    if plain or repeats:
        acts = (acts - {Act.BOOK}) | {Act.CONFIRM}
    elif says_no(message) and (awaiting or _is_a_bare_no(intent, message)) and not intent.ordinal:
        # "Jeudi, je ne peux pas le matin" narrows a wish; only a "non" turns the offer down.
        narrows = intent.wish and awaiting is not Awaiting.CONFIRMATION and not message.has(Cue.NO)
        acts |= set() if narrows else {Act.DECLINE}
    waits = intent.courtesy is Courtesy.WAIT
    if not (acts or proposes or waits) and _asks(message) and not (awaiting and about_care):
        acts, topics = {Act.QUESTION}, (Topic.OTHER,)
    if acts == {Act.LATE} and "?" in message.text:  # "ça vaut le coup que je vienne ?"
        acts, topics = {Act.LATE, Act.QUESTION}, (Topic.OTHER,)
    courtesy = intent.courtesy or (
        Courtesy.THANKS if message.has(Cue.FINE) and not (acts or message.has(Cue.PERHAPS)) else None
    )
    if not (acts or proposes or about_care or intent.same_as_last) and courtesy:
        acts = {Act.CHAT}
    gives_up = intent.gives_up and not proposes
    return replace(intent, acts=frozenset(acts), topics=topics, courtesy=courtesy, gives_up=gives_up)


def _is_satisfied(intent: Intent, message: Message) -> bool:
    timed = intent.wish and not message.has(Cue.THANKS)
    asks = intent.acts or timed or intent.treatments or intent.candidates or "?" in message.text
    return message.has(Cue.SATISFIED) and not (asks or intent.keeps or message.has(Cue.YES, Cue.COMMITS))


def _is_a_bare_no(intent: Intent, message: Message) -> bool:
    if intent.acts or (intent.corrects and message.has(Cue.MISTAKE)):
        return False
    return len(message.unexplained(message.everywhere, Cue.NO, Cue.UNABLE, Cue.RATHER, Cue.THANKS)) <= 3


def _asks(message: Message) -> bool:
    said = message.unexplained(message.everywhere, Cue.GREETING, Cue.THANKS, Cue.FINE, Cue.YES, Cue.FILLER)
    if len(said) < 2:
        return False
    return message.has(Cue.INQUIRES) or message.is_question(said[0]) or message.is_question(said[-1])
