"""One line of `creneau understand`: a message in, its reading out."""

from dataclasses import replace
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from pydantic import BaseModel, ValidationError, field_validator

from adapters.readers.combined import CombinedReader
from domain.clinic import Clinic
from domain.errors import BadInput
from domain.intent import Act, Awaiting, Context, Doubt
from domain.planning.resources import Resources
from domain.schedule import Schedule
from domain.times.resolve import wanted_by
from domain.times.wanted import Wanted


class _Line(BaseModel):
    id: Any = None
    text: str
    now: datetime | None = None
    awaiting: Awaiting | None = None

    @field_validator("now")
    @classmethod
    def _plausible(cls, now: datetime | None) -> datetime | None:
        if now and not 1900 <= now.year <= 2200:
            raise ValueError("the year must be between 1900 and 2200")
        return now


async def answer_line(
    line: dict[str, Any], clinic: Clinic, schedule: Schedule, reader: CombinedReader, default_now: datetime
) -> dict[str, Any]:
    try:
        asked = _Line.model_validate(line)
    except ValidationError as error:
        fault = error.errors()[0]
        raise BadInput(f"{fault['loc'][0] if fault['loc'] else 'line'}: {fault['msg']}") from None
    now, identity = asked.now or default_now, clinic.identity
    if now.tzinfo:
        now = now.astimezone(ZoneInfo(identity.timezone)).replace(tzinfo=None)
    context = Context(now, schedule.table, asked.awaiting, identity.language, identity.country)
    reading = await reader.read(
        asked.text,
        replace(context, practitioners=Resources.of(schedule).practitioners, answers=clinic.answers),
    )
    intent = reading.intent
    wanted = intent.doubt or wanted_by(intent, now)
    windows = [] if isinstance(wanted, Doubt) else wanted.windows(now, clinic.policy.horizon_days)
    # A yes that names a time holds only for that very slot, and there is none here to compare with.
    acts = intent.acts - {Act.CONFIRM} if intent.wish else intent.acts
    treatments, following = intent.treatments + intent.appointment_treatments, intent.then
    while following:  # the message's other requests
        acts, treatments = acts | following.acts, treatments + following.treatments
        if isinstance(also := wanted_by(following, now), Wanted):
            windows = sorted({*windows, *also.windows(now, clinic.policy.horizon_days)})
        following = following.then
    extras = {
        "candidates": list(intent.candidates),
        "unknown_treatment": intent.unknown_treatment,
        "doubt": wanted.value if isinstance(wanted, Doubt) else None,
        "topics": [topic.value for topic in intent.topics],
        "unsure": [act.value for act in intent.unsure],
        "answers": [clinic.answers.index(answer) + 1 for answer in intent.answers],
        "fallback": reading.fallback,
        "heard": reading.heard,
    }
    return {
        "id": asked.id,
        "acts": [act.value for act in Act if act in acts],
        "treatments": list(dict.fromkeys(treatments)),
        "windows": [[moment.isoformat(timespec="minutes") for moment in window] for window in windows],
        "reader": reading.reader,
    } | {name: value for name, value in extras.items() if value}
