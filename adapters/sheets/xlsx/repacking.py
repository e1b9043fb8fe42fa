"""Changing some parts of an .xlsx file, and copying the others."""

import io
import re
from collections.abc import Callable, Collection, Mapping
from itertools import count
from zipfile import ZIP_DEFLATED, ZipFile

_ITEM = re.compile(rb"<((?:\w+:)?)si\b(?:[^>]*/>|.*?</\1si>)", re.DOTALL)


def repacked(content: bytes, changes: Mapping[str, Callable[[bytes], bytes]]) -> bytes:
    """`changes` are by the part's name, in lower case."""
    if not changes:
        return content
    packed = io.BytesIO()
    with ZipFile(io.BytesIO(content)) as old, ZipFile(packed, "w") as new:
        for each in old.infolist():
            change = changes.get(each.filename.lower(), bytes)
            new.writestr(each, change(old.read(each)), ZIP_DEFLATED, compresslevel=3)
    return packed.getvalue()


def without_strings(strings: bytes, indexes: Collection[int]) -> bytes:
    """Freed text would outlive its cell. It is emptied, not removed: cells refer to strings by position."""
    position = count()

    def erase(item: re.Match[bytes]) -> bytes:
        return b"<%bsi><%bt/></%bsi>" % ((item[1],) * 3) if next(position) in indexes else item[0]

    return _ITEM.sub(erase, strings)
