"""Every word that a patient or reception reads comes from the catalogues in this folder."""

from bot.wording.wording import Wording, catalogue

__all__ = ["Wording", "catalogue"]
