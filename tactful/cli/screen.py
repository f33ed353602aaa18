"""Rows on stdout, above a progress bar on stderr."""

import io
import logging
import sys
import time
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

REDRAW_SECONDS = 0.1


class Screen:
    """The bar shows only for `slow` work, on a terminal. It steps aside for whatever else is printed."""

    def __init__(self, total: int, slow: bool) -> None:
        console = Console(stderr=True)
        self._shows_bar = slow and sys.stderr.isatty() and console.is_interactive
        self._bar = Progress(
            "Replaying",
            BarColumn(),
            MofNCompleteColumn(),
            TimeRemainingColumn(),
            console=console,
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        self._task = self._bar.add_task("", total=total)
        self._done = 0
        self._waiting: list[str] = []
        self._drawn_at = 0.0

    def __enter__(self) -> Self:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")
        for handler in logging.root.handlers:
            handler.addFilter(self._step_aside)
        if self._shows_bar:
            self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        for handler in logging.root.handlers:
            handler.removeFilter(self._step_aside)
        self._step_aside()
        self._flush()

    def advance(self, text: str) -> None:
        """One more row is done, and this is what to print for it."""
        self._done += 1
        if not self._shows_bar:
            sys.stdout.write(text)
            return
        self._waiting.append(text)
        if time.monotonic() - self._drawn_at >= REDRAW_SECONDS:
            self._redraw()

    def _redraw(self) -> None:
        if any(self._waiting) and not sys.stdout.seekable():  # A terminal, or a pipe that may end in one.
            self._step_aside()
        self._flush()
        self._bar.update(self._task, completed=self._done)
        self._bar.start()
        self._bar.refresh()
        self._drawn_at = time.monotonic()

    def _flush(self) -> None:
        text, self._waiting = "".join(self._waiting), []
        print(text, end="", flush=True)

    def _step_aside(self, *_: object) -> bool:
        if self._bar.live.is_started:
            self._bar.stop()
        return True
