"""The graph's channels."""

from typing import Annotated, Any, cast

from langchain_core.messages import AnyMessage, BaseMessage
from langgraph.channels import EphemeralValue, UntrackedValue
from langgraph.graph.message import add_messages
from typing_extensions import TypedDict

from tactful.state.decision import Decision
from tactful.state.history import HISTORY_LINES
from tactful.state.intake import as_message
from tactful.state.memory import RECENT_IDS, Memory, joined, remember
from tactful.state.turn import Turn, note


def recent_messages(kept: list[AnyMessage], new: Any) -> list[AnyMessage]:
    """`add_messages`, capped, but with room for an input of many new messages."""
    incoming = _not_resent(kept, [*map(as_message, new if isinstance(new, list) else [new])])
    merged = cast(list[AnyMessage], add_messages([*kept], [*incoming]))
    return merged[-min(max(HISTORY_LINES, len(merged) - len(kept) + 1), RECENT_IDS) :]


def _not_resent(kept: list[AnyMessage], incoming: list[BaseMessage]) -> list[BaseMessage]:
    """A client that sends its whole list again brings back neither what the cap let go, nor its lines with no id."""
    ids = {message.id for message in kept}
    known = [index for index, message in enumerate(incoming) if message.id in ids]
    if not known:
        return incoming
    start = known[0] if len(kept) >= HISTORY_LINES and len(known) > 1 else 0
    return [message for message in incoming[start : known[-1]] if message.id] + incoming[known[-1] :]


class Input(TypedDict, total=False):
    """One of: a log line, a wake-up time, or chat messages."""

    messages: Annotated[list[AnyMessage], recent_messages]
    message: Annotated[dict[str, Any], EphemeralValue]
    wake: Annotated[str, EphemeralValue]


class Output(TypedDict, total=False):
    messages: Annotated[list[AnyMessage], recent_messages]
    decision: Decision


class Working(TypedDict, total=False):
    """The channels that do not depend on how the graph is used."""

    inbox: Annotated[list[Any], UntrackedValue]
    """The events and wake-up times of this input that are still to be taken. It lasts for one run."""
    turn: Annotated[Turn, note]
    memory: Annotated[Memory, remember]
    decision: Decision


class State(Input, Working, total=False):
    """What a node sees, and what it returns a part of."""


def applied(state: State, update: State) -> State:
    """The state as the next node would see it."""
    return state | {
        "turn": note(state["turn"], update.get("turn", {})),
        "memory": remember(state["memory"], update.get("memory", {})),
    }


def combine(*updates: State) -> State:
    """Several updates as one."""
    whole: State = {"turn": {}}
    for update in updates:
        whole |= update | {"turn": note(whole["turn"], update.get("turn", {}))} | _both_changes(whole, update)
    return whole


def _both_changes(first: State, second: State) -> State:
    if "memory" not in first or "memory" not in second:
        return {}
    return {"memory": joined(first["memory"], second["memory"])}
