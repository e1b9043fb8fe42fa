"""The evidence, sorted for the rules: whose entries are whose, and what reception did and was told."""

import re
from collections import Counter, defaultdict

from benchmarks.storm.checker.chat import Chat
from benchmarks.storm.checker.diary import PHONE, REFERENCE, Diary, Entry
from benchmarks.storm.checker.evidence import Evidence, Spot
from benchmarks.storm.checker.words import Terms, first, moments

_EDIT_NOTICE = re.compile(r"Le rendez-vous de .*Le patient ne le sait pas")
_ABSENT = re.compile(r"/absent (.+) (\d+)/01")
_CALL_LIST = re.compile(r"À appeler \(\d+\) :((?:\n• .*)+)")
_CALL = re.compile(rf"(\d+) janv\. (\d+)h(\d\d) · .*?({PHONE.pattern})")


def _owner(text: str) -> tuple[str, str]:
    return first(PHONE, text), text.partition("\n")[0]


class Inquiry:
    def __init__(self, evidence: Evidence) -> None:
        self.diary, self.strokes = Diary(evidence.tabs), evidence.strokes
        self.chats = {phone: Chat(phone, messages) for phone, messages in evidence.chats.items()}
        posted = [message.text for message in evidence.group if message.from_bot]
        self.notices = list(filter(_EDIT_NOTICE.search, posted))
        commands = (_ABSENT.fullmatch(message.text) for message in evidence.group if not message.from_bot)
        self._absences = {(found[1], int(found[2])) for found in commands if found}
        self._to_call = {
            (phone, tuple(map(int, moment)))
            for text in posted
            for *moment, phone in _CALL.findall(first(_CALL_LIST, text))
        }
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
        self._taken_away = Counter(_owner(stroke.before.text) for stroke in self.strokes)
        self._taken_away.subtract(_owner(stroke.after.text) for stroke in self.strokes)

    def by_her_hand(self, entry: Entry) -> bool:
        return any((spot, entry.reference) in self.touched for spot in entry.spots)

    def painted_while_freed(self, entry: Entry) -> bool:
        """An undo puts no mark back into a cell that she has painted since, so the booking is short of it."""
        painted = {s.spot for s in self.strokes if s.after.fill != s.before.fill and not s.before.text}
        return any(spot in painted and not self.diary.cells[spot].text for spot in entry.spots)

    def removed_by_her(self, phone: str, name: str) -> int:
        return max(self._taken_away[phone, name], 0)

    def pasted_by_her(self, phone: str, terms: Terms) -> bool:
        pasted = ((s.after.text, s.spot) for s in self.strokes if s.after.text != s.before.text)
        return any(
            self.shows(Entry(text, care, care.spots(spot)), terms)
            for text, spot in pasted
            if phone in text and (care := self.diary.care_in(text))
        )

    def shows(self, entry: Entry, terms: Terms) -> bool:
        same_time = (entry.moment, (entry.arrival.hour, entry.arrival.minute)) == (terms.start, terms.arrival)
        return same_time and entry.care.name in terms.text

    def entries_of(self, phone: str, name: str) -> list[Entry]:
        return [entry for entry in self.bookings.get(phone, ()) if entry.name == name]

    def was_noticed(self, phone: str, terms: Terms) -> bool:
        return any(phone in text and terms.start in moments(text) for text in self.notices)

    def is_away(self, spot: Spot) -> bool:
        return (spot.room, spot.at.day) in self._absences

    def knows_it_is_off(self, entry: Entry) -> bool:
        """The patient had an apology for that time, or reception was asked to phone them about it."""
        told = entry.phone in self.chats and entry.moment in self.chats[entry.phone].called_off
        return told or (entry.phone, entry.moment) in self._to_call
