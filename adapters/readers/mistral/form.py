"""The form that a model fills in, and the intent that it stands for.

Strict mode rejects some of JSON Schema, so there are no unions, formats or defaults: every field is
required, and "nothing" is an empty string or list, "none" or zero.
"""

from datetime import time
from enum import StrEnum
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict

from domain.clinic import Language
from domain.intent import Act, Courtesy, Doubt, Intent, Relation, Shift, Topic, Waiting
from domain.wish import Day, Part, Section, Span, When, Which, Wish

Choice = TypeVar("Choice", bound=StrEnum)
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_LANGUAGES: dict[str, Language] = {"fr": "fr", "en": "en"}


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Time(_Strict):
    role: Literal["wanted", "excluded", "appointment"]
    relation: Literal["on", "since", "after", "before", "until", "until_with_previous"]
    weekday: Literal["none", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
    which: Literal["none", "this", "next", "every"]
    day: int
    month: int
    year: int
    unit: Literal["none", "days", "weeks", "months"]
    count: int
    from_appointment: bool
    span: Literal["none", "week", "weekend", "month"]
    section: Literal["none", "start", "middle", "end", "first_half", "second_half"]
    nth: int
    plus_days: int
    part: Literal[
        "none",
        "early_morning",
        "morning",
        "mid_morning",
        "late_morning",
        "lunch",
        "early_afternoon",
        "afternoon",
        "mid_afternoon",
        "late_afternoon",
        "end_of_day",
        "evening",
    ]
    at: str
    approximate: bool
    earliest: str
    latest: str
    same_hour: bool
    minutes_later: int

    def said_day(self) -> Day | None:
        day = Day(
            weekday=None if self.weekday == "none" else WEEKDAYS.index(self.weekday),
            day=self.day or None,
            month=self.month or None,
            year=self.year or None,
            days=self.count if self.unit == "days" else None,
            weeks=self.count if self.unit == "weeks" else None,
            months=self.count if self.unit == "months" else None,
            from_anchor=self.from_appointment and self.unit != "none",
            span=_choice(Span, self.span),
            section=_choice(Section, self.section),
            nth=self.nth or None,
            which=_choice(Which, self.which),
            then=self.plus_days,
        )
        return None if day == Day() else day

    def fields(self) -> dict[str, Any]:
        """Of a `When`; only those that were said."""
        relation = {"on": "day", "until_with_previous": "until"}.get(self.relation, self.relation)
        fields = {
            relation: self.said_day(),
            "part": _choice(Part, self.part),
            "around" if self.approximate else "at": _clock(self.at),
            "earliest": _clock(self.earliest),
            "latest": _clock(self.latest),
            "later_by": self.minutes_later or (0 if self.same_hour else None),
        }
        return {name: value for name, value in fields.items() if value is not None}


class Form(_Strict):
    acts: list[Act]
    treatments: list[str]
    candidates: list[str]
    unknown_treatment: bool
    same_as_last: bool
    series: bool
    sessions: int
    per_week: int
    every_days: int
    session_number: int
    all_remaining: bool
    appointment_treatments: list[str]
    times: list[Time]
    soonest: bool
    postpones: bool
    unclear_time: bool
    choice: int
    shift: Literal["none", "earlier", "later", "other_day", "others"]
    gives_up: bool
    corrects: bool
    name: str
    for_whom: Literal["none", "self", "daughter", "son", "child", "mother", "father", "partner", "other"]
    person: str
    practitioners: list[str]
    refused_practitioners: list[str]
    any_practitioner: bool
    waiting: Literal["none", "join", "earlier", "see", "leave"]
    asks_remaining: bool
    deposit_paid: bool
    wants_calendar: bool
    topics: list[Topic]
    courtesy: Literal["none", "greeting", "thanks", "wait"]
    language: Literal["unknown", "fr", "en", "other"]

    def intent(self) -> Intent:
        """Raises `ValueError` for a time of day that is not one."""
        wish = Wish(self._whens("wanted"), self._whens("excluded"), self.soonest, self.postpones)
        return Intent(
            acts=frozenset(self.acts),
            treatments=tuple(self.treatments),
            candidates=tuple(self.candidates),
            unknown_treatment=self.unknown_treatment,
            same_as_last=self.same_as_last,
            series=self.series,
            wish=wish if wish else Wish(),
            doubt=Doubt.UNCLEAR if self.unclear_time else None,
            appointment=Wish(self._whens("appointment")),
            appointment_treatments=tuple(self.appointment_treatments),
            ordinal=self.choice or None,
            shift=_choice(Shift, self.shift),
            gives_up=self.gives_up,
            name=self.name,
            topics=tuple(dict.fromkeys(self.topics)),
            courtesy=_choice(Courtesy, self.courtesy),
            language=_LANGUAGES.get(self.language),
            foreign=self.language == "other",
            corrects=self.corrects,
            relation=_choice(Relation, self.for_whom),
            person=self.person,
            practitioners=tuple(self.practitioners),
            refused_practitioners=tuple(self.refused_practitioners),
            any_practitioner=self.any_practitioner,
            sessions=self.sessions or None,
            per_week=self.per_week or None,
            every_days=self.every_days or None,
            session_number=self.session_number or None,
            all_remaining=self.all_remaining,
            asks_remaining=self.asks_remaining,
            waiting=_choice(Waiting, self.waiting),
            deposit_paid=self.deposit_paid,
            wants_calendar=self.wants_calendar,
        )

    def _whens(self, role: str) -> tuple[When, ...]:
        found: list[dict[str, Any]] = []
        for said in (each for each in self.times if each.role == role):
            if said.relation == "until_with_previous" and found:
                found[-1] |= said.fields()
            else:
                found.append(said.fields())
        return tuple(When(**fields) for fields in found if fields)


def schema() -> dict[str, Any]:
    """With references written out and titles dropped, which leaves the plainest JSON Schema there is."""
    full = Form.model_json_schema()

    def plain(node: dict[str, Any]) -> dict[str, Any]:
        if "$ref" in node:
            return plain(full["$defs"][node["$ref"].rpartition("/")[2]])
        kept = {key: value for key, value in node.items() if key not in ("title", "description", "$defs")}
        if "properties" in node:
            kept["properties"] = {name: plain(each) for name, each in node["properties"].items()}
        return kept | ({"items": plain(node["items"])} if "items" in node else {})

    return plain(full)


def _choice(among: type[Choice], value: str) -> Choice | None:
    return None if value == "none" else among(value)


def _clock(text: str) -> time | None:
    if not text:
        return None
    hour, _, minute = text.partition(":")
    return time(int(hour) % 24 if hour == "24" else int(hour), int(minute or 0))
