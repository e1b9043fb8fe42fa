from dataclasses import FrozenInstanceError, dataclass, field
from functools import cached_property

import pytest

from domain.copying import replace


@dataclass(frozen=True)
class Span:
    start: int
    end: int = 9

    @cached_property
    def length(self):
        return self.end - self.start


@dataclass(frozen=True)
class Checked(Span):
    def __post_init__(self):
        if self.end < self.start:
            raise ValueError("backwards")


@dataclass
class Remembering:
    start: int
    seen: list = field(default_factory=list, init=False)


def test_a_copy_is_equal_to_one_built_afresh_and_as_frozen():
    old = Span(1)
    new = replace(old, end=4)

    assert (old, new, hash(new)) == (Span(1, 9), Span(1, 4), hash(Span(1, 4)))
    with pytest.raises(FrozenInstanceError):
        new.end = 5


def test_nothing_worked_out_from_the_old_value_carries_over():
    span, remembering = Span(1), Remembering(1)
    remembering.seen.append(span.length)

    assert replace(span, end=4).length == 3
    assert replace(remembering, start=2).seen == []


def test_a_misspelt_field_and_a_value_that_the_class_refuses_still_raise():
    with pytest.raises(TypeError):
        replace(Span(1), stop=4)
    with pytest.raises(ValueError, match="backwards"):
        replace(Checked(1), end=0)
