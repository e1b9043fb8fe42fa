"""Cuts a message that holds several requests: "un peeling jeudi et un drainage vendredi"."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice, pairwise

from adapters.readers.builtin.acts.names import proper_name_at
from adapters.readers.builtin.prepared import Prepared
from adapters.readers.builtin.text.cues import Cue
from adapters.readers.builtin.text.message import Message
from adapters.readers.builtin.text.patterns import CARE, STAFF
from domain.copying import replace
from domain.intent import Act, Awaiting, Context, Courtesy, Intent, Relation, Topic

MOST_CUTS = 8  # tried in one message
LONGEST = 200  # tokens; each cut reads the message again
_GOALS = frozenset({Act.BOOK, Act.MOVE, Act.CANCEL})
_ASIDES = frozenset({Act.OTHER_PERSON, Act.QUESTION})
_CHOOSING = (Awaiting.CHOICE, Awaiting.CONFIRMATION)
_WHOSE_HOUR = (Cue.HINT_MY_HOUR, Cue.HINT_THEIR_HOUR, Cue.HINT_HOUR_FOR)
_NO_GRUMBLE = (Cue.NO, Cue.UNABLE, Cue.HEDGE, Cue.WAIT, Cue.UNDECIDED, Cue.PERHAPS, Cue.OTHER_PERSON)
_NO_REMARK = (
    *(Cue.MOVE, Cue.CANCEL, Cue.RATHER, Cue.INSTEAD_OF, Cue.ADDS, Cue.OTHERWISE, Cue.WANT, Cue.MISTAKE),
    *(Cue.SESSIONS, Cue.PER_WEEK, Cue.EVERY, Cue.NTH_SESSION, Cue.NAME, Cue.GOES, Cue.ABSENT),
)


def split(whole: Intent, prepared: Prepared, read: Callable[[str], Intent], choosing: bool) -> Intent:
    """`whole` is the message read as one request, which stands unless each part makes a request alone."""
    message = prepared.message
    if message.has(*_WHOSE_HOUR) and (parts := _an_hour_each(whole, message, read)):
        return chained(parts)
    if whole.waiting and choosing:
        starts = {1, *(match.start for match in message.all(Cue.WAITS))}
        parts = _parts(message, starts, read, _takes_one_and_waits) or _waits_and_takes_one(message, read)
    elif choosing and (parts := _yes_and_another(whole, message, read)):
        return chained(parts)
    elif whole.doubt and choosing and message.has(Cue.COMMITS):  # "8 h c'est rude, je prends le 23"
        clause = message.span(message.clause(message.all(Cue.COMMITS)[-1].start))
        taken = read(message.text[clause.start :])
        return taken if taken.wish.options and not taken.doubt and whole.acts <= {Act.BOOK} else whole
    elif whole.session_number and choosing:
        starts = {match.start for match in message.all(Cue.NTH_SESSION, Cue.NTH_LINE)}
        parts = _parts(message, starts, read, lambda *both: all(each.session_number for each in both))
    elif whole.acts - _ASIDES == {Act.BOOK} and whole.wish.options[1:] and message.has(Cue.AND_ANOTHER):
        starts = {1, *(match.end - 1 for match in message.all(Cue.AND_ANOTHER))}
        parts = _bookings(_parts(message, starts, read, lambda *both: all(map(_is_dated, both))))
    elif whole.acts - _ASIDES == {Act.BOOK}:
        people = message.all(Cue.KIN, Cue.MYSELF, Cue.WHOSE)
        starts = {mention.start for mention in prepared.mentions} | {match.end - 1 for match in people}
        two = partial(_are_two_bookings, whole)
        parts = _bookings(_parts(message, starts, read, two)) if whole.wish or whole.then else []
    elif (Act.MOVE in whole.acts or message.has(Cue.MOVE)) and whole.acts <= _ASIDES | _GOALS:
        starts = {match.start for match in message.all(Cue.MOVE, Cue.CANCEL, Cue.BOOK)}
        parts = _parts(message, starts, read, _are_two_changes)
    else:
        return whole
    return chained(parts) if parts else whole


def after_remarks(
    whole: Intent, prepared: Prepared, read: Callable[[str], Intent], context: Context
) -> Intent:
    """Someone who thinks aloud and then decides means the decision: "17 h c'est juste, je prends 18 h"."""
    message = prepared.message
    if message.has(Cue.HINT_GRUMBLES) and (given := _gives_in(whole, message, read, context)):
        return given
    cue = Cue.TAKES if context.awaiting is Awaiting.CHOICE else Cue.CONCEDES
    for match in message.all(cue)[-1:]:
        remarks = range(1, match.start)
        if not remarks or _say_more(remarks, message) or whole.then or whole.waiting:
            break
        if whole.acts - {Act.BOOK, Act.DECLINE, Act.QUESTION} or set(whole.topics) - {Topic.OTHER}:
            break
        if cue is Cue.TAKES:
            taken = read(message.text[message.tokens[match.start].start :])
            one = len(taken.wish.options) == 1 and not taken.doubt and taken.acts <= {Act.BOOK}
            # In "jeudi c'est mieux, je prends 11 h", the remark gives the day.
            if one and taken.wish.options[0].at and (_is_dated(taken) or not _names_days(whole)):
                return taken
            objects = whole.shift or Act.DECLINE in whole.acts  # to an offer other than the one taken
            points = taken.ordinal or taken.appointment or (one and _is_dated(taken) and whole.shift)
            if objects and points and not taken.shift and taken.acts <= {Act.BOOK}:
                return taken
        elif context.awaiting is Awaiting.CONFIRMATION and len(message.sentence(match.start)) > len(remarks):
            rest = read(message.text[message.tokens[match.end - 1].end :])
            if rest.acts == {Act.CONFIRM} and not rest.wish and message.has(Cue.COMMITS):
                return rest
            if rest.acts <= {Act.CONFIRM, Act.CHAT} and not (rest.wish or rest.doubt) and whole.wish:
                # "Il manque le 26 mais ce n'est pas grave" asks for no 26th, so the same terms are put again.
                return Intent(courtesy=Courtesy.GREETING)
    return whole


def _gives_in(
    whole: Intent, message: Message, read: Callable[[str], Intent], context: Context
) -> Intent | None:
    """ "8 h c'est tôt mais bon, oui" and "oui, même si c'est tôt" agree, and ask for no other time."""
    if whole.acts & {Act.MEDICAL, Act.HUMAN, Act.STOP} or whole.topics or context.awaiting not in _CHOOSING:
        return None
    grumbles = message.all(Cue.HINT_GRUMBLES)
    first, last = min(m.start for m in grumbles), max(m.end for m in grumbles)
    after = [m for m in message.all(Cue.HINT_ALL_THE_SAME) if m.start >= last]
    end = len(message.tokens) - 1
    if before := [m for m in message.all(Cue.HINT_EVEN_THOUGH) if m.end <= first]:
        remarks, answer = range(before[0].end, end), range(1, before[0].start)
    elif joint := min(after, key=lambda m: (m.start, -m.end), default=None):
        remarks, answer = range(1, joint.start), range(joint.end, end)
        # "Tant pis, c'est bon" may be giving up.
        if message.within(joint.places, Cue.GIVES_UP) and not message.within(answer, Cue.YES, Cue.COMMITS):
            return None
    else:
        return None
    others = [at for at in remarks if not any(at in m.places for m in grumbles)]
    if _say_more(others, message) or message.within(others, *_NO_GRUMBLE) or message.tokens[end].word == "?":
        return None

    def part(places: range) -> Intent:
        return (
            read(message.text[message.span(places).start : message.span(places).stop]) if places else Intent()
        )

    said = part(answer if answer or not message.within([1], Cue.YES) else range(1, 2))
    if said.acts - {Act.CONFIRM} or (answer and not said.acts) or said.wish or said.topics:
        return None
    # The hour grumbled at must be the one that is agreed to. In a plan it is any of the lines.
    named = Intent() if context.shows_plan else part(range(remarks.start, first))
    if named.doubt or named.wish.excluded:
        return None
    return replace(said, wish=named.wish, courtesy=said.courtesy or Courtesy.GREETING)


def _an_hour_each(whole: Intent, message: Message, read: Callable[[str], Intent]) -> list[Intent]:
    """ "10 h 30 pour lui et 11 h pour moi"."""
    people: dict[int, tuple[Relation | None, str]] = {}
    for match in message.all(*reversed(_WHOSE_HOUR))[: 2 * MOST_CUTS]:
        if match.label is not Cue.HINT_HOUR_FOR:
            people[match.start] = Relation.SELF if match.label is Cue.HINT_MY_HOUR else Relation.OTHER, ""
        elif name := proper_name_at(message.tokens[match.end - 1].end, message):
            people[match.start] = None, message.text[name.start : name.stop]
    if len(people) != 2 or whole.acts - {Act.BOOK, Act.OTHER_PERSON} or whole.waiting:
        return []
    parts = _parts(message, set(people), read, lambda *both: all(map(_is_at_one_hour, both)))
    for at, (_, (relation, called)) in enumerate(sorted(people.items()) if parts else ()):
        relation = parts[at].relation if relation is Relation.OTHER and parts[at].relation else relation
        acts = {Act.BOOK} if relation in (None, Relation.SELF) else {Act.BOOK, Act.OTHER_PERSON}
        person = called or parts[at].person
        parts[at] = replace(parts[at], acts=frozenset(acts), relation=relation, person=person, then=None)
    return parts


def _is_at_one_hour(part: Intent) -> bool:
    whens = part.wish.options
    return len(whens) == 1 and bool(whens[0].at) and not (part.doubt or part.wish.excluded or part.shift)


def _say_more(remarks: Sequence[int], message: Message) -> bool:
    """Whether these words ask, change or name something, and so cannot be passed over."""
    tokens = [message.tokens[at] for at in remarks]
    named = any(token.word == "?" or CARE in token.keys or STAFF in token.keys for token in tokens)
    return named or bool(message.within(remarks, *_NO_REMARK))


def _waits_and_takes_one(message: Message, read: Callable[[str], Intent]) -> list[Intent]:
    """ "Liste d'attente pour le 21, et en attendant je prends vendredi"."""
    for match in message.all(Cue.TAKES)[-1:]:
        cut = message.tokens[match.start].start
        waits, takes = read(message.text[:cut]), read(message.text[cut:])
        if _takes_one_and_waits(takes, waits):
            return [takes, waits]
    return []


def _yes_and_another(whole: Intent, message: Message, read: Callable[[str], Intent]) -> list[Intent]:
    """ "Oui ! Et pour moi aussi, mardi". With no other person or day, an addition may change the visit."""
    if not (whole.adds or whole.relation) or not message.within([1], Cue.YES, Cue.FINE, Cue.COMMITS):
        return []
    joint = next((at for at, t in enumerate(message.tokens[:8]) if t.word == message.words.joiners[0]), None)
    if joint is None or message.has(Cue.RATHER, Cue.INSTEAD_OF, Cue.MISTAKE, Cue.CORRECTS, Cue.NO):
        return []
    cut = message.tokens[joint].start
    yes, rest = read(message.text[:cut]), read(message.text[cut:])
    care, dated = bool(rest.treatments or rest.candidates), _is_dated(rest)
    further = rest.adds or any(match.start == joint for match in message.all(Cue.HINT_AND_ONE))
    for_someone = rest.relation and further and (care or rest.wish or rest.beside or message.has(Cue.VISIT))
    another = for_someone or (rest.adds and dated and (care or rest.one_more))
    plain = yes.acts == {Act.CONFIRM} and not yes.wish and rest.acts <= {Act.BOOK, Act.OTHER_PERSON}
    return [yes, replace(rest, acts=rest.acts | {Act.BOOK})] if plain and another and not rest.then else []


def _bookings(parts: list[Intent]) -> list[Intent]:
    for at in range(1, len(parts)):  # "et pour moi vendredi" is the same treatment again
        if not (parts[at].treatments or parts[at].candidates):
            parts[at] = replace(parts[at], treatments=parts[at - 1].treatments, shift=None)
    if parts[1:] and not (parts[0].wish or parts[0].doubt):  # a time at the end is for both
        parts[0] = replace(parts[0], wish=parts[-1].wish)
    if parts and parts[0].sessions == len(parts):  # "deux rendez-vous, un lundi et un autre jeudi"
        parts[0] = replace(parts[0], series=False, sessions=None)
    return [replace(part, acts=part.acts | {Act.BOOK}) for part in parts]


def chained(requests: list[Intent]) -> Intent:
    first, *rest = requests
    following = [first.then, *rest] if first.then else rest
    return replace(first, then=chained(following)) if following else first


def _parts(
    message: Message, starts: set[int], read: Callable[[str], Intent], apart: Callable[[Intent, Intent], bool]
) -> list[Intent]:
    start, parts = 0, list[Intent]()
    for cut in islice(_cuts(message, starts), MOST_CUTS if len(message.tokens) <= LONGEST else 0):
        first, rest = read(message.text[start : cut.start]), read(message.text[cut.stop :])
        if apart(first, rest):
            parts[-1:], start = [first, rest], cut.stop
    return parts


def _cuts(message: Message, starts: set[int]) -> Iterator[range]:
    """The last joint between each of these tokens and the next."""
    for start, end in pairwise(sorted(starts)):
        words = [(at, message.tokens[at].word) for at in range(start, end)]
        joints = [at for at, word in words if word in (",", ".", "?", *message.words.joiners[:2])]
        if joints and not message.within(range(joints[-1], end), Cue.OTHERWISE):
            yield message.span(joints[-1:])


def _are_two_bookings(whole: Intent, first: Intent, second: Intent) -> bool:
    ours, theirs = ({*part.treatments, *part.candidates} for part in (first, second))
    if ours and ours <= set(whole.replaces) - set(whole.treatments):  # taken back
        return False
    another = bool(second.relation or (second.person and (first.relation or first.person)))
    named = bool(ours or first.relation or first.person) and (another or not theirs <= ours)
    people = (first.relation or first.person) and another and not (first.then or second.then)
    # "Un drainage pour moi et un botox pour ma mère" needs no days to tell them apart.
    one_each = people and ours and theirs and ours != theirs and ours | theirs == set(whole.treatments)
    return bool(one_each) or (named and _is_dated(first) and _is_dated(second))


def _are_two_changes(first: Intent, second: Intent) -> bool:
    """ "Annulez mardi et décalez jeudi à vendredi": each says which appointment, or which treatment."""

    def which(part: Intent) -> tuple[object, ...]:
        care = part.appointment_treatments or part.treatments
        return part.appointment, care, part.the_other, part.relation, part.session_number

    def complete(part: Intent) -> bool:
        if part.acts & _GOALS == {Act.BOOK}:
            return bool(part.treatments) and _is_dated(part) and part.treatments != first.treatments
        return len(part.acts & _GOALS) == 1 and any(which(part))

    moves = Act.MOVE in first.acts | second.acts
    return moves and complete(first) and complete(second) and which(first) != which(second)


def _takes_one_and_waits(first: Intent, second: Intent) -> bool:
    """ "Je prends le 30, mais prévenez-moi si une place se libère avant"."""
    takes = Act.CONFIRM in first.acts or first.ordinal or first.wish.options
    return bool(takes and second.waiting) and not first.waiting and Act.DECLINE not in first.acts


def _is_dated(part: Intent) -> bool:
    return _names_days(part) and not part.doubt


def _names_days(part: Intent) -> bool:
    return any(when.names_days for when in part.wish.options)
