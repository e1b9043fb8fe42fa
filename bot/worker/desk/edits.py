"""The buttons under the alert that one of our bookings was edited in the sheet."""

from bot.worker.chat import Chat
from bot.worker.desk.asking import Asking
from bot.worker.effects import apply
from bot.worker.sheet_watcher import alert
from domain.copying import replace
from domain.dialogue.commands import TellOfEdit
from domain.dialogue.events import Record
from domain.ledger import Booking
from domain.reminders import in_waking_hours


class EditDesk(Asking):
    ACTIONS = ("edit", "tell", "knows")

    def tap(self, action: str, reference: str, _: str) -> None:
        booking = self._tx.bookings.get(reference)
        if not booking or not booking.untold:
            self.answer("done.stale")
            return
        chat = Chat.of(self._runtime, self._tx, booking.conversation)
        if action == "edit":
            alert(chat, booking)
        elif action == "knows":
            self._settle(chat, booking, "knows")
            self.answer("done.knows")
        elif chat.facts().pending:
            self.answer("done.writing")
        elif not chat.conversation.reachable or chat.contact.stopped:
            chat.notice("delivery.failed", cause=self._runtime.cards.desk("delivery.unreachable"))
        elif not in_waking_hours(chat.now, self._runtime.clinic.reminders):
            chat.notice("delivery.asleep", earliest=self._runtime.clinic.reminders.earliest)
        else:
            self._settle(chat, booking, "told")
            self.answer("done.told")
            if chat.handoff and chat.handoff.gives_way:
                chat.close_handoff("reception", self._author)
            apply(chat, TellOfEdit(booking))

    def _settle(self, chat: Chat, booking: Booking, how: str) -> None:
        self._tx.bookings.save(replace(booking, untold=None))
        chat.trace(Record(how, "reception", {"by": self._author, "reference": booking.reference}))
