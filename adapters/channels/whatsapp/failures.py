"""What Twilio's error codes mean. Its own messages quote phone numbers, so they are never passed on."""

from domain.errors import OutcomeUnknown, RetryLater, Undeliverable, Unreachable, WindowClosed
from domain.messages import Delivery

BAD_CREDENTIALS = 20003
NOT_FOUND = 20404
WINDOW_CLOSED = 63016
PASSING = {20429, 63012, 63018}
UNREACHABLE = {21610, 63014}
BAD_TEMPLATE = {NOT_FOUND, 21655, 21656, 63005, 63013, 63021}

_CAUSES = {
    BAD_CREDENTIALS: "credentials refused",
    20429: "rate limit",
    21211: "invalid address",
    21610: "the patient opted out",
    21617: "text too long",
    21656: "template values refused",
    63003: "invalid address",
    63005: "content refused by WhatsApp",
    63007: "no such sender",
    63012: "WhatsApp had an internal error",
    63013: "refused under WhatsApp's policy",
    63014: "blocked by the patient",
    WINDOW_CLOSED: "outside the 24-hour window",
    63018: "rate limit",
    63021: "content refused",
    63024: "invalid recipient",
    63038: "daily limit reached",
    63049: "withheld by Meta",
}


class Refused(Undeliverable):
    def __init__(self, code: int) -> None:
        super().__init__(cause(code))
        self.code = code


class BadCredentials(RetryLater):
    """The operator's to mend, and no fault of the message, which therefore waits."""


def cause(code: int | None) -> str:
    if code is None:
        return "Twilio gave no reason"
    return f"Twilio error {code}: {_CAUSES[code]}" if code in _CAUSES else f"Twilio error {code}"


def failure(status: int, code: int) -> Exception:
    """For a call that Twilio answered with an error."""
    if code == BAD_CREDENTIALS:
        return BadCredentials(cause(code))
    if status == 429 or code in PASSING:
        return RetryLater(cause(code))
    if status >= 500:  # can follow acceptance
        return OutcomeUnknown(cause(code))
    if code == WINDOW_CLOSED:
        return WindowClosed(cause(code))
    return Unreachable(cause(code)) if code in UNREACHABLE else Refused(code)


def failed_delivery(code: int | None) -> Delivery:
    """For a message that Twilio accepted and then could not deliver."""
    if code == WINDOW_CLOSED:
        return Delivery.WINDOW_CLOSED
    if code in PASSING:
        return Delivery.RETRY
    if code in BAD_TEMPLATE:
        return Delivery.CONTENT_REFUSED
    return Delivery.UNREACHABLE if code in UNREACHABLE else Delivery.FAILED
