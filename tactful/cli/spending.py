"""Asking before a long replay spends money."""

import sys

import typer

from tactful.cli.terminal import printable
from tactful.errors import TactfulError
from tactful.report.cost import Cost
from tactful.report.wording import brief, counted


def approve(model: str, cost: Cost, yes: bool) -> None:
    """Say what it will cost, and return only if the person agrees."""
    print(
        f"Going by a dry run, this will take roughly {counted(cost.calls, 'call')} to {printable(model)}: "
        f"{brief(cost.input)} tokens in and {brief(cost.output)} out.",
        file=sys.stderr,
    )
    if yes:
        return
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        raise TactfulError("there is no terminal to ask on; add --yes to spend that, or name no model")
    # Not `typer.confirm`, which writes part of its prompt to stdout.
    print("Go on? [y/N] ", end="", file=sys.stderr, flush=True)
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        print("Nothing was sent to the model.", file=sys.stderr)
        raise typer.Exit(1)
