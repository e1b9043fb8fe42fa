"""Print each figure beside its target, and exit with 1 if any is missed."""

import argparse
import asyncio
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed.bots import Spoilt
from benchmarks.speed.parts import PARTS


async def measure(parts: list[str]) -> bool:
    met = True
    for part in parts:
        with TemporaryDirectory(prefix="creneau-speed-") as folder:
            async for figure in PARTS[part](Path(folder)):
                verdict = "ok" if figure.met else "MISS"
                target = f"{'≥' if figure.floor else '≤'} {figure.target:g}"
                print(
                    f"{verdict:5}{figure.name:50}{figure.value:7.2f}  {target:7}{figure.detail}", flush=True
                )
                met &= figure.met
    return met


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("--only", choices=PARTS, action="append", help="run this part alone; may be repeated")
    try:
        sys.exit(0 if asyncio.run(measure(parser.parse_args().only or list(PARTS))) else 1)
    except Spoilt as error:
        sys.exit(f"No figure: {error}")


if __name__ == "__main__":
    main()
