"""What is remembered between two messages. It is stored as JSON, so a new field needs a default."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Annotated

from pydantic import Discriminator

from domain.appointments import Appointment
from domain.clinic import Language
from domain.dialogue.commands import Attend, Start, Tap
from domain.dialogue.requests import Request, Terms
from domain.handoff import Handoff
from domain.intent import Awaiting, Topic

PAUSE = timedelta(hours=12)  # after which a request is recalled, not assumed


class Ask(StrEnum):
    TREATMENT = "treatment"
    TOPIC = "topic"  # which treatment a question is about
    TIME = "time"
    SESSIONS = "sessions"  # how many
    SLOT = "slot"
    PRACTITIONER = "practitioner"
    APPOINTMENT = "appointment"
    WHO = "who"
    NAME = "name"
    SAME_PERSON = "same_person"
    PHONE = "phone"
    READ_BACK = "read_back"
    REMINDER = "reminder"
    READING = "reading"  # which of several was meant
    MENU = "menu"


_AWAITING = {
    Ask.TREATMENT: Awaiting.TREATMENT,
    Ask.TOPIC: Awaiting.TREATMENT,
    Ask.TIME: Awaiting.TIME,
    Ask.SESSIONS: Awaiting.TIME,
    Ask.SLOT: Awaiting.CHOICE,
    Ask.PRACTITIONER: Awaiting.CHOICE,
    Ask.APPOINTMENT: Awaiting.APPOINTMENT,
    Ask.WHO: Awaiting.NAME,
    Ask.NAME: Awaiting.NAME,
    Ask.SAME_PERSON: Awaiting.NAME,
    Ask.PHONE: Awaiting.PHONE,
    Ask.READ_BACK: Awaiting.CONFIRMATION,
    Ask.READING: Awaiting.CHOICE,
}


@dataclass(frozen=True)
class Option:
    """A button. Its id means something only in this dialogue."""

    id: str
    command: Annotated[Tap, Discriminator("kind")]

    @property
    def names_appointments(self) -> bool:
        return isinstance(self.command, Attend) or (
            isinstance(self.command, Start) and bool(self.command.among)
        )


@dataclass(frozen=True)
class Question:
    """What we last asked."""

    kind: Ask
    id: str
    options: tuple[Option, ...] = ()
    terms: Terms | None = None  # what a yes to it would agree to
    topics: tuple[Topic, ...] = ()


@dataclass(frozen=True)
class Subject:
    """What was just booked or reminded of: a second thought is about these."""

    appointments: tuple[Appointment, ...]
    since: datetime
    reminded: bool = False


@dataclass(frozen=True)
class Dialogue:
    language: Language = "fr"
    introduced: bool = False
    agenda: tuple[Request, ...] = ()
    question: Question | None = None
    earlier_options: tuple[Option, ...] = ()  # they still answer a tap
    subject: Subject | None = None
    cancelled: tuple[Appointment, ...] = ()  # the last few, for buttons that still name them
    mentioned: tuple[str, ...] = ()  # treatments last asked about
    topics: tuple[Topic, ...] = ()  # what the last message asked of them
    misses: int = 0
    heard_at: datetime | None = None
    version: int = 2

    @property
    def request(self) -> Request | None:
        """The one under way."""
        return self.agenda[0] if self.agenda and not self.agenda[0].queued else None

    @property
    def asked(self) -> Ask | None:
        return self.question.kind if self.question else None

    @property
    def awaiting(self) -> Awaiting | None:
        return _AWAITING.get(self.question.kind) if self.question else None

    @property
    def options(self) -> tuple[Option, ...]:
        return self.question.options if self.question else ()

    def only_relays(self, handoff: Handoff | None) -> bool:
        beside = self.request is not None and self.request.beside_handoff
        return handoff is not None and handoff.silences_assistant and not beside

    def tapped(self, token: str) -> Tap | None:
        return next((each.command for each in self.options + self.earlier_options if each.id == token), None)

    def silence(self, now: datetime) -> timedelta:
        return now - (self.heard_at or now)

    def in_view(self, now: datetime) -> tuple[Appointment, ...]:
        """A booking is the subject until the next pause, and a reminder's appointment until it has begun."""
        subject = self.subject
        if not subject or (not subject.reminded and now - subject.since >= PAUSE):
            return ()
        return tuple(each for each in subject.appointments if each.end > now)
