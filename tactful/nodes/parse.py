"""Take the next event of the input, read it locally, and remember it."""

from uuid import uuid4

from langgraph.types import Overwrite

from tactful.errors import TactfulError
from tactful.rules import hearing
from tactful.rules.outcome import conclude
from tactful.setup import Setup
from tactful.state.event import Event, seconds
from tactful.state.intake import new_events, wake_time, wall_clock
from tactful.state.memory import Memory, blank, check_format
from tactful.state.schema import State, combine
from tactful.state.turn import ignore


def parse(state: State, setup: Setup) -> State:
    memory = state.get("memory") or blank()
    check_format(memory)
    follows = "inbox" in state
    # Once the input is used up, what has fallen due is taken up at the same moment.
    item, *inbox = (state["inbox"] or [memory["clock"]]) if follows else _inbox(state, memory, setup)
    if isinstance(item, Event):
        update = _take(item, memory, setup, more=bool(inbox))
    elif item is None:
        update = {"turn": {"kind": "duplicate", "now": memory["clock"]} | ignore("There is nothing new to read.")}
    else:
        now = max(item, memory["clock"])
        update = {"turn": {"kind": "wake", "now": now}, "memory": {"clock": now}}
    update = combine(_opening(state, memory, setup), update, {"turn": {"follows": follows}, "inbox": inbox})
    if update["turn"]["kind"] == "duplicate":
        return conclude(state | {"turn": update["turn"], "memory": memory}, update, setup.persona, "parse")
    return update


def _inbox(state: State, memory: Memory, setup: Setup) -> list[Event | float | None]:
    message, wake, messages = state.get("message"), state.get("wake"), state.get("messages", [])
    if not (message or wake or messages):
        raise TactfulError('the input needs "message" (a log line), "wake" (a time) or "messages"')
    events = [Event.of(message)] if message else new_events(messages, memory["seen"], setup.persona)
    if wake:
        return [*events, wake_time(wake, setup.persona)]
    return [*events] or [wall_clock() if memory["held"] else None]


def _take(event: Event, memory: Memory, setup: Setup, more: bool) -> State:
    own = event.is_by(setup.persona)
    if event.at:
        at = seconds(event.at, setup.persona.timezone)
    elif own and more and memory["clock"]:
        at = memory["clock"]  # A host's reply comes back with the next message, but was said before it.
    else:
        at = wall_clock()
    event = event if event.id else event.model_copy(update={"id": uuid4().hex})
    return hearing.hear(event, memory, setup, max(at, memory["clock"]), own)


def _opening(state: State, memory: Memory, setup: Setup) -> State:
    """Start the memory, and leave in `messages` only a transcript of our own: never the host's, or a stale reply."""
    update: State = {} if state.get("memory") else {"memory": memory}
    messages = [] if "inbox" in state else state.get("messages", [])
    if messages and (setup.embedded or all(message.type == "ai" for message in messages)):
        update["messages"] = Overwrite([])  # type: ignore[typeddict-item]
    return update
