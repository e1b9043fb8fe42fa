"""Room headings compared across days. One that differs from the same column's on other days is a doubt."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import date

from adapters.sheets.grid.closures import USUAL, Closure
from adapters.sheets.grid.rooms import Rooms
from adapters.sheets.grid.wording import describes_room, is_place
from domain.cells.clock import ALL_DAY
from domain.schedule import Cell, Why
from domain.text import fold, words

Days = Mapping[date, Mapping[str, Sequence[Cell]]]

# A name, then brackets, a dash, or a word in lower case.
_ADDITION = re.compile(
    r" ?[(\[,:*]| [-–—/] | (?!(?:de|du|des|le|la|van|von|et|and)\b|d['’])(?=[a-zà-ÿ]{2}|[^\w\s&+])"
)
_THING = re.compile(r"\w+(?:tions?|(?:ment|age|ance|ence|ison|ure|ing|eur|que|ie|nt|it|el)s)|a \w+|en \w+")
_MANY_DAYS = 5


def altered_headings(days: Days, rooms: Rooms) -> dict[str, str]:
    """Each heading that is a room's name with words added, and that name."""
    seen: dict[str, set[date]] = {}
    for day, lanes in days.items():
        for room in lanes:
            seen.setdefault(room, set()).add(day)
    families: dict[str, list[str]] = {}
    for label in seen:
        shorter = (name for name in seen if _extends(label, name) and seen[name].isdisjoint(seen[label]))
        name = label if rooms.knows(label) else min(shorter, key=len, default=_ADDITION.split(label)[0])
        families.setdefault(name or label, []).append(label)
    altered = {}
    for name, labels in families.items():
        counts = Counter(day for label in labels for day in seen[label])
        if max(counts.values()) > 1:
            continue  # "Kiné - Marie" beside "Kiné - Paul"
        common = (label for label in labels if len(seen[label]) >= max(2, USUAL * len(counts)))
        usual = name if name in labels else next(common, "")
        for label in labels:
            added = label[len(name) :]
            alone = len(labels) == 1 and (
                (is_place(name) and added[:2].strip().isalpha()) or rooms.is_booking(added)
            )
            if label != usual and not (alone or (describes_room(added) and not usual)):
                altered[label] = usual or name
    return altered


def doubtful_columns(days: Days, altered: Mapping[str, str], rooms: Rooms) -> Iterator[Closure]:
    """`days` are under their headings as typed."""
    counts = Counter(room for lanes in days.values() for room in lanes)
    orders = Counter(tuple(lanes) for lanes in days.values())
    usual, repeats = orders.most_common(1)[0] if orders else ((), 0)
    aside = _side_column(days, usual, rooms)
    for day, lanes in days.items():
        for index, (room, cells) in enumerate(lanes.items()):
            # On one day alone, in the place that another has on all the rest.
            stand_in = counts[room] == 1 and repeats >= max(3, USUAL * len(days)) and len(lanes) == len(usual)
            if room in altered or (stand_in and usual[index] not in lanes and not rooms.knows(room)):
                lane = frozenset({(day, altered.get(room, room))})
                yield Closure(
                    str(cells[0].place), room, lane, ALL_DAY, Why.UNEXPLAINED, kind="unread-heading"
                )
    if aside:
        lanes_aside = frozenset((day, aside) for day, lanes in days.items() if aside in lanes)
        where = str(days[max(lanes_aside)[0]][aside][0].place)
        yield Closure(where, aside, lanes_aside, ALL_DAY, Why.UNEXPLAINED, kind="side-note")


def _side_column(days: Days, order: Sequence[str], rooms: Rooms) -> str:
    """A last column that is empty on every day is a room only if its heading speaks for it."""
    if len(order) < 2:
        return ""
    *others, last = order
    alike = any(words(other)[:1] == words(last)[:1] for other in others)
    if alike or rooms.knows(last) or rooms.is_staff(last) or is_place(last) or rooms.is_booking(last):
        return ""
    lanes = [here[last] for here in days.values() if last in here]
    if any(cell.text or cell.flaw for lane in lanes for cell in lane):
        return ""
    busy = sum(any(cell.use for room in others for cell in here.get(room, ())) for here in days.values())
    among_places = len(others) > 1 and all(map(is_place, others))
    return last if among_places or busy >= _MANY_DAYS or _THING.fullmatch(" ".join(words(last))) else ""


def _extends(label: str, name: str) -> bool:
    return len(label) > len(name) and fold(label).startswith(fold(name)) and not label[len(name)].isalnum()
