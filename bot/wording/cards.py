"""What reception reads, in the clinic's language. `discreet` keeps treatments and patients' words out."""

from collections.abc import Iterable, Sequence
from datetime import datetime, time, timedelta
from zlib import crc32

from bot.wording.wording import Wording
from domain.absences.absence import Absence
from domain.appointments import Appointment
from domain.clinic import Clinic
from domain.dialogue.batches import start_of
from domain.dialogue.events import HandedOver
from domain.dialogue.requests import Book, Course, Move, Request
from domain.handoff import Reason
from domain.intent import Line
from domain.messages import Button
from domain.people import Contact
from domain.phone import dialled
from domain.planning.visit import Placement
from domain.schedule import Entry
from domain.slot import Slot
from domain.text import one_line
from domain.treatment import Table

_LISTED, _LINKS = 6, 4
_QUOTED = {"patient": 600, "reception": 200, "assistant": 120}  # characters


class Cards(Wording):
    def __init__(self, clinic: Clinic, table: Table) -> None:
        super().__init__(clinic, table, clinic.identity.language)
        self.discreet = clinic.reception.discreet
        self._country = clinic.identity.country

    def desk(self, key: str, /, **values: object) -> str:
        return self.say(f"desk.{key}", **values)

    def names(self, codes: Sequence[str]) -> str:
        return super().names(() if self.discreet else codes)

    def place(self, visit: Slot | Placement | Appointment) -> str:
        if isinstance(visit, Placement) and visit.legs:
            return " + ".join(self.place(leg.placement) for leg in visit.legs)
        slot = visit.slot if isinstance(visit, Placement) else visit
        named = "" if isinstance(visit, Slot) or visit.practitioner == slot.room else self.with_whom(visit)
        return self.desk("place", it=slot) + named

    def entry(self, appointment: Appointment) -> str:
        text = self.desk("entry", it=appointment)
        return f"{text} · {self.desk('today.displaced')}" if appointment.displaced else text

    def absent(self, absence: Absence) -> str:
        return self.both(absence.who) if absence.who else self.desk("absence.everyone")

    def periods(self, absence: Absence) -> str:
        said = [self._period(*each) for each in absence.periods]
        return ", ".join(said if len(said) <= _LISTED else [*said[: _LISTED - 1], "…", said[-1]])

    def _period(self, start: datetime, end: datetime) -> str:
        last = end - timedelta(minutes=1)
        days = (
            self.day(start)
            if start.date() == last.date()
            else self.say("form.weekdays", first=self.day(start), last=self.day(last))
        )
        bounds = [
            self.desk(f"absence.{key}", at=at)
            for key, at in (("from", start), ("until", end))
            if at.time() != time()
        ]
        return " ".join([days, *bounds])

    def reason(self, reason: Reason) -> str:
        return self.desk(f"reason.{reason}")

    def quote(self, text: str, limit: int = 3500) -> str:
        """On one line, so that a patient cannot write what would pass for a line of ours."""
        return self.desk("hidden") if self.discreet else one_line(text, limit) or self.desk("file")

    def who(self, contact: Contact, name: str = "") -> str:
        phone = self.desk("no_phone")
        if contact.phone:
            phone = dialled(contact.phone, self._country)
        elif typed := contact.typed_phone:
            phone = self.desk("unverified", phone=dialled(typed, self._country))
        return f"{name or contact.name or self.desk('unknown_name')} · {phone}"

    def action(self, action: str, *arguments: object, **values: object) -> Button:
        return Button(":".join([action, *map(str, arguments)]), self.desk(f"button.{action}", **values))

    def links(self, number: int, entries: Sequence[Entry]) -> list[Button]:
        return [self.action("link", number, entry_key(each), entry=each) for each in entries[:_LINKS]]

    def request(self, request: Request) -> str:
        old, codes = request.appointment, request.treatments or request.care.candidates
        parts = [self.desk(f"goal.{request.goal}"), self.entry(old) if old else ""]
        named = self.names(codes) if request.treatments else " / ".join(self.names((code,)) for code in codes)
        parts += [named] if codes and not (old and old.treatments == codes) else []
        if request.who.is_another or (old and old.name != request.name):
            parts.append(self.desk("for_person", name=request.name or self.desk("someone_else")))
        parts += [self._course(request.course)] if request.course else []
        more = [f"• {self.entry(each)}" for each in request.appointments[1:]]
        if request.course and request.lines:
            more += (f"→ {self.place(line)}" for line in request.lines)
        elif request.placement:
            parts.append(self.place(request.placement))
        elif isinstance(request, Book | Move):
            asked = request.timing.preference
            parts += [
                self.wanted(request.timing.wanted),
                self.with_all(asked.wanted if asked else ()).strip(),
            ]
            parts += [self.desk("not_with", names=asked.refused)] if asked and asked.refused else []
        return "\n".join([" · ".join(filter(None, parts)), *more])

    def _course(self, course: Course) -> str:
        parts = [self.sessions(course.count) if course.sessions else self.desk("course.some")]
        parts += [self.desk("course.of", count=course.sessions)] if course.numbers else []
        parts += [self.desk("course.per_week", count=course.per_week)] if course.per_week else []
        parts += [self.desk("course.every", count=course.every_days)] if course.every_days else []
        return " ".join(parts)

    def batch(self, who: str, request: Request, parts: Sequence[Request]) -> str:
        """One notice for all that a single yes wrote."""
        lines = (self.desk(f"course.{each.goal}", it=each) for each in sorted(parts, key=start_of))
        return "\n".join([self.desk(f"course.done_{request.goal}", who=who), *lines])

    def section(self, key: str, items: Iterable[str]) -> list[str]:
        listed = [f"• {item}" for item in items]
        more = ["• …"] if listed[_LISTED:] else []
        return ["", self.desk(f"card.{key}"), *listed[:_LISTED], *more] if listed else []

    def card(
        self,
        number: int,
        who: str,
        handoff: HandedOver,
        namesakes: Sequence[Appointment],
        lines: Sequence[Line],
    ) -> tuple[str, list[Button]]:
        title = "card.emergency" if handoff.reason is Reason.EMERGENCY else "card.title"
        text = [self.desk(title, id=number, reason=handoff.reason), who]
        if handoff.request:
            text.append(self.desk("card.request", request=handoff.request))
        text += self.section("queued", map(self.request, handoff.queued))
        text += self.section("upcoming", map(self.entry, handoff.upcoming))
        text += self.section("namesakes", map(self.entry, namesakes))
        text += self.section("slots", map(self.place, handoff.placements))
        text += self.section(
            "reserved", (f"{self.when(c.start)} · {c.room} · {c.place}" for c in handoff.reserved)
        )
        if not self.discreet:
            said = (
                self.desk(f"card.{line.who}", text=self.quote(line.text, _QUOTED[line.who])) for line in lines
            )
            text += self.section("lines", said)
        buttons = [self.action("take", number), self.action("close", number)]
        if handoff.reason is Reason.CHANGE_NOTICE:
            buttons.append(self.action("allow", number))
        buttons += [
            self.action("offer", number, slot_key(each.slot), slot=each) for each in handoff.placements
        ]
        return "\n".join(
            [*text, "", self.desk("card.footer_discreet" if self.discreet else "card.footer")]
        ), buttons


def entry_key(entry: Entry) -> str:
    """It stops matching once reception changes the entry."""
    return f"{entry.start:%Y%m%d%H%M}{crc32(f'{entry.room}{entry.text}'.encode()):x}"


def slot_key(slot: Slot) -> str:
    """Not a position in a list, which a later card for the same handoff would change."""
    return f"{slot.start:%Y%m%d%H%M}"
