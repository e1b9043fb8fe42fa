"""A message, with where the dialogue stands."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from domain.appointments import Appointment
from domain.dialogue.facts import Facts, Heard
from domain.dialogue.requests import Goal, Request
from domain.dialogue.state import Ask, Dialogue
from domain.intent import Act, Hint, Intent, Relation
from domain.planning.visit import Placement
from domain.slot import Slot
from domain.times.resolve import describes
from domain.wish import Wish

GOALS = {Act.MOVE: Goal.MOVE, Act.CANCEL: Goal.CANCEL, Act.BOOK: Goal.BOOK}
ASIDES = frozenset({Act.QUESTION, Act.LIST, Act.LATE})


@dataclass(frozen=True)
class Message:
    heard: Heard
    intent: Intent
    dialogue: Dialogue
    facts: Facts

    @property
    def request(self) -> Request | None:
        return self.dialogue.request

    @property
    def asked(self) -> Ask | None:
        return self.dialogue.asked

    @property
    def goals(self) -> list[Goal]:
        return [goal for act, goal in GOALS.items() if act in self.intent.acts]

    @property
    def goal(self) -> Goal | None:
        return next(iter(self.goals), None)

    @property
    def names_care(self) -> bool:
        return bool(self.intent.treatments or self.intent.candidates or self.intent.same_as_last)

    @property
    def names_time(self) -> bool:
        return bool(self.intent.wish or self.intent.shift or self.intent.doubt or self.intent.beside)

    @property
    def names_rhythm(self) -> bool:
        return bool(
            self.intent.sessions or self.intent.per_week or self.intent.every_days or self.intent.weeks
        )

    @property
    def names_practitioner(self) -> bool:
        intent = self.intent
        named = intent.practitioners or intent.refused_practitioners
        return bool(
            named or intent.unknown_practitioner or intent.described_practitioner or intent.any_practitioner
        )

    @property
    def for_someone_else(self) -> bool:
        """Than the person whose appointment is in view. After a relative's, that may be the sender."""
        if self.intent.relation is not Relation.SELF or self.intent.corrects:
            return self.says(Act.OTHER_PERSON)
        return any(each.name in self.facts.contact.relatives() for each in self.subject)

    @property
    def answers_question(self) -> bool:
        """Our open question was the last thing that the patient had from us."""
        return self.dialogue.question is not None and self.heard.answers == self.dialogue.question.id

    @cached_property
    def subject(self) -> tuple[Appointment, ...]:
        return self.dialogue.in_view(self.facts.now)

    def says(self, *acts: Act) -> bool:
        return not self.intent.acts.isdisjoint(acts)

    def points_at(self, wish: Wish, among: Iterable[Appointment | Placement | Slot]) -> bool:
        """Whether one of them could be the one meant. An empty wish could mean any."""
        return any(describes(wish, each.start, self.facts.now) for each in among)

    def hints(self, *hints: Hint) -> bool:
        return not self.heard.intent.hints.isdisjoint(hints)
