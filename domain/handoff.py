"""Why a conversation goes to a person."""

from enum import StrEnum

from domain.intent import Act, Intent
from domain.planning.rules import Refusal


class Reason(StrEnum):
    EMERGENCY = "emergency"
    MEDICAL = "medical"
    HUMAN = "human"
    OTHER_PERSON = "other_person"
    SERIES = "series"
    UNKNOWN_TREATMENT = "unknown_treatment"
    NOT_BOOKABLE = "not_bookable"
    FAULTY_ROW = "faulty_row"
    COMBINATION = "combination"
    CONSULTATION_FIRST = "consultation_first"
    MAX_UPCOMING = "max_upcoming"
    RESERVED = "reserved"
    NO_SLOT = "no_slot"
    CONFLICT = "conflict"
    COLLISION = "collision"
    SWAP = "swap"
    OWN_OVERLAP = "own_overlap"
    NOT_FOUND = "not_found"
    NOT_OWNER = "not_owner"
    CANNOT_FREE = "cannot_free"
    CHANGE_NOTICE = "change_notice"
    QUESTION = "question"
    MISUNDERSTOOD = "misunderstood"
    SHEET = "sheet"
    ATTACHMENT = "attachment"
    NOT_APPROVED = "not_approved"
    PAUSED = "paused"
    TAKEN_OVER = "taken_over"
    FAILURE = "failure"


CLINICAL = (Reason.EMERGENCY, Reason.MEDICAL)
_BY_ACT = {
    Act.URGENT: Reason.EMERGENCY,
    Act.MEDICAL: Reason.MEDICAL,
    Act.HUMAN: Reason.HUMAN,
    Act.OTHER_PERSON: Reason.OTHER_PERSON,
}


def needs_a_person(intent: Intent) -> Reason | None:
    """What the message alone settles, gravest first."""
    reason = next((reason for act, reason in _BY_ACT.items() if act in intent.acts), None)
    return reason or (Reason.SERIES if intent.series and Act.BOOK in intent.acts else None)


def silences_assistant(reason: Reason, taken: bool) -> bool:
    """Until she answers, a plain question may be left with her while the booking goes on."""
    return taken or reason is not Reason.QUESTION


def reason_for(refusal: Refusal) -> Reason:
    """A refusal of the slot alone is a conflict. The others are handed over under their own name."""
    if refusal is Refusal.RESERVED:
        return Reason.CONFLICT
    return Reason.__members__.get(refusal.name, Reason.CONFLICT)
