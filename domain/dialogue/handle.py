"""Applying commands to a dialogue."""

from collections.abc import Sequence
from functools import singledispatch

from domain.copying import replace
from domain.dialogue import (
    agenda,
    answers,
    asides,
    calendar,
    courses,
    displaced,
    news,
    waiting_list,
)
from domain.dialogue import commands as c
from domain.dialogue.events import Decision
from domain.dialogue.facts import Facts
from domain.dialogue.state import Dialogue
from domain.dialogue.steps import advance
from domain.dialogue.turn import Turn
from domain.handoff import Reason

_CHANGES = (c.Written, c.ChangedElsewhere, c.TellOfEdit, c.TellItStands)


@singledispatch
def _apply(command: object, turn: Turn) -> None:
    raise NotImplementedError(type(command))


# Each is chosen by the type of its first argument.
for _handler in (
    agenda.start, agenda.add_detail, agenda.agree, agenda.decline, agenda.keep, agenda.withdraw,
    agenda.expire, answers.reply, answers.recap, calendar.send_calendar,
    courses.count_sessions, courses.continue_course,
    asides.hear, asides.introduce, asides.attend, asides.show, asides.report_late, asides.ask_which,
    asides.remark, asides.misunderstood, asides.consent, asides.to_reception, asides.relay,
    news.written, news.changed_elsewhere, news.not_written, news.delayed, news.step_aside, news.hand_back,
    news.allow, news.link_entry, news.tell_of_edit, news.remind,
    waiting_list.ask_to_join, waiting_list.show_list, waiting_list.leave_list, waiting_list.offer_freed,
    waiting_list.pass_offer, asides.report, agenda.recast, asides.take_back,
    displaced.tell_of_absence, displaced.tell_it_stands,
):  # fmt: skip
    _apply.register(_handler)


def handle(dialogue: Dialogue, commands: Sequence[c.Command], facts: Facts) -> Decision:
    turn = Turn(dialogue, facts)
    for command in commands:
        _apply(command, turn)
        turn.tells_of_change |= isinstance(command, _CHANGES)
    advance(turn)
    if _circles(turn, commands):
        if dialogue.misses + 1 >= asides.MOST_MISSES:
            return handle(dialogue, [commands[0], c.HandOver(Reason.MISUNDERSTOOD)], facts)
        turn.dialogue = replace(turn.dialogue, misses=dialogue.misses + 1)
    return turn.decision()


def _circles(turn: Turn, commands: Sequence[c.Command]) -> bool:
    """A message that was read, yet leads back to the same question, was misunderstood too."""
    read = all(
        isinstance(each, c.SetCare | c.SetTime | c.Describe | c.SetPractitioner) for each in commands[1:]
    )
    before = turn.before
    same = (tuple(turn.agenda), turn.dialogue.asked) == (before.agenda, before.asked)
    return bool(commands[1:]) and read and same and before.request is not None
