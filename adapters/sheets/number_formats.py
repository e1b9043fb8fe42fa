"""The words that a number's format puts around it, as in "à partir de 120 €"."""

import re
from functools import lru_cache

from adapters.sheets.plain import Affixes

_TOKEN = re.compile(
    r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].|((?i:general)|[#0?][#0?,.]*)|(.)'
)
_SHOWN = re.compile(r"(\D*)\d(?:[\d\s.,'’]*\d)?(\D*)")
_MEANINGFUL = re.compile(r"[^\W\d_]|[€$£¥%]")


def affixes_of_format(code: str) -> Affixes | None:
    """From an .xlsx format, whose first section is the one for positive numbers."""
    parts = [""]
    for quoted, escaped, currency, digits, bare in _TOKEN.findall(code):
        if bare == ";":
            break
        if not digits:
            parts[-1] += quoted + escaped + currency + bare
        elif len(parts) == 2 and not parts[1].strip():
            parts[1] = ""  # a space between thousands
        else:
            parts.append("")
    return _meaningful(*parts) if len(parts) == 2 else None


def affixes_of_shown(text: str) -> Affixes | None:
    """From a number as Google displays it."""
    found = _SHOWN.fullmatch(text)
    return _meaningful(found[1], found[2]) if found else None


@lru_cache(maxsize=256)
def _meaningful(before: str, after: str) -> Affixes | None:
    return (before, after) if _MEANINGFUL.search(before + after) and "@" not in before + after else None
