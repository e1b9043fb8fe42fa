"""A conversation in the terminal, where one person plays the patient and, when needed, reception."""

import sys
from functools import partial

from rich.panel import Panel
from rich.text import Text

from bot.cli.common import console, parse_moment, phone_number
from bot.cli.terminal import blocking_read
from bot.rehearsal import Exchange, Rehearsal, Sent
from domain.errors import BadInput
from domain.messages import RECEPTION

_HELP = """Write as a patient would, in French or English. Choose by typing a number.
  /as PHONE        be another patient
  /desk TEXT       as reception: answer the last card, or tap one of its buttons by number
  /now TIME        move the clock, as in 2027-01-13T10:00
  /quit"""


async def converse(rehearsal: Rehearsal, phone: str, sandbox: bool) -> int:
    out, identity = console(), rehearsal.worker.runtime.clinic.identity
    where = "a copy: nothing is kept" if sandbox else "the real sheet"
    out.print(Text.assemble((identity.name, "bold"), f", {rehearsal.clock():%a %d %b %Y %H:%M}, on {where}."))
    out.print(_HELP, style="dim")
    card: Sent | None = None
    while (line := await blocking_read(partial(_typed, phone))) not in (None, "/quit"):
        command, _, rest = (line or "").partition(" ")
        try:
            if command == "/as":
                phone = phone_number(rest, identity.country)
                continue
            if command == "/now":
                exchange = await rehearsal.wait(parse_moment(rest))
            elif command == "/desk":
                exchange = await _as_reception(rehearsal, card, rest)
            else:
                exchange = await rehearsal.patient(phone, line or "")
        except BadInput as error:
            out.print(str(error), style="red")
            continue
        for message in exchange.messages:
            out.print(_panel(message, phone))
            card = message if message.to == RECEPTION and message.buttons else card
        for cell in (cell for event in exchange.events for cell in event.get("cells", [])):
            out.print(f"  {cell['cell']}: {cell['after']!r}", style="dim")
    return 0


def _typed(phone: str) -> str | None:
    try:
        line = input(f"\n{phone} › ")
    except EOFError:
        return None
    if not sys.stdin.isatty():
        print(line)
    return line.strip()


async def _as_reception(rehearsal: Rehearsal, card: Sent | None, text: str) -> Exchange:
    buttons = {str(number): button for number, button in enumerate(card.buttons if card else (), 1)}
    if text in buttons:
        return await rehearsal.reception(choice=buttons[text].id)
    return await rehearsal.reception(text, reply_to=card.ref if card else None)


def _panel(message: Sent, phone: str) -> Panel:
    text = Text(message.text)
    if media := message.outgoing.media:
        text.append(f"\n📎 {media.name}", "dim")
    if message.buttons and not message.outgoing.listed:
        text.append(
            "\n" + "   ".join(f"[{n}] {button.label}" for n, button in enumerate(message.buttons, 1)), "bold"
        )
    if message.to == RECEPTION:
        return Panel(text, title="Reception's group", title_align="left", border_style="yellow", expand=False)
    title = None if message.to == phone else Text(f"To {message.to}")
    return Panel(text, title=title, title_align="left", border_style="cyan", expand=False)
