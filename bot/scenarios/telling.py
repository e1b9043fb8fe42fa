"""A scenario's outcome as lines for the terminal, each with its style."""

from collections.abc import Iterator
from pathlib import Path

from bot.cli import story
from bot.scenarios.format import Scenario
from bot.scenarios.runner import Outcome
from domain.text import one_line

Line = tuple[str, str]


def tell(path: Path, scenario: Scenario, outcome: Outcome, *, in_full: bool) -> Iterator[Line]:
    title = one_line(f"{path.name}: {scenario.title}" if scenario.title else path.name, 200)
    yield (f"pass  {title}", "green") if outcome.passed else (f"FAIL  {title}", "bold red")
    if not in_full:
        return
    yield f"      It is {outcome.started:%a %d %b %Y %H:%M}.", "dim"
    for number, (done, reply) in enumerate(outcome.played, 1):
        yield from _block(f"  {number:>2}. ", done, "bold")
        for message in reply.messages:
            buttons = " ".join(f"[{button.label}]" for button in message.buttons)
            yield from _block(f"      to {message.to}: ", f"{message.text}\n{buttons}", "")
        for event in reply.events:
            sentence = next(story.tell([event])).partition("  ")[2]
            yield from _block(
                f"      {event['type']}, rule {event['rule']}: ", sentence.split(" [")[0], "dim"
            )
    for failure in outcome.failures:
        yield from _block(f"      {path}, step {outcome.step}: ", failure, "bold red")
    yield "", ""


def _block(head: str, text: str, style: str) -> Iterator[Line]:
    for index, line in enumerate(filter(None, text.splitlines())):
        yield (" " * 8 if index else head) + one_line(line, 1000), style
