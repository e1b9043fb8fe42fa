"""Whatever the audit trail can say, the notes can say in plain words."""

import ast
from pathlib import Path

import pytest

from bot.demo.words import words
from tests.demo.visitor import visiting
from tests.marks import slow_after

ROOT = Path(__file__).parents[2]
# A message is told as what was understood, and these two take their rule's words from reception's cards.
OWN_WORDS = {"message", "handoff", "allowed"}


def literals(node):
    if isinstance(node, ast.IfExp):
        return literals(node.body) | literals(node.orelse)
    return {node.value} if isinstance(node, ast.Constant) else set()


def recorded():
    """The types and rules that are spelt out where a record is made."""
    types, rules = set(), set()
    for path in (*ROOT.glob("domain/**/*.py"), *ROOT.glob("bot/worker/**/*.py")):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            match node:
                case ast.Call(ast.Name("Record") | ast.Attribute(attr="record"), [kind, rule, *_]):
                    if not literals(kind) & OWN_WORDS:
                        types |= literals(kind)
                        rules |= literals(rule)
                case ast.Call(ast.Attribute(ast.Name("turn"), "drop"), [_, rule]):
                    rules |= literals(rule)
    return types, rules


def test_every_type_and_rule_has_plain_words():
    types, rules = recorded()
    assert "offered" in types and "typed_yes" in rules
    missing = (types - set(words("fr")["outcome"])) | (rules - set(words("fr")["rule"]))
    assert not missing, f"add these to bot/demo/words/notes.*.toml: {sorted(missing)}"


@pytest.mark.parametrize(
    ("text", "detail"),
    slow_after(
        1, [("un peeling jeudi avec Inès", "avec Inès"), ("un peeling jeudi, pas avec Hugo", "pas avec Hugo")]
    ),
)
async def test_the_practitioner_asked_for_is_shown_as_understood(sample, text, detail):
    async with visiting(sample) as visitor:
        await visitor.say(text)
    reply, note = visitor.view["phone"][-2:]
    assert detail in note["understood"]
    assert "avec Inès" in reply["text"] and "Hugo" not in reply["text"]


async def test_an_approved_answer_is_told(sample):
    async with visiting(sample) as visitor:
        await visitor.say("Où est-ce que je peux me garer ?")
    assert visitor.decided == ["answered"]


async def test_a_decision_about_no_patient_is_told_to_reception(sample):
    async with visiting(sample) as visitor:
        await visitor.play("answer", text="/pause")
    (decision,) = visitor.view["desk"][-1]["decisions"]
    assert decision["what"] == words("fr")["outcome"]["paused"]
