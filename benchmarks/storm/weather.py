"""The outside services, and the ways in which they fail."""

import asyncio
from collections import Counter
from dataclasses import dataclass, field
from random import Random

from benchmarks.storm.google import Google
from tests.servers.mistral import MistralServer
from tests.servers.telegram import TelegramServer
from tests.servers.twilio import TwilioServer

_SEND_FAULTS = ("rate_limit", "error", "hang", "drop", "accept_then_error")


@dataclass
class Services:
    telegram: TelegramServer
    twilio: TwilioServer
    mistral: MistralServer
    google: Google
    chance: Random
    failures: Counter[str] = field(default_factory=Counter)

    @property
    def environment(self) -> dict[str, str]:
        model = {"MISTRAL_API_KEY": self.mistral.key, "MISTRAL_SERVER_URL": self.mistral.url}
        return (
            self.telegram.environment
            | self.twilio.environment
            | model
            | {"GOOGLE_SHEETS_API_URL": self.google.url}
        )

    async def fail(self) -> None:
        """Spoil the next few calls to one service."""
        chance = self.chance
        service, times = (
            chance.choice(("Telegram", "Twilio", "Mistral", "Google")),
            chance.choice((1, 1, 2, 4)),
        )
        self.failures[service] += 1
        match service, chance.random() < 0.25:
            case "Telegram", True:
                self.telegram.fail(chance.choice(("rate_limit", "error", "drop")), times, on="getUpdates")
            case "Telegram" | "Twilio", _:
                server, fault = (
                    self.telegram if service == "Telegram" else self.twilio,
                    chance.choice(_SEND_FAULTS),
                )
                server.fail(fault, 1 if fault == "hang" else times)
            case "Mistral", True:
                self.mistral.delay = 30
                await asyncio.sleep(0.5)
                self.mistral.delay = 0
            case "Mistral", False:
                self.mistral.will_fail(*[chance.choice((429, 500, 503))] * times)
            case "Google", True:
                # Long enough for a write to arrive after its worker's death and its successor's start.
                self.google.stalls.append(chance.uniform(1, 6))
            case "Google", False:
                status = chance.choice((429, 500, 503, 0))
                self.google.fail(status, times=times, applied=status != 429 and chance.random() < 0.5)

    async def repeat(self) -> None:
        """Deliver again a batch of Telegram's, and any WhatsApp message, however old."""
        self.telegram.duplicate()
        if inbound := [message for message in self.twilio.messages.values() if message.status == "received"]:
            await self.twilio.redeliver(self.chance.choice(inbound))

    def recover(self) -> None:
        self.google.stalls.clear()
        for server in (self.telegram, self.twilio, self.google):
            server.recover()
