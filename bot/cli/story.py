"""Audit records in plain words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

_SENTENCES = {
    "offered": "We offered {slots} for {treatment}.",
    "recalled": "“The same as last time” was {treatment}.",
    "read_back": "We read the request back and asked for a yes.",
    "agreed": "The patient said yes.",
    "booked": "Booked {treatment} for {name}: {slot}, arrival {arrival}. Reference #{reference}.",
    "moved": "Moved {treatment} for {name} from {from} to {slot}, arrival {arrival}. Reference #{reference}.",
    "cancelled": "Cancelled {treatment} for {name}: {slot}.",
    "conflict": "The slot of {slot} could no longer be had.",
    "refused": "{treatment} could not be booked yet.",
    "asked": "We asked a question back.",
    "answered": "We answered a question.",
    "delayed": "We told the patient that the request is noted, and not yet written.",
    "dropped": "The request was dropped.",
    "handoff": "Handed to reception as No. {id}.",
    "nudged": "Reception was reminded of No. {id}.",
    "relayed": "Reception ({by}) wrote to the patient: “{text}”",
    "handed_back": "No. {id} came back to the assistant.",
    "allowed": "Reception ({by}) let the request go on.",
    "approved": "Reception ({by}) approved the change.",
    "not_approved": "Reception ({by}) refused the change.",
    "followed": "Reception's edit of the sheet left #{reference} {edit}: {slot}.",
    "told": "Reception ({by}) had the patient told of the edit.",
    "knows": "Reception ({by}) noted that the patient knows of the edit.",
    "absence": "Absence {id} was declared.",
    "absence_undone": "Reception ({by}) undid absence {id}.",
    "apologised": "We told the patient that the appointment of {start} cannot take place.",
    "reassured": "We told the patient that the appointment of {start} stands after all.",
    "settled": "The appointment of {start}, displaced by absence {id}, was settled.",
    "raised_again": "Reception was reminded of a patient who has yet to be told or settled.",
    "collision": "Our write met reception's at {where}.",
    "reminded": "We sent a reminder for {start}.",
    "attending": "The patient said that they will come.",
    "calendar": "The patient asked for a calendar file.",
    "late": "The patient is running late.",
    "stopped": "The patient asked for no more reminders.",
    "started": "The patient asked for reminders again.",
    "undelivered": "A message ({kind}) was not delivered.",
    "silent": "We did not reply again to what seems to be an automatic responder.",
    "parked": "A message kept crashing its turn, and was set aside for reception.",
    "paused": "Reception ({by}) paused the assistant.",
    "resumed": "Reception ({by}) resumed the assistant.",
    "outage": "The {service} service stopped answering.",
    "recovery": "The {service} service answered again.",
}
_INDENT = " " * 18


def tell(records: Sequence[dict[str, Any]]) -> Iterator[str]:
    for record in records:
        yield f"{record['at'].replace('T', ' ')}  {_sentence(record)}"
        if approver := record.get("approved_by"):
            yield f"{_INDENT}Approved by {approver}."
        for cell in record.get("cells", []):
            yield f"{_INDENT}{cell['cell']}: {cell['before']!r} → {cell['after']!r}"


def _sentence(record: dict[str, Any]) -> str:
    if record["type"] == "message":
        return _message(record)
    values = defaultdict(lambda: "(erased)", record)
    values["slots"] = "; ".join(map(_slot, record.get("slots", [])))
    values["slot"], values["from"] = _slot(record.get("slot") or record), _slot(record.get("from", {}))
    values["arrival"], values["start"] = (
        (record.get("arrival") or "")[11:],
        _slot({"start": record.get("start")}),
    )
    values["treatment"] = record.get("treatment") or "an appointment"
    sentence = _SENTENCES.get(record["type"], "{type}.").format_map(values)
    return f"{sentence} [{record['rule'].replace('_', ' ')}]"


def _message(record: dict[str, Any]) -> str:
    if "text" not in record:
        return "The patient wrote (erased)."
    if record["rule"] == "button":
        return f"The patient chose “{record['text']}”."
    intent = record["intent"]
    read = ", ".join(
        [*intent.get("acts", []), *intent.get("treatments", []), *(["a time"] if "wish" in intent else [])]
    )
    reader = record["reader"] + (" after the model failed" if record["fallback"] else "")
    return f"The patient wrote {record['text']!r}, read by {reader} as: {read or 'a detail'}."


def _slot(slot: dict[str, Any]) -> str:
    if not slot.get("start"):
        return ""
    room = f" in {slot['room']}" if "room" in slot else ""
    return f"{datetime.fromisoformat(slot['start']):%a %d %b %H:%M}{room}"
