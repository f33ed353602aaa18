"""What replaying a long export with a report costs, and how quick the report is in Chromium.

Run `python -m benchmarks.replay [MESSAGES]`. A tenth of the size runs first, to show how the time grows.
"""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from benchmarks.exports import DEFAULT_MESSAGES, FORMATS

PERSONA = Path(__file__).parents[1] / "examples/personas/member.toml"
COLUMNS = ("messages", "wall, s", "CPU, s", "peak MB", "page MB", "open, ms", "search, ms", "scrolling frame, ms")

_PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
_OPEN = f"async () => {{ await {_PAINTED}; return performance.now(); }}"
_SEARCH = f"""async () => {{
  const search = document.getElementById("search"), times = [];
  for (search.value of ["north trail", ""]) {{
    const start = performance.now();
    search.dispatchEvent(new Event("input"));
    await {_PAINTED};
    times.push(performance.now() - start);
  }}
  return Math.max(...times);
}}"""
_SCROLL = f"""async () => {{
  const frames = 200;
  scrollTo(0, document.body.offsetHeight / 2);
  const start = performance.now();
  for (let frame = 0; frame < frames; frame++) {{ scrollBy(0, 200); await {_PAINTED}; }}
  return (performance.now() - start) / frames;
}}"""


def replayed(log: Path, page: Path) -> tuple[float, float, float]:
    """The command's wall seconds, CPU seconds and peak megabytes, from its start to its exit."""
    command = [sys.executable, "-c", "from tactful.cli import main; main()", "replay", str(log)]
    started = time.monotonic()
    process = subprocess.Popen(
        [*command, "--persona", str(PERSONA), "--report", str(page)],
        stdout=subprocess.DEVNULL,
        env=os.environ | {"TACTFUL_MODEL": ""},
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("the replay failed")
    unit = 1 if sys.platform == "darwin" else 1024
    return time.monotonic() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * unit / 1e6


def browsed(page: Path) -> list[str]:
    """Milliseconds to the chat's first paint, for the slower of a search and its clearing, and for a mean frame."""
    if not (chromium := shutil.which("chromium")):
        return ["no chromium"] * 3
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"]).new_page()
        tab.goto(page.as_uri())
        return [f"{tab.evaluate(script):.0f}" for script in (_OPEN, _SEARCH, _SCROLL)]


def main(most: int) -> None:
    print(f"| {' | '.join(COLUMNS)} |\n|{' --- |' * len(COLUMNS)}")
    file_name, write = FORMATS["telegram"]
    with TemporaryDirectory() as folder:
        log, page = Path(folder, file_name), Path(folder, "report.html")
        for count in (most // 10, most):
            write(log, count)
            wall, cpu, peak = replayed(log, page)
            cells = [f"{count:,}", f"{wall:.0f}", f"{cpu:.0f}", f"{peak:.0f}", f"{page.stat().st_size / 1e6:.1f}"]
            print(f"| {' | '.join(cells + browsed(page))} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else DEFAULT_MESSAGES)
