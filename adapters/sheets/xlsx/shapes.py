"""The cells that lie under a tab's text boxes, arrows and pictures."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from adapters.sheets.plain import Shape
from domain.schedule import Area

_USUAL_CELL = {"cy": 190_500, "cx": 609_600}  # in the file's unit, 12,700 to a point


def read_shapes(drawing: Element) -> Iterator[Shape]:
    for anchor in (*drawing.iterfind(".//{*}twoCellAnchor"), *drawing.iterfind(".//{*}oneCellAnchor")):
        if any(each.get("hidden") in ("1", "true") for each in anchor.iterfind("*/*/{*}cNvPr")):
            continue
        (top, bottom), (left, right) = _reach(anchor, "row", "cy"), _reach(anchor, "col", "cx")
        lines = (
            "".join(t.text or "" for t in line.iterfind(".//{*}t")) for line in anchor.iterfind(".//{*}p")
        )
        yield Shape(Area(top, left, bottom, right), "\n".join(lines).strip())


def _reach(anchor: Element, line: str, size: str) -> tuple[int, int]:
    """The first and the last row or column. A shape that ends on a cell's edge is not over that cell."""

    def number(corner: str, name: str) -> int:
        return int(anchor.findtext(f"{{*}}{corner}/{{*}}{name}") or 0)

    first = number("from", line) + 1
    if (extent := anchor.find("{*}ext")) is not None:
        return first, first + (number("from", f"{line}Off") + int(extent.get(size, 0))) // _USUAL_CELL[size]
    return first, max(first, number("to", line) + (number("to", f"{line}Off") > 0))
