"""What patients asked for and the clinic's files do not hold, with what would mend each."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz, process

from domain.clinic import Clinic
from domain.report.quotes import Group, alike, name_words, without_names
from domain.report.trail import Logged
from domain.schedule import Schedule
from domain.text import fold, words
from domain.treatment import Table, Treatment

_LISTED = 10
_NEAR = 80  # of 100: the likeness at which a word may be another name for a treatment


@dataclass(frozen=True)
class Asked:
    text: str  # in a patient's words, less names and numbers
    count: int
    remedy: str  # a key of the report's catalogue
    keyword: str = ""
    treatment: str = ""  # its name


class Quoting:
    def __init__(self, records: Sequence[Logged], clinic: Clinic, schedule: Schedule) -> None:
        self._clinic, self._table = clinic, schedule.table
        self._names: dict[str | None, set[str]] = defaultdict(set)
        for entry in schedule.entries:
            self._names[entry.phone].add(entry.name)
        for record in records:
            if record.person or record.words:
                said = (
                    (record.person or {}).get("name"),
                    record.intent.get("name"),
                    record.intent.get("person"),
                )
                self._names[record.contact].update(filter(None, said))
        self._everyone = name_words(set().union(*self._names.values()))
        self._harmless = name_words(name for each in self._table for name in (each.name, *each.other_names))

    def questions(self, messages: Sequence[Logged]) -> list[Asked]:
        texts = list(map(self.quote, messages))
        groups = sorted(alike(texts), key=lambda group: -len(group.members))[:_LISTED]
        return [
            Asked(texts[first], len(group.members), *self._mend(messages[first], group))
            for group in groups
            for first in group.members[:1]
        ]

    def treatments(self, messages: Sequence[Logged]) -> list[Asked]:
        texts = list(map(self.quote, messages))
        # A patient who insists has still made one request.
        counted = [(len({messages[n].thread or n for n in group.members}), group) for group in alike(texts)]
        return [
            Asked(texts[first], count, *_mend_the_table(messages[first], group, self._table))
            for count, group in sorted(counted, key=lambda each: -each[0])[:_LISTED]
            for first in group.members[:1]
        ]

    def quote(self, message: Logged) -> str:
        own = name_words(self._names[message.contact])
        return without_names(message.text, own, self._everyone, self._harmless)

    def _mend(self, message: Logged, group: Group) -> tuple[str, str, str]:
        intent, table = message.intent, self._table
        answers = self._clinic.answers
        examples = {words(question) for each in answers for question in each.questions}
        if words(message.text) in examples or any(each.has_keyword(message.text) for each in answers):
            return "answered_since", "", ""
        if intent.get("unknown_treatment"):
            return _mend_the_table(message, group, table)
        for treatment in (table[code] for code in intent.get("treatments", ()) if code in table):
            for topic, column in ("price", treatment.price), ("preparation", treatment.advice):
                if topic in intent.get("topics", ()):
                    return "answered_since" if column else f"fill_{topic}", "", treatment.name
        # A treatment's name as a keyword would send the answer to every question about it.
        own = [word for word in group.keywords if fold(word) not in self._harmless]
        return ("add_answer", max(own, key=len), "") if own else ("add_some_answer", "", "")


def _mend_the_table(message: Logged, group: Group, table: Table) -> tuple[str, str, str]:
    if not message.intent.get("treatments") and (named := table.named_in(message.text)):
        return "listed_since", "", named[0].name
    if not (name := group.phrase):
        return "add_some_treatment", "", ""
    near = _nearest(name, table)
    return ("add_other_name", name, near.name) if near else ("add_treatment", name, "")


def _nearest(name: str, table: Table) -> Treatment | None:
    names = {fold(spelt): each for each in table for spelt in (each.name, *each.other_names)}
    found = process.extractOne(fold(name), list(names), scorer=fuzz.ratio, score_cutoff=_NEAR)
    return names[found[0]] if found else None
