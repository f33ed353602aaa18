"""`tactful replay`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from tactful.cli.options import ModelName, PersonaFile, load_persona


def replay(
    log: Annotated[Path, typer.Argument(metavar="LOG", help="A JSON Lines log or a chat export.")],
    persona_file: PersonaFile = None,
    model: ModelName = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON row per log line.")] = False,
    shadow: Annotated[bool, typer.Option("--shadow", help="Count only the log's own lines as its speech.")] = False,
) -> None:
    """Run a chat log on a simulated clock, and show what Tactful would have done and why."""
    from rich.console import Console

    from tactful.cli.table import ReplayTable
    from tactful.logs import read_log
    from tactful.model.named import named_model
    from tactful.replay import replay as run
    from tactful.setup import Setup

    persona = load_persona(persona_file)
    events = read_log(log, zone=persona.timezone)
    table = ReplayTable(Console(), persona)
    for event, row in run(events, Setup.of(persona, named_model(model), waits=True, shadow=shadow)):
        if as_json:
            print(json.dumps(row))
        else:
            table.add(event, row)
    table.flush()
