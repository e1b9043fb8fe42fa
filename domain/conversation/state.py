"""What is remembered between two messages. It is stored as JSON, so a new field needs a default."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from domain.clinic import Language
from domain.intent import Awaiting, Doubt, Shift, Topic
from domain.patient import Appointment
from domain.slot import Slot
from domain.times.wanted import Wanted
from domain.wish import Wish


class Goal(StrEnum):
    BOOK = "book"
    MOVE = "move"
    CANCEL = "cancel"
    LIST = "list"


@dataclass(frozen=True)
class Draft:
    """A request being put together, in whatever order its details come."""

    goal: Goal
    id: str = ""  # ties its audit records together
    treatments: tuple[str, ...] = ()
    candidates: tuple[str, ...] = ()
    same_as_last: bool = False
    instead_of: tuple[str, ...] = ()  # what a consultation was offered in place of
    name: str = ""
    for_another: bool = False
    proof_asked: bool = False
    # The appointment to move or cancel: as described, then as found
    which: Wish = field(default_factory=Wish)
    which_treatments: tuple[str, ...] = ()
    appointment: Appointment | None = None
    several: bool = False  # every appointment that fits, not one of them
    others: tuple[Appointment, ...] = ()  # each gets its own read-back, in turn
    # The time: as said (kept only until the appointment that it counts from is known), then with dates
    wish: Wish = field(default_factory=Wish)
    wanted: Wanted = field(default_factory=Wanted)
    doubt: Doubt | None = None
    shift: Shift | None = None
    offered: tuple[Slot, ...] = ()
    seen: tuple[datetime, ...] = ()
    slot: Slot | None = None
    optional: bool = False  # we proposed this move, and the patient may keep things as they are
    lost: int = 0  # slots lost in a row
    # What reception has allowed
    reception_offered: datetime | None = None
    rebooking: bool = False  # in place of one that she removed
    late_change: bool = False

    @property
    def is_receptions_offer(self) -> bool:
        return self.slot is not None and self.slot.start == self.reception_offered

    @property
    def any_treatment(self) -> bool:
        """Her offer lifts the rules of the treatment and of the patient, for that time alone."""
        return self.rebooking or self.is_receptions_offer

    @property
    def discussed(self) -> tuple[Slot, ...]:
        """The slot chosen, or else those on offer."""
        return (self.slot,) if self.slot else self.offered

    @property
    def subject(self) -> str:
        """What a slot button is about: it stays good for as long as this does not change."""
        return f"{self.goal} {self.treatments} {self.appointment and self.appointment.start}"

    @property
    def terms(self) -> str:
        """What a yes agrees to."""
        return f"{self.subject} {self.slot and (self.slot.room, str(self.slot.start))} {self.name}"


class Pick(StrEnum):
    SLOT = "slot"
    TREATMENT = "treatment"
    APPOINTMENT = "appointment"
    ANOTHER_APPOINTMENT = "another_appointment"
    NAME = "name"
    YES = "yes"
    NO = "no"
    BOOK = "book"
    LIST = "list"
    RECEPTION = "reception"
    ATTEND = "attend"
    KEEP = "keep"
    MOVE = "move"
    CANCEL = "cancel"


@dataclass(frozen=True)
class Choice:
    """A button. Its id is a token that means something only in this patient's state."""

    pick: Pick
    value: str = ""  # a code, a name, or the draft's subject or terms when it was shown
    slot: Slot | None = None
    appointment: Appointment | None = None
    id: str = ""


@dataclass(frozen=True)
class State:
    language: Language = "fr"
    introduced: bool = False
    awaiting: Awaiting | None = None
    draft: Draft | None = None
    queued: Draft | None = None  # the second request of a message
    name: str = ""
    typed_phone: str | None = None
    mentioned: tuple[str, ...] = ()  # treatments last asked about
    asking: tuple[Topic, ...] = ()  # a question that waits for its treatment
    just_booked: str | None = None  # its reference
    misses: int = 0
    choices: tuple[Choice, ...] = ()  # those of the last question
    earlier_choices: tuple[Choice, ...] = ()
    heard_at: datetime | None = None

    @property
    def in_view(self) -> Appointment | None:
        """The appointment that our last question, such as a reminder's, offered to move or cancel."""
        return next((each.appointment for each in self.choices if each.pick is Pick.MOVE), None)

    def choice(self, token: str) -> Choice | None:
        return next((each for each in self.choices + self.earlier_choices if each.id == token), None)
