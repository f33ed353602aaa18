"""The command line from start to exit: `--help`, and a replay of each format with its report."""

import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks.exports import FORMATS
from benchmarks.replay import replayed

HELP_RUNS = 9
SIZES = (20, 5_000)


def help_seconds() -> float:
    start = perf_counter()
    subprocess.run(
        [sys.executable, "-c", "from tactful.cli import main; main()", "--help"], capture_output=True, check=True
    )
    return perf_counter() - start


def main() -> None:
    print(f"tactful --help: {median(help_seconds() for _ in range(HELP_RUNS)):.2f} s")
    with TemporaryDirectory() as folder:
        for name, (file_name, write) in FORMATS.items():
            log, figures = Path(folder, file_name), []
            for size in SIZES:
                write(log, size)
                figures.append(f"{size:,} messages in {replayed(log, Path(folder, 'report.html'))[0]:.1f} s")
            print(f"replay, {name}: {', '.join(figures)}", flush=True)


if __name__ == "__main__":
    main()
