"""`tactful replay`."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

import typer

from tactful.cli.options import ModelName, PersonaFile, load_persona

if TYPE_CHECKING:
    from collections.abc import Sequence

    from tactful.logs import DateOrder
    from tactful.report import Summary, Transcript
    from tactful.setup import Setup
    from tactful.state.event import Event

LONG_LOG_EVENTS = 200

Log = Annotated[Path, typer.Argument(metavar="LOG", help="A Telegram, WhatsApp or Discord export, or JSON Lines.")]
Member = Annotated[str | None, typer.Option("--as", metavar="NAME", help="Take this member's or bot's place.")]
Dates = Annotated[str | None, typer.Option("--dates", metavar="dmy|mdy|ymd", help="How to read a date like 01/02/26.")]
ReportFile = Annotated[
    Path | None,
    typer.Option("--report", metavar="FILE", help="Write a web page that shows why, in place of the table."),
]


def replay(
    log: Log,
    persona_file: PersonaFile = None,
    member: Member = None,
    report: ReportFile = None,
    model: ModelName = None,
    dates: Dates = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON row per log line.")] = False,
    shadow: Annotated[bool, typer.Option("--shadow", help="Count only the log's own lines as its speech.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Spend model calls on a long log without asking.")] = False,
) -> None:
    """Run a chat log on a simulated clock, and show what Tactful would have done and why."""
    from tactful.cli.spending import approve
    from tactful.cli.summary import print_summary
    from tactful.logs import read_log, seat
    from tactful.model.named import named_model
    from tactful.report import Summary, Transcript, check_destination, forecast, render_page, save
    from tactful.setup import Setup

    if report:
        check_destination(report, {"log": log, "persona": persona_file})
    persona, writer = load_persona(persona_file), named_model(model)
    events = read_log(log, zone=persona.timezone, dates=cast("DateOrder | None", dates))
    if member is not None:
        events, persona = seat(events, persona, member)
    setup = Setup.of(persona, writer, waits=True, shadow=shadow)
    if model and len(events) > LONG_LOG_EVENTS:
        approve(model, forecast(events, setup), yes)

    summary, transcript = Summary(persona, model), Transcript(persona)
    _run(events, setup, summary, transcript if report else None, as_json)
    if report:
        save(report, render_page(summary, transcript))
    print_summary(summary, report, sys.stderr if as_json else sys.stdout)


def _run(
    events: "Sequence[Event]", setup: "Setup", summary: "Summary", transcript: "Transcript | None", as_json: bool
) -> None:
    from tactful.cli.screen import Screen
    from tactful.cli.table import ReplayTable
    from tactful.replay import replay as rows

    table = ReplayTable(setup.persona)
    with Screen(len(events), slow=len(events) > LONG_LOG_EVENTS or bool(setup.model)) as screen:
        for event, row in rows(events, setup):
            summary.add(event, row)
            if transcript:
                transcript.add(event, row)
            if as_json:
                screen.advance(f"{json.dumps(row)}\n")
            else:
                screen.advance("" if transcript else table.lines(event, row))
