"""Run a storm, print the checker's counts, and exit with 1 if a promise is broken."""

import argparse
import asyncio
import shutil
import signal
import sys
from contextlib import ExitStack
from pathlib import Path
from tempfile import mkdtemp

from benchmarks.storm.checker.rules import judge
from benchmarks.storm.report import report, transcripts
from benchmarks.storm.run import Plan, storm
from benchmarks.storm.week import MOST_PATIENTS
from tests.servers.postgres import PgBouncer, Postgres


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.storm", description=__doc__)
    parser.add_argument("--postgresql", action="store_true", help="three instances on a server of its own")
    parser.add_argument("--pgbouncer", action="store_true", help="the same, through PgBouncer")
    parser.add_argument("--keep", type=Path, help="a new folder for the logs and the transcripts")
    for name, default in vars(Plan()).items():
        parser.add_argument(
            f"--{name.replace('_', '-')}", type=type(default), default=default, help=f"{default}"
        )
    options = parser.parse_args()
    plan = Plan(**{name: getattr(options, name) for name in vars(Plan())})
    if not 0 < plan.at_once < plan.patients <= MOST_PATIENTS:
        parser.error(f"--patients must be above --at-once, and at most {MOST_PATIENTS}")
    if options.keep and options.keep.exists():
        parser.error(f"{options.keep} exists already")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that PostgreSQL is stopped too
    folder = options.keep or Path(mkdtemp(prefix="creneau-storm-"))
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        server = stack.enter_context(Postgres()) if options.postgresql or options.pgbouncer else None
        server = stack.enter_context(PgBouncer(server)) if options.pgbouncer else server
        url = server.new_database() if server else None
        outcome = asyncio.run(storm(plan, folder, url))
        (folder / "transcripts.txt").write_text("\n".join(transcripts(outcome.evidence)), encoding="utf-8")
    verdict = judge(outcome.evidence)
    print("\n".join(report(outcome, verdict)))
    if not verdict.passed or outcome.crashes or outcome.misreported:
        sys.exit(f"The logs and the chats are in {folder}")
    if not options.keep:
        shutil.rmtree(folder)


if __name__ == "__main__":
    main()
