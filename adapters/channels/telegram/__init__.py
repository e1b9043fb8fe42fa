"""Telegram: patients in private chats and reception in one group, through a single bot."""

from adapters.channels.telegram.channels import Telegram

__all__ = ["Telegram"]
