"""Two appointments that go together: a couple's, or two children's."""

from datetime import datetime

from domain.copying import replace
from domain.dialogue.requests import Book, Care, Move
from domain.dialogue.turn import Turn
from domain.intent import Beside
from domain.planning.offers import Keep
from domain.slot import Slot
from domain.times.wanted import Wanted


def hand_on(turn: Turn, request: Book) -> None:
    """A step. What is settled for the first also holds for the next, unless that has its own."""
    following = _following(turn)
    if not following:
        return
    if not (following.treatments or following.care.candidates or following.care.same_as_last):
        following.care = Care(request.treatments)
    if request.timing.beside:
        following.timing.beside, request.timing.beside = request.timing.beside, ()


def place_beside(turn: Turn, request: Book | Move) -> None:
    """A step, once the other appointment is booked. Failing the very time, the nearest are offered."""
    timing, booked = request.timing, turn.dialogue.in_view(turn.facts.now)
    if isinstance(request, Move):  # "mettez-la à la fin"
        course = request.mark.course if request.mark else None
        same = [each.start for each in turn.facts.upcoming if each.session and each.session.course == course]
        if timing.beside and same:
            timing.wanted = Wanted.after(max(same).date())
    elif booked and timing.beside:
        first, last = booked[0].start, booked[-1].end
        starts = _starts(timing.beside, first, last + turn.facts.search(request).visit.preparation)
        timing.wanted = Wanted(tuple(option for start in starts for option in Wanted.at(start).options))
        timing.start_over()
    elif booked and request.follows and not timing.wanted:
        timing.wanted = Wanted.on(booked[0].start.date())
    elif booked and request.follows and request.name != booked[0].name and not timing.wanted.names_days:
        timing.wanted = Wanted.on(booked[0].start.date()).amended(timing.wanted)  # "et 11 h pour moi"
    timing.beside = ()
    if isinstance(request, Book):
        request.follows = False


def leaves_room(turn: Turn) -> Keep | None:
    """Which of the first one's slots have a place beside them for the second."""
    following = _following(turn)
    if not following or not following.timing.beside or len(following.treatments) != 1:
        return None
    if not all(code in turn.facts.table for code in following.treatments):
        return None
    search = turn.facts.search(following)
    search = replace(search, preference=following.timing.preference or search.preference)

    def has_room(slot: Slot) -> bool:
        starts = _starts(following.timing.beside, slot.start, slot.end + search.visit.preparation)
        others = search.on(slot.start.date()) if slot.start.date() in search.days else []
        return any(o.start in starts and (o.start, o.room) != (slot.start, slot.room) for o in others)

    return has_room


def _starts(beside: tuple[Beside, ...], start: datetime, end: datetime) -> list[datetime]:
    return [start if each is Beside.SAME_TIME else end for each in beside]


def _following(turn: Turn) -> Book | None:
    following = next(iter(turn.agenda[1:]), None)
    return following if isinstance(following, Book) and following.follows else None
