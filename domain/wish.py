"""Time wishes as the patient said them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Wish:
    def __bool__(self) -> bool:
        return False
