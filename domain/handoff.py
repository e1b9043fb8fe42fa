"""Why a conversation goes to a person, and every transition of a handoff."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

from domain.dialogue.requests import Request
from domain.planning.rules import Refusal
from domain.planning.visit import Placement

LONGEST_NUDGE_GAP = timedelta(hours=4)
_SILENCE = timedelta(days=3)


class Reason(StrEnum):
    EMERGENCY = "emergency"
    MEDICAL = "medical"
    PAST_INJURY = "past_injury"
    HUMAN = "human"
    OTHER_PERSON = "other_person"
    SERIES = "series"
    UNKNOWN_TREATMENT = "unknown_treatment"
    NOT_BOOKABLE = "not_bookable"
    FAULTY_ROW = "faulty_row"
    COMBINATION = "combination"
    CONSULTATION_FIRST = "consultation_first"
    MAX_UPCOMING = "max_upcoming"
    NO_SHOWS = "no_shows"
    RESERVED = "reserved"
    NO_SLOT = "no_slot"
    CONFLICT = "conflict"
    COLLISION = "collision"
    SWAP = "swap"
    NAME = "name"
    PRACTITIONER = "practitioner"
    WITHDRAWN = "withdrawn"
    OWN_OVERLAP = "own_overlap"
    NOT_FOUND = "not_found"
    NOT_OWNER = "not_owner"
    CANNOT_FREE = "cannot_free"
    CHANGE_NOTICE = "change_notice"
    LATE = "late"
    QUESTION = "question"
    MISUNDERSTOOD = "misunderstood"
    SHEET = "sheet"
    ATTACHMENT = "attachment"
    NOT_APPROVED = "not_approved"
    PAUSED = "paused"
    TAKEN_OVER = "taken_over"
    FAILURE = "failure"


CLINICAL = (Reason.EMERGENCY, Reason.MEDICAL)


def reason_for(refusal: Refusal) -> Reason:
    """A refusal of the slot alone is a conflict. The others are handed over under their own name."""
    if refusal is Refusal.RESERVED:
        return Reason.CONFLICT
    return Reason.__members__.get(refusal.name, Reason.CONFLICT)


def next_nudge(waiting_since: datetime, now: datetime) -> datetime:
    """Each wait is as long as all before it: insistent, and never a flood."""
    return now + min(now - waiting_since, LONGEST_NUDGE_GAP)


@dataclass
class Handoff:
    """A conversation that waits for a person, or is with one."""

    conversation: int
    reason: Reason
    opened_at: datetime
    active_at: datetime
    request: Request | None = None
    placements: tuple[Placement, ...] = ()
    waiting_since: datetime | None = None  # None while the last word is reception's
    nudge_at: datetime | None = None
    taken_by: str | None = None
    answered: bool = False
    closed_at: datetime | None = None
    id: int = 0

    @property
    def silences_assistant(self) -> bool:
        """Until reception takes it, a plain question may wait while the booking goes on."""
        return self.taken_by is not None or self.reason is not Reason.QUESTION

    @property
    def allows_answers(self) -> bool:
        """While nobody has taken it, a question about parking need not wait."""
        return self.taken_by is None and self.reason not in (*CLINICAL, Reason.PAUSED)

    @property
    def can_be_taken_back(self) -> bool:
        """By the patient, who asked for a person and finds that they need none."""
        return self.reason is Reason.HUMAN and self.taken_by is None

    @property
    def takes_requests(self) -> bool:
        """Once taken, reception may be about to book what the patient was asking of us."""
        return self.reason is not Reason.QUESTION

    @property
    def seeks_entry(self) -> bool:
        """The card lists entries under the patient's name."""
        return self.reason in (Reason.NOT_FOUND, Reason.NOT_OWNER, Reason.OTHER_PERSON)

    @property
    def links_entry(self) -> bool:
        return self.reason is Reason.NOT_FOUND

    @property
    def ends_on_resume(self) -> bool:
        return self.reason is Reason.PAUSED and self.taken_by is None

    @property
    def gives_way(self) -> bool:
        """To something that reception asks us to take up with the patient."""
        return self.waiting_since is None and self.reason not in CLINICAL

    def raise_for(self, reason: Reason, request: Request | None, placements: tuple[Placement, ...]) -> None:
        """A clinical reason gives way only to an emergency."""
        if self.reason not in CLINICAL or reason is Reason.EMERGENCY:
            self.reason = reason
        self.request, self.placements, self.answered = request, placements, False

    def hear(self, conversation: int, now: datetime, nudge_minutes: int | None) -> None:
        """The patient wrote. With `nudge_minutes`, they wait for an answer."""
        self.conversation, self.active_at = conversation, now
        if nudge_minutes and not self.waiting_since:
            self.waiting_since, self.nudge_at = now, now + timedelta(minutes=nudge_minutes)

    def take(self, author: str, now: datetime, answered: bool) -> None:
        self.taken_by, self.active_at = author, now
        if answered:
            self.answered, self.waiting_since, self.nudge_at = True, None, None

    def nudge(self, now: datetime) -> bool:
        """Whether one is due."""
        if not (self.waiting_since and self.nudge_at and self.nudge_at <= now):
            return False
        self.nudge_at = next_nudge(self.waiting_since, now)
        return True

    def has_lapsed(self, now: datetime) -> bool:
        return self.answered and now - self.active_at >= _SILENCE

    def close(self, now: datetime) -> None:
        self.closed_at, self.request = now, None
