"""A report put into words once, for the terminal, the page and reception's group."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from bot.report.words import Words
from domain.clinic import Policy
from domain.report.asked import Asked
from domain.report.figures import Report
from domain.report.period import Period

_MOST_DAYS_DRAWN = 62


class Figure(NamedTuple):
    label: str
    value: str
    note: str = ""


class Row(NamedTuple):
    label: str
    value: str
    bar: float  # from 0 to 1
    remedy: str = ""


class Bar(NamedTuple):
    """The conversations of a day or a month."""

    label: str
    alone: int
    handed: int

    @property
    def total(self) -> int:
        return self.alone + self.handed


class Week(NamedTuple):
    hours: list[str]
    days: dict[str, list[int]]


@dataclass
class Section:
    title: str
    rows: list[Row]
    notes: list[str] = field(default_factory=list)
    week: Week | None = None


class Layout:
    def __init__(self, report: Report, words: Words, policy: Policy) -> None:
        self.report, self.words, self._policy = report, words, policy

    @property
    def period(self) -> str:
        return self.words("period", **self.report.period._asdict())

    @property
    def warnings(self) -> list[str]:
        said = {"empty": self.report.empty, "no_sheet": self.report.outside_hours is None}
        return [self.words(key) for key, holds in said.items() if holds]

    def figures(self) -> Iterator[Figure]:
        report, say = self.report, self.words

        def share(key: str, part: int, whole: int) -> Figure:
            return Figure(say(f"figure.{key}"), say.share(part, whole), say("of", part=part, whole=whole))

        yield Figure(
            say("figure.conversations"), say.count(report.conversations), say("figure.conversations_note")
        )
        yield share("alone", report.finished_alone, report.conversations)
        if report.outside_hours is not None:
            yield share("outside", report.outside_hours, report.conversations)
        yield share("confirmed", report.confirmed, report.reminded)
        for change in ("booked", "moved", "cancelled", "refilled"):
            yield Figure(say(f"figure.{change}"), say.count(report.changes[change]))

    def activity(self) -> list[Bar]:
        """By day, or by month over a long period."""
        period, counts = self.report.period, self.report.by_day
        if not counts:
            return []
        daily = (period.last - period.first).days < _MOST_DAYS_DRAWN

        def step(day: date) -> date:
            return day if daily else day.replace(day=1)

        totals = Counter((step(day), alone) for day, alone in counts.elements())
        drawn = period if daily else Period(min(counts)[0], max(counts)[0])
        return [
            Bar(self.words.date(day, "d" if daily else "MMM yy"), totals[day, True], totals[day, False])
            for day in dict.fromkeys(map(step, drawn.days()))
        ]

    def sections(self) -> list[Section]:
        return [self.handoffs(), self.unanswered(), self.treatments(), self.columns(), self.no_slot()]

    def handoffs(self) -> Section:
        counts, waits, say = self.report.handoffs, self.report.waits, self.words
        rows = [
            Row(say.reason(reason), say.count(count), count / max(counts.values()), self.remedy(reason))
            for reason, count in counts.most_common()
        ]
        notes = {
            "waited": waits.answered,
            "when_open": waits.median_when_open not in (None, waits.median),
            "unanswered": waits.unanswered,
        }
        return Section(
            say("handoffs.title"), rows, [say(f"handoffs.{k}", waits=waits) for k in notes if notes[k]]
        )

    def remedy(self, reason: str) -> str:
        already_on = {"other_person": self._policy.relatives, "swap": self._policy.swaps}
        return "" if already_on.get(reason) else self.words(f"handoffs.remedy.{reason}")

    def mending(self, asked: Asked) -> str:
        return self.words(f"remedy.{asked.remedy}", it=asked)

    def unanswered(self) -> Section:
        return self._asked("unanswered", self.report.unanswered, self.report.handoffs["question"])

    def treatments(self) -> Section:
        return self._asked(
            "treatments", self.report.unknown_treatments, self.report.unknown_treatment_requests
        )

    def no_slot(self) -> Section:
        counts, when, say = self.report.no_slot, self.report.no_slot_when, self.words
        rows = [
            Row(
                say(f"no_slot.cause.{cause}"),
                say.count(n),
                n / max(counts.values()),
                say(f"no_slot.remedy.{cause}"),
            )
            for cause, n in counts.most_common()
        ]
        peaks = (
            say("no_slot.peak", weekday=say.weekday(weekday), hour=hour)
            for (weekday, hour), count in when.most_common()
            if weekday is not None and hour is not None and count > 1
        )
        peak = next(peaks, None)
        return Section(say("no_slot.title"), rows, [peak] if peak else [], self._week() if when else None)

    def columns(self) -> Section:
        columns, days, say = self.report.columns, self.report.grid_days, self.words
        rows = [
            Row(
                say("columns.hours", column=each, taken=each.taken / 60, whole=each.minutes / 60),
                say.share(each.taken, each.minutes),
                each.taken / each.minutes,
            )
            for each in columns
        ]
        notes = [say("columns.days", first=days[0], last=days[-1])] if rows else []
        if reserved := sum(each.reserved for each in columns):
            unused = sum(each.reserved_unused for each in columns)
            advice = f" {say('columns.release')}" if 2 * unused > reserved else ""
            notes.append(say("columns.unused", part=unused, whole=reserved) + advice)
        return Section(say("columns.title"), rows, notes)

    def _asked(self, key: str, found: Sequence[Asked], total: int) -> Section:
        say = self.words
        rows = [
            Row(
                say("quoted", text=each.text),
                say.count(each.count),
                each.count / found[0].count,
                self.mending(each),
            )
            for each in found
        ]
        return Section(
            say(f"{key}.title"), rows, [say(f"{key}.erased", count=total)] if total and not rows else []
        )

    def _week(self) -> Week:
        when, say = self.report.no_slot_when, self.words
        named = [9, 18, *(hour for _, hour in when if hour is not None)]
        hours: list[int | None] = [*range(min(named), max(named) + 1)]
        hours += [None] * any(hour is None for _, hour in when)
        asked = {weekday for weekday, _ in when}
        weekdays = [day for day in (*range(7), None) if day in asked or day in range(5)]
        return Week(
            [say("no_slot.any_hour") if hour is None else say("no_slot.hour", hour=hour) for hour in hours],
            {
                say("no_slot.any_day") if day is None else say.weekday(day): [
                    when[day, hour] for hour in hours
                ]
                for day in weekdays
            },
        )
