"""A LangGraph agent that knows when to speak, when to stay quiet and when to say goodbye."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tactful.embedding import GateState, route, subgraph
    from tactful.errors import TactfulError
    from tactful.graph import build_graph
    from tactful.persona import Persona
    from tactful.runner import Outgoing, RetryLater, Runner, Undeliverable
    from tactful.state.decision import Decision
    from tactful.state.event import Event

__all__ = [
    "Decision",
    "Event",
    "GateState",
    "Outgoing",
    "Persona",
    "RetryLater",
    "Runner",
    "TactfulError",
    "Undeliverable",
    "build_graph",
    "route",
    "subgraph",
]

# Loaded on first use: LangGraph takes over a second to import, and `tactful --help` must not wait for it.
_HOMES = {
    "Decision": "tactful.state.decision",
    "Event": "tactful.state.event",
    "GateState": "tactful.embedding",
    "Outgoing": "tactful.runner",
    "Persona": "tactful.persona",
    "RetryLater": "tactful.runner",
    "Runner": "tactful.runner",
    "TactfulError": "tactful.errors",
    "Undeliverable": "tactful.runner",
    "build_graph": "tactful.graph",
    "route": "tactful.embedding",
    "subgraph": "tactful.embedding",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'tactful' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
