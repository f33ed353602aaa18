"""The prompts. Instructions go in the system message; what members wrote goes in as JSON, so it stays data."""

import json
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from langchain_core.messages import BaseMessage, HumanMessage, SystemMessage

from tactful.state.history import OWN, Line
from tactful.state.memory import Held

CONTEXT_CHARS = 400
"""How much of a line is shown when it is only background."""
ASKED_CHARS = 8000
"""How much the lines to be answered may take between them."""

_quoted = partial(json.dumps, ensure_ascii=False)
_files = Environment(
    loader=PackageLoader("tactful", "prompts"),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_files.filters["quoted"] = _quoted
_TEMPLATES = {name: _files.get_template(name) for name in _files.list_templates(extensions=["md"])}


def render(name: str, **facts: Any) -> str:
    return _TEMPLATES[f"{name}.md"].render(**facts).strip()


def prompt(instructions: str, history: Sequence[Line], held: Held, lines: int) -> list[BaseMessage]:
    """The instructions, then the last `lines` of the chat with the lines in hand marked."""
    return [SystemMessage(instructions), HumanMessage("\n".join(_transcript(history, held, lines)))]


def _transcript(history: Sequence[Line], held: Held, lines: int) -> Iterator[str]:
    asked = {line["id"]: line for line in held["lines"]}
    recent = [line for line in history if line["text"]][-lines:]
    shown = {line["id"] for line in recent}
    for line in (*(line for id_, line in asked.items() if id_ not in shown and line["text"]), *recent):
        speaker = {"you": True} if line["person"] == OWN else {"from": line["author"]}
        if line["id"] in asked:
            yield _quoted(speaker | {"text": line["text"][: ASKED_CHARS // len(asked)], "answer": True})
        else:
            yield _quoted(speaker | {"text": line["text"][:CONTEXT_CHARS]})
    if not held["message"]["text"]:
        yield _quoted({"from": held["message"]["author"], "text_not_shown": True, "answer": True})
