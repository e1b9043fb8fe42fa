"""Sending the outbox, in order for each patient and within each channel's limits."""

import asyncio
import time
from dataclasses import dataclass
from functools import partial

import structlog

from adapters.store.outbox import Kind, Letter, Status
from adapters.store.store import Transaction
from bot.worker import delivery
from bot.worker.outages import Outages
from bot.worker.runtime import Runtime
from domain.copying import replace
from domain.errors import OutcomeUnknown, RetryLater, Undeliverable, Unreachable
from domain.messages import DESK, Outgoing
from domain.ports import Channel

log = structlog.get_logger()

_LONGEST_BACKOFF = 30
_PATIENCE_SECONDS = 24 * 3600


@dataclass
class Attempt:
    letter: Letter
    message: Outgoing
    unsure: bool  # an earlier attempt may have got through
    more: bool  # is waiting behind it; whatever is posted later wakes the lane again


class Sender:
    def __init__(self, runtime: Runtime, outages: Outages) -> None:
        self._runtime, self._outages = runtime, outages
        self._free_at: dict[str, float] = {}  # by channel

    async def work(self, lane: str, first: Attempt | None) -> None:
        runtime = self._runtime
        channel = runtime.channels.get(lane.partition(":")[0])
        if not channel:
            return  # it waits for a worker that has this channel
        while attempt := first or await runtime.commit(partial(self._claim, lane, channel)):
            first = None
            outcome = await self._send(channel, attempt)
            more = await runtime.commit(partial(self._record, attempt, outcome))
            name = "sent" if isinstance(outcome, str) else type(outcome).__name__
            runtime.metrics.sends.labels(channel.name, name).inc()
            limited = isinstance(outcome, RetryLater) and outcome.seconds is not None
            if not limited and channel.name != DESK:
                failed = isinstance(outcome, RetryLater | OutcomeUnknown)
                await self._outages.observe(channel.name, failed=failed, effect="channel")
            if runtime.paced and channel.traits.address_gap:
                await asyncio.sleep(channel.traits.address_gap)
            if not more:
                return

    def claim_reply(self, lane: str, tx: Transaction) -> Attempt | None:
        """A fresh reply alone, since one that is claimed and then dropped counts as of unknown outcome."""
        channel, first = self._runtime.channels.get(lane.partition(":")[0]), tx.outbox.posted_first_in(lane)
        return self._begin(*first, channel, tx) if channel and first and first[0].kind == Kind.REPLY else None

    def _claim(self, lane: str, channel: Channel, tx: Transaction) -> Attempt | None:
        while (letters := tx.outbox.next_in(lane)) and letters[0].not_before <= time.time():
            if attempt := self._begin(letters[0], len(letters) > 1, channel, tx):
                return attempt
        return None

    def _begin(self, letter: Letter, more: bool, channel: Channel, tx: Transaction) -> Attempt | None:
        """None if the letter is held or dropped instead."""
        runtime = self._runtime
        if not (message := delivery.ready(runtime, tx, letter, channel.traits)):
            return None
        unsure = letter.status == Status.SENDING
        letter.status, letter.attempts, letter.at = Status.SENDING, letter.attempts + 1, runtime.now()
        letter.started = letter.started or time.time()
        tx.outbox.note(letter)
        return Attempt(letter, replace(message, id=letter.id), unsure, more)

    async def _send(self, channel: Channel, attempt: Attempt) -> str | Exception:
        """An unknown outcome is looked up, and failing that sent again. A reminder goes at most once."""
        try:
            if attempt.unsure:
                if ref := await channel.find_sent(attempt.message, attempt.letter.started or 0):
                    return ref
                if attempt.letter.kind == Kind.REMINDER:
                    return Undeliverable("outcome unknown")
            await self._pace(channel)
            return await channel.send(attempt.message)
        except (RetryLater, OutcomeUnknown, Undeliverable) as error:
            log.warning(
                "send_failed", channel=channel.name, letter=attempt.letter.id, cause=type(error).__name__
            )
            return error
        except Exception as error:
            # A letter that crashes its adapter must not block those behind it for ever.
            log.exception("send_crashed", channel=channel.name, letter=attempt.letter.id)
            return Undeliverable(type(error).__name__)

    async def _pace(self, channel: Channel) -> None:
        if self._runtime.paced and channel.traits.overall_gap:
            now = time.monotonic()
            turn = max(now, self._free_at.get(channel.name, 0))
            self._free_at[channel.name] = turn + channel.traits.overall_gap
            await asyncio.sleep(turn - now)

    def _record(self, attempt: Attempt, outcome: str | Exception, tx: Transaction) -> bool:
        """Returns whether the lane may have more to send now."""
        letter = replace(attempt.letter)
        if not tx.outbox.is_sending(letter):
            return True  # a receipt came first
        if letter.channel == DESK and isinstance(outcome, Unreachable):
            log.error("desk_unreachable", mend="put the bot back in the group; `creneau check` tests it")
            outcome = RetryLater("the bot is not in the group")
        if isinstance(outcome, str):
            delivery.sent(self._runtime, tx, letter, outcome)
        elif isinstance(outcome, Undeliverable) or time.time() - letter.queued > _PATIENCE_SECONDS:
            delivery.failed(self._runtime, tx, letter, outcome)
        else:
            asked = outcome.seconds if isinstance(outcome, RetryLater) else None
            backoff = min(2 ** min(letter.attempts - 1, 10) / 2, _LONGEST_BACKOFF)
            letter.not_before = time.time() + (asked or backoff) if self._runtime.live else 0
            if isinstance(outcome, RetryLater) and not attempt.unsure:
                letter.status = Status.WAITING
            tx.outbox.note(letter)
            return not asked and delivery.step_aside(self._runtime, tx, letter)
        return attempt.more
