"""Under each turn: what the reader understood and which rule decided, in plain words."""

from collections.abc import Iterator
from datetime import datetime

from pydantic import TypeAdapter

from bot.demo.stage import Record, Trail
from bot.demo.words import words
from bot.wording import Wording
from domain.intent import Act, Doubt, Intent
from domain.times.resolve import resolve
from domain.wish import Wish

_INTENT = TypeAdapter(Intent)
_FLAGS = (
    "same_as_last",
    "unknown_treatment",
    "series",
    "gives_up",
    "any_practitioner",
    "unknown_practitioner",
    "all_remaining",
    "asks_remaining",
    "deposit_paid",
    "wants_calendar",
)
_COUNTS = ("sessions", "per_week", "every_days")


class Notes:
    def __init__(self, wording: Wording) -> None:
        self._wording, self._words = wording, words(wording.language)

    def tell(self, trail: Trail) -> dict[str, object]:
        message = next((record for record in trail.records if record["type"] == "message"), None)
        # The sessions of a course, or the patients of a call list, are told once.
        distinct = {(each["type"], each["rule"]): each for each in trail.records if each is not message}
        decisions = list(map(self._decision, distinct.values()))
        if not message:
            return {"decisions": decisions}
        # The audit keeps only the text of an approved answer. Of several requests, the first is told.
        intent = _INTENT.validate_python(message["intent"] | {"answers": (), "then": None})
        tapped = message["rule"] == "button"
        reader = "button" if tapped else "fallback" if message["fallback"] else message["reader"]
        understood = [message["text"]] if tapped else list(self._understood(intent, message, trail))
        return {
            "reader": self._word("reader", reader),
            "understood": understood or [self._word("detail", "nothing")],
            "decisions": decisions or [self._unrecorded(intent, trail)],
        }

    def _understood(self, intent: Intent, message: Record, trail: Trail) -> Iterator[str]:
        now = datetime.fromisoformat(message["at"])
        yield from (self._word("act", act) for act in Act if act in intent.acts)
        yield from (self._word("topic", topic) for topic in intent.topics)
        if intent.treatments or intent.appointment_treatments:
            yield self._wording.names(intent.treatments or intent.appointment_treatments)
        if intent.candidates:
            yield " / ".join(self._wording.names([code]) for code in intent.candidates)
        yield from (self._word("detail", flag) for flag in _FLAGS if getattr(intent, flag))
        for count in _COUNTS:
            if n := getattr(intent, count):
                yield self._word("detail", count).format(n=n)
        for key in ("practitioners", "refused_practitioners"):
            if names := getattr(intent, key):
                yield self._word("detail", key).format(names=" / ".join(names))
        if intent.appointment:
            yield self._word("detail", "which").format(when=self._when(intent.appointment, now))
        if intent.doubt:
            yield self._word("detail", "doubt")
        elif intent.wish:
            # The request's own dates, where there are any: "à 15 h" keeps the day already given.
            yield (trail.wanted and self._wording.wanted(trail.wanted)) or self._when(intent.wish, now)
        if intent.shift:
            yield self._word("detail", intent.shift)
        if intent.ordinal:
            yield self._word("detail", "last" if intent.ordinal < 0 else "ordinal").format(n=intent.ordinal)
        yield from filter(None, (intent.name, intent.person, intent.phone))

    def _when(self, wish: Wish, now: datetime) -> str:
        wanted = resolve(wish, now)
        return self._word("detail", "doubt") if isinstance(wanted, Doubt) else self._wording.wanted(wanted)

    def _decision(self, record: Record) -> dict[str, str]:
        kind, rule = record["type"], record["rule"]
        if kind in ("handoff", "allowed"):
            why = self._wording.say(f"desk.reason.{rule}") + "."
        else:
            why = self._word("rule", "doubt" if rule.startswith("doubt_") else rule)
        return {"kind": kind, "what": self._word("outcome", kind), "why": why, "rule": rule}

    def _unrecorded(self, intent: Intent, trail: Trail) -> dict[str, str]:
        """Asking for a missing detail, listing and relaying change nothing, so the audit has no line."""
        step = trail.awaiting or ("list" if Act.LIST in intent.acts else "nothing")
        return {"kind": "step", "what": "", "why": self._word("step", step), "rule": ""}

    def _word(self, section: str, key: str) -> str:
        return self._words[section].get(key) or key.replace("_", " ")
