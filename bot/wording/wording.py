"""Filling the catalogues' templates. Values go in as text: nothing in them is ever formatted again."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, datetime, time
from functools import cache, lru_cache
from importlib.resources import files
from itertools import groupby
from string import Formatter
from typing import Any

from babel import Locale
from babel.dates import format_date, get_day_names
from babel.lists import format_list
from babel.numbers import format_currency, get_currency_symbol, get_territory_currencies

from domain.appointments import Appointment
from domain.clinic import Answer, Clinic, Language
from domain.dialogue import commands as c
from domain.dialogue import state
from domain.dialogue.events import Phrase
from domain.dialogue.requests import Book, Goal, Move, Who
from domain.ledger import Session
from domain.messages import Button
from domain.planning.rhythm import WEEK
from domain.planning.visit import Placement
from domain.slot import Slot
from domain.times.opening import Spans
from domain.times.wanted import ANY_DAY, ANY_HOUR, DAY, Fit, Option, Wanted
from domain.treatment import Table, Treatment
from domain.waiting import Waiter

_DAWN = 6 * 60  # "le matin" is counted from it, and nobody is to fear a visit then
_LOCALES = {"fr": Locale("fr", "FR"), "en": Locale("en", "GB")}


@cache
def catalogue(language: Language) -> dict[str, str]:
    def flatten(tree: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, str]]:
        for key, value in tree.items():
            yield from (
                flatten(value, f"{prefix}{key}.") if isinstance(value, dict) else [(prefix + key, value)]
            )

    parts = {"": f"patient.{language}.toml", "desk.": f"desk.{language}.toml"}
    trees = {
        prefix: tomllib.loads((files(__package__) / name).read_text("utf-8"))
        for prefix, name in parts.items()
    }
    return {key: text for prefix, tree in trees.items() for key, text in flatten(tree, prefix)}


@lru_cache(maxsize=2048)
def _date(day: date, pattern: str, language: Language) -> str:
    text = format_date(day, pattern, locale=_LOCALES[language])
    return text.replace(" 1 ", " 1er ") if language == "fr" and pattern.startswith("EEEE") else text


class Wording(Formatter):
    """In a template, `{value:day}` calls the method `day` below, and so on for each of them."""

    def __init__(self, clinic: Clinic, table: Table, language: Language) -> None:
        self.language = language
        self._identity, self._table = clinic.identity, table

    def say(self, key: str, /, **values: object) -> str:
        return self.fill(catalogue(self.language)[key], {"clinic": self._identity, **values})

    def fill(self, template: str, values: Mapping[str, object]) -> str:
        text = ""
        for literal, name, method, _ in self.parse(template):
            text += literal
            if name:
                value = values[name] if name in values else self.get_field(name, (), values)[0]
                text += str(getattr(self, method)(value) if method else value)
        return text

    def message(self, phrases: Sequence[Phrase], options: Sequence[state.Option]) -> tuple[str, bool]:
        """One text for a whole turn, and whether it already numbers the options."""
        listing = "\n".join(f"{number}. {self._long(each.command)}" for number, each in enumerate(options, 1))
        question = self.say("form.which" if options[1:] else "form.suits")
        text = last_key = ""
        for phrase in phrases:
            said = self.say(phrase.key, choices=listing, question=question, **phrase.values)
            text += ("\n" if said.startswith("•") or phrase.key == last_key else "\n\n") + said
            last_key = phrase.key
        return text.strip(), bool(options) and "{choices}" in catalogue(self.language)[last_key]

    def button(self, option: state.Option) -> Button:
        match option.command:
            case c.ChooseSlot(visit) | c.ChooseAppointment(visit):
                return Button(option.id, self.short(visit.start))
        return Button(option.id, self._long(option.command))

    def day(self, moment: date) -> str:
        return _date(moment.date() if isinstance(moment, datetime) else moment, "EEEE d MMMM", self.language)

    def time(self, moment: datetime | time) -> str:
        return self.say("form.time", hour=moment.hour, minute=f"{moment.minute:02}")

    def when(self, moment: datetime) -> str:
        return self.say("form.when", moment=moment)

    def short(self, moment: datetime) -> str:
        return f"{_date(moment.date(), 'EEE d MMM', self.language)} {self.time(moment)}"

    def minutes(self, count: int) -> str:
        hours, rest = divmod(count, 60)
        if hours >= 48:
            return self.say("form.days", count=hours // 24)
        return f"{rest} min" if not hours else f"{hours} h {rest:02}" if rest else f"{hours} h"

    def names(self, codes: Sequence[str]) -> str:
        return " + ".join(map(self._name, codes)) or self.say("form.some_treatment")

    def named(self, treatment: Treatment) -> str:
        return dict(treatment.name_in).get(self.language, treatment.name)

    def advice(self, treatment: Treatment) -> str:
        texts = dict(treatment.advice_in)
        if treatment.advice not in texts.values():  # a column that names no language is in the clinic's
            texts.setdefault(self._identity.language, treatment.advice)
        return self._own_language(texts)

    def approved(self, answer: Answer) -> str:
        return self._own_language({"fr": answer.fr, "en": answer.en})

    def commas(self, items: Sequence[str]) -> str:
        return ", ".join(map(self._name, items))

    def numbers(self, items: Sequence[str]) -> str:
        return self.say("form.or_number").join(items)

    def both(self, names: Sequence[str]) -> str:
        return format_list(list(dict.fromkeys(names)), "standard", _LOCALES[self.language])

    def either(self, names: Sequence[str]) -> str:
        return format_list(names, "or", _LOCALES[self.language])

    def with_all(self, names: Sequence[str]) -> str:
        return self.say("form.with", name=self.both(names)) if names else ""

    def with_whom(self, visit: Placement | Appointment) -> str:
        return self.with_all([visit.practitioner] if visit.practitioner else [])

    def price(self, typed: str) -> str:
        """An amount in the country's currency is written the patient's way; the rest is told as typed."""
        currency, *_ = get_territory_currencies(self._identity.country) or [""]
        sign = f"(?:{currency}|{re.escape(get_currency_symbol(currency, 'en'))})"
        found = re.fullmatch(rf"(?:{sign}\s?)?(\d+(?:[.,]\d\d?)?)(?:\s?{sign})?", typed)
        if not found or not currency:
            return typed
        amount = float(found[1].replace(",", "."))
        shown = format_currency(amount, currency, locale=_LOCALES[self.language])
        return re.sub(r"[.,]00\b", "", shown) if amount else self.say("form.free")

    def offer(self, placement: Placement) -> str:
        first, *others = placement.legs or (None,)
        then = (self.say("form.then", leg=leg) for leg in others)
        return (
            self.when(placement.start)
            + self.with_whom(first.placement if first else placement)
            + "".join(then)
        )

    def person(self, who: Who) -> str:
        return who.name or self.say(f"relation.{who.relation or 'self'}")

    def sessions(self, count: int) -> str:
        return self.say("form.session" if count == 1 else "form.sessions", count=count)

    def mark(self, session: Session | None) -> str:
        return f"{session} · " if session else ""

    def arriving(self, slot: Slot) -> str:
        return self.say("form.arriving", slot=slot) if slot.arrival != slot.start else ""

    def arrival(self, slot: Slot) -> str:
        early = int((slot.start - slot.arrival).total_seconds() // 60)
        return self.say("form.arrive_early" if early else "form.arrive", slot=slot, early=early)

    def appointment(self, appointment: Appointment) -> str:
        early = appointment.due != appointment.start
        text = self.say("form.appointment_early" if early else "form.appointment", it=appointment)
        text += f" ({appointment.session})" if appointment.session else ""
        return f"{text} – {appointment.name}" if appointment.name else text

    def whose(self, appointment: Appointment) -> str:
        return (
            self.say("form.whose", it=appointment) if appointment.name else self.names(appointment.treatments)
        )

    def expected(self, appointment: Appointment) -> str:
        return self.say(
            "form.expected" if appointment.due != appointment.start else "form.when_due", it=appointment
        )

    def waiter(self, waiter: Waiter) -> str:
        request = waiter.request
        assert isinstance(request, Book | Move)
        old, asked = request.appointment, request.timing.preference
        parts = [self.names(request.treatments) + self.with_all(asked.wanted if asked else ())]
        parts += [self.wanted(request.timing.wanted), self.say("waiting.before", it=old) if old else ""]
        return ", ".join(filter(None, parts)) + (f" – {request.name}" if request.who.is_another else "")

    def week(self, week: Mapping[int, Spans]) -> str:
        names = get_day_names(locale=_LOCALES[self.language])
        lines = []
        for spans, group in groupby(range(7), key=week.get):
            if spans:
                first, *rest = (names[weekday] for weekday in group)
                days = self.say("form.weekdays", first=first, last=rest[-1]) if rest else first
                hours = ", ".join(f"{self.time(start)}–{self.time(end)}" for start, end in spans)
                lines.append(self.say("form.open", days=days, hours=hours))
        return "\n".join(lines)

    def wanted(self, wanted: Wanted) -> str:
        parts = [self.say("form.or").join(map(self._option, wanted.options[:6]))]
        dates = wanted.dates(WEEK)  # "jeudi 21, sauf mercredi" would puzzle
        excluded = [each for each in wanted.excluded if not dates or any(day in each.days for day in dates)]
        parts += [self.say("form.except", option=self._option(option)) for option in excluded[:6]]
        return ", ".join(filter(None, [*parts, self.say("form.soonest") if wanted.soonest else ""]))

    def looked_for(self, wanted: Wanted) -> str:
        """Said with "no room", which is then true even if we misread the wish, and shows that we did."""
        return self.say("form.looked_for", wanted=wanted) if wanted else ""

    def _option(self, option: Option) -> str:
        days, hours, parts = option.days, option.hours, []
        if days.first and days.first == days.last:
            parts.append(self.day(days.first))
        elif days.first and days.last and not days.weekdays:
            parts.append(self.say("form.weekdays", first=self.day(days.first), last=self.day(days.last)))
        elif days != ANY_DAY:
            parts += [get_day_names(locale=_LOCALES[self.language])[weekday] for weekday in days.weekdays]
            bounds = (("form.from", days.first), ("form.until", days.last))
            parts += [self.say(key, day=day) for key, day in bounds if day]
        if hours != ANY_HOUR:
            start, end = (self.time(time(*divmod(min(at, DAY - 1), 60))) for at in (hours.start, hours.end))
            span = f"{start}–{end}" if hours.start > _DAWN else self.say("form.before", time=end)
            parts.append(start if hours.fit is Fit.AT else span)
        return " ".join(parts)

    def _name(self, code: str) -> str:
        return self.named(self._table[code]) if code in self._table else code

    def _own_language(self, texts: Mapping[str, str]) -> str:
        """The clinic's words are never translated, so those in the other language are introduced as such."""
        return texts.get(self.language) or self.say("form.untranslated", text=max(texts.values(), key=len))

    def _long(self, command: c.Tap) -> str:
        match command:
            case c.ChooseSlot(placement):
                return self.offer(placement)
            case c.ChooseAppointment(appointment):
                return self.appointment(appointment)
            case c.SetCare(codes) | c.Reply(treatments=codes) if codes:
                return self.names(codes)
            case c.SetPerson(name):
                return name
            case c.SetPractitioner(preference) if preference.wanted:
                return preference.wanted[0]
        return self.say(f"button.{_button_key(command)}")


def _button_key(command: c.Tap) -> str:
    match command:
        case c.Agree(terms) | c.Decline(terms) if terms.about.goal is Goal.CANCEL:
            return f"{command.kind}_cancel"  # a yes that destroys says so
        case c.Start(Goal.BOOK, details) if details:
            return "second"
        case c.Start(goal):
            return goal
        case c.HandOver(reason):
            return reason
    return command.kind
