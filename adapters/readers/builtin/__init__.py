"""The reader that needs no model: a grammar over French and English words, which are kept in `words/`."""

from adapters.readers.builtin.reader import BuiltinReader

__all__ = ["BuiltinReader"]
