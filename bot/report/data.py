"""A report as JSON."""

from dataclasses import asdict
from typing import Any

from bot.report.layout import Layout
from domain.report.asked import Asked


def as_json(layout: Layout) -> dict[str, Any]:
    report = layout.report

    def asked(each: Asked) -> dict[str, Any]:
        return {"text": each.text, "count": each.count, "remedy": layout.mending(each)}

    return {
        "from": report.period.first.isoformat(),
        "to": report.period.last.isoformat(),
        "conversations": report.conversations,
        "finished_alone": report.finished_alone,
        "outside_hours": report.outside_hours,
        **{change: report.changes[change] for change in ("booked", "moved", "cancelled", "refilled")},
        "reminded": report.reminded,
        "confirmed": report.confirmed,
        "handoffs": dict(report.handoffs.most_common()),
        "remedies": {reason: remedy for reason in report.handoffs if (remedy := layout.remedy(reason))},
        "waits": asdict(report.waits),
        "unanswered": list(map(asked, report.unanswered)),
        "unknown_treatment_requests": report.unknown_treatment_requests,
        "unknown_treatments": list(map(asked, report.unknown_treatments)),
        "no_slot": dict(report.no_slot.most_common()),
        "no_slot_when": [
            {"weekday": None if weekday is None else weekday + 1, "hour": hour, "count": count}
            for (weekday, hour), count in report.no_slot_when.most_common()
        ],
        "columns": list(map(asdict, report.columns)),
    }
