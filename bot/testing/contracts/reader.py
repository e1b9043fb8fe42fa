"""What every reader must do. Subclass `ReaderContract` and give it a `reader` fixture."""

import asyncio
from contextlib import suppress
from datetime import datetime

import pytest
from pydantic import TypeAdapter

from domain.errors import ReaderUnavailable
from domain.intent import Act, Awaiting, Context, Intent, Line
from domain.ports import Reader
from domain.times.resolve import resolve
from domain.times.wanted import Wanted
from domain.treatment import Table, Treatment

NOW = datetime(2027, 1, 11, 9)  # a Monday
TABLE = Table([Treatment("peeling", "Peeling", 30), Treatment("led", "Photothérapie LED", 25)])
BOOKING = "Je voudrais un peeling jeudi matin"
CANCELLING = "Please cancel my appointment"
AWKWARD = ("", " \n", "😀", "\x00\ud800", '=HYPERLINK("x")', "jeudi ou " * 500)


@pytest.mark.asyncio
class ReaderContract:
    async def test_it_has_a_name(self, reader: Reader) -> None:
        assert reader.name

    async def test_it_reads_a_plain_booking(self, reader: Reader) -> None:
        intent = await reader.read(BOOKING, Context(NOW, TABLE))

        assert intent.acts == {Act.BOOK}
        assert intent.treatments == ("peeling",)
        wanted = resolve(intent.wish, NOW)
        assert isinstance(wanted, Wanted)
        ((start, end),) = wanted.windows(NOW, 60)
        assert start <= datetime(2027, 1, 14, 10) < end <= datetime(2027, 1, 14, 13)

    async def test_its_reading_can_be_stored(self, reader: Reader) -> None:
        context = Context(NOW, TABLE, Awaiting.TIME, history=(Line("assistant", "Quel jour ?"),))
        intent, stored = await reader.read(BOOKING, context), TypeAdapter(Intent)

        assert stored.validate_json(stored.dump_json(intent)) == intent

    async def test_any_text_gives_an_intent_or_the_one_failure(self, reader: Reader) -> None:
        for text in AWKWARD:
            with suppress(ReaderUnavailable):
                intent = await reader.read(text, Context(NOW, TABLE, Awaiting.CONFIRMATION))
                assert Act.CONFIRM not in intent.acts

    async def test_messages_read_side_by_side_are_not_mixed_up(self, reader: Reader) -> None:
        texts = (BOOKING, CANCELLING) * 5
        intents = await asyncio.gather(*(reader.read(text, Context(NOW, TABLE)) for text in texts))

        assert [intent.acts for intent in intents] == [{Act.BOOK}, {Act.CANCEL}] * 5
