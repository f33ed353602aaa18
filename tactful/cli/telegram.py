"""`tactful telegram`."""

from typing import Annotated

import typer

from tactful.cli.options import ModelName, PersonaFile, load_persona
from tactful.cli.serving import CallsInAll, CallsPerPerson, DatabaseUrl, caps, run_until_stopped
from tactful.errors import TactfulError

Allowed = Annotated[
    list[str] | None,
    typer.Option(
        "--allow",
        envvar="TACTFUL_ALLOW",
        metavar="CHATS",
        help="Chat ids, or private, groups or all; repeat it or use commas. The log shows a refused chat's id.",
    ),
]


def telegram(
    persona_file: PersonaFile = None,
    model_name: ModelName = None,
    allow: Allowed = None,
    database: DatabaseUrl = None,
    calls_per_person: CallsPerPerson = None,
    calls_in_all: CallsInAll = None,
) -> None:
    """Run as the Telegram bot whose token is in TELEGRAM_BOT_TOKEN."""
    from tactful.model.named import HOW_TO_NAME, named_model

    if not (model := named_model(model_name)):
        raise TactfulError(f"a Telegram bot needs a model to write its replies. {HOW_TO_NAME}")

    from tactful.runner import Runner
    from tactful.telegram import AllowList, listen, sender

    given, allowed = load_persona(persona_file), AllowList(allow or ())
    per_person, in_all = caps(calls_per_person, calls_in_all)

    async def serve() -> None:
        async with sender() as bot:
            persona = bot.embody(given)
            runner = Runner(
                bot.send, persona, model, database, typing=bot.typing, calls_per_person=per_person, calls_in_all=in_all
            )
            async with runner:
                limits = f"up to {per_person} model calls a day for each person and {in_all} in all"
                typer.echo(f"Listening as @{bot.me.username}, with {limits}. Ctrl-C stops it.", err=True)
                await listen(bot, runner, persona, allowed)

    run_until_stopped(serve)
