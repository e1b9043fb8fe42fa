"""Failures that adapters raise in place of their vendor's. A refusal by a rule is a value, not one of these.

Their messages are logged and shown, so they never hold a token, a phone number or a patient's words.
"""


class BadInput(Exception):
    """A file or setting that the operator must mend. The message names the file, the place and the cause."""


class TableMissing(BadInput):
    """No tab has the name that the settings give to the treatment table."""


class ReaderUnavailable(Exception):
    """The model gave no usable answer in time."""


class SheetUnavailable(Exception):
    """The sheet could not be reached. After a write, the outcome is unknown until it is settled."""


class SheetBusy(Exception):
    """Someone has the workbook open. Nothing was written."""


class SheetReadOnly(SheetBusy):
    """The workbook may not be written for now. Nothing was written."""


class StaleChange(Exception):
    """The change was not made from the adapter's latest read. Nothing was written."""


class RetryLater(Exception):
    """The message surely did not leave, and may later."""

    def __init__(self, cause: str, seconds: float | None = None) -> None:
        super().__init__(cause)
        self.seconds = seconds


class OutcomeUnknown(Exception):
    """The message may or may not have left."""


class Undeliverable(Exception):
    """The message will never leave, or the file will never come."""


class Unreachable(Undeliverable):
    """The patient blocked us or opted out."""


class WindowClosed(Undeliverable):
    """The channel takes only templates until the patient writes again."""


class StoreUnavailable(Exception):
    """The database could not be reached. Nothing was committed."""


class LeaseLost(Exception):
    """Another worker is the active one. Nothing was committed."""
