"""What the page may ask for."""

from datetime import date, datetime
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, NaiveDatetime, TypeAdapter

from domain.clinic import Colour, Language
from domain.schedule import Place

Text = Annotated[str, Field(max_length=4096)]
Token = Annotated[str, Field(pattern=r"^[\w.:-]{1,64}$")]


class Asked(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    language: Language = "fr"


class Look(Asked):
    patient: str | None = None
    day: date | None = None


class Say(Asked):
    move: Literal["say"]
    patient: str
    text: Annotated[Text, Field(pattern=r"\S")]
    choice: Token | None = None


class Answer(Asked):
    move: Literal["answer"]
    text: Text = ""
    choice: Token | None = None
    reply_to: Token | None = None
    stage: Token | None = None  # the rehearsal that the page was showing


class Type(Asked):
    move: Literal["type"]
    place: Place
    text: Text


class Paint(Asked):
    move: Literal["paint"]
    place: Place
    colour: Colour


class Wait(Asked):
    move: Literal["wait"]
    until: Annotated[NaiveDatetime, Field(lt=datetime(2200, 1, 1))]


class Restart(Asked):
    move: Literal["restart"]


class Begin(Asked):
    """Start over, with a story's first scene."""

    move: Literal["begin"]
    story: Token


class GoOn(Asked):
    move: Literal["go_on"]
    scene: int  # the one that the page was showing, so that a double tap skips none


class Leave(Asked):
    move: Literal["leave"]


Play = Say | Answer | Type | Paint | Wait
Move = Play | Restart | Begin | GoOn | Leave
MOVE = TypeAdapter[Move](Annotated[Move, Field(discriminator="move")])
