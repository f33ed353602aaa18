"""`tactful chat`."""

from typing import Annotated

import typer

from tactful.cli.options import ModelName, PersonaFile, load_persona
from tactful.cli.serving import run_until_stopped

TERMINAL = "terminal"
"""The name of the chat, and of its database."""


def chat(
    persona_file: PersonaFile = None,
    model: ModelName = None,
    database: Annotated[
        str | None,
        typer.Option("--database", metavar="FILE", help="Where it remembers; by default, a file in your data folder."),
    ] = None,
) -> None:
    """Talk to it in the terminal, as in a private chat, and see each decision."""
    from tactful.cli.conversation import converse
    from tactful.model.named import named_model
    from tactful.runner.opening import data_file, is_postgres

    if is_postgres(database):
        # It would be one more worker there, and print other chats' replies instead of sending them.
        raise typer.BadParameter("the terminal chat needs a SQLite file of its own", param_hint="--database")
    persona, named = load_persona(persona_file), named_model(model)
    run_until_stopped(lambda: converse(TERMINAL, persona, named, database or data_file(TERMINAL)))
