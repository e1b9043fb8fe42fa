"""Helpers for testing a clinic, or an adapter of your own."""

from adapters.channels.memory import MemoryChannel
from adapters.sheets.memory import MemorySheet
from bot.testing.harness import Harness, Reply
from bot.testing.phrases import count_phrase
from bot.testing.reader import ScriptedReader

__all__ = ["Harness", "MemoryChannel", "MemorySheet", "Reply", "ScriptedReader", "count_phrase"]
