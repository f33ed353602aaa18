"""The closing summary of a replay."""

from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from tactful.cli.terminal import printable
from tactful.report import Summary
from tactful.report.wording import counted, period, price, share, times

MOST_LISTED = 5


def print_summary(summary: Summary, report: Path | None, file: TextIO) -> None:
    table = Table.grid(Column(style="bold", no_wrap=True), Column(overflow="fold"), padding=(0, 2))
    for label, words in _lines(summary):
        table.add_row(label, Text(printable(words)) if isinstance(words, str) else words)
    console = Console(file=file)
    console.print("", table)
    if report:  # Unwrapped, so that the path can be copied.
        console.print(Text(printable(f"\nThe report is in {report}")), soft_wrap=True)


def _lines(summary: Summary) -> Iterator[tuple[str, str | Table]]:
    verdicts, messages = summary.verdicts, summary.messages
    yield "Read", _read(summary)
    yield "Spoke", f"{times(summary.spoken)} ({share(summary.spoken, messages)}): {_speech(summary)}"
    if summary.asked:
        yield "Answered", f"{summary.answered:,} of {counted(summary.asked, 'question')} put to it"
    yield "Reacted", f"{times(verdicts['reaction'])} ({share(verdicts['reaction'], messages)})"
    if summary.exits:
        yield "Exits", ", ".join(f"{count:,} {kind}" for kind, count in summary.exits.most_common())
    yield "Silent", f"{times(summary.silent)} ({share(summary.silent, messages)})"
    if summary.silences:
        yield "", _silences(summary)
    if summary.model:
        yield "Model", f"{price(summary.cost)} ({summary.model})"
    else:
        yield "Model", f"none named; one would take about {price(summary.cost)}"
    yield "", f"asking about every message: about {price(summary.rival_cost)}"
    for error, count in summary.errors.most_common(MOST_LISTED):
        yield "Failed", f"on {counted(count, 'message')}: {error}"


def _silences(summary: Summary) -> Table:
    table = Table.grid(Column(justify="right"), Column(overflow="fold"), padding=(0, 2))
    for reason, count in summary.silences.most_common(MOST_LISTED):
        table.add_row(f"{count:,}", Text(printable(reason)))
    return table


def _read(summary: Summary) -> str:
    words = f"{counted(summary.messages, 'message')} from {counted(len(summary.people), 'person', 'people')}"
    if own := summary.verdicts["own"]:
        words += f", and {own:,} of its own"
    if len(summary.chats) > 1:
        words += f", in {len(summary.chats):,} chats"
    return f"{words}, {period(summary.span)}" if summary.span else words


def _speech(summary: Summary) -> str:
    verdicts = summary.verdicts
    replies = f"{counted(verdicts['reply'], 'reply', 'replies')} ({summary.unprompted:,} unprompted)"
    return f"{replies}, {counted(verdicts['farewell'], 'goodbye')}, {counted(verdicts['notice'], 'notice')}"
