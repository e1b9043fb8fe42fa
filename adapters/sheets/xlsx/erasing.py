"""Taking freed text out of a file's table of strings, where it would outlive its cell."""

import io
import re
from collections.abc import Collection
from itertools import count
from zipfile import ZipFile

_ITEM = re.compile(rb"<((?:\w+:)?)si\b(?:[^>]*/>|.*?</\1si>)", re.DOTALL)


def without_strings(content: bytes, part: str, indexes: Collection[int]) -> bytes:
    """The strings are emptied, not removed: cells refer to the others by position."""
    position = count()

    def erase(item: re.Match[bytes]) -> bytes:
        return b"<%bsi><%bt/></%bsi>" % ((item[1],) * 3) if next(position) in indexes else item[0]

    erased = io.BytesIO()
    with ZipFile(io.BytesIO(content)) as old, ZipFile(erased, "w") as new:
        for each in old.infolist():
            data = old.read(each)
            new.writestr(each, _ITEM.sub(erase, data) if each.filename.lower() == part else data)
    return erased.getvalue()
