"""Take the next event of the input, read it locally, and remember it."""

from uuid import uuid4

from langgraph.types import Overwrite

from tactful.errors import TactfulError
from tactful.rules import hearing
from tactful.rules.outcome import conclude
from tactful.setup import Setup
from tactful.state.event import Event, seconds
from tactful.state.history import HISTORY_LINES
from tactful.state.intake import new_events, wake_time, wall_clock
from tactful.state.memory import Memory, blank, check_format, remember
from tactful.state.schema import State, combine
from tactful.state.turn import ignore

_Item = Event | float | None
"""An event, the time of a wake-up, or nothing new."""


def parse(state: State, setup: Setup) -> State:
    memory = state.get("memory") or blank()
    check_format(memory)
    follows = "inbox" in state
    # Once the input is used up, what has fallen due is taken up at the same moment.
    items = (state["inbox"] or [memory["clock"]]) if follows else _inbox(state, memory, setup)
    if not state.get("memory"):
        memory, items = _caught_up(items, setup)
    item, *inbox = items
    if isinstance(item, Event):
        update = _take(item, memory, setup, past=bool(inbox) and item.is_by(setup.persona))
    elif item is None:
        now = memory["clock"] or wall_clock()
        update = {"turn": {"kind": "duplicate", "now": now} | ignore("There is nothing new to read.")}
    else:
        now = max(item, memory["clock"])
        update = {"turn": {"kind": "wake", "now": now}, "memory": {"clock": now}}
    update = combine(_opening(state, memory, setup), update, {"turn": {"follows": follows}, "inbox": inbox})
    if update["turn"]["kind"] == "duplicate":
        return conclude(state | {"turn": update["turn"], "memory": memory}, update, setup.persona, "parse")
    return update


def _inbox(state: State, memory: Memory, setup: Setup) -> list[_Item]:
    message, wake, messages = state.get("message"), state.get("wake"), state.get("messages", [])
    if not (message or wake or messages):
        raise TactfulError('the input needs "message" (a log line), "wake" (a time) or "messages"')
    events = [Event.of(message)] if message else new_events(messages, memory["seen"], setup.persona, strict=not wake)
    if wake:
        news = (event for event in events if event.edited or event.id not in memory["seen"])
        return [*news, wake_time(wake, setup.persona)]
    if len({event.person for event in events if not event.is_by(setup.persona)}) > 1:
        # A closing wake-up makes the last writer wait their turn, so that people are answered in order.
        return [*events, memory["clock"]]
    return [*events] or [wall_clock() if memory["held"] else None]


def _caught_up(items: list[_Item], setup: Setup) -> tuple[Memory, list[_Item]]:
    """Joining a chat that has a past: what came before the last reply is context, never to be answered or counted."""
    events = [item for item in items if isinstance(item, Event)]
    last_reply = max((index for index, event in enumerate(events) if event.is_by(setup.persona)), default=0)
    memory = blank()
    for event in events[:last_reply][-HISTORY_LINES:]:
        memory = remember(memory, _take(event, memory, setup, past=True).get("memory", {}))
    people = {key: person | {"session": None} for key, person in memory["people"].items()}
    return remember(memory, {"people": people}), items[last_reply:]


def _take(event: Event, memory: Memory, setup: Setup, past: bool) -> State:
    """A `past` event with no time leaves the clock alone: a host's reply only comes back with the next message."""
    if event.at:
        now = max(seconds(event.at, setup.persona.timezone), memory["clock"])
    else:
        now = memory["clock"] if past else max(wall_clock(), memory["clock"])
    event = event if event.id else event.model_copy(update={"id": uuid4().hex})
    return hearing.hear(event, memory, setup, now, event.is_by(setup.persona))


def _opening(state: State, memory: Memory, setup: Setup) -> State:
    """Start the memory, and leave in `messages` only a transcript of our own: never the host's, or a stale reply."""
    update: State = {} if state.get("memory") else {"memory": memory}
    messages = [] if "inbox" in state else state.get("messages", [])
    if messages and (setup.embedded or all(message.type == "ai" for message in messages)):
        update["messages"] = Overwrite([])  # type: ignore[typeddict-item]
    return update
