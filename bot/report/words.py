"""The manager's catalogue, which adds its own forms to reception's."""

from datetime import date
from typing import Any

from babel.dates import get_day_names
from babel.numbers import format_decimal, format_percent

from bot.catalogues import day_in, read_catalogue
from bot.wording import Wording
from bot.wording.wording import catalogue
from domain.clinic import Clinic
from domain.treatment import Table


class Words(Wording):
    def __init__(self, clinic: Clinic, table: Table) -> None:
        super().__init__(clinic, table, clinic.identity.language)
        self._locale = "en_GB" if self.language == "en" else self.language

    def __call__(self, key: str, /, **values: object) -> str:
        """Empty where the catalogue has nothing, as for a finding with no remedy."""
        found: Any = read_catalogue(__package__, self.language)
        for part in key.split("."):
            found = found.get(part, {})
        return self.fill(found or "", values)

    def reason(self, reason: str) -> str:
        return catalogue(self.language).get(f"desk.reason.{reason}", reason)

    def outcome(self, outcome: str) -> str:
        """Of a replayed request: the type and rule of an audit record."""
        kind, _, rule = outcome.partition(":")
        particular = kind != "handoff" and self(f"compare.outcome.{rule}")
        return particular or self(f"compare.outcome.{kind}", reason=self.reason(rule))

    def date(self, day: date, pattern: str = "long") -> str:
        text = day_in(self.language, day, pattern)
        return f"1er{text[1:]}" if self.language == "fr" and text.startswith("1 ") else text

    def weekday(self, number: int) -> str:
        return str(get_day_names(locale=self._locale)[number])

    def count(self, number: float) -> str:
        return format_decimal(round(number, 1), locale=self._locale)

    def share(self, part: int, whole: int) -> str:
        return format_percent(part / whole, locale=self._locale) if whole else "–"
