"""A message made ready for reading, with the clinic's treatments and practitioners marked in it."""

from collections.abc import Iterable
from dataclasses import dataclass

from adapters.readers.builtin.acts.practitioners import named_staff
from adapters.readers.builtin.acts.treatments import Mention, catalogue, is_everyday
from adapters.readers.builtin.text.message import Message
from adapters.readers.builtin.text.patterns import CARE, STAFF
from adapters.readers.builtin.text.tokens import Chunk, chunks, language_of, tokenise
from adapters.readers.marks import Marks
from domain.clinic import Language
from domain.intent import Context


@dataclass(frozen=True)
class Prepared:
    message: Message
    chunks: list[Chunk]
    mentions: list[Mention]
    staff: dict[int, tuple[str, ...]]  # by where the word starts in the text
    language: Language | None  # None where the message does not show it


def prepare(
    text: str, context: Context, usual: Language | None = None, marks: Marks | None = None
) -> Prepared:
    found = chunks(text)
    language, shown = language_of(found, usual or context.language)
    treatments = catalogue(context.table)
    tokens = tokenise(text, found, language, treatments)
    mentions = treatments.mentions(tokens)
    for at in {at for m in mentions for at in m.places if m.whole or not is_everyday(tokens[at].word)}:
        tokens[at].keys += (CARE,)
    staff = named_staff(text, found, context.practitioners)
    # A word such as "d'Anne" gives two tokens, of which the longer is the name.
    named = sorted((t for t in tokens[1:-1] if t.start in staff), key=lambda token: len(token.word))
    for token in {token.start: token for token in named}.values():
        token.keys += (STAFF,)
    return Prepared(
        Message(text, tokens, language, marks), found, mentions, staff, language if shown else None
    )


def without(prepared: Prepared, spans: Iterable[range], context: Context, mark: str = " ") -> Prepared:
    """The rest of the message, so that Mme Avril asks for no month and "pas Thomas" refuses no day."""
    message = prepared.message
    text = list(message.text)
    for span in filter(None, spans):
        text[span.start : span.stop] = mark.ljust(len(span))
    rest = "".join(text)
    return prepared if rest == message.text else prepare(rest, context, message.words.language, message.marks)
