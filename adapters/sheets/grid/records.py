"""Slots drawn on several cells: a column or a row for each fact, or a day several rows high."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from statistics import mode
from typing import NamedTuple

from adapters.sheets.grid.axes import Axis, Step
from adapters.sheets.grid.dates import read_date
from adapters.sheets.grid.rooms import Rooms
from adapters.sheets.grid.view import View
from domain.cells.notice import read_notice
from domain.schedule import Fact
from domain.text import words

_FACTS = {
    Fact.PHONE: r"tel|telephones?|portables?|port|mobile|mob|gsm|phone|numero|number|contact|coordonnees",
    Fact.LENGTH: r"duree|dur|temps|tps|length|duration|mn|min|mins|minutes",
    Fact.TREATMENT: r"soins?|prestations?|presta|actes?|motif|traitement|treatments?|services?"
    r"|type|objet|reason|procedure",
    Fact.GIVEN_NAME: r"prenoms?|first|forename|given",
    Fact.NAME: r"noms?|names?|surname|patiente?s?|cliente?s?|customers?|identite|qui|who|rdv|rendez",
}
_OTHER = re.compile(
    r"acomptes?|arrhes|deposit|prix|price|tarif|montant|amount|payee?|paid|paiement|payment|regle(?:ment)?|statut"
    r"|status|etat|confirmee?|confirmed|e?mail|mutuelle|dossier|notes?|remarques?|commentaires?|comments?|obs\w*"
)
_LINK = re.compile(r"d[eu]?|la|le|l|n|no|et|and|of|s|e|en|complet|full|last|famille|ok|\d")
_MAY_BE_A_ROOM = {"soins", "actes", "services", "treatments"}
_MOST_WORDS = 3


class Field(NamedTuple):
    """One cell of a record, by its distance from the first."""

    row: int = 0
    column: int = 0
    heading: str = ""
    facts: tuple[Fact, ...] = ()


Records = Mapping[int, tuple[Field, ...]]  # by their first column


@lru_cache(maxsize=1024)
def facts_headed(label: str) -> tuple[Fact, ...] | None:
    """What a heading such as "Soin / Tél" asks for: nothing for "Acompte", and None if it is no fact."""
    said = [word for word in words(label) if not _LINK.fullmatch(word)]
    facts = [next((f for f, known in _FACTS.items() if re.fullmatch(known, word)), None) for word in said]
    if not said or not all(fact or _OTHER.fullmatch(word) for fact, word in zip(facts, said, strict=True)):
        return None
    # "Tél client" is a number and "Type de RDV" a treatment, but "Nom / Tél" is both.
    listed = re.search(r"[/+&,]| et | and ", label)
    found = tuple(dict.fromkeys(filter(None, facts if listed else facts[:1])))
    if said[0] in ("nom", "patient", "client") and not listed:
        found = tuple(dict.fromkeys(filter(None, facts)))[-1:] if "prenom" not in said else (Fact.NAME,)
    return tuple(fact for fact in found if fact is not Fact.GIVEN_NAME or Fact.NAME not in found)


def find_records(view: View, rows: Sequence[int], columns: range, rooms: Rooms) -> Records:
    """From the nearest of the header's `rows` that heads some columns with facts."""
    for row in rows[:_MOST_WORDS]:
        labels = {c: " ".join(view.shown(row, c).text.split()) for c in columns}
        facts = {c: found for c, text in labels.items() if (found := facts_headed(text)) is not None}
        facts = {c: found for c, found in facts.items() if not rooms.knows(labels[c])}
        named = any(Fact.NAME in each for each in facts.values())
        if named:  # every heading is a fact's, so one word of it is enough: "Durée prévue"
            hints = {c: filter(None, map(facts_headed, words(text))) for c, text in labels.items()}
            facts = {
                c: hint for c in labels if (hint := next(hints[c], ())) and Fact.NAME not in hint
            } | facts
        groups = _under_names(view, row, labels, facts) if named else _after_rooms(labels, facts)
        if records := {
            group[0]: tuple(
                Field(
                    0,
                    c - group[0],
                    " ".join(words(labels[c])) if named or c in facts else "",
                    facts.get(c, ()),
                )
                for c in group
            )
            for group in groups
            if len(group) > 1
        }:
            return records
    return {}


def _under_names(
    view: View, row: int, labels: Mapping[int, str], facts: Mapping[int, tuple[Fact, ...]]
) -> list[list[int]]:
    """A row that heads a column "Nom" heads every column with a fact, known to us or not."""
    groups: list[list[int]] = [[]]
    for column, label in labels.items():
        group = groups[-1]
        fits = column in facts or (0 < len(words(label)) <= _MOST_WORDS and not read_notice(label).limits)
        above = view.area(row - 1, group[0] if group else column)
        leaves = above.left < above.right < column
        spread = group and view.area(row, column) == view.area(row, group[-1])
        again = any(
            labels[c] == label or (Fact.NAME in facts.get(c, ()) and Fact.NAME in facts.get(column, ()))
            for c in group
        )
        if not fits or leaves or (again and not spread):
            groups.append([])
        if fits:
            groups[-1].append(column)
    return [group for group in groups if any(Fact.NAME in facts.get(column, ()) for column in group)]


def _after_rooms(labels: Mapping[int, str], facts: Mapping[int, tuple[Fact, ...]]) -> list[list[int]]:
    """As "Inès | Soin | Tél | Maud | Soin | Tél". "Notes" after the last room alone are not its own."""
    groups: list[list[int]] = []
    for column, label in labels.items():
        if groups and column in facts and label.casefold() not in _MAY_BE_A_ROOM:
            groups[-1].append(column)
        else:
            groups.append([column])
    headed = [group for group in groups if labels[group[0]]]
    has_facts = [group for group in groups if any(facts.get(column) for column in group[1:])]
    if headed and all(len(group) > 1 for group in headed) and (len(headed) > 1 or has_facts):
        return [group for group in groups if group in headed or group in has_facts]
    return [group for group in has_facts if group not in headed[-1:] or len(has_facts) > 1]


def with_rows(view: View, axis: Axis, rooms: Rooms) -> tuple[Axis, tuple[Field, ...]]:
    """The axis with the height of each slot, and a field for each of a slot's rows."""
    labelled = [
        step
        for step in axis.steps
        if view.shown(step.row, axis.column).text and view.area(step.row, axis.column).top == step.row
    ]
    if len(labelled) < 2 or (pitch := mode(b.row - a.row for a, b in pairwise(labelled))) == 1:
        return axis, (Field(),)
    headings = [view.shown(labelled[0].row + row, axis.column + 1).text for row in range(pitch)]
    is_headed = sum(facts_headed(each) is not None for each in headings) > 1
    if len(labelled) < len(axis.steps):  # only the hours are labelled
        if not (is_headed or _holds_details(view, axis, labelled, rooms)):
            return axis, (Field(),)
        labelled = [step._replace(end=step.start + 60) for step in labelled]
    last = labelled[-1].row
    beyond = (row for row in range(last + 1, last + pitch) if _is_labelled(view, row, axis.column))
    limits = [*(step.row for step in labelled[1:]), next(beyond, last + pitch)]
    steps = tuple(
        step._replace(rows=min(pitch, end - step.row)) for step, end in zip(labelled, limits, strict=True)
    )
    if not is_headed:
        return Axis(axis.column, steps), tuple(Field(row) for row in range(pitch))
    fields = (
        Field(row, 0, " ".join(words(each)), facts_headed(each) or ()) for row, each in enumerate(headings)
    )
    return Axis(axis.column + 1, steps), tuple(fields)


def _is_labelled(view: View, row: int, column: int) -> bool:
    own = view.area(row, column).top == row and view.shown(row, column).text.strip()
    return bool(own or read_date(view.shown(row, column + 1)))


def _holds_details(view: View, axis: Axis, hours: Sequence[Step], rooms: Rooms) -> bool:
    """Whether the rows under each hour go on with its entry, and never start one."""
    lower = {step.row for step in axis.steps} - {step.row for step in hours}
    spots = (view.spot(*spot) for spot in view.tab.written)
    found = [
        (rooms.facts_in(view.shown(row, column).text), view.shown(row - 1, column).text)
        for row, column in spots
        if row in lower and column > axis.column
    ]
    entries = [(facts, above) for facts, above in found if facts - {Fact.NAME}]
    return bool(entries) and all(above and Fact.NAME not in facts for facts, above in entries)


def combined(columns: Sequence[Field], rows: Sequence[Field]) -> tuple[Field, ...]:
    """Every cell of a slot, the name's first."""
    fields = [
        (column if column.heading else row)._replace(row=row.row, column=column.column)
        for row in rows
        for column in columns
    ]
    # Under a heading, we write on the first row only.
    fields = [
        each._replace(facts=()) if each.row and columns[each.column].heading else each for each in fields
    ]
    first = next((each for each in fields if Fact.NAME in each.facts), fields[0])
    return first._replace(facts=(Fact.NAME, *first.facts)[Fact.NAME in first.facts :]), *(
        each for each in fields if each is not first
    )


def habitual_facts(slots: Iterator[Mapping[Field, str]], rooms: Rooms) -> dict[Field, tuple[Fact, ...]]:
    """Where no heading tells, we write a treatment and a number where reception most often does."""
    seen = {Fact.TREATMENT: Counter[Field](), Fact.PHONE: Counter[Field]()}
    for texts in slots:
        for field, text in texts.items() if len(texts) > 1 else ():
            for fact in rooms.facts_in(text) & seen.keys():
                seen[fact][field] += 1
    habits: dict[Field, tuple[Fact, ...]] = {}
    for fact, counts in seen.items():
        for field, _ in counts.most_common(1):
            habits[field] = (*habits.get(field, field.facts), fact)
    return habits
