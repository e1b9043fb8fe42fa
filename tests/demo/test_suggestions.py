"""Whatever the page suggests, the assistant understands."""

import pytest

from bot.demo.suggestions import _BY_STATE
from bot.demo.words import words
from domain.intent import Awaiting
from tests.demo.visitor import visiting

# What the note under a suggestion must show as understood: a section and key of the page's words.
MEANINGS = {
    "book": ("act", "book"),
    "book_soon": ("act", "book"),
    "same": ("detail", "same_as_last"),
    "move": ("act", "move"),
    "cancel": ("act", "cancel"),
    "list": ("act", "list"),
    "price": ("topic", "price"),
    "duration": ("topic", "duration"),
    "catalogue": ("topic", "treatments"),
    "medical": ("act", "medical"),
    "human": ("act", "human"),
    "call_back": ("act", "human"),
    "other_day": ("detail", "other_day"),
    "first": ("detail", "ordinal"),
    "yes": ("act", "confirm"),
    "no": ("act", "decline"),
    "keep": ("act", "decline"),
    "give_up": ("detail", "gives_up"),
    "thanks": ("act", "chat"),
}
# These give a detail, so the conversation must move on to one of these questions.
NEXT = {
    "treatment": {"time", "choice"},
    "afternoon": {"choice", "confirmation"},
    "soonest": {"choice", "confirmation"},
    "name": {"confirmation"},
}
FOR_RECEPTION = {"medical", "human"}
TYPED = {
    "vague": {"fr": "je voudrais un rendez-vous", "en": "I would like an appointment"},
    "doubtful": {"fr": "un peeling le 31 février", "en": "a peeling on 31 February"},
    "another": {"fr": "aussi une LED le 21 janvier", "en": "also an LED on 21 January"},
}
REGULAR, NEWCOMER = 0, -1
SITUATIONS = [
    (REGULAR, "", None),
    (NEWCOMER, "", None),
    (REGULAR, "vague", Awaiting.TREATMENT),
    (REGULAR, "doubtful", Awaiting.TIME),
    (REGULAR, "book", Awaiting.CHOICE),
    (NEWCOMER, "book first", Awaiting.NAME),
    (REGULAR, "book first", Awaiting.CONFIRMATION),
    (REGULAR, "book first yes", None),
    (REGULAR, "book first yes move", Awaiting.CHOICE),
    (REGULAR, "book first yes cancel", Awaiting.CONFIRMATION),
    (REGULAR, "book first yes another first yes cancel", Awaiting.APPOINTMENT),
    (REGULAR, "medical", Awaiting.RECEPTION),
]


async def reach(visitor, patient, path):
    await visitor.play("restart")
    await visitor.look(patient=visitor.view["patients"][patient]["phone"])
    for step in path.split():
        await (visitor.say(TYPED[step][visitor.language]) if step in TYPED else visitor.follow(step))


@pytest.mark.slow
@pytest.mark.parametrize("language", ["fr", "en"])
@pytest.mark.parametrize(("patient", "path", "awaiting"), SITUATIONS)
async def test_every_suggestion_is_understood(sample, language, patient, path, awaiting):
    async with visiting(sample, language) as visitor:
        await reach(visitor, patient, path)
        assert visitor.view["awaiting"] == awaiting
        for index, (key, text) in enumerate(visitor.view["suggestions"].items()):
            if index:
                await reach(visitor, patient, path)
            await visitor.say(text)

            note = visitor.view["phone"][-1]
            if key in NEXT:
                assert visitor.view["awaiting"] in NEXT[key], text
            else:
                section, meaning = MEANINGS[key]
                assert words(language)[section][meaning].format(n=1) in note["understood"], text
            assert "asked" not in visitor.decided, text
            assert ("handoff" in visitor.decided) == (key in FOR_RECEPTION), text


def test_no_suggestion_or_state_is_left_untried():
    assert {*MEANINGS, *NEXT} == set(words("fr")["suggestion"]) - {"scribble"}
    # The demo's patients all have a number, so none is asked for one.
    assert {awaiting for *_, awaiting in SITUATIONS} >= set(_BY_STATE) - {Awaiting.PHONE}
