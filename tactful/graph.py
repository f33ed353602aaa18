"""The wiring and the routers."""

from collections.abc import Callable, Hashable
from typing import Any

from langchain_core.embeddings import Embeddings
from langchain_core.language_models import BaseChatModel
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Checkpointer

from tactful.nodes import NODES
from tactful.persona import Persona
from tactful.rules.holding import next_due
from tactful.rules.restraint import cooldown_ends
from tactful.setup import Setup
from tactful.state.schema import Input, Output, State
from tactful.step import Node, Router, SetupOf

Graph = CompiledStateGraph[Any, Any, Any, Any]


def after_parse(state: State, setup: Setup) -> str:
    edges = {"message": "a message", "wake": "a wake-up", "duplicate": "seen before"}
    return edges.get(state["turn"]["kind"], "needs no answer")


def after_constraints(state: State, setup: Setup) -> str:
    return "crisis" if state["turn"].get("crisis") else after_gate(state, setup)


def after_gate(state: State, setup: Setup) -> str:
    return "stop" if "action" in state["turn"] else "pass"


def after_importance(state: State, setup: Setup) -> str:
    turn, thresholds = state["turn"], setup.persona.thresholds
    if turn["score"] >= thresholds.respond or turn["cue"]:
        return "< 0.3, or restraint" if "restraint" in turn else "≥ 0.5, or an exit cue"
    return "≥ 0.3" if turn["score"] >= thresholds.react else "< 0.3, or restraint"


def after_perception(state: State, setup: Setup) -> str:
    turn = state["turn"]
    if turn["action"] == "end_session":
        return "hard exit"
    return "reply now" if turn["action"] == "respond" and not turn.get("waits") else "silence, or not yet due"


def after_evolve(state: State, setup: Setup) -> str:
    """Go round again for the rest of the input and, where nothing can wake the graph, for what has fallen due."""
    turn, memory = state["turn"], state["memory"]
    overdue = not setup.waits and next_due(memory, turn["now"]) and turn["now"] >= cooldown_ends(memory)
    return "more" if state.get("inbox") or overdue else "done"


ROUTES: dict[str, tuple[Callable[[State, Setup], str], dict[Hashable, str]]] = {
    "parse": (
        after_parse,
        {"a message": "constraints", "a wake-up": "resume", "needs no answer": "evolve", "seen before": END},
    ),
    "resume": (after_gate, {"pass": "time", "stop": "evolve"}),
    "constraints": (after_constraints, {"pass": "time", "stop": "evolve", "crisis": "generation"}),
    "time": (after_gate, {"pass": "cooldown", "stop": "evolve"}),
    "cooldown": (after_gate, {"pass": "importance", "stop": "evolve"}),
    "importance": (
        after_importance,
        {"≥ 0.5, or an exit cue": "perception", "≥ 0.3": "react", "< 0.3, or restraint": "evolve"},
    ),
    "perception": (
        after_perception,
        {"reply now": "council", "hard exit": "end_session", "silence, or not yet due": "evolve"},
    ),
    "evolve": (after_evolve, {"done": END, "more": "parse"}),
}
EDGES = (
    (START, "parse"),
    ("council", "generation"),
    ("generation", "evolve"),
    ("react", "evolve"),
    ("end_session", END),
)


def wire(builder: StateGraph[Any, Any, Any, Any], setup_of: SetupOf) -> StateGraph[Any, Any, Any, Any]:
    """Add the nodes and edges to a builder, whose schemas say how the graph is used."""
    for node in NODES:
        builder.add_node(node.__name__, Node(node, setup_of))
    for source, (router, edges) in ROUTES.items():
        builder.add_conditional_edges(source, Router(router, setup_of), edges)
    for source, target in EDGES:
        builder.add_edge(source, target)
    return builder


def build_graph(
    persona: Persona | None = None,
    model: BaseChatModel | None = None,
    checkpointer: Checkpointer = None,
    *,
    waits: bool = False,
    embeddings: Embeddings | None = None,
) -> Graph:
    """The compiled graph. Use one thread per chat.

    A reply is written at once, and `send_at` is advice. With `waits`, it is held until it is due: the caller must
    then send `{"wake": time}` at each decision's `wake_at`.
    """
    setup = Setup.of(persona, model, embeddings, waits=waits)
    builder = StateGraph(State, input_schema=Input, output_schema=Output)
    return wire(builder, lambda _: setup).compile(checkpointer, name="tactful")
