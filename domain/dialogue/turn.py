"""A decision while it is being made. It lives inside one call of `handle`."""

from collections.abc import Sequence
from copy import deepcopy

from domain.copying import replace
from domain.dialogue.commands import Tap
from domain.dialogue.events import (
    CalendarAsked,
    ContactChanged,
    Decision,
    Event,
    Held,
    Occasion,
    Phrase,
    Promised,
    Record,
    Released,
    Said,
)
from domain.dialogue.facts import Facts
from domain.dialogue.requests import Request, Terms
from domain.dialogue.state import Ask, Dialogue, Option, Question
from domain.intent import Topic
from domain.people import Contact

_OPTIONS_KEPT = 12


class Turn:
    def __init__(self, dialogue: Dialogue, facts: Facts) -> None:
        self.before, self.dialogue, self.facts = dialogue, dialogue, facts
        self.agenda = list(deepcopy(dialogue.agenda))
        self.over = False  # something was asked or handed over, so no request is taken further
        self.agreed: Terms | None = None  # what this message said yes to
        self.tells_of_change = False
        self.calendar: CalendarAsked = None
        self.explained = False  # the patient has been told why new times are offered
        self.way_out: Tap | None = None  # one more button for the question that ends this turn
        self.occasion: Occasion | None = None  # set when it is we who write first
        self.thread = dialogue.request.id if dialogue.request else ""
        self._events: list[Event] = []
        self._phrases: list[Phrase] = []
        self._asked: Question | None = None
        self._begun = 0

    @property
    def request(self) -> Request | None:
        return self.agenda[0] if self.agenda and not self.agenda[0].queued else None

    def new_id(self) -> str:
        self._begun += 1
        return self.facts.token + "+" * (self._begun - 1)

    def begin(self, request: Request) -> None:
        """Put a request first. One that it interrupts waits its turn."""
        for each in self.agenda:
            each.queued = True
        request.queued, self.thread = False, request.id
        self.agenda.insert(0, request)
        self.expect(None)

    def end_request(self) -> None:
        if self.request:
            del self.agenda[0]
        self.expect(None)

    def drop(self, requests: Sequence[Request], rule: str) -> None:
        for request in list(requests):
            self.emit(Record("dropped", rule, thread=request.id))
            self.agenda.remove(request)
        self.expect(None)

    def emit(self, event: Event) -> None:
        if isinstance(event, Held) and not event.beside:
            self._events = [each for each in self._events if not isinstance(each, Held)]
        self._events.append(event)

    def record(self, type: str, rule: str, **values: object) -> None:
        self.emit(Record(type, rule, values, self.thread))

    def learn(self, contact: Contact) -> None:
        if contact != self.facts.contact:
            self.facts = replace(self.facts, contact=contact)
            self.emit(ContactChanged(contact))

    def say(self, key: str, **values: object) -> None:
        self._phrases.append(Phrase(key, values))

    def send(self) -> None:
        """Make what has been said so far a message of its own, unless one template must carry it all."""
        if not self.occasion:
            self.emit(Said(tuple(self._phrases)))
            self._phrases = []

    def has_said(self, *keys: str) -> bool:
        return any(phrase.key in keys for phrase in self._phrases)

    def say_once(self, key: str) -> None:
        if not self.has_said(key):
            self.say(key)

    def ask(
        self,
        kind: Ask,
        options: Sequence[Tap] = (),
        terms: Terms | None = None,
        topics: tuple[Topic, ...] = (),
    ) -> None:
        """Make what was last said a question, which ends the turn."""
        token, options = self.facts.token, (*options, self.way_out) if self.way_out else options
        buttons = tuple(Option(f"{token}.{n}", command) for n, command in enumerate(options))
        self.expect(Question(kind, token, buttons, terms, topics))
        self._asked, self.over = self.dialogue.question, True

    def expect(self, question: Question | None) -> None:
        known = self.dialogue.options + self.dialogue.earlier_options
        # A reminder's buttons are tapped days later, so they outlast the others.
        lasting = [each for each in known if each.names_appointments][: _OPTIONS_KEPT // 2]
        earlier = (*lasting, *[each for each in known if not each.names_appointments][:_OPTIONS_KEPT])
        self.dialogue = replace(self.dialogue, question=question, earlier_options=earlier)

    def decision(self) -> Decision:
        dialogue, events = replace(self.dialogue, agenda=tuple(self.agenda)), list(self._events)
        held, holds = (
            each.request and (each.request.slot or each.request.from_list or each.request.displaced)
            for each in (self.before, dialogue)
        )
        if held and not holds and not any(isinstance(event, Held | Promised) for event in events):
            events.append(Released())
        if self._phrases:
            events.append(
                Said(tuple(self._phrases), self._asked, self.occasion, self.tells_of_change, self.calendar)
            )
        return Decision(dialogue, tuple(events), self.thread)
