"""Whether a conditional rule's formula can be true of an empty cell. Workbooks store rules, not results."""

import re

from domain.schedule import Area, Place

_TEXT = r'"[^"*?]+"'
_FOUND = rf"(?:SEARCH|FIND)\({_TEXT},@\)"
_OWN = r"(?:@|(?:TRIM|UPPER|LOWER)\(@\))"
_NEEDS_TEXT = re.compile(
    rf'{_OWN}<>""|{_OWN}={_TEXT}|LEN\({_OWN}\)(?:>0|<>0)?|NOT\(ISBLANK\(@\)\)|IS(?:TEXT|NUMBER)\(@\)'
    rf"|{_FOUND}(?:>0)?|ISNUMBER\({_FOUND}\)|NOT\(ISERROR\({_FOUND}\)\)"
    rf'|(?:LEFT|RIGHT)\(@,(?:\d+|LEN\({_TEXT}\))\)={_TEXT}|COUNTIF\(@,"\*?[^"*<>=]+\*?"\)(?:>0)?'
)


def needs_text(formula: str, area: Area) -> bool:
    """True only of the usual ways to test a cell's own text. Any other formula may fire."""
    own = Place("", area.top, area.left).a1
    plain = re.sub(rf"(?<![$\w!]){own}\b", "@", formula.upper().replace(" ", "").replace(";", ","))
    return bool(_NEEDS_TEXT.fullmatch(plain.removeprefix("=")))
