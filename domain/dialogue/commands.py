"""Everything that can be asked of the dialogue. A command with a `kind` can be stored behind a button."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from pydantic import Discriminator

from domain.appointments import Appointment
from domain.clinic import Answer, Language
from domain.dialogue.requests import About, Agreement, Goal, Request, Terms
from domain.handoff import Reason
from domain.intent import Beside, Doubt, Relation, Shift, Topic
from domain.ledger import Booking
from domain.planning.resources import Preference
from domain.planning.rules import Refusal
from domain.planning.visit import Placement
from domain.waiting import Waiter
from domain.wish import Wish

# Details of a request


@dataclass(frozen=True)
class SetCare:
    codes: tuple[str, ...] = ()
    candidates: tuple[str, ...] = ()
    same_as_last: bool = False
    kind: Literal["care"] = "care"


@dataclass(frozen=True)
class SetTime:
    wish: Wish = field(default_factory=Wish)
    doubt: Doubt | None = None
    shift: Shift | None = None
    declines: bool = False  # so the wish does not point at a time on offer
    beside: tuple[Beside, ...] = ()  # the appointment just booked
    kind: Literal["time"] = "time"


@dataclass(frozen=True)
class SetPractitioner:
    preference: Preference = field(default_factory=Preference)
    unknown: bool = False  # so they are asked which
    kind: Literal["practitioner"] = "practitioner"


@dataclass(frozen=True)
class SetPerson:
    name: str = ""
    relation: Relation | None = None
    sure: bool = False
    renames: bool = False
    kind: Literal["person"] = "person"


@dataclass(frozen=True)
class Describe:
    """Which appointment is meant."""

    when: Wish = field(default_factory=Wish)
    treatments: tuple[str, ...] = ()
    several: bool = False
    remaining: bool = False  # the rest of a course
    session: int | None = None
    other: bool = False  # than the one under discussion
    kind: Literal["describe"] = "describe"


@dataclass(frozen=True)
class SetCourse:
    sessions: int | None = None
    per_week: int | None = None
    every_days: int | None = None
    weeks: int | None = None
    more: bool = False  # `sessions` come on top of those of the plan
    kind: Literal["course"] = "course"


@dataclass(frozen=True)
class SetLine:
    """Change one line of a plan. With no wish, other times are offered for it."""

    index: int
    wish: Wish = field(default_factory=Wish)
    shift: Shift | None = None
    preference: Preference | None = None
    drops: bool = False
    later: bool = False  # after the other changes of its message


@dataclass(frozen=True)
class KeepLine:
    kind: Literal["keep_line"] = "keep_line"


@dataclass(frozen=True)
class ChooseSlot:
    placement: Placement
    about: About
    kind: Literal["slot"] = "slot"


@dataclass(frozen=True)
class ChooseAppointment:
    appointment: Appointment
    kind: Literal["appointment"] = "appointment"


Given = SetCare | SetTime | SetPractitioner | SetPerson | Describe | SetCourse
Detail = Given | ChooseSlot | ChooseAppointment | SetLine | KeepLine

# The agenda


@dataclass(frozen=True)
class Start:
    goal: Goal
    details: tuple[Annotated[Given, Discriminator("kind")], ...] = ()
    among: tuple[Appointment, ...] = ()  # the appointment meant is one of these
    later: bool = False  # after those that are already on the agenda
    waits: bool = False  # for the waiting list
    instead: bool = False  # of the request under way, which the same message refuses
    meanwhile: bool = False  # for want of what they wait for
    kind: Literal["start"] = "start"


@dataclass(frozen=True)
class Agree:
    terms: Terms
    typed: bool = False
    kind: Literal["yes"] = "yes"


@dataclass(frozen=True)
class Decline:
    """No to the read-back, or to all the times on offer."""

    terms: Terms
    kind: Literal["no"] = "no"


@dataclass(frozen=True)
class Keep:
    """Drop the present request, and leave things as they are."""

    shows_upcoming: bool = False
    kind: Literal["keep"] = "keep"


@dataclass(frozen=True)
class Recast:
    """The time under discussion was for one more appointment and not a move, or the reverse."""

    goal: Goal


@dataclass(frozen=True)
class Withdraw:
    """Take back the change that waits for the sheet or for approval."""

    reopens: bool


@dataclass(frozen=True)
class Expire:
    """Drop requests that were left unfinished long ago."""


# Beside the agenda


@dataclass(frozen=True)
class Hear:
    """It opens every message."""

    language: Language | None
    introduces: bool


@dataclass(frozen=True)
class Introduce:
    """The sender gives their own name, or types a number."""

    name: str = ""
    phone: str | None = None


@dataclass(frozen=True)
class Attend:
    appointments: tuple[Appointment, ...]
    typed: bool = False
    kind: Literal["attend"] = "attend"


@dataclass(frozen=True)
class Reply:
    """To a question."""

    topics: tuple[Topic, ...] = ()
    treatments: tuple[str, ...] = ()
    candidates: tuple[str, ...] = ()
    approved: tuple[Answer, ...] = ()
    unknown_treatment: bool = False
    apart: bool = False  # the topics and the approved answers are separate questions
    kind: Literal["reply"] = "reply"


@dataclass(frozen=True)
class ShowAppointments:
    pass


@dataclass(frozen=True)
class Recap:
    """To a question that is likely about the booking itself: show how it stands, and offer reception."""


@dataclass(frozen=True)
class SendCalendar:
    pass


@dataclass(frozen=True)
class CountSessions:
    """ "Il m'en reste combien ?" """


@dataclass(frozen=True)
class ContinueCourse:
    """Plan the sessions that a course still lacks."""

    course: str
    unasked: bool = False  # the diary has grown
    kind: Literal["continue_course"] = "continue_course"


@dataclass(frozen=True)
class ReportLate:
    said: str
    asks: bool = False  # "ça vaut le coup que je vienne ?"


@dataclass(frozen=True)
class Report:
    """Reception is to know of it, and need not answer."""

    about: Literal["paid", "injury"]
    said: str


@dataclass(frozen=True)
class AskWhich:
    """The message can fairly be read in several ways."""

    key: str
    readings: tuple[Start, ...]


@dataclass(frozen=True)
class Remark:
    """Say something that changes nothing."""

    key: str
    then: Literal["rest", "resume", "menu"] = "resume"  # "menu" resumes too, if there is a request
    is_miss: bool = False  # counts as a misunderstanding


@dataclass(frozen=True)
class Misunderstood:
    may_be_health: bool


@dataclass(frozen=True)
class Consent:
    stopped: bool


@dataclass(frozen=True)
class HandOver:
    reason: Reason
    despair: bool = False
    kind: Literal["hand_over"] = "hand_over"


@dataclass(frozen=True)
class TakeBack:
    """The patient no longer wants a person."""

    said: str


@dataclass(frozen=True)
class Relay:
    """Pass the message on to reception as it is."""

    needs_answer: bool = True


# The waiting list


@dataclass(frozen=True)
class JoinList:
    """With the request under way."""

    kind: Literal["join_list"] = "join_list"


@dataclass(frozen=True)
class PassOffer:
    kind: Literal["pass_offer"] = "pass_offer"


@dataclass(frozen=True)
class ShowList:
    pass


@dataclass(frozen=True)
class LeaveList:
    treatments: tuple[str, ...] = ()  # with none, every wish


@dataclass(frozen=True)
class OfferFreed:
    waiter: Waiter
    placement: Placement


# From the sheet, reception and timers


@dataclass(frozen=True)
class Written:
    agreement: Agreement
    reference: str


@dataclass(frozen=True)
class NotWritten:
    agreement: Agreement
    why: Refusal | Reason


@dataclass(frozen=True)
class Delayed:
    cause: Literal["sheet", "approval"]


@dataclass(frozen=True)
class ChangedElsewhere:
    """From another channel of the same contact."""

    request: Request


@dataclass(frozen=True)
class StepAside:
    """Reception has taken the conversation, and with it any change that was still to be written."""

    unwritten: Request | None = None


@dataclass(frozen=True)
class HandBack:
    request: Request | None = None


@dataclass(frozen=True)
class Allow:
    """Reception lifts a rule, or offers a slot. The guard and the patient's own yes still follow."""

    request: Request
    placement: Placement | None = None


@dataclass(frozen=True)
class LinkEntry:
    request: Request | None
    appointment: Appointment


@dataclass(frozen=True)
class TellOfEdit:
    """Reception moved or removed a booking."""

    booking: Booking


@dataclass(frozen=True)
class TellOfAbsence:
    appointments: tuple[Appointment, ...]


@dataclass(frozen=True)
class TellItStands:
    """The absence was undone."""

    appointments: tuple[Appointment, ...]


@dataclass(frozen=True)
class Remind:
    appointments: tuple[Appointment, ...]  # all due at one time


Tap = (
    JoinList | PassOffer |
    Describe | KeepLine | ContinueCourse |
    SetCare | SetPractitioner | SetPerson | ChooseSlot | ChooseAppointment
    | Start | Agree | Decline | Keep | Attend | Reply | HandOver
)  # fmt: skip
Command = (
    Report | Recap | Recast | ShowList | LeaveList | OfferFreed | CountSessions | TakeBack |
    Tap | Detail | Withdraw | Expire | Hear | Introduce | ShowAppointments | ReportLate | AskWhich | Remark
    | Misunderstood | Consent | Relay | Written | NotWritten | Delayed | ChangedElsewhere | StepAside
    | HandBack | Allow | LinkEntry | TellOfEdit | Remind | SendCalendar | TellOfAbsence | TellItStands
)  # fmt: skip
