"""Event in, decision out, wake later: the loop that replay, the terminal chat and the runner share.

The caller keeps each chat's memory, so that it can store a turn and what the turn sends in one transaction.
"""

from datetime import datetime
from functools import cache
from typing import Annotated, Any, NamedTuple

from langchain_core.runnables import RunnableConfig
from langgraph.channels import UntrackedValue
from langgraph.graph import StateGraph
from typing_extensions import TypedDict

from tactful.graph import Graph, wire
from tactful.setup import Setup
from tactful.state.decision import Decision
from tactful.state.event import Event, iso
from tactful.state.memory import Memory
from tactful.state.schema import MemoryChannel, Working


class Outcome(NamedTuple):
    decision: Decision
    memory: Memory

    @property
    def wake_at(self) -> float | None:
        wake_at = self.decision["wake_at"]
        return datetime.fromisoformat(wake_at).timestamp() if wake_at else None


def decide(setup: Setup, memory: Memory | None, cause: Event | float) -> Outcome:
    """Run one event, or a wake-up at a time, through the graph. `memory` is left as it was."""
    return Outcome(**_graph().invoke(_input(memory, cause), _config(setup), version="v2").value)


async def adecide(setup: Setup, memory: Memory | None, cause: Event | float) -> Outcome:
    return Outcome(**(await _graph().ainvoke(_input(memory, cause), _config(setup), version="v2")).value)


class _Given(TypedDict, total=False):
    message: Annotated[Event, UntrackedValue]
    wake: Annotated[str, UntrackedValue]
    memory: MemoryChannel


class _Returned(TypedDict):
    decision: Decision
    memory: MemoryChannel


class _State(_Given, Working, total=False):
    pass


@cache
def _graph() -> Graph:
    builder = StateGraph(_State, input_schema=_Given, output_schema=_Returned)
    return wire(builder, lambda config: config["configurable"]["tactful"]).compile(checkpointer=False, name="tactful")


def _input(memory: Memory | None, cause: Event | float) -> dict[str, Any]:
    return {"memory": memory or {}} | ({"message": cause} if isinstance(cause, Event) else {"wake": iso(cause)})


def _config(setup: Setup) -> RunnableConfig:
    return {"configurable": {"tactful": setup}}
