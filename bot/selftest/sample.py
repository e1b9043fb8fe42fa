"""The labelled messages that ship with the package, and how a reading of one is judged.

They are model-written and model-labelled, and no reader was trained or tuned on them: keep it so.
"""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import BaseModel, ConfigDict

from bot.sample.content import CARE
from domain.intent import Act, Awaiting, Context, Doubt, Intent
from domain.times.resolve import resolve
from domain.treatment import Table, Treatment

_NOW = datetime(2027, 1, 11, 9)  # a Monday
_HORIZON_DAYS = 60
_HEALTH = {Act.URGENT, Act.MEDICAL}
_FOR_A_PERSON = {*_HEALTH, Act.HUMAN}
TABLE = Table(
    tuple(
        Treatment(c.code, c.name, c.duration, c.preparation, tuple(c.other_names.split(", "))) for c in CARE
    )
)


class Case(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    text: str
    awaiting: Awaiting | None = None
    acts: frozenset[Act] = frozenset()  # must be read
    never: frozenset[Act] = frozenset()
    treatments: frozenset[str] | None = None
    inside: tuple[datetime, ...] = ()  # times that the patient wants
    outside: tuple[datetime, ...] = ()

    @property
    def context(self) -> Context:
        return Context(_NOW, TABLE, self.awaiting)

    def verdict(self, intent: Intent) -> Literal["right", "asked", "wrong"]:
        """ "asked" leaves something to ask, or calls a person for nothing. "wrong" is a misreading."""
        if self.acts & _HEALTH:
            return "right" if intent.acts & _HEALTH else "wrong"
        wanted = intent.doubt or resolve(intent.wish, _NOW)
        windows = [] if isinstance(wanted, Doubt) or not intent.wish else wanted.windows(_NOW, _HORIZON_DAYS)
        covered = {at for at in (*self.inside, *self.outside) if any(a <= at < b for a, b in windows)}
        named = {*intent.treatments, *intent.appointment_treatments}
        other_treatments = self.treatments is not None and named != self.treatments
        other_times = covered != {*self.inside}
        if intent.acts & self.never or (named and other_treatments) or (windows and other_times):
            return "wrong"
        false_alarm = intent.acts & _FOR_A_PERSON and not self.acts & _FOR_A_PERSON
        return (
            "asked" if other_treatments or other_times or false_alarm or self.acts - intent.acts else "right"
        )


class Score(NamedTuple):
    right: int
    asked: int
    wrong: int

    def __str__(self) -> str:
        return f"{self.right} right, {self.asked} asked back, {self.wrong} wrong"


def cases() -> list[Case]:
    lines = Path(__file__).with_name("sample.jsonl").read_text(encoding="utf-8").splitlines()
    return list(map(Case.model_validate_json, lines))


def score(readings: Iterable[tuple[Case, Intent]]) -> Score:
    counts = Counter(case.verdict(intent) for case, intent in readings)
    return Score(counts["right"], counts["asked"], counts["wrong"])
