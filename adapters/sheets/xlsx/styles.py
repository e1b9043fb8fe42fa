"""What an .xlsx file's styles say about a cell: its colour as seen, and whether its number is a date."""

import colorsys
from typing import NamedTuple
from xml.etree.ElementTree import Element

from openpyxl.styles.colors import COLOR_INDEX
from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format

from adapters.sheets.number_formats import affixes_of_format
from adapters.sheets.plain import Affixes, Border, Plain
from domain.cells.look import UNRESOLVED, WHITE
from domain.clinic import NO_FILL

# Styles count the first two pairs the other way round from the theme.
_THEME_ORDER = ("lt1", "dk1", "lt2", "dk2", *(f"accent{n}" for n in range(1, 7)), "hlink", "folHlink")
_SYSTEM_BACKGROUND = 65
_WEIGHTS = {"none": 0, "hair": 1, "dotted": 1, "dashed": 1, "thin": 2, "thick": 4, "double": 4}


class Style(NamedTuple):
    look: Plain
    locked: bool
    dated: bool
    affixes: Affixes | None = None


class Palette(NamedTuple):
    theme: tuple[str, ...]
    indexed: tuple[str, ...]

    def colour(self, element: Element | None) -> str:
        given = element.attrib if element is not None else {}
        try:
            if "theme" in given:
                base = self.theme[int(given["theme"])]
            elif "rgb" in given:
                base = given["rgb"]
            else:
                index = int(given["indexed"])
                base = WHITE if index == _SYSTEM_BACKGROUND else self.indexed[index]
            return _tinted(base[-6:], float(given.get("tint", 0)))
        except (LookupError, ValueError):
            return UNRESOLVED

    def rule_fill(self, differential: Element) -> str | None:
        """A conditional format keeps its solid colour as the background."""
        fill = differential.find("{*}fill")
        if fill is None or not len(fill):
            return None
        pattern = fill[0].get("patternType", "solid")
        if pattern != "solid" or fill[0].tag.endswith("gradientFill"):
            return None if pattern == "none" else UNRESOLVED
        colours = [
            self.colour(found) for name in ("bg", "fg") for found in fill[0].findall(f"{{*}}{name}Color")
        ]
        return next((colour for colour in colours if colour != UNRESOLVED), UNRESOLVED) if colours else None


class Styles(NamedTuple):
    cells: tuple[Style, ...]
    rule_fills: tuple[str | None, ...]
    palette: Palette


def read_styles(styles: Element, theme: Element) -> Styles:
    scheme = (theme.find(f".//{{*}}clrScheme/{{*}}{name}/*") for name in _THEME_ORDER)
    indexed = [each.get("rgb", "") for each in styles.iterfind("{*}colors/{*}indexedColors/*")]
    palette = Palette(
        tuple("" if each is None else each.get("lastClr") or each.get("val", "") for each in scheme),
        (*indexed, *COLOR_INDEX[len(indexed) :])[:64],
    )
    fills = [_fill(fill, palette) for fill in styles.iterfind("{*}fills/*")] or [Plain()]
    struck = [is_on(font.find("{*}strike")) for font in styles.iterfind("{*}fonts/*")] or [False]
    crossed = {n for n, border in enumerate(styles.iterfind("{*}borders/*")) if _is_crossed(border)}
    borders = dict(enumerate(map(_border, styles.iterfind("{*}borders/*"))))
    custom = {int(f.get("numFmtId", 0)): f.get("formatCode", "") for f in styles.iterfind("{*}numFmts/*")}
    formats = BUILTIN_FORMATS | custom
    cells = tuple(
        Style(
            (fill := fills[int(xf.get("fillId", 0))])._replace(
                struck=struck[int(xf.get("fontId", 0))],
                hatched=fill.hatched or int(xf.get("borderId", 0)) in crossed,
                border=borders.get(int(xf.get("borderId", 0)), Border()),
                centred=xf.find("{*}alignment[@horizontal='centerContinuous']") is not None,
            ),
            all(each.get("locked", "1") in ("1", "true") for each in xf.iterfind("{*}protection")),
            is_date_format(formats.get(int(xf.get("numFmtId", 0)), "")),
            # A built-in currency format shows the reader's own currency, not the "$" that it is listed with.
            affixes_of_format(custom.get(int(xf.get("numFmtId", 0)), "")),
        )
        for xf in styles.iterfind("{*}cellXfs/*")
    )
    rule_fills = tuple(palette.rule_fill(each) for each in styles.iterfind("{*}dxfs/*"))
    return Styles(cells or (Style(Plain(), True, False),), rule_fills, palette)


def is_on(flag: Element | None) -> bool:
    return flag is not None and flag.get("val", "1") in ("1", "true")


def _border(border: Element) -> Border:
    lines = {line.tag.rpartition("}")[2]: line.get("style", "none") for line in border}
    styles = (lines.get(side, "none") for side in Border._fields)
    return Border(*(_WEIGHTS.get(style, 3 if style.startswith("medium") else 1) for style in styles))


def _is_crossed(border: Element) -> bool:
    """A diagonal border is how a cell is crossed out."""
    drawn = any(line.get("style", "none") != "none" for line in border.iterfind("{*}diagonal"))
    return drawn and any(border.get(way) in ("1", "true") for way in ("diagonalUp", "diagonalDown"))


def _fill(fill: Element, palette: Palette) -> Plain:
    if fill.find("{*}gradientFill") is not None:
        return Plain(hatched=True)
    pattern = fill[0].get("patternType", "none") if len(fill) else "none"
    if pattern == "solid":
        return Plain(fill=palette.colour(fill[0].find("{*}fgColor")))
    return Plain(fill=NO_FILL, hatched=pattern != "none")


def _tinted(rgb: str, tint: float) -> str:
    red, green, blue = (channel / 255 for channel in bytes.fromhex(rgb))
    hue, light, saturation = colorsys.rgb_to_hls(red, green, blue)
    light = light * (1 + tint) if tint < 0 else light * (1 - tint) + tint
    return (
        "#" + bytes(round(each * 255) for each in colorsys.hls_to_rgb(hue, light, saturation)).hex().upper()
    )
