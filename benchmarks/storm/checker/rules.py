"""The promises. Each rule yields one line for each breach."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations

from benchmarks.storm.checker.chat import HANDED_OVER, PROMISE, RELAYED, Chat, Terms, moments
from benchmarks.storm.checker.diary import PHONE, REFERENCE, Diary, Entry, first
from benchmarks.storm.checker.evidence import Evidence

LEAST_BOOKED = 0.9
_EDIT_NOTICE = re.compile(r"Le rendez-vous de .*Le patient ne le sait pas")


class Inquiry:
    def __init__(self, evidence: Evidence) -> None:
        self.diary, self.strokes = Diary(evidence.tabs), evidence.strokes
        self.chats = {phone: Chat(phone, messages) for phone, messages in evidence.chats.items()}
        self.notices = [text for from_bot, text in evidence.group if from_bot and _EDIT_NOTICE.search(text)]
        self.bookings: dict[str, list[Entry]] = defaultdict(list)  # the assistant's, by number
        for entry in self.diary.entries:
            if entry.reference:
                self.bookings[entry.phone].append(entry)
        # Reception answers only for the cells where she found a booking, and those where she pasted one.
        self.touched = {
            (stroke.spot, reference)
            for stroke in self.strokes
            for reference in REFERENCE.findall(stroke.before.text + " " + stroke.after.text)
        }
        # A write that an inserted row misplaced can hide, until its undo, the booking whose cell she paints.
        self.touched |= {
            (stroke.spot, reference)
            for stroke in self.strokes
            if REFERENCE.search(stroke.before.text)
            for reference in REFERENCE.findall(stroke.beneath)
        }
        # A move of hers takes a booking's first cell away once and puts it back once.
        self._taken_away = Counter(first(PHONE, stroke.before.text) for stroke in self.strokes)
        self._taken_away.subtract(first(PHONE, stroke.after.text) for stroke in self.strokes)

    def by_her_hand(self, entry: Entry) -> bool:
        return any((spot, entry.reference) in self.touched for spot in entry.spots)

    def painted_while_freed(self, entry: Entry) -> bool:
        """An undo puts no mark back into a cell that she has painted since, so the booking is short of it."""
        painted = {s.spot for s in self.strokes if s.after.fill != s.before.fill and not s.before.text}
        return any(spot in painted and not self.diary.cells[spot].text for spot in entry.spots)

    def removed_by_her(self, phone: str) -> bool:
        return self._taken_away[phone] > 0

    def pasted_by_her(self, phone: str, terms: Terms) -> bool:
        pasted = ((s.after.text, s.spot) for s in self.strokes if s.after.text != s.before.text)
        return any(
            self.shows(Entry(text, care, care.spots(spot)), terms)
            for text, spot in pasted
            if phone in text and (care := self.diary.care_in(text))
        )

    def shows(self, entry: Entry, terms: Terms) -> bool:
        start, arrival = entry.start, entry.arrival
        same_time = ((start.day, start.hour, start.minute), (arrival.hour, arrival.minute))
        # A message that the patient did not ask for names no treatment.
        same_care = terms.goal == "her move" or entry.care.name in terms.text
        return same_time == (terms.start, terms.arrival) and same_care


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
    yield from (f"{phone} has {len(all_)} bookings" for phone, all_ in inquiry.bookings.items() if all_[1:])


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
        expected = inquiry.chats[phone].expects if phone in inquiry.chats else None
        for entry in entries:
            if not expected or not (inquiry.shows(entry, expected) or inquiry.by_her_hand(entry)):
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
    """A patient who agreed to a move has two bookings, or none though reception removed none."""
    for phone, chat in inquiry.chats.items():
        count = len(inquiry.bookings.get(phone, ()))
        moved = chat.expects and any(terms.goal == "move" for terms in chat.agreed)
        if moved and (count > 1 or (count == 0 and not inquiry.removed_by_her(phone))):
            yield f"{phone} has {count} bookings after a move"


def confirmations_unmatched(inquiry: Inquiry) -> Iterator[str]:
    """The last confirmation is not whole on the sheet. Only reception's edit, with its notice, excuses it."""
    for phone, chat in inquiry.chats.items():
        entries, terms = inquiry.bookings.get(phone, []), chat.expects
        if not terms:
            if chat.confirmed and entries:
                yield f"{phone} was told of a cancellation, but {entries[0]} remains"
        elif not any(inquiry.shows(entry, terms) and inquiry.diary.is_whole(entry) for entry in entries):
            hers = any(inquiry.by_her_hand(each) or inquiry.painted_while_freed(each) for each in entries)
            edited = hers if entries else inquiry.removed_by_her(phone)
            noticed = any(phone in text and terms.start in moments(text) for text in inquiry.notices)
            if not (edited and noticed):
                yield f"{phone} expects {terms.start}; reception edited it: {edited}, was told: {noticed}"


def changes_not_agreed(inquiry: Inquiry) -> Iterator[str]:
    """A change was confirmed with no yes from the patient to a read-back of those very terms.

    Where the patient is told that reception moved it, her log must show that she did.
    """
    for phone, chat in inquiry.chats.items():
        for terms in set(chat.confirmed):
            if terms.goal == "her move":
                if not (chat.agreed and inquiry.pasted_by_her(phone, terms)):
                    yield f"{phone} was told of a move to {terms.start} that reception did not make"
            elif terms[:3] not in {each[:3] for each in chat.agreed}:
                yield f"{phone} never agreed to {terms.goal} {terms.start}"


RULES: dict[str, Callable[[Inquiry], Iterator[str]]] = {
    "Double bookings": double_bookings,
    "Reserved cells left written": reserved_cells_written,
    "Reception's entries lost": entries_lost,
    "Patients left unanswered": patients_unanswered,
    "Bookings the patient was not told of": bookings_untold,
    "Moves that left two appointments or none": moves_broken,
    "Confirmations with no match and no notice": confirmations_unmatched,
    "Changes the patient did not agree to": changes_not_agreed,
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
