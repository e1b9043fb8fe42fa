"""A short storm, with real processes, on each database and through PgBouncer."""

import pytest

from benchmarks.storm.checker.rules import judge
from benchmarks.storm.report import report
from benchmarks.storm.run import Plan, storm


@pytest.mark.slow
async def test_a_short_storm_breaks_no_promise(tmp_path, database_setting):
    # A takeover waits for the lease to lapse, and a lost webhook for a sweep, so this has few and none.
    kills = 2 if database_setting else 5
    plan = Plan(
        patients=40,
        at_once=12,
        kills=kills,
        active_share=0.5,
        freezes=1,
        edits=16,
        ambushed_rounds=1,  # how a chain of collisions ends is not seeded; tests/sheets seeds those
        failures=5,
        lost_webhooks=0,
        repeats=10,
    )

    outcome = await storm(plan, tmp_path, database_setting)

    verdict = judge(outcome.evidence)
    printed = "\n".join(report(outcome, verdict))
    assert not any(verdict.breaches.values()), printed
    assert not outcome.crashes, printed
    assert not outcome.misreported, printed
    # The full storm's 90% would be three patients here, and who loses a race for a slot is not seeded.
    assert verdict.share_booked >= 0.75, printed
