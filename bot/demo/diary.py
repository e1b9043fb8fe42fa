"""One week of the grid as the page draws it, whatever the workbook's own layout."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from itertools import groupby
from typing import Any

from bot.demo.marks import Mark
from bot.plain import plain
from domain.clinic import NO_FILL, Clinic, Colours
from domain.planning import rules
from domain.schedule import Cell, Entry, Schedule, Why

Json = dict[str, Any]
_EXPLAINED = (Why.RESERVED, Why.CLOSED, Why.UNKNOWN_COLOUR)
_SPARE_FILLS = ("#F4B6D2", "#B4E0E8", "#D9C2F0")


def week(schedule: Schedule, clinic: Clinic, near: date, marks: Sequence[Mark]) -> Json:
    """The week of the grid's day nearest to `near`."""
    known = sorted(schedule.days)
    shown = min(known, key=lambda day: (abs(day - near), day < near), default=near)
    monday = shown - timedelta(shown.weekday())
    days = [day for day in known if 0 <= (day - monday).days < 7]
    cells = [cell for day in days for lane in schedule.days[day].values() for cell in lane]
    fills = {why: {cell.fill for cell in cells if cell.flaw is why} - {NO_FILL} for why in _EXPLAINED}
    return {
        "day": plain(shown),
        "previous": plain(max((day for day in known if day < monday), default=None)),
        "next": plain(min((day for day in known if (day - monday).days >= 7), default=None)),
        "legend": {why: sorted(found) for why, found in fills.items() if found},
        "palette": _palette(clinic.colours),
        "days": [
            {
                "date": plain(day),
                "holiday": bool(rules.check_holiday(day, clinic.identity)),
                "lanes": [_lane(schedule, day, room, marks) for room in schedule.days[day]],
            }
            for day in days
        ],
    }


def _palette(colours: Colours) -> list[Json]:
    """A fill for each meaning that the clinic gives to one, and a fill that it does not know."""
    known = {
        *colours.open,
        *colours.reserved,
        *colours.closed,
        *colours.cosmetic,
        *colours.came,
        *colours.missed,
    }
    fills = {
        Why.OPEN: colours.open,
        Why.RESERVED: colours.reserved,
        Why.CLOSED: colours.closed,
        Why.UNKNOWN_COLOUR: tuple(fill for fill in _SPARE_FILLS if fill not in known),
    }
    return [{"why": why, "colour": each[0]} for why, each in fills.items() if each]


def _lane(schedule: Schedule, day: date, room: str, marks: Sequence[Mark]) -> Json:
    lane = schedule.lane(day, room)
    return {
        "room": room,
        "cells": list(_cells(lane)),
        "entries": [_entry(entry) for entry in schedule.entries_on(day) if entry.room == room],
        "marks": [
            {"kind": mark.kind, "number": mark.number, "start": plain(mark.start), **_span(under)}
            for mark in marks
            if mark.room == room
            and (under := [c for c in lane if c.start < mark.last and mark.first < c.end])
        ],
    }


def _cells(lane: Sequence[Cell]) -> Iterator[Json]:
    """A merge is one cell."""
    for _, group in groupby(lane, lambda cell: cell.merge or cell.place):
        cells = list(group)
        first = cells[0]
        yield {
            "place": first.place,
            "name": str(first.place),
            "text": first.text,
            "fill": None if first.fill == NO_FILL else first.fill,
            "why": first.why,
            **_span(cells),
        }


def _entry(entry: Entry) -> Json:
    return {"text": entry.text, "ours": bool(entry.reference), "void": entry.void, **_span(entry.cells)}


def _span(cells: Sequence[Cell]) -> Json:
    """In minutes since midnight."""
    top = cells[0].start.hour * 60 + cells[0].start.minute
    return {"top": top, "bottom": top + (cells[-1].end - cells[0].start) // timedelta(minutes=1)}
