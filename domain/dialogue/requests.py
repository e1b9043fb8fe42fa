"""What a patient has asked for and not yet agreed to. `handle` works on copies, so these may be changed."""

from dataclasses import dataclass, field
from datetime import date, datetime
from enum import StrEnum
from typing import Annotated, Literal

from pydantic import Discriminator

from domain.appointments import Appointment
from domain.intent import Beside, Doubt, Relation, Shift
from domain.ledger import Session
from domain.people import known_as
from domain.planning.resources import Preference
from domain.planning.visit import Placement
from domain.slot import Slot
from domain.times.wanted import Wanted
from domain.wish import Wish


class Goal(StrEnum):
    BOOK = "book"
    MOVE = "move"
    CANCEL = "cancel"
    LIST = "list"


@dataclass
class Who:
    name: str = ""
    relation: Relation | None = None  # None until it is said or known
    sure: bool = False  # the name has been checked against those that we know

    @property
    def is_another(self) -> bool:
        return self.relation not in (None, Relation.SELF)

    def answers_to(self, relation: Relation | None, name: str) -> bool:
        """Whether "pour lui", "pour moi" or "pour Léa" could be said of this person."""
        if name and self.name:
            return bool(known_as(name, [self.name]))
        if relation is Relation.SELF:
            return not self.is_another
        return (
            self.is_another and bool(relation or name) and relation in (None, Relation.OTHER, self.relation)
        )


@dataclass
class Care:
    codes: tuple[str, ...] = ()
    candidates: tuple[str, ...] = ()  # beside `codes`, one of them is wanted as well
    same_as_last: bool = False  # `codes` are then to be added to it
    instead_of: tuple[str, ...] = ()  # what a consultation was offered in place of


@dataclass
class Timing:
    wanted: Wanted = field(default_factory=Wanted)
    wish: Wish = field(default_factory=Wish)  # as said, until the appointment that it counts from is known
    doubt: Doubt | None = None
    shift: Shift | None = None
    preference: Preference | None = None  # None until the patient says
    unknown_practitioner: bool = False
    offered: tuple[Placement, ...] = ()
    seen: tuple[datetime, ...] = ()
    chosen: Placement | None = None
    anchor: datetime | None = None  # an appointment just booked, for "à la même heure"
    beside: tuple[Beside, ...] = ()  # until that appointment is known
    lost: int = 0  # slots lost in a row

    @property
    def discussed(self) -> tuple[Placement, ...]:
        return (self.chosen,) if self.chosen else self.offered

    def reopen(self) -> None:
        self.offered, self.chosen = (), None

    def start_over(self) -> None:
        self.offered, self.chosen, self.seen = (), None, ()


@dataclass
class Target:
    """The appointment to move or cancel: as described, then as found."""

    appointment: Appointment | None = None
    when: Wish = field(default_factory=Wish)
    treatments: tuple[str, ...] = ()
    among: tuple[Appointment, ...] = ()  # those of a reminder
    several: bool = False  # every one that fits, each with its own read-back
    remaining: bool = False  # the rest of a course
    session: int | None = None  # its number in a course; -1 is the last, -2 the last two
    other: bool = False  # than the one just booked or moved
    others: tuple[Appointment, ...] = ()  # those that go with it: legs of its visit, sessions of its course
    beside: tuple[Appointment, ...] = ()  # in a batch, those that its other parts free


@dataclass(frozen=True)
class LineChange:
    """What is asked of one line of a plan."""

    index: int
    wish: Wish = field(default_factory=Wish)
    shift: Shift | None = None
    preference: Preference | None = None


@dataclass
class Course:
    """Several sessions under one read-back. Its `lines` hold for as long as the timing has a chosen slot."""

    id: str = ""
    sessions: int | None = None  # in all
    per_week: int | None = None
    every_days: int | None = None
    numbers: tuple[int, ...] = ()  # of the sessions to place, where that is not all of them
    until: date | None = None  # by when the patient would like to finish
    weeks: int | None = None  # said in place of a number of sessions
    lines: tuple[Placement, ...] = ()
    change: LineChange | None = None
    changes: tuple[LineChange, ...] = ()  # asked in the same message, and still to be made

    @property
    def to_place(self) -> tuple[int, ...]:
        return self.numbers or tuple(range(1, (self.sessions or 0) + 1))

    @property
    def count(self) -> int:
        return len(self.numbers) or self.sessions or 1

    def session(self, line: int) -> Session:
        return Session(self.id, self.to_place[line], self.sessions or 0)


@dataclass
class Waiver:
    """What reception has allowed."""

    offered_at: datetime | None = None  # limits such as "consultation first" are waived for this start
    rebooking: bool = False  # and for a booking in place of one that reception removed
    late_change: bool = False


@dataclass(frozen=True)
class ListOffer:
    """A slot that we offered from the waiting list."""

    waiter: int
    start: datetime
    until: datetime  # it is held so long


@dataclass(frozen=True)
class About:
    """A slot's button stays good for as long as this does not change."""

    goal: Goal
    treatments: tuple[str, ...]
    replaced: datetime | None


@dataclass(frozen=True)
class Terms:
    """What a yes agrees to."""

    about: About
    name: str
    placement: Placement | None
    lines: tuple[Placement, ...] = ()  # of a plan
    others: tuple[datetime, ...] = ()  # appointments changed along with it


@dataclass
class Base:
    id: str = ""  # ties its audit records together
    who: Who = field(default_factory=Who)
    care: Care = field(default_factory=Care)
    waiver: Waiver = field(default_factory=Waiver)
    queued: bool = False  # its turn has not come
    proof_asked: bool = False
    waits: bool = False  # asks for a place on the waiting list
    from_list: ListOffer | None = None
    beside_handoff: bool = False  # begun by a reminder's button, so it goes on while reception has the chat
    course: Course | None = None
    session: Session | None = None  # for a single appointment that belongs to a course

    @property
    def is_refill(self) -> bool:
        return bool(self.from_list and self.slot and self.slot.start == self.from_list.start)

    @property
    def goal(self) -> Goal:
        return Goal(vars(self)["kind"])

    @property
    def name(self) -> str:
        return self.who.name

    @property
    def treatments(self) -> tuple[str, ...]:
        return self.care.codes

    @property
    def appointment(self) -> Appointment | None:
        return self.target.appointment if isinstance(self, Move | Cancel) else None

    @property
    def displaced(self) -> Appointment | None:
        """The appointment, kept from taking place by an absence, for which this finds another time."""
        old = self.appointment if isinstance(self, Move) else None
        return (
            self.in_place_of
            if isinstance(self, Book)
            else old
            if any(each.displaced for each in self.appointments)
            else None
        )

    @property
    def appointments(self) -> tuple[Appointment, ...]:
        others = self.target.others if isinstance(self, Move | Cancel) else ()
        return (self.appointment, *others) if self.appointment else ()

    @property
    def old_treatments(self) -> tuple[str, ...]:
        """Those of the visit that is being changed, over all its legs."""
        legs = (each for each in self.appointments if each.start.date() == self.appointments[0].start.date())
        return tuple(code for each in legs for code in each.treatments)

    @property
    def mark(self) -> Session | None:
        """A session that is moved keeps its number, unless it becomes another treatment."""
        old = self.appointment
        return self.session or (old.session if old and self.treatments == self.old_treatments else None)

    @property
    def lines(self) -> tuple[Placement, ...]:
        """Every visit that a yes would book."""
        return () if not self.placement else self.course.lines if self.course else (self.placement,)

    @property
    def placement(self) -> Placement | None:
        return self.timing.chosen if isinstance(self, Book | Move) else None

    @property
    def slot(self) -> Slot | None:
        return self.placement.slot if self.placement else None

    @property
    def about(self) -> About:
        return About(self.goal, self.treatments, self.appointment.start if self.appointment else None)

    @property
    def terms(self) -> Terms:
        lines = self.lines if self.course else ()
        others = tuple(each.start for each in self.appointments[1:])
        return Terms(self.about, self.name, self.placement, lines, others)

    @property
    def is_receptions_offer(self) -> bool:
        return self.slot is not None and self.slot.start == self.waiver.offered_at

    @property
    def is_waived(self) -> bool:
        return self.waiver.rebooking or self.is_receptions_offer


@dataclass
class Book(Base):
    timing: Timing = field(default_factory=Timing)
    in_place_of: Appointment | None = None  # displaced, and no longer on the sheet or to come
    follows: bool = False  # asked along with the one before it, which gives it what it lacks
    meanwhile: bool = False  # for want of what they wait for
    kind: Literal["book"] = "book"


@dataclass
class Move(Base):
    """Any change to an appointment: its time, its practitioner, its treatment or its name."""

    timing: Timing = field(default_factory=Timing)
    target: Target = field(default_factory=Target)
    optional: bool = False  # we proposed it, and the patient may keep things as they are
    renames: bool = False  # `who` is the name to write, and no longer says which appointment is meant
    kind: Literal["move"] = "move"

    @property
    def swaps(self) -> bool:
        return self.appointment is not None and self.treatments != self.old_treatments

    @property
    def only_renames(self) -> bool:
        old, slot = self.appointment, self.slot
        in_place = old and slot and (slot.room, slot.start) == (old.room, old.start)
        return self.renames and not self.swaps and bool(in_place)


@dataclass
class Cancel(Base):
    target: Target = field(default_factory=Target)
    kind: Literal["cancel"] = "cancel"


@dataclass
class Listing(Base):
    """It is a request because it may have to wait for a proved number."""

    kind: Literal["list"] = "list"


Request = Annotated[Book | Move | Cancel | Listing, Discriminator("kind")]
REQUESTS: dict[Goal, type[Request]] = {
    Goal.BOOK: Book,
    Goal.MOVE: Move,
    Goal.CANCEL: Cancel,
    Goal.LIST: Listing,
}


def aim(request: Move | Cancel, appointment: Appointment | None) -> None:
    """Settle which appointment is meant, or with None look for it again."""
    if request.appointment:
        request.waiver.late_change, request.who = False, Who()
        request.care = Care() if request.treatments == request.old_treatments else request.care
        request.target.others, request.course = (), None
        if isinstance(request, Move):
            request.timing.reopen()
            request.renames = False
    request.target.appointment = appointment
    if appointment:
        request.care.codes = request.treatments or (() if request.care.candidates else appointment.treatments)
        if not (isinstance(request, Move) and request.renames):
            request.who = Who(appointment.name, sure=True)


@dataclass(frozen=True)
class Batch:
    """How far the writing has gone, for a request that takes several writes."""

    whole: Request
    rest: tuple[Request, ...]
    done: tuple[Request, ...] = ()
    references: tuple[str, ...] = ()  # of those done
    lost: tuple[Request, ...] = ()


@dataclass(frozen=True)
class Agreement:
    """A request that the patient has said yes to."""

    request: Request
    phone: str
    verified: bool
    agreed_at: datetime
    batch: Batch | None = None  # `request` is then the part that is being written

    @property
    def whole(self) -> Request:
        return self.batch.whole if self.batch else self.request

    @property
    def begun(self) -> bool:
        """Some of it is on the sheet already."""
        return bool(self.batch and self.batch.done)


@dataclass(frozen=True)
class BookedCourse:
    id: str
    conversation: int
    phone: str
    request: Book  # as it was asked, with no plan
    ends: date  # an estimate, while some sessions have no place
    seen_to: date | None = None  # some wait for the diary to go past this day
    abandoned: bool = False

    @property
    def sessions(self) -> int:
        return (self.request.course and self.request.course.sessions) or 0
