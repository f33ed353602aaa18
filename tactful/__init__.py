"""A LangGraph agent that knows when to speak, when to stay quiet and when to say goodbye."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tactful.errors import TactfulError
    from tactful.graph import build_graph
    from tactful.persona import Persona
    from tactful.state.decision import Decision
    from tactful.state.event import Event

__all__ = ["Decision", "Event", "Persona", "TactfulError", "build_graph"]

# Loaded on first use: LangGraph takes over a second to import, and `tactful --help` must not wait for it.
_HOMES = {
    "Decision": "tactful.state.decision",
    "Event": "tactful.state.event",
    "Persona": "tactful.persona",
    "TactfulError": "tactful.errors",
    "build_graph": "tactful.graph",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'tactful' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
