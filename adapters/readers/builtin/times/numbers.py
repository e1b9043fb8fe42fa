"""Whether a bare number is a day, an hour or neither."""

from adapters.readers.builtin.text.cues import Cue
from adapters.readers.builtin.text.message import Message
from adapters.readers.builtin.text.patterns import CARE
from adapters.readers.builtin.times.terms import Kind, Term, Value


def settle_numbers(phrase: list[Term], message: Message) -> list[Term]:
    """Bare numbers become days or hours, as their neighbours suggest, or are dropped."""
    for at in reversed(range(len(phrase) - 1)):  # "15 ou 16 h", "du 18 au 22 janvier"
        term, following = phrase[at], phrase[at + 1]
        english = message.words.language == "en" and not (following.link or following.bound)
        if is_a_word(term.start, message):
            continue
        if term.kind is Kind.NUMBER and english and term.hint != "day" and at == 0:
            _become(term, "hour")  # "two in the afternoon", "nine tomorrow"
        elif term.kind is Kind.NUMBER and following.facts.keys() == {"part"} and _is_a_date(term, following):
            _become(term, "day")
        elif _opens_hours(term, following, message):
            _become(term, "hour")
        elif term.kind is Kind.NUMBER and following.link and not following.bound and term.hint != "day":
            after_weekday = at > 0 and "weekday" in phrase[at - 1].facts and not (term.hint or term.bound)
            opens_range = term.bound == "from" or term.hint == "range" or "part" in phrase[-1].facts
            # No run of days goes "12-2".
            opens_range |= int(following.facts.get("number", 12)) < 8 <= int(term.facts["number"]) <= 12
            from_to = following.kind is Kind.NUMBER and following.link == "to" and opens_range
            if "day" in following.facts or (term.hint == "list" and following.kind is Kind.NUMBER):
                _become(term, "day")
            elif from_to or ("hour" in following.facts and not (after_weekday and following.hint == "hour")):
                _become(term, "hour")
    for at, (before, term) in enumerate(zip([None, *phrase], phrase, strict=False)):
        if term.kind is Kind.NUMBER:
            if term.link and at > 1 and "hour" in phrase[at - 2].facts and "day" not in phrase[at - 1].facts:
                term.hint = term.hint or "hour"  # "9:30 Monday or 2 on Tuesday"
            _become(term, _guess(term, before, message))
    return [term for term in phrase if term.kind is not Kind.NUMBER]


def _is_a_date(term: Term, part: Term) -> bool:
    """ "23 matin" can be no hour."""
    return part.end == term.end + 1 and not (term.hint or term.bound) and int(term.facts["number"]) > 19


def _opens_hours(term: Term, following: Term, message: Message) -> bool:
    """ "From 2 until 5", "9 till 12", "2 to 4"."""
    if not term.kind is following.kind is Kind.NUMBER or "day" in (term.hint, following.hint):
        return False
    clock = (
        message.words.language == "en" and max(int(each.facts["number"]) for each in (term, following)) <= 12
    )
    dashed = message.tokens[following.start].word == "-" and not message.within([term.start - 1], Cue.SUITS)
    spans = following.bound == "until" or (following.link == "to" and not dashed)
    return (term.bound, following.bound) == ("from", "until") or (clock and spans and not term.link)


def is_a_word(at: int, message: Message) -> bool:
    """As in "a peel 4 thurs"."""
    after_a_thing = CARE in message.tokens[at - 1].keys or message.within([at - 1], Cue.VISIT, Cue.BOOK)
    before_a_thing = message.within([at + 1], Cue.OWN)
    return bool(after_a_thing or before_a_thing) and message.tokens[at].word in message.words.aliases


def _guess(term: Term, before: Term | None, message: Message) -> Value | None:
    following = message.tokens[term.end]
    if not term.hint and is_a_word(term.end - 1, message):
        return None
    if not term.hint and (CARE in following.keys or message.within([term.end], Cue.VISIT)):  # "1 rdv"
        return None
    if len(message.tokens) == 3:  # the number is the whole message
        return "hour" if int(term.facts["number"]) <= 19 else "day"
    if before is None or before.kind is Kind.NUMBER:
        # "À deux pas" is not a time: an hour is followed by grammar, not by a noun.
        counts_something = (
            following.word.isalpha()
            and (not message.words.knows(following.word) or message.typed(term.end).endswith("s"))
            and following.word not in message.words.common
            and not message.within([term.end], Cue.SUITS, Cue.THANKS, Cue.FINE, Cue.BREAK, Cue.BECAUSE)
        )
        swapped = message.within((term.start - 1, term.end), Cue.INSTEAD_OF)  # "11 instead of 3"
        hint = term.hint or ("hour" if swapped else None)
        return None if counts_something and hint != "day" else hint
    if term.hint:
        return term.hint
    if term.link:
        return "hour" if before.kind is Kind.HOUR else "day" if "day" in before.facts else None
    if before.kind is Kind.HOUR:
        too_early = "morning" in str(before.facts.get("part")) and int(term.facts["number"]) < 7
        return None if "hour" in before.facts or too_early else "hour"
    if "weekday" in before.facts and "day" not in before.facts:
        twelve_hour_clock = message.words.language == "en" and int(term.facts["number"]) <= 12
        return "hour" if twelve_hour_clock or term.bound else "day"
    return "hour"


def _become(term: Term, name: Value | None) -> None:
    number = int(term.facts["number"])
    if name == "day" and 1 <= number <= 31:
        term.kind, term.facts = Kind.DAY, {"day": number}
    elif name == "hour" and 1 <= number <= 22:
        term.kind, term.facts = Kind.HOUR, {"hour": number}
    elif name == "hour" and 100 <= number < 2200 and number % 100 in (0, 15, 30, 45):  # "at 1030"
        term.kind, term.facts = Kind.HOUR, {"hour": number // 100, "minute": number % 100}
