"""Whether the final week has room for a wish that is still on the waiting list."""

import re
from collections.abc import Iterator
from datetime import datetime, time, timedelta

from benchmarks.storm.checker.chat import Chat
from benchmarks.storm.checker.diary import REFERENCE, STEP, Care, Entry
from benchmarks.storm.checker.evidence import Spot
from benchmarks.storm.checker.inquiry import Inquiry
from benchmarks.storm.checker.words import APOLOGY, FREED, PRACTITIONER, Moment, first, moments, read_back


def slots_not_offered(inquiry: Inquiry) -> Iterator[str]:
    """A slot fits a waiting wish, is kept for nobody else, and was never offered to it."""
    barred = _withdrawn(inquiry) | {spot for chat in inquiry.chats.values() for spot in _held(inquiry, chat)}
    for phone, chat in inquiry.chats.items():
        if not (wish := chat.waits_for) or not (care := inquiry.diary.care_in(wish["care"])):
            continue
        offered = {at for text in chat.heard for each in moments(text) for at in _times(inquiry, each, care)}
        for spots in inquiry.diary.openings(care):
            taken = inquiry.is_away(spots[0]) or any(spot in barred or spot.at in offered for spot in spots)
            if not taken and _fits(Entry("", care, spots), wish):
                yield f"{phone} waits for {wish['care']}, which fits in {spots[0]}"
                break


def _fits(slot: Entry, wish: re.Match[str]) -> bool:
    since, until = (
        time(*map(int, at.split("h"))) for at in (wish["since"] or "0h0", wish["until"] or "23h59")
    )
    end = slot.start + timedelta(minutes=slot.care.duration)
    within = slot.start.day == int(wish["day"]) and since <= slot.arrival.time() and end.time() <= until
    return within and first(PRACTITIONER, wish["care"]) in ("", slot.practitioner)


def _withdrawn(inquiry: Inquiry) -> set[Spot]:
    """Where reception took a booking away and did not put it elsewhere: the clinic may want that time."""
    standing = {entry.reference for entry in inquiry.diary.entries}
    gone = {first(REFERENCE, s.before.text) for s in inquiry.strokes if s.before.text != s.after.text}
    return {s.spot for s in inquiry.strokes if first(REFERENCE, s.before.text) in gone - standing - {""}}


def _held(inquiry: Inquiry, chat: Chat) -> Iterator[Spot]:
    """What a patient was last asked about, in a read-back, an offer from the list or an apology."""
    last = chat.heard[-1] if chat.heard else ""
    if not (read_back(last) or FREED.search(last) or APOLOGY.search(last)):
        return
    longest = max(inquiry.diary.cares, key=lambda care: care.preparation + care.duration)
    care = inquiry.diary.care_in(last) or inquiry.diary.care_in(chat.said[0]) or longest
    for line in last.splitlines():
        rooms = PRACTITIONER.findall(line) or PRACTITIONER.findall(last) or care.rooms
        times = (at for moment in moments(line) for at in _times(inquiry, moment, care))
        yield from (Spot(room, at) for at in times for room in rooms)


def _times(inquiry: Inquiry, moment: Moment, care: Care) -> list[datetime]:
    """The rows that a treatment takes when it starts then."""
    day, hour, minute = moment
    start = next(iter(inquiry.diary.cells)).at.replace(day=day, hour=hour, minute=minute)
    top = start + STEP * (timedelta(minutes=-care.preparation) // STEP)
    return [spot.at for spot in care.spots(Spot("", top))]
