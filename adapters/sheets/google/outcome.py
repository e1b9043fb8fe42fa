"""Judging an exchange from its journals, and working out how to take it back. Reception always wins."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from adapters.sheets.google.journal import Address, Put, State, Swap, state_at
from adapters.sheets.google.mirror import Mirror
from adapters.sheets.plain import Tab, spots
from domain.cells.label import continuation, is_continuation, reference_in
from domain.cells.look import is_empty
from domain.guard import Edit
from domain.ports import Surprise
from domain.schedule import Area, Entry, Place

T = TypeVar("T")
Plan = tuple[list[Put], list[tuple[int, Area]]]  # what to put, and what to unmerge first


def writing(mirror: Mirror, edits: Sequence[Edit]) -> Plan:
    ids = {page.tab.title: sheet for sheet, page in mirror.pages.items()}
    unmerges = [(ids[edit.place.tab], edit.unmerge) for edit in edits if edit.unmerge]
    puts = {at: Put(at, State(), "") for sheet, area in unmerges for at in _cells(sheet, area)}
    for edit in edits:
        at = Address(ids[edit.place.tab], *edit.place[1:])
        # A bare number cannot be matched as text, so it is cleared outright and checked afterwards.
        is_text = "stringValue" in (state_at(mirror, at).value or {})
        value = {"stringValue": edit.stored} if edit.stored else None
        puts[at] = Put(at, State(value), edit.before if is_text and not value else None)
    return list(puts.values()), unmerges


def as_landed(mirror: Mirror, edits: Sequence[Edit], swaps: Sequence[Swap]) -> list[Edit] | None:
    """The edits at the cells that they reached, if every one of them took effect and is still there."""
    by_aim = {swap.aimed: swap for swap in swaps}
    landed = []
    for edit in edits:
        swap = by_aim.get(edit.place)
        if swap is None or swap.at is None:
            return None
        text = mirror.pages[swap.at.sheet].tab.at(*swap.at[1:]).text
        # Reception is free to use a cell that we freed.
        if text != edit.stored and (edit.after or text == edit.before):
            return None
        landed.append(replace(edit, place=Place(edit.place.tab, *swap.at[1:])))
    return landed


def without_ours(mirror: Mirror, swaps: Sequence[Swap]) -> list[Tab]:
    """The clinic's tabs as they would be had the exchange not happened."""
    tabs = {tab: tab for tab in mirror.tabs()}
    for swap in swaps:
        if swap.at and (live := mirror.pages[swap.at.sheet].tab) in tabs:
            spot, was = swap.at[1:], swap.cell
            cell = live.at(*spot)._replace(text=was.text, value=was.value, formula=was.formula)
            merges = [swap.at.area(swap.found.span)] if swap.found.span else []
            tabs[live] = replace(tabs[live].with_cells({spot: cell}), merges=(*tabs[live].merges, *merges))
    return list(tabs.values())


def undoing(mirror: Mirror, edits: Sequence[Edit], swaps: Sequence[Swap], entries: Sequence[Entry]) -> Plan:
    """What would leave each cell as reception last had it. Nothing, once the operation is undone."""
    wanted = {at: _wanted(mirror, at, history) for at, history in _histories(swaps).items()}
    if reference := displaced(mirror, swaps, entries):
        # Nor does the rest of its record go back: its number would land beside another patient's name.
        blanks = {edit.before: edit.blank for edit in edits if edit.before}
        for at, text in [(at, _text(state)) for at, state in wanted.items()]:
            if reference_in(text) == reference or text in blanks:
                wanted[at] = State({"stringValue": blanks[text]} if blanks.get(text) else None)
    puts: dict[Address, Put] = {}
    unmerges = []
    for at, state in wanted.items():
        live = state_at(mirror, at)
        inside = list(_cells(at.sheet, at.area(state.span)))[1:]
        merged = mirror.pages[at.sheet].tab.merged
        if state.span != live.span and any(
            wanted.get(each, state_at(mirror, each)).value or each[1:] in merged for each in inside
        ):
            state = state._replace(span=None)  # merging would wipe out what reception has put there since
        if state.span != live.span and live.span:
            unmerges.append((at.sheet, at.area(live.span)))
            puts = {each: Put(each, State(), "") for each in _cells(*unmerges[-1])} | puts
        if state.span != live.span and state.span:
            puts = {each: Put(each, State()) for each in inside} | puts
        if state != live:
            ours = (live.value or {}).get("stringValue") if not state.value else None
            span = state.span if state.span != live.span else None
            puts[at] = Put(at, State(state.value, span), "" if state.value == live.value else ours)
    return list(puts.values()), unmerges


def displaced(mirror: Mirror, swaps: Sequence[Swap], entries: Sequence[Entry]) -> str | None:
    """The reference of a booking that we freed and cannot put back, since reception has used its cells."""
    freed = {
        at: history
        for at, history in _histories(swaps).items()
        if reference_in(history[0].cell.text) and not reference_in(_text(history[0].wrote))
    }
    head = next((at for at, history in freed.items() if not is_continuation(history[0].cell.text)), None)
    if head is None:
        return None
    first = freed[head][0]
    reference = reference_in(first.cell.text)
    places = {Place(mirror.pages[at.sheet].tab.title, *at[1:]) for at in freed}
    others = (cell for entry in entries if entry.reference != reference for cell in entry.cells)
    # A mark that we put back reads as part of her entry above it. Were that a use, the undo would never end.
    covered = any(cell.place in places and cell.text != continuation(reference or "") for cell in others)
    return reference if covered or _wanted(mirror, head, freed[head]).value != first.found.value else None


def surprises(mirror: Mirror, edits: Sequence[Edit], swaps: Sequence[Swap]) -> tuple[Surprise, ...]:
    """After an undo: whatever of reception's we ran into, or else just where it happened."""
    ours = {edit.stored for edit in edits}
    expected = {text for edit in edits for text in (edit.before, edit.blank)}
    met: dict[tuple[str, str], bool] = {}
    for swap in swaps:
        text = (swap.found.value or {}).get("formulaValue", swap.cell.text)
        if swap.at is None or is_empty(text) or is_continuation(text) or text in ours - expected:
            continue
        restored = swap.found.value in (swap.wrote.value, state_at(mirror, swap.at).value)
        if not restored or text not in expected:
            key = str(Place(mirror.pages[swap.at.sheet].tab.title, *swap.at[1:])), text
            met[key] = restored and met.get(key, True)
    found = tuple(Surprise(where, text, restored) for (where, text), restored in met.items())
    return found or (Surprise(str(swaps[0].aimed), "", True),)


def left_to_her(
    mirror: Mirror, edits: Sequence[Edit], swaps: Sequence[Swap], plan: Plan
) -> tuple[Surprise, ...]:
    """In place of a further round: each cell that it would change, with what should stand there."""
    pending = (
        Surprise(str(Place(mirror.pages[put.at.sheet].tab.title, *put.at[1:])), _text(put.state), False)
        for put in plan[0]
    )
    lost = (each for each in surprises(mirror, edits, swaps) if not each.restored)
    return tuple(dict.fromkeys((*lost, *pending)))


def _wanted(mirror: Mirror, at: Address, history: list[Swap]) -> State:
    live, was = state_at(mirror, at), history[0].cell
    value = _hers([(swap.found.value, swap.wrote.value) for swap in history], live.value)
    span = _hers([(swap.found.span, swap.wrote.span) for swap in history], live.span)
    since = [*(swap.cell for swap in history[1:]), mirror.pages[at.sheet].tab.at(*at[1:])]
    # Reception painted it once we had freed it, so our text has no place there any more.
    painted = any(not cell.text and cell.fill != was.fill for cell in since)
    ours = reference_in(was.text) and value == history[0].found.value
    return State(None if painted and ours else value, span)


def _hers(history: list[tuple[T, T]], live: T) -> T:
    """Whatever stands in a cell that we did not put there last is reception's, and the latest counts.

    If they only cleared our text, they never saw what it was covering, and did not mean to clear that.
    """
    theirs = ours = history[0][0]
    for found, wrote in [*history, (live, live)]:
        cleared_ours = found is None and ours != theirs
        theirs, ours = theirs if found == ours or cleared_ours else found, wrote
    return theirs


def _text(state: State) -> str:
    return str((state.value or {}).get("stringValue", ""))


def _histories(swaps: Sequence[Swap]) -> dict[Address, list[Swap]]:
    histories: dict[Address, list[Swap]] = {}
    for swap in swaps:
        if swap.at:
            histories.setdefault(swap.at, []).append(swap)
    return histories


def _cells(sheet: int, area: Area) -> Iterator[Address]:
    return (Address(sheet, *spot) for spot in spots(area))
