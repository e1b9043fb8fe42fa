"""What a scenario file may hold. Whatever could make a check pass by a slip of the pen is refused."""

from typing import Annotated, Literal, Self, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator, model_validator

from bot.scenarios.moments import PLACEHOLDER, Moment
from domain.clinic import Colour, Policy, Reception, Reminders, Section, Text, WaitingList
from domain.handoff import Reason
from domain.intent import Awaiting
from domain.planning.rules import Refusal
from domain.schedule import Why

T = TypeVar("T")
Event = Literal[
    "offered", "read_back", "booked", "moved", "cancelled", "conflict", "refused", "answered", "recalled",
    "delayed", "dropped", "handoff", "relayed", "handed_back", "allowed", "approved", "not_approved",
    "followed", "nudged", "reminded", "attending", "late", "stopped", "started",
    "queued", "linked", "waiting", "left_list", "calendar", "paid", "postponed",
    "absence", "absence_undone", "apologised", "reassured", "settled", "told", "raised_again",
]  # fmt: skip
ACTIONS = ("patient", "taps", "reception", "reception_taps", "edit", "clock")


def _timed(value: object) -> Moment:
    if (moment := Moment.parse(value)).at is None:
        raise ValueError(f'"{value}" needs an hour, as in "thursday 15:00"')
    return moment


def _with_days(text: str) -> str:
    for placeholder in PLACEHOLDER.findall(text):
        if Moment.parse(placeholder).at is not None:
            raise ValueError(f"{{{placeholder}}} stands for a day: write the hour after the braces")
    return text


Several = Annotated[
    tuple[T, ...], BeforeValidator(lambda value: value if isinstance(value, list) else [value])
]
Day = Annotated[Moment, PlainValidator(Moment.parse)]
Time = Annotated[Moment, PlainValidator(_timed)]
Words = Annotated[Text, AfterValidator(_with_days)]
Label = Annotated[Text, Field(coerce_numbers_to_str=True), AfterValidator(_with_days)]


class Spot(Section):
    room: Text
    at: Time


class Edit(Spot):
    text: Annotated[str, AfterValidator(_with_days)] | None = None
    fill: Colour | None = None

    @model_validator(mode="after")
    def _changes_something(self) -> Self:
        if self.text is None and self.fill is None:
            raise ValueError('an edit needs a text or a fill; text = "" empties the cell')
        return self


class CellState(Spot):
    has: Words | None = None
    state: Why | None = Field(None, alias="is")

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if self.has is None and self.state is None:
            raise ValueError('a cell needs `has` or `is`, such as is = "open"')
        return self


class Claims(Section):
    """Each value is one thing that must, or must not, come of a step."""

    reply: Several[Words] = ()
    reception: Several[Words] = ()
    event: Several[Event] = ()
    rule: Several[Text] = ()
    handoff: Several[Reason] = ()
    offer: Several[Day] = ()
    book: Several[Day] = ()
    arrival: Several[Time] = ()
    awaiting: Several[Awaiting] = ()
    cell: Several[CellState] = ()

    def __bool__(self) -> bool:
        return any(values for _, values in self)


class Step(Section):
    sender: Text | None = Field(None, alias="from")
    patient: Label | None = None
    taps: Label | None = None
    reception: Words | None = None
    reception_taps: Label | None = None
    edit: Several[Edit] | None = None
    clock: Time | None = None
    must: Claims = Claims()
    must_not: Claims = Claims()

    @model_validator(mode="after")
    def _one_action(self) -> Self:
        if sum(bool(getattr(self, action)) for action in ACTIONS) != 1:
            raise ValueError(f"a step does exactly one of {', '.join(ACTIONS)}")
        if unknown := set(self.must_not.rule) - {*Refusal, *Reason}:
            raise ValueError(f'must_not.rule: "{min(unknown)}" is neither a refusal nor a handoff\'s reason')
        return self


class Scenario(Section):
    title: Text | None = None
    sender: Text = Field("+33639980000", alias="from")
    start: Time = _timed("monday 09:00")
    empty_grid: bool = False
    # Only the keys that the file gives are laid over the clinic's own.
    policy: Policy = Policy()
    reception: Reception = Reception()
    reminders: Reminders = Reminders()
    waiting_list: WaitingList = WaitingList()
    steps: list[Step] = Field(alias="step", min_length=1)

    @model_validator(mode="after")
    def _checks_something(self) -> Self:
        if not any(step.must or step.must_not for step in self.steps):
            raise ValueError("no step has a `must` or a `must_not`, so nothing would be checked")
        return self
