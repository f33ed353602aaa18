"""`tactful worker`."""

import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, Annotated, cast

import typer

from tactful.cli.options import ModelName, PersonaFile, load_persona
from tactful.cli.serving import CallsInAll, CallsPerPerson, DatabaseUrl, caps, run_until_stopped
from tactful.errors import TactfulError

if TYPE_CHECKING:
    from tactful.persona import Persona
    from tactful.runner.sending import Send, Typing

SendName = Annotated[
    str | None,
    typer.Option("--send", metavar="MODULE:FUNCTION", help="Your async `send`. By default it posts to Telegram."),
]


def worker(
    database: DatabaseUrl = None,
    persona_file: PersonaFile = None,
    model_name: ModelName = None,
    send_name: SendName = None,
    calls_per_person: CallsPerPerson = None,
    calls_in_all: CallsInAll = None,
) -> None:
    """Share the work of a bot that runs on Postgres. Give it the same persona and model."""
    import asyncio

    from tactful.model.named import HOW_TO_NAME, named_model
    from tactful.runner import Runner
    from tactful.runner.opening import is_postgres

    if not is_postgres(database):
        raise TactfulError("a worker needs the bot's --database postgresql://…; on SQLite the bot does all the work")
    given, model = load_persona(persona_file), named_model(model_name)
    if not (model or send_name):
        raise TactfulError(f"a Telegram bot needs a model to write its replies. {HOW_TO_NAME}")
    per_person, in_all = caps(calls_per_person, calls_in_all)

    async def serve() -> None:
        async with (
            _channel(send_name, given) as (send, typing, persona),
            Runner(send, persona, model, database, typing=typing, calls_per_person=per_person, calls_in_all=in_all),
        ):
            typer.echo("Working. Ctrl-C stops it.", err=True)
            await asyncio.Event().wait()

    run_until_stopped(serve)


@asynccontextmanager
async def _channel(send_name: str | None, persona: "Persona") -> "AsyncIterator[tuple[Send, Typing | None, Persona]]":
    if send_name:
        yield _imported(send_name), None, persona
        return
    from tactful.telegram import sender

    async with sender() as bot:
        yield bot.send, bot.typing, bot.embody(persona)


def _imported(name: str) -> "Send":
    from pkgutil import resolve_name

    sys.path.insert(0, "")  # As with `python -m`, a module in the current folder is found.
    try:
        return cast("Send", resolve_name(name))
    except (ImportError, AttributeError, ValueError) as error:
        raise TactfulError(f"--send {name}: {error}") from None
