"""The graph's channels."""

from typing import Annotated, Any, cast

from langchain_core.messages import AnyMessage, convert_to_messages
from langgraph.channels import EphemeralValue, UntrackedValue
from langgraph.graph.message import add_messages
from typing_extensions import TypedDict

from tactful.state.decision import Decision
from tactful.state.history import HISTORY_LINES
from tactful.state.memory import Memory, joined, remember
from tactful.state.turn import Turn, note


def recent_messages(kept: list[AnyMessage], new: Any) -> list[AnyMessage]:
    """`add_messages`, capped."""
    incoming = convert_to_messages(new if isinstance(new, list) else [new])
    ids = [message.id for message in incoming]
    if kept and kept[0].id in ids:
        # A client that sends its whole list again must not bring back what the cap let go.
        incoming = incoming[ids.index(kept[0].id) :]
    merged = cast(list[AnyMessage], add_messages([*kept], [*incoming]))
    return merged[-max(HISTORY_LINES, len(merged) - len(kept)) :]


class Input(TypedDict, total=False):
    """One of: a log line, a wake-up time, or chat messages."""

    messages: Annotated[list[AnyMessage], recent_messages]
    message: Annotated[dict[str, Any], EphemeralValue]
    wake: Annotated[str, EphemeralValue]


class Output(TypedDict, total=False):
    messages: Annotated[list[AnyMessage], recent_messages]
    decision: Decision


class State(Input, total=False):
    inbox: Annotated[list[Any], UntrackedValue]
    """The events and wake-up times of this input that are still to be taken. It lasts for one run."""
    turn: Annotated[Turn, note]
    memory: Annotated[Memory, remember]
    decision: Decision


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
