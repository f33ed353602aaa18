"""A decision in words, for the terminal."""

from collections.abc import Mapping
from typing import Any

from rich.text import Text

from tactful.cli.terminal import printable

COLOURS = {"respond": "green", "react": "yellow", "ignore": "dim", "defer": "blue", "end_session": "red"}


def describe(decision: Mapping[str, Any]) -> Text:
    """The action and its reason, then the score with its factors."""
    return Text.assemble(action(decision), "  ", why(decision))


def action(decision: Mapping[str, Any]) -> Text:
    return Text(decision["action"], style=COLOURS[decision["action"]])


def why(decision: Mapping[str, Any]) -> Text:
    text = Text(printable(decision["reason"]))
    if exit_ := decision.get("exit"):
        text.append(f" [{exit_['type']} exit: {exit_['reason']}]", style="magenta")
    if decision.get("factors"):
        text.append(f"\n{score(decision)}", style="dim")
    if error := decision.get("error"):
        text.append(f"\n{error}", style="red")
    return text


def score(decision: Mapping[str, Any]) -> str:
    terms = (f"{'-' if value < 0 else '+'} {name} {abs(value):.2f}" for name, value in decision["factors"].items())
    return f"{decision['score']:.2f} = {' '.join(terms).removeprefix('+ ')}"
