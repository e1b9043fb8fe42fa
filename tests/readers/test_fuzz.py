import json

from hypothesis import example, given, settings
from hypothesis import strategies as st

from adapters.readers.builtin import BuiltinReader
from bot.testing.contracts.reader import NOW
from domain.intent import Act, Awaiting, Context, Doubt
from domain.times.resolve import resolve
from domain.times.wanted import Wanted
from tests.readers.clinics import DATA, tilleuls

READER, TABLE = BuiltinReader(), tilleuls()
LINES = (DATA / "language/patients.jsonl").read_text(encoding="utf-8").splitlines()
MESSAGES = [json.loads(line)["text"] for line in LINES]
GRAMMAR = """à au de du le ou et pas avant après entre , . ? - / : to or at from 0 1 8 15 31 99 h 2027 999999
lundi demain matin semaine mars prochain même lendemain dans jours décaler mon rdv next week pm"""

# Random characters rarely get past the tokeniser, so most examples are real words in a random order.
words = st.sampled_from(sorted({word for text in MESSAGES for word in text.split()}))
salads = st.lists(words | st.sampled_from(GRAMMAR.split()), max_size=25).map(" ".join)
quick = settings(max_examples=300, derandomize=True, deadline=None, database=None)


@quick
@given(st.text() | salads, st.none() | st.sampled_from(Awaiting))
@example("3pm it is", Awaiting.CONFIRMATION)
def test_any_text_is_read_within_the_table_and_the_calendar(text, awaiting):
    intent = READER.parse(text, Context(NOW, TABLE, awaiting))

    assert all(code in TABLE for code in intent.treatments + intent.candidates)
    assert isinstance(resolve(intent.wish, NOW), Wanted | Doubt)
    if Act.CONFIRM in intent.acts:
        assert Act.DECLINE not in intent.acts
        # "3pm it is" is a yes, and the conversation checks that one time against its read-back.
        assert not intent.wish or (awaiting is Awaiting.CONFIRMATION and len(intent.wish.options) == 1)


@quick
@given(st.sampled_from(MESSAGES), st.sampled_from(["je ne peux plus respirer", "I can't breathe"]))
def test_no_message_hides_an_emergency_that_follows_it(text, emergency):
    assert Act.URGENT in READER.parse(f"{text}\n{emergency}", Context(NOW, TABLE)).acts
