"""`chat --jsonl`: each line in gets exactly one line out, once all its effects are done."""

import sys
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from bot.cli.common import input_lines, json_object, parse_moment, phone_number, print_json
from bot.cli.terminal import blocking_read
from bot.rehearsal import Exchange, Rehearsal
from domain.errors import BadInput
from domain.messages import CALENDAR, RECEPTION


class Step(BaseModel, coerce_numbers_to_str=True):
    sender: str | None = Field(None, alias="from")
    text: Any = None  # checked by hand: pydantic refuses a broken emoji, which a patient can send
    choice: str | None = None
    handoff: int | None = None
    now: str | None = None


async def converse(rehearsal: Rehearsal) -> int:
    status, lines = 0, input_lines()
    while found := await blocking_read(lambda: next(lines, None)):
        number, line = found
        try:
            print_json(await _shown(rehearsal, await _step(rehearsal, json_object(line))))
        except BadInput as error:
            status = 2
            print(f"creneau: line {number}: {error}", file=sys.stderr)
            print_json(await _shown(rehearsal, Exchange([], [], None)) | {"error": str(error)})
    return status


async def _step(rehearsal: Rehearsal, line: dict[str, Any]) -> Exchange:
    try:
        step = Step.model_validate(line)
    except ValidationError as error:
        raise BadInput("; ".join(f"{each['loc'][0]}: {each['msg']}" for each in error.errors())) from None
    now = parse_moment(step.now) if step.now else None
    if now and step.sender is None:
        return await rehearsal.wait(now)
    if step.sender is None or not (isinstance(step.text, str) or (step.text is None and step.choice)):
        raise BadInput('a line needs "now", or "from" with "text" or "choice"')
    if now:
        rehearsal.clock.set(now)
    if step.sender == RECEPTION:
        return await rehearsal.reception(step.text or "", choice=step.choice, handoff=step.handoff)
    phone = phone_number(step.sender, rehearsal.worker.runtime.clinic.identity.country)
    return await rehearsal.patient(phone, step.text or "", choice=step.choice)


async def _shown(rehearsal: Rehearsal, exchange: Exchange) -> dict[str, Any]:
    messages: list[dict[str, Any]] = [
        {"to": each.to, "text": each.text, "choices": [{"id": b.id, "label": b.label} for b in each.buttons]}
        for each in exchange.messages
    ]
    for shown, each in zip(messages, exchange.messages, strict=True):
        if (media := each.outgoing.media) and media.channel == CALENDAR:
            shown["file"] = {"name": media.name, "text": (await rehearsal.worker.fetch(media)).decode()}
    return {"messages": messages, "events": exchange.events, "awaiting": exchange.awaiting}
