"""The command line. Each command imports what it needs when it runs, so that `--help` is quick."""

import logging
import sys

import typer

from tactful.cli import chat, init, operate, replay, telegram, worker
from tactful.cli.terminal import printable
from tactful.errors import TactfulError

app = typer.Typer(
    help="An agent that knows when to speak, when to stay quiet and when to say goodbye.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for command in (replay.replay, chat.chat, init.init, telegram.telegram, worker.worker, *operate.COMMANDS):
    app.command()(command)


def main() -> None:
    logging.basicConfig(format="%(levelname)s: %(message)s")
    try:
        app()
    except TactfulError as error:
        sys.exit(f"error: {printable(str(error))}")
