"""What a message says. A reader fills it in; it names no slot and holds no word for the patient."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from domain.clinic import Answer, Language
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
    WAIT = "wait"  # about the waiting list


class Topic(StrEnum):
    PRICE = "price"
    DURATION = "duration"
    PREPARATION = "preparation"
    DEPOSIT = "deposit"  # whether there is one, and how much
    ADDRESS = "address"
    HOURS = "hours"
    PHONE = "phone"
    TREATMENTS = "treatments"
    PRACTITIONER = "practitioner"  # "c'est avec qui ?"
    ARRIVAL = "arrival"  # "je dois arriver à quelle heure ?"
    LANGUAGE = "language"  # "do you speak English?"
    CLINIC = "clinic"  # "je suis bien au cabinet ?"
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


class Relation(StrEnum):
    """Who a request is for, as the sender put it."""

    SELF = "self"  # "pour moi"
    DAUGHTER = "daughter"
    SON = "son"
    CHILD = "child"
    MOTHER = "mother"
    FATHER = "father"
    PARTNER = "partner"
    OTHER = "other"


class Waiting(StrEnum):
    """What is asked of the waiting list."""

    JOIN = "join"
    EARLIER = "earlier"  # to be brought forward: the appointment stands until then
    SEE = "see"
    LEAVE = "leave"


class Beside(StrEnum):
    """Where one appointment is wanted, against another."""

    SAME_TIME = "same_time"
    AFTER = "after"  # "à la suite"


class Hint(StrEnum):
    """Words that ask for nothing alone. What the patient holds, or was offered, gives them a meaning."""

    SOONER = "sooner"
    NOTED = "noted"  # "je le note"
    LATER = "later"
    ADVANCES = "advances"  # "avancer à mercredi"
    THAT_DAY = "that_day"  # "plus tôt dans la journée"
    ANY_WEEK = "any_week"  # "les jeudis" or "un jeudi", unlike "le jeudi"
    ANY_DAY = "any_day"  # "n'importe quel jour"
    FEE = "fee"  # "je devrai payer quelque chose ?"
    RATHER = "rather"
    KEEPS = "keeps"  # "je garde", whatever is kept
    CANCELS = "cancels"  # in that very word
    ITS_OWN = "its_own"  # "mon", "celui"
    PUTS = "puts"  # "mettez-le à 16 h"
    A_VISIT = "a_visit"
    THE_LIST = "the_list"
    MEANWHILE = "meanwhile"
    ADVISED = "advised"
    HAS_PRESCRIPTION = "has_prescription"  # and says no more of it
    STARTS = "starts"  # "commencer jeudi"
    MIDDLE = "middle"  # "celui du milieu"
    AT = "at"  # "à 10", with no word for the hour
    AND = "and"  # opens the message
    COULD_BE = "could_be"  # "pourrait-elle être le matin ?"
    SURNAME = "surname"
    TWO_NAMES = "two_names"  # "Samir Ziani et Ilyes Ziani", if a name was asked for
    IS_IT_WITH = "is_it_with"  # "c'est bien avec Marie ?"
    ONLY_WANTED = "only_wanted"  # "je voulais juste"
    NEVER_MIND = "never_mind"  # "pas besoin"
    ELSEWHERE = "elsewhere"  # its only hour is when something ends or begins, away from the clinic
    ARRANGING = "arranging"  # it has no word but those of bookings and times
    GUESSED = "guessed"  # a move that the learned reader hears, and none of its words says
    FOR_THEM = "for_them"  # "pour mon mari"
    AGREES = "agrees"  # to a read-back, with no reservation that the grammar knows
    REMARKS = "remarks"  # it answers a read-back in words that the grammar does not all know
    TELLS_THEN_ASKS = "tells_then_asks"  # "Je ne viendrai pas. Il y a des frais ?"
    ASKS_MORE = "asks_more"  # a question in a sentence apart from its errand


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
class Asked:
    """One practical question among several."""

    answer: Answer | None = None  # the approved one whose keyword it holds
    word: str = ""  # or else what it is about: "wifi"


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
    appointment_treatments: tuple[str, ...] = ()  # its treatments, where `treatments` are the new ones
    ordinal: int | None = None  # which of the choices, from 1; -1 is the last
    shift: Shift | None = None
    gives_up: bool = False
    name: str = ""  # the sender's own, or the answer to our question for one
    phone: str | None = None  # E.164, typed and so unproved
    topics: tuple[Topic, ...] = ()
    courtesy: Courtesy | None = None
    language: Language | None = None  # None where the message does not show it
    # How it bears on what is already arranged. Read by code alone, like a yes.
    keeps: bool = False  # "je garde mon rendez-vous", "n'annulez pas"
    adds: bool = False  # "et une LED aussi"
    several: bool = False  # "les deux", "tous mes rendez-vous"
    replaces: tuple[str, ...] = ()  # "à la place du peeling"
    then: "Intent | None" = None  # the next request of the message, which may have a `then` of its own
    one_more: bool = False  # "un deuxième", "en plus de celui de lundi"; comes with `adds`
    in_its_place: bool = False  # "c'est à la place de l'autre"
    beside: tuple[Beside, ...] = ()  # any of these
    the_other: bool = False  # "annulez l'autre"
    already_booked: bool = False  # "déplacer mon rendez-vous", unlike "plutôt jeudi"
    corrects: bool = False  # "je me suis trompé", "finalement", "à la place"
    # Who it is for. Any relation but SELF comes with Act.OTHER_PERSON.
    relation: Relation | None = None
    person: str = ""  # as typed, be it a first name alone. With no relation, it may be the sender's
    # With whom, spelt as in `Context.practitioners`
    practitioners: tuple[str, ...] = ()  # any of these
    refused_practitioners: tuple[str, ...] = ()
    unknown_practitioner: bool = False  # asks for someone whom the clinic does not have
    described_practitioner: bool = False  # "une femme", which no table says
    same_practitioner: bool | None = None  # "le même kiné", or with False "quelqu'un d'autre"
    any_practitioner: bool = False  # "peu importe avec qui"
    foreign: bool = False  # in a language that we do not read, so its details cannot be trusted
    # A course of sessions. A request for one comes with `series`.
    sessions: int | None = None  # how many
    per_week: int | None = None  # "deux par semaine"
    every_days: int | None = None  # "toutes les trois semaines" is 21; never with `per_week`
    weeks: int | None = None  # "pendant trois semaines"
    session_number: int | None = None  # "la 3e plutôt jeudi", from 1; -1 is the last, -2 the last two
    keeps_first: bool = False  # cancels all but the first `sessions`
    all_remaining: bool = False  # "toutes les séances qui restent"; comes with `several`
    # Each of these comes with Act.QUESTION and Topic.OTHER, so that it reaches reception if not acted on.
    asks_remaining: bool = False  # "il m'en reste combien ?"; also with Act.LIST
    waiting: Waiting | None = None  # also with Act.WAIT; `wish` is the time waited for
    deposit_paid: bool = False  # "j'ai payé l'acompte"
    wants_calendar: bool = False  # "ajoutez-le à mon agenda"
    unsure: tuple[Act, ...] = ()  # requests that the readers disagree on: ask which, if any, is meant
    despair: bool = False  # the urgency is one of mind rather than of body
    past_injury: bool = False  # medical only for an old operation or injury, given as the reason to book
    prescribed: bool = False  # speaks of a prescription, or of rehabilitation
    answers: tuple[Answer, ...] = ()  # those of `Context.answers` that answer its question
    # Of the whole message, so never in a `then`. They ask for nothing, so they make no two intents differ.
    hints: frozenset[Hint] = field(default=frozenset(), compare=False)
    questions: tuple[Asked, ...] = field(default=(), compare=False)  # only where it asks several things
    dates: tuple[int, ...] = field(default=(), compare=False)  # days of the month, whatever is said of them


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
    practitioners: tuple[str, ...] = ()  # their names, as the clinic spells them
    answers: tuple[Answer, ...] = ()  # the approved ones
    shows_plan: bool = False  # a course's plan is under discussion, so "la 3e" may be one of its lines
    asks_sessions: bool = False  # we asked how many, so a bare number is no hour
    asks_which: bool = False  # we asked which request was meant, so "le déplacer" is one
    just_booked: bool = False  # so "le même jour" has an appointment to count from
    read_back: Act | None = None  # what a yes would do: BOOK, MOVE or CANCEL
