"""What a storm prints."""

import re
from collections import Counter
from collections.abc import Iterator

from benchmarks.storm.checker.diary import Diary
from benchmarks.storm.checker.evidence import Evidence
from benchmarks.storm.checker.inquiry import Inquiry
from benchmarks.storm.checker.rules import LEAST_BOOKED, Verdict
from benchmarks.storm.checker.words import FREED, HANDED_OVER, STILL_LISTED
from benchmarks.storm.run import Outcome

_EXAMPLES = 5
_CARD = re.compile(r"🔔 n°(\d+) · (.*)")


def report(outcome: Outcome, verdict: Verdict) -> Iterator[str]:
    yield f"{len(outcome.evidence.chats)} patients in {outcome.seconds:.0f} s"
    for heading, counts in (outcome.happened | _totals(outcome.evidence)).items():
        yield f"{heading}: " + ", ".join(f"{name} {count}" for name, count in sorted(counts.items()))
    yield ""
    others = {"Crashes of the worker's own": outcome.crashes, "Figures misreported": outcome.misreported}
    for name, breaches in (verdict.breaches | others).items():
        yield f"{'FAIL' if breaches else 'ok':5}{name:44}{len(breaches):6}"
        yield from (f"       {breach}" for breach in breaches[:_EXAMPLES])
    word = "ok" if verdict.share_booked >= LEAST_BOOKED else "FAIL"
    yield (
        f"{word:5}{'Routine patients booked':44}{verdict.share_booked:6.1%}  {len(verdict.booked)} of "
        f"{len(verdict.booked) + len(verdict.unbooked)}; no slot left for {len(verdict.no_room)} others"
    )


def transcripts(evidence: Evidence) -> Iterator[str]:
    for name, messages in (evidence.chats | {"reception": evidence.group}).items():
        yield f"\n== {name}"
        yield from (
            f"{'  <' if from_bot else '>'} {' | '.join(text.splitlines())}" for from_bot, text, _ in messages
        )
    yield "\n== the sheet"
    yield from (f"{spot}: {tuple(cell)}" for spot, cell in Diary(evidence.tabs).cells.items() if cell.text)
    yield "\n== reception's edits"
    yield from (f"{each.spot}: {tuple(each.before)} to {tuple(each.after)}" for each in evidence.strokes)


def _totals(evidence: Evidence) -> dict[str, dict[str, int]]:
    inquiry = Inquiry(evidence)
    chats, diary = list(inquiry.chats.values()), inquiry.diary
    away = [entry for entry in diary.entries if inquiry.is_away(entry.spots[0])]
    open_spots = [spot for spot, cell in diary.cells.items() if not cell.fill]
    told = Counter(goal for chat in chats for goal in {terms.goal for terms in chat.confirmed})
    return {
        "Messages": {
            "from patients": sum(len(chat.said) for chat in chats),
            "to patients": sum(len(chat.heard) for chat in chats),
            "to reception": sum(message.from_bot for message in evidence.group),
        },
        "Patients": {
            "booked": told["book"],
            "moved": told["move"],
            "cancelled": told["cancel"],
            "handed over": sum(any(map(HANDED_OVER.search, chat.heard)) for chat in chats),
            "found their time full": sum("pas de place" in "".join(chat.heard) for chat in chats),
            "lost a slot they had chosen": sum(
                "devenir indisponible" in "".join(chat.heard) for chat in chats
            ),
        },
        "People": {
            "numbers with two people booked": sum(len({e.name for e in c.confirmed}) > 1 for c in chats),
            "asked for a practitioner": sum(" avec Dr " in chat.said[0] for chat in chats),
        },
        "Courses": {
            "agreed": sum(bool(chat.last_plan) for chat in chats),
            "sessions on the sheet": sum(bool(entry.session) for entry in diary.entries),
        },
        "Waiting list": {
            "joined": sum(any(map(STILL_LISTED.search, chat.heard)) for chat in chats),
            "offers": sum(len(set(filter(FREED.search, chat.heard))) for chat in chats),
            "wishes checked at the end": sum(bool(chat.waits_for) for chat in chats),
        },
        "Sick day": {
            "appointments called off by message": sum(len(set(chat.called_off)) for chat in chats),
            "entries left in the column": len(away),
        },
        "Handoffs": Counter(dict(_CARD.findall("\n".join(text for _, text, _ in evidence.group))).values()),
        "Collisions": {
            "undone": sum("Votre saisie est conservée" in text for _, text, _ in evidence.group),
            "to check by hand": sum("ressaisissez" in text for _, text, _ in evidence.group),
        },
        "Open cells": {"in all": len(open_spots), "left": sum(diary.is_free([spot]) for spot in open_spots)},
    }
