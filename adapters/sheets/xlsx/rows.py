"""Cutting rows out of a tab's XML unparsed, so that formatting dragged over a million of them costs little.

Whatever is not laid out as spreadsheet programs write it is left whole, which is slower and just as right.
"""

import re
from itertools import chain, islice, pairwise

LARGE = 1_000_000  # bytes; a smaller tab is not worth cutting
_MARGIN = 64  # rows kept on each side of content, where looks may still matter
_LONG_GAP = 50_000  # bytes
_OPEN, _CLOSE = b"<sheetData>", b"</sheetData>"
_ROW = re.compile(rb'<row r="(\d+)"')
_CONTENT = re.compile(rb"</(?:v|f|is)>")
_FAR_BLANK = re.compile(rb'<c r="[A-Z]{3}\d+"[^>]*(?:/>|></c>)')  # from column 703 on
_FAR_CONTENT = re.compile(rb'<c r="(?:Z|[A-Z]{2})[A-Z]\d+"[^>]*(?<!/)>(?!</c>)')


def without_far_blanks(xml: bytes) -> bytes:
    """Less the empty cells that are far from any content, and so from any grid."""
    if len(xml) < LARGE or not (bounds := _bounds(xml)):
        return xml
    start, end = bounds
    kept, resume = [], 0
    for after, before in pairwise(
        chain([start], (m.end() for m in _CONTENT.finditer(xml, start, end)), [end])
    ):
        if before - after > _LONG_GAP and (
            first := next(islice(_ROW.finditer(xml, after, before), _MARGIN, None), None)
        ):
            kept.append(xml[resume : first.start()])
            resume = end if before == end else _rows_back(xml, first.start(), before)
    xml = b"".join([*kept, xml[resume:]])
    return xml if len(xml) < LARGE or _FAR_CONTENT.search(xml) else _FAR_BLANK.sub(b"", xml)


def only_rows(xml: bytes, top: int, bottom: int) -> bytes:
    if not (bounds := _bounds(xml)):
        return xml
    first, past = _span(xml, bounds, top, bottom)
    return xml[: bounds[0]] + xml[first:past] + xml[bounds[1] :]


def with_other_rows(edited: bytes, whole: bytes, top: int, bottom: int) -> bytes:
    """Undoes `only_rows`, once what it gave has been edited."""
    old, new = _bounds(whole), _bounds(edited)
    if not (old and new):
        return edited
    (first, past), rows = _span(whole, old, top, bottom), slice(*_span(edited, new, top, bottom))
    others = memoryview(whole)
    parts = edited[: new[0]], others[old[0] : first], edited[rows], others[past : old[1]], edited[new[1] :]
    return b"".join(parts)


def _bounds(xml: bytes) -> tuple[int, int] | None:
    """Of the rows, if each one opens with its number."""
    start, end = xml.find(_OPEN), xml.rfind(_CLOSE)
    if not 0 <= start < end or xml.count(b"<row", start, end) != xml.count(b'<row r="', start, end):
        return None
    return start + len(_OPEN), end


def _span(xml: bytes, bounds: tuple[int, int], top: int, bottom: int) -> tuple[int, int]:
    def first_from(row: int) -> int:
        return next(
            (found.start() for found in _ROW.finditer(xml, *bounds) if int(found[1]) >= row), bounds[1]
        )

    return first_from(top), first_from(bottom + 1)


def _rows_back(xml: bytes, floor: int, position: int) -> int:
    for _ in range(_MARGIN + 1):
        position = max(floor, xml.rfind(b"<row", floor, position))
    return position
