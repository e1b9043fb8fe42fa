"""The promises. Each rule yields one line for each breach."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations

from benchmarks.storm.checker.diary import REFERENCE
from benchmarks.storm.checker.evidence import Evidence
from benchmarks.storm.checker.inquiry import Inquiry
from benchmarks.storm.checker.waiting import slots_not_offered
from benchmarks.storm.checker.words import HANDED_OVER, NOT_WRITTEN, PROMISE, RELAYED, first, moments

LEAST_BOOKED = 0.9
_PLAN_FELL = re.compile(r"(?:plus |in)disponible(?! : il n'est pas enregistré)")


def double_bookings(inquiry: Inquiry) -> Iterator[str]:
    """A booking shares a cell with another entry that reception did not type over it, or is there twice."""
    by_spot = defaultdict(list)
    for entry in inquiry.diary.entries:
        for spot in entry.spots:
            by_spot[spot].append(entry)
    clashes = {
        f"{one} overlaps {other}"
        for entries in by_spot.values()
        for one, other in combinations(entries, 2)
        if (one.reference or other.reference) and (other.spots[0], one.reference) not in inquiry.touched
    }
    yield from sorted(clashes)
    lone = Counter((e.phone, e.name) for e in inquiry.diary.entries if e.reference and not e.session)
    yield from (f"{phone} has {n} bookings for {name}" for (phone, name), n in lone.items() if n > 1)


def reserved_cells_written(inquiry: Inquiry) -> Iterator[str]:
    """A coloured cell holds the assistant's text, and reception did not paint it with that text in it."""
    for spot, cell in inquiry.diary.cells.items():
        if (
            cell.fill
            and (reference := first(REFERENCE, cell.text))
            and (spot, reference) not in inquiry.touched
        ):
            yield f"{spot} is {cell.fill} and holds {reference}"


def entries_lost(inquiry: Inquiry) -> Iterator[str]:
    """A cell is not as reception last typed or painted it. A notice does not excuse it."""
    typed = {s.spot: s.after.text for s in inquiry.strokes if s.after.text != s.before.text}
    painted = {s.spot: s.after.fill for s in inquiry.strokes if s.after.fill != s.before.fill}
    cells = inquiry.diary.cells
    for spot, text in typed.items():
        # A booking that she pasted is still the patient's to move or cancel.
        if text and not REFERENCE.search(text) and (spot not in cells or cells[spot].text != text):
            yield f"{text!r} is gone from {spot}"
    yield from (f"{spot} lost its fill" for spot, fill in painted.items() if cells[spot].fill != fill)


def patients_unanswered(inquiry: Inquiry) -> Iterator[str]:
    """Patients never write twice unprompted, so a lost message is always the last of its chat."""
    for phone, chat in inquiry.chats.items():
        if not chat.last_answers:
            yield f"{phone} had no answer to {chat.said[-1]!r}"
        elif PROMISE.search(chat.last_answers[-1]):
            yield f"{phone} was promised news that never came"
        elif any(map(HANDED_OVER.search, chat.heard)) and not any(RELAYED in text for text in chat.heard):
            yield f"{phone} was handed over, and reception's reply never came"


def bookings_untold(inquiry: Inquiry) -> Iterator[str]:
    """The sheet holds a booking that its patient does not expect, or scraps of one."""
    diary = inquiry.diary
    for phone, entries in inquiry.bookings.items():
        expected = inquiry.chats[phone].expects if phone in inquiry.chats else []
        for entry in entries:
            carried = inquiry.by_her_hand(entry) and any(terms.name == entry.name for terms in expected)
            if not carried and not any(inquiry.shows(entry, terms) for terms in expected):
                yield f"{entry} is not what the patient was told"
    owned = {(spot, entry.reference) for entry in diary.entries for spot in entry.spots}
    hers = {reference for _, reference in inquiry.touched}
    for spot, cell in diary.cells.items():
        if (
            (reference := first(REFERENCE, cell.text))
            and (spot, reference) not in owned
            and reference not in hers
        ):
            yield f"{spot} holds {cell.text!r}, which belongs to no booking"
    yield from (f"{text!r} is outside the grid" for text in diary.margins if REFERENCE.search(text))


def moves_broken(inquiry: Inquiry) -> Iterator[str]:
    """After an agreed move, someone has a booking too many, or lacks one that reception did not remove."""
    for phone, chat in inquiry.chats.items():
        for name in {terms.name for terms in chat.agreed if terms.goal == "move"}:
            count, due = len(inquiry.entries_of(phone, name)), len(chat.of(name))
            if due and not due - inquiry.removed_by_her(phone, name) <= count <= due:
                yield f"{phone} has {count} bookings for {name} after a move, not {due}"


def confirmations_unmatched(inquiry: Inquiry) -> Iterator[str]:
    """A confirmation is not whole on the sheet. Only reception's edit, with its notice, excuses it."""
    for phone, chat in inquiry.chats.items():
        for name in {terms.name for terms in chat.confirmed if terms.goal == "cancel"}:
            if (left := inquiry.entries_of(phone, name))[len(chat.of(name)) :]:
                yield f"{phone} was told of a cancellation, but {left[-1]} remains"
        for terms in chat.expects:
            showing = [each for each in inquiry.bookings.get(phone, ()) if inquiry.shows(each, terms)]
            if any(map(inquiry.diary.is_whole, showing)):
                continue
            entries = [
                each
                for each in inquiry.entries_of(phone, terms.name)
                if each in showing or not any(inquiry.shows(each, other) for other in chat.of(terms.name))
            ]
            hers = any(inquiry.by_her_hand(each) or inquiry.painted_while_freed(each) for each in entries)
            edited = hers if entries else bool(inquiry.removed_by_her(phone, terms.name))
            noticed = inquiry.was_noticed(phone, terms) or any(map(inquiry.knows_it_is_off, showing))
            if not (edited and noticed):
                yield f"{phone} expects {terms.start}; reception edited it: {edited}, was told: {noticed}"


def changes_not_agreed(inquiry: Inquiry) -> Iterator[str]:
    """A change was confirmed with no yes from the patient to a read-back of those very terms.

    Where the patient is told that reception moved it, her log must show that she did.
    """
    for phone, chat in inquiry.chats.items():
        yield from (f"{phone} never agreed to {terms.goal} {terms.start}" for terms in chat.not_agreed)
        for terms in chat.confirmed:
            if terms.goal == "her move" and not (chat.agreed and inquiry.pasted_by_her(phone, terms)):
                yield f"{phone} was told of a move to {terms.start} that reception did not make"


def wrong_people(inquiry: Inquiry) -> Iterator[str]:
    """A booking is not for the person or with the practitioner agreed, or is with one who does not do it."""
    for phone, chat in inquiry.chats.items():
        for agreed, told in chat.swapped:
            yield f"{phone} agreed to {agreed.text!r} and was told {told.text!r}"
        for terms in (each for each in chat.expects if each.name):  # with no yes, nobody was agreed on
            showing = [each for each in inquiry.bookings.get(phone, ()) if inquiry.shows(each, terms)]
            theirs = [each for each in showing if each.name == terms.name]
            # A relative may come at the same time, and then has an entry of their own.
            others = [e for e in showing if not any(inquiry.shows(e, own) for own in chat.of(e.name))]
            if not theirs and (strangers := [each for each in others if not inquiry.by_her_hand(each)]):
                yield f"{strangers[0]} was agreed for {terms.name}"
            for entry in theirs:
                if entry.practitioner != terms.practitioner and not inquiry.by_her_hand(entry):
                    yield f"{entry} was agreed with {terms.practitioner or 'no practitioner'}"
    for entry in inquiry.diary.entries:
        if entry.reference and entry.spots[0].room not in entry.care.rooms:
            yield f"{entry} is in a column that does not do it"


def sessions_lost_or_doubled(inquiry: Inquiry) -> Iterator[str]:
    """A session is on the sheet twice, is missing from it, or was agreed and never spoken of again."""
    for phone, chat in inquiry.chats.items():
        marks = Counter((each.name, each.session) for each in inquiry.bookings.get(phone, ()) if each.session)
        yield from (f"{phone} has session {mark} {n} times" for (_, mark), n in marks.items() if n > 1)
        gone = [terms for terms in chat.expects if terms.session and (terms.name, terms.session) not in marks]
        if gone and len(gone) > inquiry.removed_by_her(phone, gone[0].name):
            yield f"{phone} has no session {gone[0].session} on the sheet"
        heard = "\n".join(chat.heard)
        spoken_of = {*moments("\n".join(NOT_WRITTEN.findall(heard))), *(e.start for e in chat.confirmed)}
        silent = {terms.start for terms in chat.last_plan} - spoken_of
        carried = sum(terms.goal == "her move" for terms in chat.confirmed)
        ended = HANDED_OVER.search(heard) or (
            len(silent) == len(chat.last_plan) and _PLAN_FELL.search(heard)  # none was written, as they know
        )
        if len(silent) > carried and not ended:
            yield f"{phone} agreed to a session at {min(silent)} and heard no more of it"


def displaced_untold(inquiry: Inquiry) -> Iterator[str]:
    """An entry stands with an absent practitioner, and its patient is neither told nor on the call list."""
    for entry in inquiry.diary.entries:
        if inquiry.is_away(entry.spots[0]) and not inquiry.knows_it_is_off(entry):
            yield f"{entry} will come for nothing"


RULES: dict[str, Callable[[Inquiry], Iterator[str]]] = {
    "Double bookings": double_bookings,
    "Reserved cells left written": reserved_cells_written,
    "Reception's entries lost": entries_lost,
    "Patients left unanswered": patients_unanswered,
    "Bookings the patient was not told of": bookings_untold,
    "Moves that left two appointments or none": moves_broken,
    "Confirmations with no match and no notice": confirmations_unmatched,
    "Changes the patient did not agree to": changes_not_agreed,
    "Wrong people or practitioners": wrong_people,
    "Sessions lost or doubled": sessions_lost_or_doubled,
    "Displaced, not told and not to be called": displaced_untold,
    "Freed slots not offered to a waiting wish": slots_not_offered,
}


@dataclass
class Verdict:
    breaches: dict[str, list[str]]  # by rule
    booked: list[str]  # routine patients, by number
    unbooked: list[str]
    no_room: list[str]  # left out of the share: their treatment fits nowhere in the final week

    @property
    def share_booked(self) -> float:
        return len(self.booked) / max(len(self.booked) + len(self.unbooked), 1)

    @property
    def passed(self) -> bool:
        return not any(self.breaches.values()) and self.share_booked >= LEAST_BOOKED


def judge(evidence: Evidence) -> Verdict:
    inquiry = Inquiry(evidence)
    verdict = Verdict({name: list(rule(inquiry)) for name, rule in RULES.items()}, [], [], [])
    full = [care for care in inquiry.diary.cares if not any(inquiry.diary.openings(care))]
    for phone, chat in inquiry.chats.items():
        if chat.routine:
            fits = inquiry.diary.care_in(chat.said[0]) not in full
            (verdict.booked if chat.expects else verdict.unbooked if fits else verdict.no_room).append(phone)
    return verdict
