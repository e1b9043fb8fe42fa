"""What the judge of roles sees: named facts about each time phrase, and about each pair of them."""

from collections.abc import Iterable, Iterator, Sequence

from adapters.readers.builtin.text.cues import Cue
from adapters.readers.builtin.text.message import REACH, Message
from adapters.readers.builtin.text.patterns import CARE
from adapters.readers.builtin.times.doubts import compete
from adapters.readers.builtin.times.roles import Phrase, Role
from adapters.readers.builtin.times.terms import Kind

RULE = "rule"  # starts each clue that gives the rules' own opinion
NEAR = 7  # tokens
_REQUESTS = (Cue.BOOK, Cue.MOVE, Cue.WANT, Cue.RATHER, Cue.SUITS)
_TONE = (Cue.MOVE, Cue.MOVES_IT, Cue.CANCEL, Cue.ABSENT, Cue.HELD, Cue.POINTS_BACK, Cue.OTHER_DAY, Cue.OTHERS)


class Clues:
    def __init__(self, phrases: Sequence[Phrase], message: Message, errand: str) -> None:
        """`errand` is what the message is for, since the same words ask for a day or give it up."""
        self._phrases, self._message, self._errand = phrases, message, errand
        self._timed = {at for phrase in phrases for at in range(phrase.start, phrase.end)}
        self._shapes = [_shape(phrase) for phrase in phrases]
        self._standings = [self._standing(phrase) for phrase in phrases]

    def of_message(self) -> list[str]:
        tone = [f"says {cue}" for cue in _TONE if self._message.has(cue)]
        ruled = any(phrase.role is Role.WANTED for phrase in self._phrases)
        return self._by_errand(["message", f"{RULE} wants {ruled}", f"phrases {len(self._phrases)}", *tone])

    def of_phrase(self, at: int) -> list[str]:
        return [*self._by_errand(self._placing(at)), *self._wording(self._phrases[at])]

    def of_pair(self, one: int, other: int) -> list[str]:
        first, second, message = self._phrases[one], self._phrases[other], self._message
        shapes = f"{self._shapes[one]} {self._shapes[other]}"
        kinds = f"{self._shapes[one][0]} {self._shapes[other][0]}"
        between = range(first.end, second.start)
        together = second.start in message.sentence(first.end - 1)
        gap = (
            "clause" if second.start in message.clause(first.end - 1) else "sentence" if together else "apart"
        )
        offered = message.within(between[-NEAR:], Cue.OTHERWISE)
        joint = second.terms[0].link or ("or" if offered else "none")
        days = [[term.facts.items() for term in p.terms if term.kind is Kind.DAY] for p in (first, second)]
        if any(a <= b or b <= a for a in days[0] for b in days[1]):
            joint = "repeat"
        found = self._by_errand([f"pair {kinds} {joint}"])
        found += [f"pair {shapes} {joint}", f"pair {kinds} {joint} {gap}"]
        found += [f"pair {kinds} {joint} standing {self._standings[one]} {self._standings[other]}"]
        found += [f"pair {kinds} {joint} over {self._told(between[-REACH:])}"]
        found += self._by_errand([f"compete {compete(first, second, message)} {kinds}"])
        if other == one + 1:
            found += [f"{RULE} pair {first.role.name} {second.role.name} {kinds}", f"next {kinds} {gap}"]
            if len(between) <= 3:
                words = " ".join(map(self._word, between))
                found += [f"joined {words}", f"joined {kinds} {words}", f"joined {joint} closely"]
            if len(between) <= REACH:
                found += [f"between {cue}" for cue in self._cues(between)]
        return found

    def _by_errand(self, clues: Iterable[str]) -> list[str]:
        return [each for clue in clues for each in (clue, f"{clue} in {self._errand}")]

    def _placing(self, at: int) -> Iterator[str]:
        """Where the phrase stands among the requests, and among the other times."""
        phrase, message, shape = self._phrases[at], self._message, self._shapes[at]
        first, standing = phrase.terms[0], self._standings[at]
        yield from (f"{RULE} {phrase.role.name}", f"{RULE} {phrase.role.name} {phrase.cue} {phrase.told}")
        yield from ("phrase", f"shape {shape}", f"link {first.link}", f"bound {first.bound} {shape[0]}")
        yield from (f"standing {standing}", f"opens {self._word(phrase.start, timed=True)}")
        kind = Kind.DAY if phrase.names(Kind.DAY) else Kind.HOUR
        rivals = [n for n, each in enumerate(self._phrases) if n != at and each.names(kind)]
        order = f"{kind.name} {any(n < at for n in rivals)} {any(n > at for n in rivals)}"
        yield from (f"order {order}", f"order {order} {standing}", f"{RULE} {phrase.role.name} {order}")
        for side, some in (
            ("earlier", [n for n in rivals if n < at]),
            ("later", [n for n in rivals if n > at]),
        ):
            if some:
                yield f"{side} {max(self._standings[n] for n in some)} {standing}"
        for cue in (Cue.MOVE, Cue.BOOK, Cue.HELD):
            if found := message.all(cue):
                yield f"{'after' if found[-1].start < phrase.start else 'before'} the last {cue} {order}"
        yield from (f"touches left {cue}" for cue in self._cues([phrase.start - 1]))
        yield from (f"touches right {cue}" for cue in self._cues([phrase.end]))

    def _standing(self, phrase: Phrase) -> int:
        """How much its sentence looks like the request, from 0 to 3."""
        message, last = self._message, phrase.end - 1
        clause, sentence = message.clause(last), message.sentence(last)
        named = message.names_care(sentence)
        asks = message.tokens[sentence.stop].word == "?"
        close = message.within(clause, *_REQUESTS) or message.names_care(clause)
        return bool(close) + bool(named or message.within(sentence, Cue.BOOK, Cue.MOVE)) + asks

    def _wording(self, phrase: Phrase) -> Iterator[str]:
        message, start, end = self._message, phrase.start, phrase.end
        opening, closing = message.clause(start), message.clause(end - 1)
        left, right = range(opening.start, start)[-NEAR:], range(end, closing.stop)[:NEAR]
        earlier = range(max(0, left.start - NEAR), left.start)
        later = range(right.stop, min(len(message.tokens), right.stop + NEAR))
        word = self._word
        yield from (f"-1 {word(start - 1)}", f"-2 {word(start - 2)} {word(start - 1)}")
        yield from (
            f"+1 {word(end)}",
            f"+2 {word(end)} {word(end + 1)}",
            f"around {word(start - 1)} {word(end)}",
        )
        yield from (
            f"lead {word(start - 1)} {word(start, timed=True)}",
            f"clause opens {word(opening.start)}",
        )
        for side, places in (("left", left), ("right", right), ("earlier", earlier), ("later", later)):
            yield from (f"{side} {each}" for each in dict.fromkeys(map(word, places)))
            yield from (f"{side} cue {cue}" for cue in self._cues(places))
        for side, places in (("left", left), ("right", right)):
            yield f"{side} tells {self._told(places)}"
        yield from (
            f"alone {not left} {not right}",
            f"first {start == 1} {word(start, timed=True)} {word(end)}",
        )
        yield from (f"facts {' '.join(sorted(term.facts))}" for term in phrase.terms[:1])

    def _told(self, places: range) -> int:
        """How many words here are about something else, up to three."""
        message = self._message
        told = [at for at in message.unexplained(places) if at not in self._timed and not self._cues([at])]
        return min(sum(self._word(at) not in message.words.common for at in told), 3)

    def _word(self, at: int, timed: bool = False) -> str:
        if not 0 <= at < len(self._message.tokens):
            return "."
        token = self._message.tokens[at]
        if CARE in token.keys or (at in self._timed and not timed):
            return CARE if CARE in token.keys else "@time"
        return next((slot for slot in ("{weekday}", "{month}", "{day}") if slot in token.values), token.word)

    def _cues(self, places: Iterable[int]) -> list[Cue]:
        return self._message.cues_at(places)


def _shape(phrase: Phrase) -> str:
    """A day, a wider stretch, a limit or an hour; the first letter says which."""
    days = [term for term in phrase.terms if term.kind is Kind.DAY]
    if not days:
        first = phrase.terms[0]
        return "hour " + ("limit" if first.bound else "exact" if "hour" in first.facts else "part")
    facts, hour = days[0].facts, " and hour" * phrase.names(Kind.HOUR)
    if days[0].relative:
        return f"relative{hour}"
    if days[0].bound not in (None, "about"):
        return f"limit{hour}"
    if not facts.keys() & {"weekday", "day", "days"} or "span" in facts:
        return f"stretch{hour}"
    return f"day {'dated' if phrase.precise else facts.get('which', 'named')}{'s' * (len(days) > 1)}{hour}"
