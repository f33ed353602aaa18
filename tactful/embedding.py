"""Tactful as a node of another graph: a gate in front of its agent, or the writer of its replies."""

import warnings
from functools import cache
from typing import Annotated, Any, Literal

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AnyMessage
from langchain_core.runnables import RunnableConfig
from langgraph.channels import UntrackedValue
from langgraph.constants import CONFIG_KEY_CHECKPOINTER
from langgraph.graph import StateGraph
from langgraph.graph.message import add_messages
from typing_extensions import TypedDict

from tactful.errors import TactfulError
from tactful.graph import Graph, wire
from tactful.persona import Persona
from tactful.setup import Setup
from tactful.state.decision import Decision
from tactful.state.intake import SENT_ID_PREFIX
from tactful.state.schema import Working

NO_CHECKPOINTER = (
    "Tactful's host graph has no checkpointer, so every turn starts from nothing: sessions, limits, pauses and held "
    "replies are forgotten. Compile the host with a checkpointer, and give each chat its own thread_id."
)


class _Decided(TypedDict):
    decision: Decision


class GateState(_Decided):
    """The state of a host graph. Subclass it to add keys of your own."""

    messages: Annotated[list[AnyMessage], add_messages]
    wake: Annotated[str, UntrackedValue]
    """Input only: "now", or a time. Takes up the replies that have fallen due."""


def subgraph(persona: Persona | None = None, model: BaseChatModel | None = None, write: bool = True) -> Graph:
    """A graph for `add_node`. It reads the host's `messages`, and returns `decision` and only its own new messages.

    With `write=False` the host's agent writes the replies from `decision["brief"]`, and the default role is assistant.
    """
    persona = persona or Persona()
    if not write and "role" not in persona.model_fields_set:
        persona = persona.but(role="assistant")
    setup = Setup.of(persona, model, writes=write, embedded=True)
    warn_once = cache(lambda: warnings.warn(NO_CHECKPOINTER, RuntimeWarning, stacklevel=1))

    def setup_of(config: RunnableConfig) -> Setup:
        if not config["configurable"].get(CONFIG_KEY_CHECKPOINTER):
            warn_once()
        return setup

    builder = StateGraph(_State, input_schema=_Input, output_schema=_Output)
    return wire(builder, setup_of).compile(checkpointer=True, name="tactful")


# LangGraph adds a router's annotated keys to the host's state: naming `messages` would clash with its own reducer.
def route(state: _Decided) -> Literal["agent", "done"]:
    """Whether the agent is to write from the brief. After silence, or a text that is already out, it is not."""
    if "decision" not in state:
        raise TactfulError("route found no decision: put it on the edges that leave tactful.subgraph")
    sent = state["decision"]["sent"]
    return "agent" if sent and sent["kind"] == "reply" and sent["text"] is None else "done"


def _lent_or_said(kept: list[Any], new: Any) -> list[Any]:
    """A reply is added. The host's list replaces whatever the last turn left, and is neither capped nor given ids."""
    items = list(new) if isinstance(new, list) else [new]
    is_reply = len(items) == 1 and str(getattr(items[0], "id", "")).startswith(SENT_ID_PREFIX)
    return kept + items if is_reply else items


class _Input(TypedDict, total=False):
    messages: Annotated[list[AnyMessage], _lent_or_said]
    wake: Annotated[str, UntrackedValue]


class _Output(_Decided):
    messages: Annotated[list[AnyMessage], _lent_or_said]


class _State(_Input, Working, total=False):
    pass
