"""The graph's channels."""

from typing import Annotated, Any, cast

from langchain_core.messages import AnyMessage, BaseMessage
from langgraph.channels import EphemeralValue, UntrackedValue
from langgraph.graph.message import add_messages
from typing_extensions import TypedDict

from tactful.state.channels import Folding
from tactful.state.decision import Decision
from tactful.state.history import HISTORY_LINES
from tactful.state.intake import as_message
from tactful.state.memory import RECENT_IDS, Memory, joined, remember
from tactful.state.turn import Turn, note

TurnChannel = Annotated[Turn, Folding(Turn, note)]
MemoryChannel = Annotated[Memory, Folding(Memory, remember)]


def recent_messages(kept: list[AnyMessage], new: Any) -> list[AnyMessage]:
    """`add_messages`, capped, but with room for an input of many new messages."""
    incoming = _not_resent(kept, [*map(as_message, new if isinstance(new, list) else [new])])
    merged = cast(list[AnyMessage], add_messages(cast(Any, kept), cast(Any, incoming)))
    return merged[-min(max(HISTORY_LINES, len(merged) - len(kept) + 1), RECENT_IDS) :]


def _not_resent(kept: list[AnyMessage], incoming: list[BaseMessage]) -> list[BaseMessage]:
    """A client that sends its whole list again repeats nothing, and does not bring back what the cap let go."""
    if len(incoming) > len(kept) and any(message.type == "ai" for message in kept):
        # By wording, because a client that keeps only roles and texts has no ids to send.
        old, new = ([(message.type, message.content) for message in part] for part in (kept, incoming))
        for end in range(len(new), len(old) - 1, -1):
            if new[end - len(old) : end] == old:
                return incoming[end:]
    ids = {message.id for message in kept}
    known = [index for index, message in enumerate(incoming) if message.id in ids]
    return incoming[known[0] :] if len(kept) >= HISTORY_LINES and len(known) > 1 else incoming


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
    turn: TurnChannel
    memory: MemoryChannel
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
