"""A tab that is parsed only once something asks where its cells are."""

import re
from collections.abc import Callable
from dataclasses import fields
from functools import cached_property
from operator import attrgetter
from typing import Any, Self

from adapters.sheets.plain import Plain, Tab

_FILLED = re.compile(rb'<c r="\w+"([^>/]*>.*?</c>)', re.DOTALL)


class Unopened(Tab):
    def __new__(cls, *args: Any, **values: Any) -> Any:
        """A copy with changes, from `dataclasses.replace`, is an ordinary tab."""
        return Tab(*args, **values)

    @classmethod
    def of(cls, title: str, contents: frozenset[Plain], parse: Callable[[], Tab]) -> Self:
        tab = object.__new__(cls)
        vars(tab).update(title=title, contents=contents, _parse=parse)
        return tab

    @cached_property
    def _whole(self) -> Tab:
        whole: Tab = vars(self)["_parse"]()
        vars(self)["_parse"] = lambda: whole  # lets go of the file that it came from
        return whole


for _name in {field.name for field in fields(Tab)} - {"title"}:
    setattr(Unopened, _name, property(attrgetter(f"_whole.{_name}")))


def distinct_cells(xml: bytes) -> bytes | None:
    """A tab of one row, with each different content once. None if its cells are written some other way."""
    filled = _FILLED.findall(xml)
    if not filled or len(filled) != xml.count(b"</c>"):
        return None
    row = b"<c" + b"<c".join(set(filled))
    return b"%b<sheetData><row>%b</row></sheetData></worksheet>" % (xml.partition(b"<sheetData")[0], row)
