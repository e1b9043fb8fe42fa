"""Four weeks of invented conversations, so that the report has something true to count."""

from collections.abc import Iterator
from datetime import time

from bot.demo.stories.script import DeskSays, DeskTaps, Says, Step, Taps, Waits
from bot.sample.content import FIRST_NAMES, PATIENTS, SURNAMES, Patient
from domain.dialogue.commands import Agree, Attend, ChooseSlot, JoinList

_NAMES = (f"{first} {last}" for first, last in zip(FIRST_NAMES, SURNAMES, strict=True))
_CAST = (PATIENTS[0], *(Patient(name, f"+336399801{n:02}", "", "") for n, name in enumerate(_NAMES)))
_CONFIRM_REMINDERS = _CAST[:-2]

# The day, the hour, who writes and what. With no line, they accept the slot that the waiting list offers.
# fmt: off
_MESSAGES = (
    (1, 10, 0, "needling"), (1, 21, 1, "facial"), (2, 11, 2, "voucher"), (2, 18, 8, "same_time"),
    (3, 7, 3, "laser"), (3, 15, 4, "price"), (4, 12, 0, "cancel"), (4, 12, 8, None), (5, 10, 1, "move"),
    (7, 10, 5, "led"), (8, 22, 6, "parking"), (9, 14, 7, "pregnant"), (10, 16, 0, "facial"),
    (11, 17, 4, "peeling"), (14, 11, 9, "voucher"), (15, 20, 10, "laser"), (16, 10, 6, "tattoo"),
    (17, 15, 2, "led"), (18, 9, 10, "move"), (21, 12, 5, "price"), (22, 21, 9, "peeling"),
    (23, 10, 3, "voucher"), (24, 16, 7, "parking"), (25, 11, 6, "facial"), (27, 17, 0, "led"),
)
# fmt: on
_FOR_RECEPTION = ("voucher", "pregnant", "tattoo")
_BOOKING = (ChooseSlot, Agree)
_OTHER_TAPS: dict[str | None, tuple[type, ...]] = {
    "same_time": (JoinList,),
    "cancel": (Agree,),
    "price": (),
    "parking": (),
}


def fortnight(number: int) -> tuple[Step, ...]:
    return tuple(step for each in _MESSAGES if each[0] // 14 == number for step in _conversation(*each))


def _conversation(day: int, hour: int, who: int, line: str | None) -> Iterator[Step]:
    yield Waits(day, time(hour))
    yield from (Taps(each, Attend, optional=True) for each in _CONFIRM_REMINDERS)
    if line:
        yield Says(_CAST[who], line)
    if line in _FOR_RECEPTION:
        yield from (Waits(day, time(hour, 5 + day)), DeskSays(f"{line}_reply"), DeskTaps("close"))
    else:
        yield from (Taps(_CAST[who], command) for command in _OTHER_TAPS.get(line, _BOOKING))
