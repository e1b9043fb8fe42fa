"""What a story is made of. Its words are in `words/stories.*.toml`, under the story's name."""

from dataclasses import dataclass
from datetime import time
from typing import Literal

from bot.sample.content import Patient


@dataclass(frozen=True)
class Says:
    patient: Patient
    line: str


@dataclass(frozen=True)
class Taps:
    """The first button of the patient's open question that holds such a command."""

    patient: Patient
    command: type
    optional: bool = False  # skipped if there is no such button


@dataclass(frozen=True)
class DeskSays:
    """A command goes to the group. Anything else replies to the last card."""

    line: str


@dataclass(frozen=True)
class DeskTaps:
    action: str  # how the button's id starts
    otherwise: str = ""


@dataclass(frozen=True)
class Waits:
    days: int  # since the story began
    at: time


Step = Says | Taps | DeskSays | DeskTaps | Waits


@dataclass(frozen=True)
class Scene:
    """What one press plays. Its caption is shown only if the worker did what the caption says."""

    caption: str
    steps: tuple[Step, ...]
    proof: str | None  # the type of an audit record that the last step must leave
    patient: Patient  # whose phone is shown
    pane: Literal["phone", "diary", "desk", "report"] = "phone"


@dataclass(frozen=True)
class Story:
    scenes: tuple[Scene, ...]
    about: Patient | None = None  # their next appointment fills {day}, {time} and {practitioner}
