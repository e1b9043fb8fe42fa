"""Tells the times asked for from those that are only part of the story.

"Mon train arrive mardi à 9 h 40, auriez-vous 11 h ?" asks for eleven, and takes only its day from the story.
"""

from itertools import pairwise, takewhile

from adapters.readers.builtin.text.cues import Cue
from adapters.readers.builtin.text.message import REACH, Message
from adapters.readers.builtin.text.patterns import CARE
from adapters.readers.builtin.times.limits import apply_limits
from adapters.readers.builtin.times.roles import Phrase, Role
from adapters.readers.builtin.times.terms import Kind

_SAYS_NOTHING = (Cue.FILLER, Cue.GREETING, Cue.THANKS, Cue.YES, Cue.FINE, Cue.NO, Cue.CORRECTION)


def weigh(phrases: list[Phrase], message: Message) -> list[Phrase]:
    _find_second_choices(phrases, message)
    for phrase in phrases:
        if phrase.role is Role.WANTED and not phrase.cue and _in_a_story(phrase, message):
            phrase.role, phrase.told = Role.STORY, True
    for match in message.all(Cue.NOT_THEN)[:3]:  # "l'aide ménagère vient le lundi, donc pas ce jour-là"
        for phrase in [p for p in phrases if p.end <= match.start and p.role in (Role.STORY, Role.EVENT)][
            -1:
        ]:
            phrase.role, phrase.cue = Role.REFUSED, Cue.UNABLE
    _find_destination(phrases, message)
    _find_held(phrases, message)
    apply_limits(phrases, message)
    _widen_to_its_week(phrases, message)
    phrases = _corrected(_pinned(phrases, message), message)
    _withdraw(phrases)
    _borrow(phrases)
    return phrases


def _find_second_choices(phrases: list[Phrase], message: Message) -> None:
    """ "Jeudi aussi", "si c'est pris, vendredi": the time stands beside the one before it."""
    for first, second in pairwise(phrases):
        if not first.role is second.role is Role.WANTED:
            continue
        following = range(second.end, min(message.clause(second.end - 1).stop, second.end + 5))
        leading = range(max(first.end, second.start - 3), second.start)
        compared = message.within(leading, Cue.THAN) and message.within(
            message.leading(first.start, 2), Cue.AS_WELL
        )
        offered = message.within(leading, Cue.FAILING_THAT, Cue.PERHAPS)
        plain = second.cue or len(message.unexplained(following, *Cue)) <= 2
        if plain and (message.within(following, Cue.AS_WELL) or offered or compared):
            first.cue, second.cue = first.cue or Cue.SUITS, second.cue or Cue.OTHERWISE
            second.terms[0].link = "or"


def _in_a_story(phrase: Phrase, message: Message) -> bool:
    clause = message.clause(phrase.end - 1)
    said = clause[1:] if message.within(clause[:1], Cue.BREAK) else clause
    rest = message.unexplained(said, *_SAYS_NOTHING, Cue.OTHERWISE, Cue.VISIT, Cue.RATHER)
    words = [message.tokens[at] for at in rest if at not in message.timed]
    if any(CARE in token.keys for token in words):
        return False
    return sum(token.word not in message.words.small and token.word.isalpha() for token in words) > 1


def _find_destination(phrases: list[Phrase], message: Message) -> None:
    """A time followed by "à la place" is the new one, even straight after "mon rendez-vous"."""
    if not any(phrase.role is Role.WANTED for phrase in phrases):
        for phrase in [p for p in phrases if p.role is Role.HELD and p.cue in (Cue.MOVE, Cue.HELD)][-1:]:
            if message.within([phrase.end], Cue.RATHER):
                phrase.role, phrase.cue = Role.WANTED, Cue.ONTO


def _find_held(phrases: list[Phrase], message: Message) -> None:
    """A move names the old time somehow, if only as the day that no longer suits."""
    if any(phrase.role is Role.HELD for phrase in phrases):
        return
    if not message.has(Cue.MOVE, Cue.CANCEL, Cue.ABSENT, Cue.HELD, Cue.MOVES_IT):
        return
    told = [phrase for phrase in phrases if phrase.role is not Role.ASIDE]
    for phrase in told[:1]:
        first = phrase.terms[0]
        one_day = sum(term.kind is Kind.DAY for term in phrase.terms) == 1 and not first.bound
        changes = message.all(Cue.MOVE, Cue.CANCEL)
        announced = bool(changes) and all(change.start >= phrase.end for change in changes)
        if phrase.role is Role.WANTED:
            rivals = [p for p in told[1:] if p.role is Role.WANTED and p.names(first.kind)]
            between = range(phrase.end, rivals[0].start + 1) if rivals else range(0)
            alternative = message.within(between[-5:], Cue.OTHERWISE, Cue.ALSO)
            outranked = any(not phrase.cue or rival.cue is Cue.ONTO for rival in rivals[:1])
            gives_way = bool(changes) and outranked and phrase.cue is not Cue.ONTO and not alternative
        elif phrase.role is Role.REFUSED:
            gives_way = phrase.cue is not Cue.EXCEPT or announced
        else:
            gives_way = announced or (
                phrase.role is Role.STORY and bool(changes or message.has(Cue.ABSENT)) and len(told) > 1
            )
        if one_day and gives_way and first.facts.get("which") != "every":
            phrase.role = Role.HELD


def _widen_to_its_week(phrases: list[Phrase], message: Message) -> None:
    """ "Back on 1 February, can you fit me in that week?" asks for more than the 1st."""
    for match in message.all(Cue.POINTS_BACK)[:1]:
        weekly = any(message.tokens[at].word in ("week", "semaine") for at in match.places)
        dated = [phrase for phrase in phrases if phrase.names(Kind.DAY)]
        if not (weekly and dated) or dated[-1].end > match.start or message.has(Cue.NOT_THEN, Cue.MOVE):
            return
        last = dated[-1]
        lone = len(last.terms) == 1 and "day" in last.terms[0].facts and not last.terms[0].bound
        refused = message.within(message.clause(match.start), Cue.UNABLE, Cue.BUSY, Cue.EXCEPT)
        if lone and last.role in (Role.WANTED, Role.STORY) and not refused:
            last.terms[0].facts["span"] = "week"


def _pinned(phrases: list[Phrase], message: Message) -> list[Phrase]:
    """In "samedi matin, le 27", the date says which Saturday."""
    for first, second in pairwise(phrases):
        days = [term for term in first.terms if term.kind is Kind.DAY]
        date = second.terms[0]
        apposed = len(days) == 1 and second.start == first.end + 1 and message.tokens[first.end].word == ","
        if (
            not apposed
            or (first.role is Role.HELD and second.cue is Cue.SUITS)
            or date.link
            or date.bound
            or days[0].bound
        ):
            continue
        if second.role is Role.REFUSED and first.role is not Role.REFUSED:
            continue
        listed = sum(term.kind is Kind.DAY for term in second.terms) > 1
        for named, dated in ((days[0].facts, date.facts), (date.facts, days[0].facts)):
            fixed = "day" in dated or ("days" in dated and "from_anchor" not in dated and not listed)
            if named.keys() == {"month"} and dated.keys() - {"span"} == {"day"} and not listed:
                # "En juillet, le 20"
                days[0].facts = named | dated
                second.terms.pop(0)
                break
            if named.keys() - {"which", "then"} == {"weekday"} and fixed and "weekday" not in dated:
                days[0].facts = dated | {"weekday": named["weekday"]}
                second.terms.pop(0)
                if listed:  # "un mercredi après-midi, le 2 ou le 9"
                    others = list(takewhile(lambda term: term.kind is Kind.DAY, second.terms))
                    at = first.terms.index(days[0]) + 1
                    first.terms[at:at], second.terms = others, second.terms[len(others) :]
                break
    return [phrase for phrase in phrases if phrase.terms]


def _corrected(phrases: list[Phrase], message: Message) -> list[Phrase]:
    """In "mardi… non pardon, mercredi", the second takes the place of the first."""
    for old, new in pairwise(phrases):
        if new.start - old.end > 8 or not _is_a_correction(old, new, message):
            continue
        if old.role is not Role.WANTED and message.within([new.end], Cue.RATHER):
            continue  # "can't do tomorrow, sorry, Friday instead"
        # In "Wednesday no Thursday at nine", the "no" turns down what came before it.
        spoken = (
            new.start == old.end + 1
            and new.cue is Cue.EXCEPT
            and all(p.terms[0].is_one_day for p in (old, new))
        )
        spoken = spoken and old.role is Role.WANTED and "which" not in new.terms[0].facts
        if new.role is old.role or spoken or (not new.cue and old.role is not Role.REFUSED):
            new.role, new.cue, new.terms[0].link = old.role, old.cue, None
            old.terms = [term for term in old.terms if not new.names(term.kind)]
    return [phrase for phrase in phrases if phrase.terms]


def _is_a_correction(old: Phrase, new: Phrase, message: Message) -> bool:
    """The sign may also follow it: "14 h… 15 h pardon", or the star of "17 h*"."""
    between = range(old.end, min(new.start + 1, old.end + REACH))
    said = [at for at in between if at not in message.timed]  # the "no" of "no later than" corrects nothing
    if message.within(said, Cue.CORRECTION):
        return True
    if not old.terms or message.clause(new.start).start != new.start or new.terms[0].link in ("or", "and"):
        return False
    span = message.span([new.start, new.end - 1])
    starred = message.text.count("*") == 1 and "*" in message.text[span.start - 1 : span.stop + 1]
    rest = range(new.end, message.sentence(new.start).stop)
    excused = message.within(rest, Cue.CORRECTION) and not message.unexplained(rest, Cue.CORRECTION)
    return starred or bool(excused and old.role is Role.WANTED and not message.within(rest, Cue.NO))


def _withdraw(phrases: list[Phrase]) -> None:
    """A day asked for and then ruled out, or named as the one to leave, is no longer asked for."""
    for asked, refused in pairwise(phrases):
        same = [term.facts for term in asked.terms] == [term.facts for term in refused.terms]
        left = refused.role is Role.REFUSED or (refused.role is Role.HELD and refused.cue is Cue.MOVE)
        if same and left and asked.role is Role.WANTED and not asked.terms[0].bound:
            asked.role = Role.ASIDE


def _borrow(phrases: list[Phrase]) -> None:
    """The story supplies only what the request leaves out."""
    wanted = [phrase for phrase in phrases if phrase.role is Role.WANTED]
    stories = [phrase for phrase in phrases if phrase.role is Role.STORY]
    for phrase in stories:
        if phrase.terms[0].bound == "until":  # "ma voiture est au garage jusqu'à mardi"
            phrase.role = Role.ASIDE if any(p.precise for p in wanted) else Role.REFUSED
    stories = [phrase for phrase in stories if phrase.role is Role.STORY]
    if not wanted:
        for phrase in stories[-1:]:
            phrase.role = Role.WANTED
        wanted, stories = stories[-1:], stories[:-1]
    if not any(phrase.names(Kind.DAY) for phrase in wanted):
        # Busy "jeudi matin" and asking for "l'après-midi" is asking for Thursday's.
        busy = [p for p in phrases if wanted and p.cue is Cue.BUSY and p.names(Kind.HOUR)]
        for phrase in [each for each in busy + stories if each.names(Kind.DAY)][-1:]:
            if not any(term.facts.get("which") == "every" for term in phrase.terms) or phrase in stories:
                phrase.terms = [term for term in phrase.terms if term.kind is Kind.DAY]
                phrase.role = Role.WANTED
    _borrow_week(wanted, stories)
    if not any(phrase.names(Kind.HOUR) for phrase in wanted):
        for phrase in stories:
            if not phrase.names(Kind.DAY) and phrase.terms[0].bound in (
                "after",
                "since",
                "before",
                "between",
            ):
                phrase.role = Role.WANTED


def _borrow_week(wanted: list[Phrase], stories: list[Phrase]) -> None:
    """In "la semaine prochaine je suis de garde, il me reste le jeudi", the story says which Thursday."""
    days = [term.facts for phrase in wanted for term in phrase.terms if term.kind is Kind.DAY]
    if days and all(
        facts.keys() - {"which"} == {"weekday"} and facts.get("which") != "next" for facts in days
    ):
        for phrase in stories:
            week = len(phrase.terms) == 1 and phrase.terms[0].facts.keys() == {"weeks", "span"}
            if week and phrase.start < wanted[0].start and phrase.terms[0].facts["weeks"]:
                phrase.role = Role.WANTED
