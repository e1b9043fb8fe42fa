"""How one of the spreadsheet's cells looks, with the merges, rules and shapes over it."""

from collections.abc import Sequence

from adapters.sheets.plain import Plain, Spot, Tab, covers, meet
from domain.cells.look import Look, is_empty
from domain.schedule import Area

Odd = dict[Spot, tuple[str, ...]]


def odd_spots(tab: Tab, spots: Sequence[Spot], span: Area) -> Odd:
    """The cells whose look is not theirs alone, each with the colours of the rules over it."""
    odd: Odd = dict.fromkeys(tab.merged.keys() & spots, ())
    if tab.hidden or tab.hidden_rows or tab.hidden_columns:
        odd |= {spot: () for spot in spots if tab.hides(*spot)}
    for area in (
        area for area in (*tab.protections, *(shape.area for shape in tab.shapes)) if meet(area, span)
    ):
        odd |= {spot: () for spot in spots if covers(area, *spot)}
    for area, colour in (rule for rule in tab.rules if meet(rule.area, span)):
        odd |= {spot: (*odd.get(spot, ()), colour) for spot in spots if covers(area, *spot)}
    return odd


def own_look(cell: Plain) -> Look:
    tint = (cell.tint,) if cell.tint else ()
    return Look(cell.fill, tint, cell.hatched, cell.note, cell.formula, cell.protected)


def look_at(tab: Tab, spot: Spot, span: Area, slot: Area, rules: tuple[str, ...]) -> Look:
    """A merge shows its first cell, but what lies beneath would show once it is freed."""
    own, first, merge = tab.at(*spot), tab.shown(*spot), tab.merged.get(spot)
    covered = merge is not None and spot != merge[:2]
    beneath = (own.fill,) if covered and own.fill != tab.blank.fill else ()
    one_entrys = merge is None or (
        covers(span, *merge[:2])
        and covers(span, *merge[2:])
        and (not is_empty(first.text) or is_within(merge, slot))
        and (not covered or is_empty(own.text))
    )
    return Look(
        first.fill,
        (*((first.tint,) if first.tint else rules), *beneath),
        first.hatched or own.hatched,
        first.note or own.note,
        first.formula,
        own.protected or any(covers(area, *spot) for area in tab.protections),
        tab.hides(*spot),
        merged=not one_entrys,
        covered=any(covers(shape.area, *spot) for shape in tab.shapes),
    )


def is_within(merge: Area, slot: Area) -> bool:
    """Such a merge only makes the slot's cell larger, and stays when the slot is freed."""
    return covers(slot, *merge[:2]) and covers(slot, *merge[2:])
