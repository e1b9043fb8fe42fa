"""Domain values as JSON shows them."""

from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from datetime import date, datetime
from functools import cache, partial
from typing import Any

from domain.clinic import Answer
from domain.planning.visit import Placement
from domain.slot import Slot

Show = Callable[[Any], Any]


def plain(value: Any) -> Any:
    """Local times to the minute, and a dataclass without its defaults."""
    show = _way_to_show(value.__class__)
    return show(value) if show else value


def _placement(value: Placement) -> Any:
    legs = {"legs": plain(value.legs)} if value.legs else {}
    return plain(value.slot) | {"practitioner": value.practitioner} | legs


def _without_defaults(defaults: list[tuple[str, Any]], value: object) -> dict[str, Any]:
    given = [(name, it) for name, default in defaults if (it := getattr(value, name)) != default]
    return {name: shown for name, it in given if (shown := plain(it)) != {}}


_WAYS: dict[type, Show] = {  # the first that fits
    datetime: lambda value: value.isoformat("T", "minutes"),
    date: date.isoformat,
    Slot: lambda value: plain(value._asdict()),
    Placement: _placement,
    Answer: lambda value: value.fr or value.en,
    Mapping: lambda value: {key: plain(item) for key, item in value.items()},
    frozenset: lambda value: plain(sorted(value)),
    tuple: lambda value: list(map(plain, value)),
    list: lambda value: list(map(plain, value)),
}


@cache
def _way_to_show(shape: type) -> Show | None:
    listed = next((show for kind, show in _WAYS.items() if issubclass(shape, kind)), None)
    if listed or not is_dataclass(shape):
        return listed
    return partial(_without_defaults, [(field.name, field.default) for field in fields(shape)])
