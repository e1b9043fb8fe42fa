"""A conversation's state becomes an agenda of requests with its open question, and gains its people.

It rewrites plain JSON and imports nothing of the domain, so that it still runs when the domain has changed.
"""

import json
from collections.abc import Iterator
from datetime import datetime
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

Json = dict[str, Any]
_ASKED = "0001"  # the id of every question that was open
_KINDS = {"choice": "slot", "confirmation": "read_back"}
_UNREADABLE = (ValueError, LookupError, TypeError, AttributeError)


def upgrade() -> None:
    op.add_column("conversations", sa.Column("typed_phone", sa.Text()))
    op.add_column("conversations", sa.Column("people", sa.Text(), nullable=False, server_default="[]"))
    op.add_column("conversations", sa.Column("links", sa.Text(), nullable=False, server_default="[]"))
    op.create_index("ix_conversations_typed_phone", "conversations", ["typed_phone"])
    op.add_column("outbox", sa.Column("question", sa.Text(), nullable=False, server_default=""))
    op.add_column("holds", sa.Column("practitioner", sa.Text()))
    op.alter_column("handoffs", "draft", new_column_name="request")
    op.alter_column("handoffs", "slots", new_column_name="placements")
    op.alter_column("operations", "request", new_column_name="agreement")
    _handoffs()
    _operations()
    _conversations()
    _run("UPDATE outbox SET question = :id WHERE topic LIKE 'read_back.%' OR topic = 'reminder'", id=_ASKED)
    # Of two accounts that proved one number on one channel, the later keeps it.
    _run(
        "UPDATE conversations SET phone = NULL WHERE EXISTS (SELECT 1 FROM conversations later WHERE"
        " later.phone = conversations.phone AND later.channel = conversations.channel"
        " AND later.id > conversations.id)"
    )


def _run(statement: str, **values: object) -> Any:
    stored = {
        key: json.dumps(it, ensure_ascii=False) if isinstance(it, dict | list) else it
        for key, it in values.items()
    }
    return op.get_bind().execute(sa.text(statement), stored)


def _handoffs() -> None:
    for id, draft, slots in _run("SELECT id, request, placements FROM handoffs").all():
        try:
            request, offers = (
                draft and _request(json.loads(draft)),
                [{"slot": each} for each in json.loads(slots)],
            )
        except _UNREADABLE:
            request, offers = None, []
        _run("UPDATE handoffs SET request = :r, placements = :p WHERE id = :id", id=id, r=request, p=offers)


def _operations() -> None:
    for id, conversation, stored in _run("SELECT id, conversation, agreement FROM operations").all():
        try:
            old = json.loads(stored)
            new = {"request": _request(old.pop("draft")), **old}
        except _UNREADABLE:
            _run("DELETE FROM operations WHERE id = :id", id=id)
            _hand_over(conversation)
        else:
            _run("UPDATE operations SET agreement = :new WHERE id = :id", id=id, new=new)


def _conversations() -> None:
    for id, stored in _run("SELECT id, state FROM conversations").all():
        try:
            old = json.loads(stored)
            new, people, typed = (
                _dialogue(old),
                [{"name": old["name"]}] if old["name"] else [],
                old["typed_phone"],
            )
        except _UNREADABLE:
            new, people, typed = {"introduced": True}, [], None
            _hand_over(id)
        _run(
            "UPDATE conversations SET state = :new, people = :people, typed_phone = :typed WHERE id = :id",
            id=id, new=new, people=people, typed=typed,
        )  # fmt: skip


def _hand_over(conversation: int) -> None:
    """Its nudge is long due, so reception gets a card at the next tick."""
    if not _run(
        "SELECT 1 FROM handoffs WHERE conversation = :c AND closed_at IS NULL", c=conversation
    ).first():
        _run(
            "INSERT INTO handoffs (conversation, reason, placements, answered, opened_at, active_at,"
            " waiting_since, nudge_at) SELECT id, 'failure', '[]', false, at, at, at, at FROM (SELECT id,"
            " coalesce(heard_at, CURRENT_TIMESTAMP) AS at FROM conversations WHERE id = :c) AS one",
            c=conversation,
        )


def _dialogue(state: Json) -> Json:
    draft, queued = state["draft"], state["queued"]
    agenda = [_request(draft)] if draft else []
    agenda += (
        each | {"queued": True} for old in (draft, queued) if old for each in _waiting(old, old is queued)
    )
    kept = {key: state[key] for key in ("language", "introduced", "mentioned", "misses", "heard_at")}
    return kept | {
        "agenda": agenda,
        "question": _question(state),
        "earlier_options": _options(state["earlier_choices"], state),
        "subject": _subject(state),
    }


def _waiting(draft: Json, itself: bool) -> Iterator[Json]:
    if itself:
        yield _request(draft)
    for appointment in draft.get("others", ()):
        yield {
            "kind": draft["goal"],
            "id": draft["id"] + "+",
            "who": {"name": appointment["name"], "sure": True},
            "care": {"codes": appointment["treatments"]},
            "target": {"appointment": appointment},
        }


def _request(draft: Json) -> Json:
    goal, old = draft["goal"], draft["appointment"]
    name = draft["name"] or (old["name"] if old else "")
    request = {
        "kind": goal,
        "id": draft["id"],
        "who": {
            "name": name,
            "relation": "other" if draft["for_another"] else None,
            "sure": bool(name or old),
        },
        "care": {"codes": draft["treatments"] or (old["treatments"] if old else [])}
        | {key: draft[key] for key in ("candidates", "same_as_last", "instead_of")},
        "waiver": {"offered_at": draft["reception_offered"]}
        | {key: draft[key] for key in ("rebooking", "late_change")},
        "proof_asked": draft["proof_asked"],
    }
    if goal in ("book", "move"):
        request["timing"] = {
            key: draft[key] for key in ("wanted", "wish", "doubt", "shift", "seen", "lost")
        } | {
            "offered": [{"slot": slot} for slot in draft["offered"]],
            "chosen": draft["slot"] and {"slot": draft["slot"]},
        }
    if goal in ("move", "cancel"):
        described = {
            "when": draft["which"],
            "treatments": draft["which_treatments"],
            "several": draft.get("several", False),
        }
        request["target"] = {"appointment": old} | described
    return request | ({"optional": draft["optional"]} if goal == "move" else {})


def _about(draft: Json) -> Json:
    old = draft["appointment"]
    return {"goal": draft["goal"], "treatments": draft["treatments"], "replaced": old and old["start"]}


def _terms(draft: Json) -> Json:
    return {
        "about": _about(draft),
        "name": draft["name"],
        "placement": draft["slot"] and {"slot": draft["slot"]},
    }


def _question(state: Json) -> Json | None:
    picks, awaiting = {choice["pick"] for choice in state["choices"]}, state["awaiting"]
    if not picks and not awaiting:
        return None
    kind = "reminder" if "attend" in picks else "menu" if "cancel" in picks or not awaiting else awaiting
    kind = "topic" if state["asking"] else "who" if "name" in picks else _KINDS.get(kind, kind)
    terms = _terms(state["draft"]) if kind == "read_back" else None
    options = _options(state["choices"], state)
    return {"kind": kind, "id": _ASKED, "options": options, "terms": terms, "topics": state["asking"]}


def _options(choices: list[Json], state: Json) -> list[Json]:
    """A button that no longer applied is left out, and a tap on it is told so."""
    commands = ((choice["id"], _command(choice, state)) for choice in choices)
    return [{"id": id, "command": command} for id, command in commands if command]


def _command(choice: Json, state: Json) -> Json | None:
    pick, value, appointment, draft = choice["pick"], choice["value"], choice["appointment"], state["draft"]
    subject, terms = _as_revision_1_wrote(draft) if draft else (None, None)
    if pick in ("yes", "no"):
        return {"kind": pick, "terms": _terms(draft)} if value == terms else None
    if pick == "slot":
        return (
            {"kind": pick, "placement": {"slot": choice["slot"]}, "about": _about(draft)}
            if value == subject
            else None
        )
    if pick == "treatment" and state["asking"]:
        return {"kind": "reply", "topics": state["asking"], "treatments": [value]}
    commands: dict[str, Json] = {
        "treatment": {"kind": "care", "codes": [value]},
        "appointment": {"kind": "appointment", "appointment": appointment},
        "another_appointment": {"kind": "hand_over", "reason": "not_found"},
        "reception": {"kind": "hand_over", "reason": "human"},
        "name": {"kind": "person", "name": value, "sure": True},
        "attend": {"kind": "attend", "appointments": [appointment]},
        "keep": {"kind": "keep"},
    }
    return commands.get(pick) or {
        "kind": "start",
        "goal": pick,
        "among": [appointment] if appointment else [],
    }


def _as_revision_1_wrote(draft: Json) -> tuple[str, str]:
    """What a slot's button and a yes were tied to."""
    old, slot = draft["appointment"], draft["slot"]
    subject = f"{draft['goal']} {tuple(draft['treatments'])} {old and datetime.fromisoformat(old['start'])}"
    return subject, f"{subject} {slot and (slot[0], str(datetime.fromisoformat(slot[2])))} {draft['name']}"


def _subject(state: Json) -> Json | None:
    since = state["heard_at"] or "2000-01-01T00:00:00"
    if reminded := [choice["appointment"] for choice in state["choices"] if choice["pick"] == "move"]:
        return {"appointments": reminded, "since": since, "reminded": True}
    found = "SELECT slot, name, treatments FROM bookings WHERE reference = :r AND standing = 'booked'"
    if not (booking := _run(found, r=state["just_booked"] or "").first()):
        return None
    appointment = dict(zip(("room", "arrival", "start", "end"), json.loads(booking.slot), strict=True))
    appointment |= {
        "name": booking.name,
        "treatments": json.loads(booking.treatments),
        "reference": state["just_booked"],
    }
    return {"appointments": [appointment], "since": since}
