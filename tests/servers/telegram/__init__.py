"""A stand-in for Telegram's Bot API, which keeps its rules on offsets, limits, topics and migration."""

from tests.servers.telegram.chats import Sent
from tests.servers.telegram.people import Person
from tests.servers.telegram.server import TelegramServer

__all__ = ["Person", "Sent", "TelegramServer"]
