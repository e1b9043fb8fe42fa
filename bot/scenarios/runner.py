"""Playing a scenario through the real worker, on a copy of the sheet and a database of its own."""

from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from pydantic import ValidationError

from adapters.sheets.memory import MemorySheet
from adapters.sheets.plain import Tab
from adapters.sheets.workbook import Workbook
from bot.scenarios.claims import Stuck, cell_at, unmet
from bot.scenarios.format import Edit, Scenario, Step
from bot.scenarios.moments import Calendar
from bot.testing.harness import Harness, Reply
from domain import guard
from domain.clinic import Clinic
from domain.errors import BadInput
from domain.messages import RECEPTION
from domain.phone import parse_phone
from domain.text import fold


@dataclass
class Outcome:
    started: datetime
    played: list[tuple[str, Reply]] = field(default_factory=list)  # what was done, and what came of it
    failures: list[str] = field(default_factory=list)
    step: int = 0  # the last one tried, from 1

    @property
    def passed(self) -> bool:
        return not self.failures


class Stage:
    """One reading of the clinic's sheet, from which every scenario starts."""

    def __init__(self, clinic: Clinic, sheet: Workbook, now: datetime) -> None:
        self._clinic, self._schedule = clinic, sheet.read()
        self._tabs = sheet.tabs()
        self.calendar = Calendar.of(self._schedule, clinic.identity, now.date())

    def play(self, scenario: Scenario) -> Outcome:
        """Stops at the first step that fails, since the rest would answer another conversation."""
        clinic, calendar = self._settings(scenario), self.calendar
        tabs = self._emptied if scenario.empty_grid else self._tabs
        sheet = MemorySheet(clinic, self._schedule.table, tabs, lambda: calendar.today)
        phones = [self._phone(step.sender or scenario.sender) for step in scenario.steps]
        outcome = Outcome(calendar.time(scenario.start))
        with Harness(clinic, sheet, outcome.started) as harness:
            player = _Player(harness, sheet, calendar)
            for step, phone in zip(scenario.steps, phones, strict=True):
                outcome.step += 1
                try:
                    done, reply = player.act(step, phone)
                    outcome.played.append((done, reply))
                    outcome.failures += unmet(step, reply, phone, sheet.read(), calendar)
                except Stuck as stuck:
                    outcome.failures.append(str(stuck))
                except BadInput as error:
                    raise BadInput(f"step {outcome.step}: {error}") from None
                if outcome.failures:
                    break
        return outcome

    @cached_property
    def _emptied(self) -> list[Tab]:
        """With no entry, and with every colour."""
        taken = (cell for cell in self._schedule.cells() if cell.use)
        edits = [guard.Edit(c.place, c.room, c.start, c.text, "", c.merge) for c in taken]
        return [tab.edited(edits) for tab in self._tabs]

    def _settings(self, scenario: Scenario) -> Clinic:
        settings = self._clinic.model_dump(by_alias=True)
        for section in ("policy", "reception", "reminders", "waiting_list"):
            settings[section] |= getattr(scenario, section).model_dump(exclude_unset=True)
        try:
            return Clinic.model_validate(settings)
        except ValidationError as error:
            fault = error.errors()[0]
            raise BadInput(f"{fault['loc'][0]}: {fault['msg'].removeprefix('Value error, ')}") from None

    def _phone(self, text: str) -> str:
        if phone := parse_phone(text, self._clinic.identity.country):
            return phone
        raise BadInput(f"from: {text!r} is not a phone number")


@dataclass(frozen=True)
class _Player:
    harness: Harness
    sheet: MemorySheet
    calendar: Calendar

    def act(self, step: Step, phone: str) -> tuple[str, Reply]:
        """What was done, in words, and what came of it."""
        harness, fill = self.harness, self.calendar.fill
        if step.patient:
            return f"{phone}: {fill(step.patient)}", harness.patient(phone).says(fill(step.patient))
        if step.taps:
            label, choice = self._button(phone, fill(step.taps))
            return f"{phone} taps [{label}]", harness.patient(phone).says(choice=choice)
        if step.reception:
            carded = any(each.to == RECEPTION and each.buttons for each in harness.transcript)
            write = harness.reception.replies if carded else harness.reception.says
            return f"reception: {fill(step.reception)}", write(fill(step.reception))
        if step.reception_taps:
            label, choice = self._button(RECEPTION, fill(step.reception_taps))
            return f"reception taps [{label}]", harness.reception.says(choice=choice)
        if step.clock:
            until = self.calendar.time(step.clock)
            if until < harness.clock():
                raise BadInput(f"clock: it is already {harness.clock():%a %d %b %H:%M}, and cannot go back")
            return f"the clock moves to {self.calendar.show(step.clock)}", harness.wait(until)
        return "\n".join([self._edit(edit) for edit in step.edit or ()]), harness.wait()

    def _edit(self, edit: Edit) -> str:
        cell, done = cell_at(edit, self.sheet.read(), self.calendar), []
        if edit.text is not None:
            self.sheet.type(cell.place, text := self.calendar.fill(edit.text))
            done.append(f'types "{text}"')
        if edit.fill:
            self.sheet.paint(cell.place, edit.fill)
            done.append(f"paints {edit.fill}")
        return f"reception {' and '.join(done)} in {cell.room}, {self.calendar.show(edit.at)} ({cell.place})"

    def _button(self, address: str, wanted: str) -> tuple[str, str]:
        """By its place under the latest message with buttons, or the latest whose label holds these words."""
        sent = [each.buttons for each in self.harness.transcript if each.to == address and each.buttons]
        if wanted.isdecimal():
            found = [b for last in sent[-1:] for place, b in enumerate(last, 1) if str(place) == wanted]
        else:
            found = [b for buttons in reversed(sent) for b in buttons if fold(wanted) in fold(b.label)]
        if not found:
            raise Stuck(f'no button "{wanted}" was sent to {address}')
        return found[0].label, found[0].id
