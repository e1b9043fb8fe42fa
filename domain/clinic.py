"""What the operator sets, section by section as in `clinic.toml`."""

import re
from datetime import time
from typing import Annotated, Literal, Self
from zoneinfo import available_timezones

import holidays
import phonenumbers
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from domain.text import mentions

Language = Literal["fr", "en"]
NO_FILL = "none"
ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
RERANKER = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"


def _colour(value: str) -> str:
    if value.lower() == NO_FILL:
        return NO_FILL
    if not re.fullmatch("#?[0-9A-Fa-f]{6}", value):
        raise ValueError(f'{value!r} is not a colour: write "#RRGGBB" or "none"')
    return "#" + value.removeprefix("#").upper()


def _country(value: str) -> str:
    if value.upper() not in phonenumbers.SUPPORTED_REGIONS:
        raise ValueError(f'{value!r} is not a two-letter country code such as "FR"')
    return value.upper()


def _timezone(value: str) -> str:
    if value not in available_timezones():
        raise ValueError(f'{value!r} is not a time zone such as "Europe/Paris"')
    return value


def _time_of_day(value: object) -> time:
    """Left to pydantic, 9 would be nine seconds past midnight in UTC, which no local time compares with."""
    if isinstance(value, time) and value.tzinfo is None:
        return value
    found = re.fullmatch(
        r"([01]?\d|2[0-3]) ?(?:h|[h:] ?([0-5]\d)(?::([0-5]\d))?)?", str(value).strip().lower()
    )
    if not found:
        raise ValueError(
            f'"{value}" is not a time of day: write the local time with no zone, such as "09:00"'
        )
    return time(int(found[1]), int(found[2] or 0), int(found[3] or 0))


TimeOfDay = Annotated[time, BeforeValidator(_time_of_day)]
Colour = Annotated[str, AfterValidator(_colour)]
Text = Annotated[str, Field(min_length=1)]


class Section(BaseModel):
    # A misspelt key would otherwise leave a policy silently at its default.
    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True)


class Identity(Section):
    name: Text
    address: Text
    phone: Text
    country: Annotated[str, AfterValidator(_country)] = "FR"
    timezone: Annotated[str, AfterValidator(_timezone)] = "Europe/Paris"
    language: Annotated[Language, BeforeValidator(lambda value: str(value).strip().lower())] = "fr"
    emergency_numbers: tuple[Annotated[str, BeforeValidator(str)], ...] = Field(("112",), min_length=1)
    crisis_line: str | None = Field(None, coerce_numbers_to_str=True)  # for a patient in despair
    region: str | None = None  # where public holidays differ within the country, such as "ENG" or "57"

    @model_validator(mode="after")
    def _known_holidays(self) -> Self:
        try:
            holidays.country_holidays(self.country, self.region)
        except NotImplementedError as error:
            raise ValueError(f"no public holidays are known for {self.region or self.country!r}") from error
        return self


class Source(Section):
    workbook: Text = "planning.xlsx"
    treatments: Text = "Soins"
    refresh_seconds: float = Field(20, gt=0)
    google_requests_per_minute: int = Field(50, gt=0)
    free_words: tuple[Text, ...] = ()  # a cell that says only this, such as "Libre", is open
    # A treatment, then names for it that the table does not give.
    other_names: tuple[Annotated[tuple[Text, ...], Field(min_length=2)], ...] = ()


class Colours(Section):
    open: tuple[Colour, ...] = (NO_FILL, "#FFFFFF")
    reserved: tuple[Colour, ...] = ()
    closed: tuple[Colour, ...] = ()
    cosmetic: tuple[Colour, ...] = ()  # colours of conditional rules that only decorate
    # Painted on an entry afterwards. Neither is ever open.
    came: tuple[Colour, ...] = ()
    missed: tuple[Colour, ...] = ()

    @model_validator(mode="after")
    def _one_meaning(self) -> Self:
        if both := {*self.open, *self.cosmetic} & {
            *self.reserved,
            *self.closed,
            *self.came,
            *self.missed,
        } or {*self.came} & {*self.missed}:
            raise ValueError(f"{min(both)} is listed with two meanings")
        return self


class Policy(Section):
    booking_notice_hours: float = Field(2, ge=0, le=8760)
    change_notice_hours: float = Field(24, ge=0, le=8760)
    horizon_days: int = Field(60, ge=0, le=730)
    max_no_shows: int | None = Field(None, ge=1)
    max_upcoming: int = Field(3, ge=1)
    combinations: tuple[Annotated[tuple[Text, ...], Field(min_length=2)], ...] = ()
    unknown_entry_minutes: int | None = Field(None, gt=0, le=1440)
    max_sessions: int = Field(1, ge=1, le=60)  # the longest course; with 1, reception plans them
    relatives: bool = False  # book for someone else
    swaps: bool = False  # change the treatment of a booked appointment
    rehabilitation: bool = False  # book physiotherapy after an injury, and only tell reception


class Reception(Section):
    notices: bool = True
    approve_changes: bool = False
    discreet: bool = False
    nudge_minutes: int = Field(30, gt=0)
    diary_warning_days: int = Field(14, ge=0)
    digest: TimeOfDay | None = None  # when the morning's summary is posted


class Reminders(Section):
    enabled: bool = True
    days_before: int = Field(2, ge=1, le=30)
    earliest: TimeOfDay = time(9)
    latest: TimeOfDay = time(20)

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.earliest >= self.latest:
            raise ValueError(
                f"earliest ({self.earliest:%H:%M}) must come before latest ({self.latest:%H:%M})"
            )
        return self


class Deposits(Section):
    """The clinic's own words on how to pay one."""

    fr: str = ""
    en: str = ""


class WaitingList(Section):
    enabled: bool = False
    offer_minutes: int = Field(60, ge=5, le=1440)


class Privacy(Section):
    retention_days: int = Field(90, ge=0, le=36500)  # 0 keeps message text for good
    private_metrics: bool = False  # where every route is public, /metrics is closed until it has a token


class Limits(Section):
    messages_per_minute: int = Field(30, gt=0)
    pace_sending: bool = True


class Readers(Section):
    encoder: Text | None = None  # a name on the model hub, or a folder
    reranker: Text | None = None  # the same


class Answer(Section):
    """Words that the clinic has approved, given for a question that holds a keyword or means the same."""

    keywords: tuple[Text, ...] = ()
    questions: tuple[Text, ...] = ()  # examples of what it answers
    fr: str = ""
    en: str = ""

    @model_validator(mode="after")
    def _worded(self) -> Self:
        if not (self.fr or self.en):
            raise ValueError("an answer needs its text under fr or en")
        if not (self.keywords or self.questions):
            raise ValueError('an answer needs keywords or questions, as in keywords = ["parking"]')
        return self

    @property
    def is_on_cancelling(self) -> bool:
        return any(stem in keyword.lower() for keyword in self.keywords for stem in ("annul", "cancel"))

    def has_keyword(self, text: str) -> bool:
        return any(mentions(text, keyword) for keyword in self.keywords)


class Clinic(Section):
    identity: Identity = Field(alias="clinic")
    schedule: Source = Source()
    colours: Colours = Colours()
    policy: Policy = Policy()
    reception: Reception = Reception()
    reminders: Reminders = Reminders()
    deposits: Deposits = Deposits()
    waiting_list: WaitingList = WaitingList()
    privacy: Privacy = Privacy()
    limits: Limits = Limits()
    reader: Readers = Readers()
    answers: tuple[Answer, ...] = ()
