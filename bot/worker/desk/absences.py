"""`/absent`, and the buttons of an absence's card."""

from adapters.readers.builtin.reader import BuiltinReader
from bot.worker import absence_cards, apologies, displacing
from bot.worker.desk.asking import Asking, as_id
from bot.worker.tracing import trace
from domain.absences.absence import Absence, Displaced, Step
from domain.absences.command import Unclear, periods_of, split_who, who_can_be_absent
from domain.dialogue.events import Record
from domain.intent import Awaiting, Context

_LONGEST = 200  # characters


class AbsenceDesk(Asking):
    ACTIONS = ("absence", "tell_all", "phoned", "all_phoned", "undo", "not_absent")

    def command(self, argument: str) -> None:
        runtime, tx, now = self._runtime, self._tx, self._runtime.now()
        coming = [each for each in tx.absences.coming(now) if each.away]
        if not runtime.readable:
            self.answer("absence.no_sheet")
        elif not argument:
            numbers = sorted({each.id for each in (*coming, *absence_cards.open_absences(tx))})
            self._show(*numbers) if numbers else self.answer("absence.usage")
        elif isinstance(absence := self._read(argument), Unclear):
            self.answer(f"absence.unclear.{absence}", names=who_can_be_absent(runtime.schedule))
        elif same := [e for e in coming if (e.who, e.periods) == (absence.who, absence.periods)]:
            self._show(same[0].id)
        else:
            displacing.begin(tx, absence, now, self._author)
            self._show(absence.id, *displacing.follow_patients(runtime, tx))

    def tap(self, action: str, key: str, up_to: str) -> None:
        if action == "phoned":
            self._phoned([row] if (row := self._tx.displaced.get(as_id(key))) else [])
        elif not (absence := self._tx.absences.get(as_id(key))):
            self.answer("done.stale")
        elif action == "all_phoned":
            rows = self._tx.displaced.of(absence.id)
            self._phoned([row for row in rows if row.step is Step.TO_CALL and row.id <= as_id(up_to)])
        elif action == "absence":
            self._show(absence.id)
        elif action == "tell_all":
            self._show(absence.id, *self._tell(absence))
        else:
            self._undo(absence)

    def _read(self, argument: str) -> Absence | Unclear:
        runtime, identity = self._runtime, self._runtime.clinic.identity
        if isinstance(found := split_who(argument[:_LONGEST], runtime.schedule), Unclear):
            return found
        (who, when), now = found, runtime.now()
        context = Context(now, runtime.schedule.table, Awaiting.TIME, identity.language, identity.country)
        intent = BuiltinReader().parse(when, context)
        periods = periods_of(intent.wish, now, runtime.schedule.last_day)
        if intent.doubt or argument[_LONGEST:]:
            return Unclear.WHEN
        return periods if isinstance(periods, Unclear) else Absence(who, periods, periods[-1][1])

    def _show(self, *numbers: int) -> None:
        for number in dict.fromkeys(numbers):
            absence_cards.show(self._runtime, self._tx, number, reply_to=self._message.ref)

    def _tell(self, absence: Absence) -> set[int]:
        runtime, tx = self._runtime, self._tx
        for row in tx.displaced.of(absence.id):
            if row.step is Step.FOUND:
                row.approve(can_write=absence_cards.chat_for(runtime, tx, row) is not None)
                tx.displaced.save(row)
        return apologies.send_due(runtime, tx)

    def _phoned(self, rows: list[Displaced]) -> None:
        if not (rows := [row for row in rows if row.is_open]):
            self.answer("done.stale")
        for row in rows:
            row.hears(by_phone=True)
            self._tx.displaced.save(row)
        absence_cards.count_down(self._runtime, self._tx, rows, self._author)

    def _undo(self, absence: Absence) -> None:
        """Those who have moved keep their new time. The others hear that the old one stands."""
        runtime, tx = self._runtime, self._tx
        if not absence.away or not runtime.readable:
            self.answer("done.stale" if runtime.readable else "absence.no_sheet")
            return
        absence.undone = True
        tx.absences.save(absence)
        trace(
            tx, runtime.now(), Record("absence_undone", "reception", {"id": absence.id, "by": self._author})
        )
        news = displacing.follow_patients(runtime, tx)
        self._show(absence.id, *news, *self._tell(absence))
