"""A message becomes commands here, and nowhere else is an `Intent` read."""

from domain.dialogue.interpret.rules import interpret

__all__ = ["interpret"]
