"""Playing a story, a scene at a time. Each step becomes a move that the visitor could have made."""

from collections.abc import Iterable
from datetime import datetime, time, timedelta
from functools import partial
from typing import TypeVar

from adapters.store.store import Transaction
from bot.demo.moves import Answer, Play, Say, Wait
from bot.demo.stage import Bubble, Stage
from bot.demo.stories.repertoire import STORIES
from bot.demo.stories.script import DeskSays, DeskTaps, Says, Scene, Step, Taps, Waits
from bot.demo.words import words
from bot.wording import Wording
from domain.appointments import Appointment, appointments_of
from domain.clinic import Language
from domain.people import Contact

_T = TypeVar("_T")
_MORNING, _EVENING = time(9), time(19)


class Telling:
    def __init__(self, name: str, stage: Stage) -> None:
        self._name, self._story, self._stage = name, STORIES[name], stage
        self.played = 0
        self._strayed = False
        self._subject: Appointment | None = None
        self._began = _in_daytime(stage.runtime.now())

    @property
    def scene(self) -> Scene:
        """The one last played."""
        return self._story.scenes[self.played - 1]

    @property
    def is_over(self) -> bool:
        return self._strayed or self.played == len(self._story.scenes)

    async def begin(self, language: Language) -> None:
        await self._stage.wait(self._began)
        await self.go_on(language)

    async def expects(self, move: Play) -> bool:
        """Whether the visitor has just made the next step themselves, as by tapping its button."""
        if self.is_over or not isinstance(move, Say | Answer) or not move.choice:
            return False
        step = self._story.scenes[self.played].steps[0]
        cue = await self._stage.runtime.look(partial(self._cue, step, move.language))
        return isinstance(cue, type(move)) and cue.choice == move.choice

    async def go_on(self, language: Language) -> None:
        if self.is_over:
            return
        scene, stage = self._story.scenes[self.played], self._stage
        self.played, self._strayed = self.played + 1, True
        for step in scene.steps:
            if move := await stage.runtime.look(partial(self._cue, step, language)):
                await stage.play(move)
            elif not (isinstance(step, Taps) and step.optional):
                return
        self._strayed = scene.proof not in (None, *(record["type"] for record in stage.latest))

    def shown(self, language: Language) -> dict[str, object]:
        strayed = words(language)["page"]["strayed"]
        return {
            "name": self._name,
            "scene": self.played,
            "scenes": len(self._story.scenes),
            "caption": strayed if self._strayed else self._line(self.scene.caption, language),
            "pane": "phone" if self._strayed else self.scene.pane,
            "over": self.is_over,
        }

    def _cue(self, step: Step, language: Language, tx: Transaction) -> Play | None:
        """None if what it needs is not there: a model may read a line otherwise than the script expects."""
        self._subject = self._subject or self._appointment(tx)
        stage = self._stage
        latest_first = [line for line in reversed(stage.desk) if isinstance(line, Bubble)]
        match step:
            case Says(patient, line):
                text = self._line(line, language, name=patient.name)
                return Say(move="say", patient=patient.phone, text=text, language=language)
            case Taps(patient, command):
                chat = stage.chat(tx, patient.phone)
                options = chat.dialogue.options if chat else ()
                if chat and (option := _first(o for o in options if isinstance(o.command, command))):
                    label = chat.wording.button(option).label
                    return Say(
                        move="say", patient=patient.phone, text=label, choice=option.id, language=language
                    )
            case DeskSays(line):
                text = self._line(line, language)
                if text.startswith("/"):
                    return Answer(move="answer", text=text)
                if card := _first(each for each in latest_first if each.patient):
                    return Answer(move="answer", text=text, reply_to=card.ref)
            case DeskTaps(action, otherwise):
                ids = [button.id for each in latest_first for button in each.buttons]
                if choice := _first(id for a in (action, otherwise) for id in ids if id.startswith(f"{a}:")):
                    return Answer(move="answer", choice=choice)
            case Waits(days, at):
                return Wait(move="wait", until=datetime.combine(self._began.date() + timedelta(days), at))
        return None

    def _appointment(self, tx: Transaction) -> Appointment | None:
        if not (patient := self._story.about):
            return None
        runtime, chat = self._stage.runtime, self._stage.chat(tx, patient.phone)
        typed = appointments_of(Contact(patient.phone), runtime.schedule, (), runtime.now())
        return _first((chat.facts().appointments if chat else typed).upcoming)

    def _line(self, key: str, language: Language, **values: str | None) -> str:
        if it := self._subject:
            wording = Wording(self._stage.runtime.clinic, self._stage.runtime.schedule.table, language)
            values |= {"day": wording.day(it.start), "time": wording.time(it.start)}
            values |= {"practitioner": it.practitioner}
        return words(language)[f"story_{self._name}"][key].format(**values)


def _in_daytime(now: datetime) -> datetime:
    """The assistant never writes first at night, which would leave a story with nothing to show."""
    return max(now, datetime.combine(now.date() + timedelta(now.time() >= _EVENING), _MORNING))


def _first(items: Iterable[_T]) -> _T | None:
    return next(iter(items), None)
