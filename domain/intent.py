"""What a message says. A reader fills it in; it names no slot and holds no word for the patient."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from domain.clinic import Language
from domain.treatment import Table
from domain.wish import Wish


class Act(StrEnum):
    BOOK = "book"
    MOVE = "move"
    CANCEL = "cancel"
    LIST = "list"
    QUESTION = "question"
    MEDICAL = "medical"
    URGENT = "urgent"
    HUMAN = "human"
    CONFIRM = "confirm"
    DECLINE = "decline"
    LATE = "late"
    OTHER_PERSON = "other_person"
    STOP = "stop"
    CHAT = "chat"


class Topic(StrEnum):
    PRICE = "price"
    DURATION = "duration"
    PREPARATION = "preparation"
    ADDRESS = "address"
    HOURS = "hours"
    PHONE = "phone"
    TREATMENTS = "treatments"
    OTHER = "other"


class Shift(StrEnum):
    """Asked of the times on offer."""

    EARLIER = "earlier"
    LATER = "later"
    OTHER_DAY = "other_day"
    OTHERS = "others"


class Courtesy(StrEnum):
    GREETING = "greeting"
    THANKS = "thanks"
    WAIT = "wait"  # "je vois avec mon mari"


class Doubt(StrEnum):
    """Why a time that the patient gave needs a question back."""

    CONTRADICTION = "contradiction"  # a weekday against its date
    IMPOSSIBLE = "impossible"  # 30 February
    PAST = "past"
    UNCLEAR = "unclear"  # time words left unexplained, or two readers that disagree


class Awaiting(StrEnum):
    TREATMENT = "treatment"
    TIME = "time"
    CHOICE = "choice"
    APPOINTMENT = "appointment"
    NAME = "name"
    PHONE = "phone"
    CONFIRMATION = "confirmation"
    RECEPTION = "reception"


@dataclass(frozen=True)
class Intent:
    acts: frozenset[Act] = frozenset()
    treatments: tuple[str, ...] = ()  # codes of the table
    candidates: tuple[str, ...] = ()  # "du laser": the codes to choose from
    unknown_treatment: bool = False  # asks for something that the table does not have
    same_as_last: bool = False
    series: bool = False  # wants a course of several sessions booked
    wish: Wish = field(default_factory=Wish)  # in a move, the new time
    doubt: Doubt | None = None  # the reader's own; resolving the wish may raise another
    appointment: Wish = field(default_factory=Wish)  # when the appointment meant is
    appointment_treatments: tuple[
        str, ...
    ] = ()  # and what it is for, where `treatments` serves another request
    ordinal: int | None = None  # which of the choices, from 1; -1 is the last
    shift: Shift | None = None
    gives_up: bool = False
    name: str = ""
    phone: str | None = None  # E.164, typed and so unproved
    topics: tuple[Topic, ...] = ()
    courtesy: Courtesy | None = None
    language: Language | None = None  # None where the message does not show it
    # How it bears on what is already arranged. Read by code alone, like a yes.
    keeps: bool = False  # "je garde mon rendez-vous", "n'annulez pas"
    adds: bool = False  # "et une LED aussi"
    several: bool = False  # "les deux", "tous mes rendez-vous"
    replaces: tuple[str, ...] = ()  # "à la place du peeling"
    then: "Intent | None" = None  # a second booking, with a day of its own
    already_booked: bool = False  # "déplacer mon rendez-vous", unlike "plutôt jeudi"


@dataclass(frozen=True)
class Line:
    """One line of a conversation."""

    who: str  # "patient", "assistant" or "reception"
    text: str


@dataclass(frozen=True)
class Context:
    """All that a reader may know besides the message. The grid is not in it."""

    now: datetime
    table: Table
    awaiting: Awaiting | None = None
    language: Language = "fr"
    country: str = "FR"
    history: tuple[Line, ...] = ()
