"""What reception reads, in the clinic's language. `discreet` keeps treatments and patients' words out."""

from collections.abc import Iterable, Sequence

from adapters.store.conversations import Conversation
from bot.wording.wording import Wording
from domain.clinic import Clinic
from domain.conversation.decision import Handoff
from domain.conversation.state import Draft
from domain.handoff import Reason
from domain.intent import Line
from domain.messages import Button
from domain.patient import Appointment
from domain.phone import dialled
from domain.slot import Slot
from domain.text import one_line
from domain.treatment import Table

_LISTED = 6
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

    def place(self, slot: Slot | Appointment) -> str:
        return self.desk("place", it=slot)

    def entry(self, appointment: Appointment) -> str:
        return self.desk("entry", it=appointment)

    def reason(self, reason: Reason) -> str:
        return self.desk(f"reason.{reason}")

    def quote(self, text: str, limit: int = 3500) -> str:
        """On one line, so that a patient cannot write what would pass for a line of ours."""
        return self.desk("hidden") if self.discreet else one_line(text, limit) or self.desk("file")

    def who(self, conversation: Conversation, name: str = "") -> str:
        phone = self.desk("no_phone")
        if conversation.phone:
            phone = dialled(conversation.phone, self._country)
        elif typed := conversation.state.typed_phone:
            phone = self.desk("unverified", phone=dialled(typed, self._country))
        return f"{name or conversation.state.name or self.desk('unknown_name')} · {phone}"

    def action(self, action: str, *arguments: object, **values: object) -> Button:
        return Button(":".join([action, *map(str, arguments)]), self.desk(f"button.{action}", **values))

    def request(self, draft: Draft) -> str:
        what = self.entry(draft.appointment) if draft.appointment else ""
        what = what or (
            self.names(draft.treatments or draft.candidates) if draft.treatments or draft.candidates else ""
        )
        when = self.place(draft.slot) if draft.slot else self.wanted(draft.wanted)
        return " · ".join(filter(None, [self.desk(f"goal.{draft.goal}"), what, when]))

    def section(self, key: str, items: Iterable[str]) -> list[str]:
        listed = [f"• {item}" for item in items]
        more = ["• …"] if listed[_LISTED:] else []
        return ["", self.desk(f"card.{key}"), *listed[:_LISTED], *more] if listed else []

    def card(
        self, number: int, who: str, handoff: Handoff, namesakes: Sequence[Appointment], lines: Sequence[Line]
    ) -> tuple[str, list[Button]]:
        title = "card.emergency" if handoff.reason is Reason.EMERGENCY else "card.title"
        text = [self.desk(title, id=number, reason=self.reason(handoff.reason)), who]
        if handoff.draft:
            text.append(self.desk("card.request", request=self.request(handoff.draft)))
        text += self.section("upcoming", map(self.entry, handoff.upcoming))
        text += self.section("namesakes", map(self.entry, namesakes))
        text += self.section("slots", map(self.place, handoff.slots))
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
        buttons += [self.action("offer", number, slot_key(slot), slot=slot) for slot in handoff.slots]
        return "\n".join(
            [*text, "", self.desk("card.footer_discreet" if self.discreet else "card.footer")]
        ), buttons


def slot_key(slot: Slot) -> str:
    """Not a position in a list, which a later card for the same handoff would change."""
    return f"{slot.start:%Y%m%d%H%M}"
