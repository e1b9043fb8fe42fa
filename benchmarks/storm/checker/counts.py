"""The figures that the manager's report should give, from the chats and the group alone."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

from benchmarks.storm.checker.chat import Chat
from benchmarks.storm.checker.evidence import Evidence
from benchmarks.storm.checker.words import HANDED_OVER, RELAYED

_CARD = re.compile(r"🔔 n°\d+ · .*|🚨 .* · n°\d+")


def counts(evidence: Evidence) -> dict[str, int]:
    """A message may be sent twice, and then counts once. The storm lasts less than a day."""
    chats = [Chat(*each) for each in evidence.chats.items()]
    told = Counter(terms.done for chat in chats for terms in chat.confirmed)
    heard = ["\n".join(chat.heard) for chat in chats]
    return {
        "conversations": len(chats),
        "finished_alone": sum(not HANDED_OVER.search(text) and RELAYED not in text for text in heard),
        "booked": told["book"],
        "moved": told["move"],
        "cancelled": told["cancel"],
        "handoffs": len({card for each in evidence.group for card in _CARD.findall(each.text)}),
    }


def disagreements(evidence: Evidence, report: Mapping[str, Any]) -> list[str]:
    reported = {**report, "handoffs": sum(report["handoffs"].values())}
    return [
        f"{name}: {reported[name]} reported, {count} counted"
        for name, count in counts(evidence).items()
        if reported[name] != count
    ]
