"""A message by the persona that comes in as an event: it is remembered, and settles what was owed."""

from tactful.rules.holding import drop
from tactful.rules.people import names
from tactful.rules.speaking import own_line, spoke
from tactful.setup import Setup
from tactful.state.event import Event
from tactful.state.history import LINE_CHARS, OWN, Line
from tactful.state.memory import Memory
from tactful.state.schema import State, combine

ANSWERED_ITSELF = "Its own message has answered."


def hear(event: Event, id_: str, memory: Memory, setup: Setup, now: float) -> State:
    if event.edited:
        return {}
    if draft := _draft_of(event, memory):
        line = draft | own_line(draft["id"], draft["author"], event.text, draft["at"], None) | {"draft": False}
        return {"memory": {"history": [line], "own_ids": [id_]}}
    to = _answered_by(event, memory, setup)
    update: State = {"memory": spoke(memory, own_line(id_, setup.persona.name, event.text, now, to))}
    held = memory["held"].get(to or "")
    return combine(update, drop(held, ANSWERED_ITSELF)) if held else update


def _draft_of(event: Event, memory: Memory) -> Line | None:
    """The line that this own message repeats: a platform's echo of it, or a host's wording of a brief."""
    for line in reversed(memory["history"]):
        if line.get("draft") and (line["text"] == event.text[:LINE_CHARS] or not (line["text"] or event.at)):
            return line
    return None


def _answered_by(event: Event, memory: Memory, setup: Setup) -> str | None:
    """Whom an own message answers: by `reply_to`, else by name, else the last speaker."""
    lines = [line for held in memory["held"].values() for line in held["lines"]] + memory["history"]
    others = [line for line in reversed(lines) if line["person"] != OWN]
    if event.reply_to and (parent := next((line for line in others if line["id"] == event.reply_to), None)):
        return parent["person"]
    named = None if memory["private"] else setup.reader.whom(event.text, names(memory))
    return named or (others[0]["person"] if others and not event.reply_to else None)
