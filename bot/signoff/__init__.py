"""The page on which reception signs off how the assistant reads the grid."""

from bot.signoff.page import write_report

__all__ = ["write_report"]
