"""Runs a log on a simulated clock, wake-ups included."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from tactful.loop import decide
from tactful.setup import Setup
from tactful.state.decision import Decision
from tactful.state.event import Event, seconds
from tactful.state.memory import Memory

Row = dict[str, Any]
"""A line's decision on arrival, with `author`, `own` and what came of it later: `sent`, and `outcome` in words."""

MISTIMED_SECONDS = 86_400
_DECIDED_LATER = ("score", "factors", "tec", "scan", "bids", "voice", "debate", "brief", "send_at", "error")


@dataclass
class _Entry:
    event: Event
    row: Row
    settled: bool = True


@dataclass
class _Chat:
    left: int = 0
    """Lines of the log still to come."""
    last_times: list[tuple[int, float]] = field(default_factory=list)
    """Of its latest three lines, with their places in the log."""
    memory: Memory | None = None
    wake_at: float | None = None
    waiting: dict[str, list[_Entry]] = field(default_factory=dict)
    """By person, the lines whose reply is held."""


def replay(events: Iterable[Event], setup: Setup) -> Iterator[tuple[Event, Row]]:
    """Each event with its row, in the log's order, as soon as all that comes of it is known.

    `events` is read twice, so that a chat is finished and let go at its last line.
    """
    chats: dict[str, _Chat] = {}
    mistimed: dict[int, datetime] = {}
    for index, event in enumerate(events):
        chat = chats.setdefault(event.chat, _Chat())
        chat.left += 1
        mistimed |= _mistimed(chat, index, event)
    entries: deque[_Entry] = deque()
    for index, event in enumerate(events):
        chat = chats[event.chat]
        event = event.model_copy(update={"at": mistimed[index]}) if index in mistimed else event
        _wake(chat, setup, until=seconds(event.at, setup.persona.timezone) if event.at else 0)
        entries.append(_arrive(chat, setup, event))
        chat.left -= 1
        if not chat.left:
            _wake(chats.pop(event.chat), setup, until=float("inf"))
        while entries and entries[0].settled:
            entry = entries.popleft()
            yield entry.event, entry.row


def _mistimed(chat: _Chat, index: int, event: Event) -> dict[int, datetime]:
    """A line far ahead of both its neighbours would stop the chat's clock, so it takes the time of the next."""
    if not event.at:
        return {}
    chat.last_times = [*chat.last_times[-2:], (index, event.at.timestamp())]
    if len(chat.last_times) < 3:
        return {}
    (_, before), (middle, at), (_, after) = chat.last_times
    return {middle: event.at} if before <= after < at - MISTIMED_SECONDS else {}


def _run(chat: _Chat, setup: Setup, cause: Event | float) -> Decision:
    outcome = decide(setup, chat.memory, cause)
    chat.memory, chat.wake_at = outcome.memory, outcome.wake_at
    for dropped in outcome.decision["dropped"]:
        if dropped["id"] != outcome.decision["id"] or not outcome.decision["resumed"]:
            _settle(chat, dropped["person"], f"No reply. {dropped['reason']}")
    return outcome.decision


def _arrive(chat: _Chat, setup: Setup, event: Event) -> _Entry:
    decision = _run(chat, setup, event)
    row = {**decision, "chat": event.chat, "author": event.author, "own": event.is_by(setup.persona), "outcome": None}
    entry = _Entry(event, row)
    held = chat.memory["held"].get(event.person) if chat.memory else None
    if not held:
        _settle(chat, event.person, "Answered together with a later line.")
    elif decision["action"] in ("respond", "defer") and held["lines"][-1]["id"] == decision["id"]:
        entry.settled = False
        chat.waiting.setdefault(event.person, []).append(entry)
    return entry


def _wake(chat: _Chat, setup: Setup, until: float) -> None:
    while chat.wake_at is not None and chat.wake_at <= until:
        decision = _run(chat, setup, chat.wake_at)
        if not (person := decision["person"]):
            continue
        entries = chat.waiting.get(person, [])
        for entry in [entry for entry in entries if entry.row["id"] == decision["id"]][-1:]:
            _add(entry.row, decision)
        if chat.memory and person not in chat.memory["held"]:
            merged = "Answered together with another line."
            _settle(chat, person, merged if decision["sent"] else f"No reply. {decision['reason']}")


def _add(row: Row, later: Decision) -> None:
    row |= {key: later[key] for key in _DECIDED_LATER if later[key] is not None}  # type: ignore[literal-required]
    row |= {
        "sent": later["sent"],
        "path": row["path"] + later["path"],
        "llm_calls": row["llm_calls"] + later["llm_calls"],
    }
    row["tokens"] = {kind: count + later["tokens"][kind] for kind, count in row["tokens"].items()}
    if later["exit"]:
        row |= {"exit": later["exit"], "termination_triggered": True}


def _settle(chat: _Chat, person: str, outcome: str) -> None:
    for entry in chat.waiting.pop(person, []):
        entry.settled = True
        entry.row["outcome"] = None if entry.row["sent"] else outcome
