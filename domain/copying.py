"""`dataclasses.replace`, made quick. A turn copies some thirty values, and an `Intent` has sixty fields."""

import dataclasses
from functools import cache
from typing import TYPE_CHECKING, Any

__all__ = ["replace"]


@cache
def _plain_fields(shape: type) -> int | None:
    """How many fields there are, if `__init__` does nothing but store them."""
    fields = dataclasses.fields(shape)
    stores = all(each.init for each in fields) and not hasattr(shape, "__post_init__")
    return len(fields) if stores and not hasattr(shape, "__slots__") else None


def _replace(value: Any, /, **changes: Any) -> Any:
    shape = value.__class__
    # Any other size is a misspelt field, or a cached property that the change may outdate.
    if (size := _plain_fields(shape)) and len(fields := value.__dict__ | changes) == size:
        copy = object.__new__(shape)
        object.__setattr__(copy, "__dict__", fields)
        return copy
    return dataclasses.replace(value, **changes)


if TYPE_CHECKING:  # mypy checks the fields only of the original
    from dataclasses import replace
else:
    replace = _replace
