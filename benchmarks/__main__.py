"""Runs the benchmarks, each in a process of its own, with its baseline measured in the same run."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

ON_CORPORA = ("calls", "tact", "reading", "graph")
SYNTHETIC = ("commands", "runner", "replay")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that docs/reading.md describes")
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of: {', '.join(ON_CORPORA + SYNTHETIC)}")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - {*ON_CORPORA, *SYNTHETIC}:
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    for part in arguments.parts or ON_CORPORA + SYNTHETIC:
        _run(part, *[str(arguments.corpora)] * (part in ON_CORPORA))
        # Replies first: the other part leaves some held, which would be taken for theirs.
        if part == "runner" and (database := os.environ.get("TACTFUL_TEST_DATABASE")):
            _run(part, "reply", "throughput", "--database", database, title="runner, on Postgres")


def _run(part: str, *arguments: str, title: str = "") -> None:
    print(f"\n== {title or part}", flush=True)
    if status := subprocess.call([sys.executable, "-m", f"benchmarks.{part}", *arguments]):
        sys.exit(status)


if __name__ == "__main__":
    main()
