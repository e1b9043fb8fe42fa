"""What the trials share: the clinic, the person who runs them, and a host for the channels."""

from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack, closing
from dataclasses import dataclass

from adapters.store.store import Store
from bot.selftest.trial import Skipped, within
from bot.site import Site
from bot.wiring import build_worker
from domain.errors import BadInput
from domain.messages import Delivery, Event, Media, Receipt
from domain.ports import Host

NO_LETTER = 0  # an outbox id that no message has, so that the worker ignores its receipts


class Listener:
    """A host that keeps the trial's own events. Any other goes to the inbox, and waits for the worker."""

    def __init__(self, host: Host, worker_runs: bool) -> None:
        self._host, self.worker_runs = host, worker_runs
        self.claims: Callable[[Event], bool] = lambda event: False
        self._claimed: list[Event] = []

    async def accept(self, events: Sequence[Event]) -> None:
        ours = [event for event in events if self.claims(event)]
        # Their keys are stored all the same, or the worker would answer them if they came again.
        await self._host.accept(
            [Receipt(event.key, NO_LETTER, Delivery.SENT) if event in ours else event for event in events]
        )
        self._claimed += ours

    async def wait_for(self, wanted: Callable[[Event], bool], seconds: float) -> Event | None:
        async def look() -> Event | None:
            return next(filter(wanted, self._claimed), None)

        return await within(seconds, look, 0.05)

    async def fetch(self, media: Media) -> bytes:
        return await self._host.fetch(media)

    async def recall(self, key: str) -> str | None:
        return await self._host.recall(key)

    async def remember(self, key: str, value: str) -> None:
        await self._host.remember(key, value)


@dataclass
class Bench:
    site: Site
    ask: Callable[[str], None]  # tells the person what to do now
    phone: str | None = None  # a staff member's, on WhatsApp
    patience: float = 120  # seconds to wait for a person, or for a delivery

    def listener(self, stack: AsyncExitStack) -> Listener:
        """Like a standby instance, it stores what comes and answers nobody."""
        site = self.site
        try:
            store = stack.enter_context(closing(site.open_store()))
        except BadInput:
            raise Skipped("It needs the database.") from None
        worker = build_worker(site.clinic, sheet=site.sheet, store=store, channels=(), clock=site.clock)
        return Listener(worker, _is_in_use(store))


def _is_in_use(store: Store) -> bool:
    try:
        return not store.lease.acquire()
    except BadInput:
        return True
    finally:
        store.lease.release()
