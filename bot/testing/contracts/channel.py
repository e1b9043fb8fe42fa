"""What every channel must do. Subclass `ChannelContract` and give it a `rig` fixture.

The tests are coroutines, and need pytest-asyncio.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Protocol

import pytest

from domain.errors import OutcomeUnknown, RetryLater, Undeliverable
from domain.messages import Button, DeskMessage, Event, Media, MediaKind, Outgoing, PatientMessage
from domain.ports import Channel

PATIENCE = 10  # seconds before a wait fails its test
AWKWARD = "<b>Léa</b> & *co* _x_ [a](b) {{1}} 100% +33 = 💉\nhttps://example.org"


class RecordingHost:
    """A host that keeps everything in memory."""

    def __init__(self) -> None:
        self.events: dict[str, Event] = {}  # by key, so repeats are dropped
        self.offered: list[Event] = []  # repeats and refusals included
        self.facts: dict[str, str] = {}
        self.files: dict[str, bytes] = {}  # other channels' files, by ref
        self.channels: dict[str, Channel] = {}
        self.broken = False  # while set, nothing can be stored
        self._unread: asyncio.Queue[PatientMessage | DeskMessage] = asyncio.Queue()

    async def accept(self, events: Sequence[Event]) -> None:
        self.offered += events
        if self.broken:
            raise OSError("the store is down")
        for event in events:
            if event.key not in self.events and isinstance(event, PatientMessage | DeskMessage):
                self._unread.put_nowait(event)
            self.events.setdefault(event.key, event)

    async def fetch(self, media: Media) -> bytes:
        if media.ref in self.files:
            return self.files[media.ref]
        return await self.channels[media.channel].download(media)

    async def recall(self, key: str) -> str | None:
        return self.facts.get(key)

    async def remember(self, key: str, value: str) -> None:
        self.facts[key] = value

    async def next(self) -> PatientMessage | DeskMessage:
        """The oldest stored message that the test has not read."""
        async with asyncio.timeout(PATIENCE):
            return await self._unread.get()


@asynccontextmanager
async def listening(channel: Channel, host: RecordingHost) -> AsyncIterator[None]:
    host.channels[channel.name] = channel
    await channel.open(host)
    loop = asyncio.create_task(channel.listen())
    try:
        yield
    finally:
        loop.cancel()
        with suppress(asyncio.CancelledError):
            await loop
        await channel.close()


class Seen(Protocol):
    """A message as the person at the other end got it."""

    @property
    def text(self) -> str: ...

    @property
    def file(self) -> bytes | None: ...


class Rig(Protocol):
    """A listening channel, and the person at its other end."""

    channel: Channel
    host: RecordingHost
    address: str

    async def say(self, text: str, *, twice: bool = False) -> None:
        """With `twice`, the service delivers it two times."""

    async def send_photo(self, content: bytes) -> None: ...

    async def read(self) -> Seen:
        """Wait for the next message."""

    async def tap(self, label: str) -> None:
        """A button of the message last read."""

    def throttle(self) -> None:
        """The service refuses the next send for its rate."""

    def lose_answer(self) -> None:
        """The service cuts the connection in place of answering the next send."""


async def _until(condition: Callable[[], bool]) -> None:
    async with asyncio.timeout(PATIENCE):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.003)


@pytest.mark.asyncio
class ChannelContract:
    async def test_messages_come_in_order_and_unchanged_under_keys_of_their_own(self, rig: Rig) -> None:
        texts = [AWKWARD, "oui", "oui"]
        for text in texts:
            await rig.say(text)
        assert [(await rig.host.next()).text for _ in texts] == texts

    async def test_a_repeated_delivery_keeps_its_key(self, rig: Rig) -> None:
        def keys() -> list[str]:
            return [event.key for event in rig.host.offered if getattr(event, "text", "") == "encore"]

        await rig.say("encore", twice=True)
        await _until(lambda: len(keys()) > 1)
        assert len(set(keys())) == 1

    async def test_text_goes_out_unchanged_under_a_ref_of_its_own(self, rig: Rig) -> None:
        refs = {await rig.channel.send(Outgoing(rig.address, AWKWARD, id=number)) for number in (1, 2)}
        assert len(refs) == 2
        assert (await rig.read()).text == AWKWARD

    async def test_the_longest_text_allowed_goes_out_whole_with_ten_buttons(self, rig: Rig) -> None:
        text = "💉" * (rig.channel.traits.text_limit // 2)
        buttons = tuple(Button(f"{number}" * 64, f"{number}" * 20) for number in range(10))
        await rig.channel.send(Outgoing(rig.address, text, buttons))
        assert (await rig.read()).text.startswith(text)

    @pytest.mark.parametrize("count", [1, 3, 10])
    async def test_a_tap_brings_back_the_id_of_its_button(self, rig: Rig, count: int) -> None:
        buttons = tuple(Button(f"slot:{number}", f"Jeudi {number} h") for number in range(count))
        await rig.channel.send(Outgoing(rig.address, "Quand ?", buttons))
        await rig.read()
        await rig.tap(buttons[-1].label)
        tap = await rig.host.next()
        assert (tap.choice, tap.text) == (buttons[-1].id, "")

    async def test_a_photo_that_came_in_can_be_downloaded(self, rig: Rig) -> None:
        await rig.send_photo(b"\xff\xd8 picture")
        (photo,) = (await rig.host.next()).media
        assert (photo.kind, photo.channel) == (MediaKind.PHOTO, rig.channel.name)
        assert await rig.channel.download(photo) == b"\xff\xd8 picture"

    async def test_a_photo_from_another_channel_goes_out_with_its_caption(self, rig: Rig) -> None:
        rig.host.files["elsewhere"] = b"\xff\xd8 plan"
        photo = Media(MediaKind.PHOTO, "other", "elsewhere", "image/jpeg")
        await rig.channel.send(Outgoing(rig.address, "Le plan", media=photo))
        seen = await rig.read()
        assert (seen.text, seen.file) == ("Le plan", b"\xff\xd8 plan")

    async def test_a_file_that_never_existed_is_undeliverable(self, rig: Rig) -> None:
        with pytest.raises(Undeliverable):
            await rig.channel.download(Media(MediaKind.PHOTO, rig.channel.name, "nothing"))

    async def test_a_throttled_message_did_not_leave_and_can_be_sent_again(self, rig: Rig) -> None:
        rig.throttle()
        first = Outgoing(rig.address, "premier", id=1)
        with pytest.raises(RetryLater):
            await rig.channel.send(first)
        assert await rig.channel.find_sent(first, time.time() - 60) is None
        await rig.channel.send(Outgoing(rig.address, "second", id=2))
        assert (await rig.read()).text == "second"

    async def test_a_lost_answer_is_an_unknown_outcome(self, rig: Rig) -> None:
        rig.lose_answer()
        with pytest.raises(OutcomeUnknown):
            await rig.channel.send(Outgoing(rig.address, "peut-être"))

    async def test_typing_shows_no_message_and_never_fails(self, rig: Rig) -> None:
        await rig.channel.typing(rig.address)
        await rig.channel.typing("nobody")
        await rig.channel.send(Outgoing(rig.address, "voilà"))
        assert (await rig.read()).text == "voilà"

    async def test_a_channel_closed_while_listening_can_be_opened_again(self, rig: Rig) -> None:
        async with asyncio.timeout(PATIENCE):
            await rig.channel.close()
            await rig.channel.close()
        await rig.channel.open(rig.host)
        await rig.channel.send(Outgoing(rig.address, "de retour"))
        assert (await rig.read()).text == "de retour"
