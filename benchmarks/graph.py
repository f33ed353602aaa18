"""One ignored message through the graph, against the same path with empty nodes, in each call mode."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from itertools import cycle, pairwise
from pathlib import Path
from statistics import median
from time import process_time
from typing import Annotated, Any, cast

from langchain_core.messages import HumanMessage
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import END, START, StateGraph
from langgraph.types import Checkpointer
from typing_extensions import TypedDict

import tactful
from benchmarks.chats import groups, on_corpora
from tactful.graph import Graph
from tactful.loop import decide
from tactful.setup import Setup
from tactful.state.event import Event
from tactful.state.history import HISTORY_LINES

PATH = ("parse", "constraints", "time", "cooldown", "importance", "evolve")
PERSONA = tactful.Persona(name="Mira", interests=["travel"], banned_topics=["politics"], only_when_addressed=True)
LARGE_CHARS, LARGE_MESSAGES = 100_000, 30
HOST_TURNS = 100

Run = Callable[[Event], Awaitable[Any]]


class Window(TypedDict, total=False):
    message: Annotated[list[Any], lambda kept, new: [*kept, new][-HISTORY_LINES:]]


def empty_graph(checkpointer: Checkpointer, asynchronous: bool) -> Graph:
    """Nodes that do nothing, joined by conditional edges, over a window of recent messages."""

    def nothing(state: Window) -> Window:
        return {}

    async def anothing(state: Window) -> Window:
        return {}

    async def aonward(state: Window) -> bool:
        return True

    builder: StateGraph[Any, Any, Any, Any] = StateGraph(Window)
    builder.add_edge(START, PATH[0])
    for name, following in pairwise((*PATH, END)):
        builder.add_node(name, cast(Any, anothing if asynchronous else nothing))
        builder.add_conditional_edges(name, aonward if asynchronous else lambda state: True, {True: following})
    return builder.compile(checkpointer)


def _thread(event: Event) -> RunnableConfig:
    return {"configurable": {"thread_id": event.chat}}


def _invoking(graph: Graph, asynchronous: bool) -> Run:
    async def run(event: Event) -> Any:
        given = {"message": event.model_dump(mode="json", exclude_unset=True)}
        if asynchronous:
            return await graph.ainvoke(given, _thread(event), durability="exit")
        return graph.invoke(given, _thread(event), durability="exit")

    return run


def _deciding() -> tuple[Run, Run]:
    setup, empty, memories = Setup.of(PERSONA, waits=True), empty_graph(None, False), dict[str, Any]()

    async def ours(event: Event) -> None:
        memories[event.chat] = decide(setup, memories.get(event.chat), event).memory

    async def theirs(event: Event) -> None:
        empty.invoke({"message": event})

    return ours, theirs


def _hosting(node: Graph) -> Run:
    builder = StateGraph(tactful.GateState).add_node("gate", node).add_edge(START, "gate")
    host = builder.compile(InMemorySaver())

    async def run(event: Event) -> Any:
        fields = {"tactful": {"at": str(event.at)}}
        given: Any = {"messages": [HumanMessage(event.text, name=event.author, additional_kwargs=fields)]}
        return host.invoke(given, _thread(event), durability="exit")

    return run


async def compare(label: str, ours: Run, theirs: Run, events: Sequence[Event]) -> None:
    """The two take turns, so that both meet the same machine."""
    spent: tuple[list[float], list[float]] = ([], [])
    for event in events:
        for run, times in zip((ours, theirs), spent, strict=True):
            start = process_time()
            await run(event)
            times.append(process_time() - start)
    mine, empty = map(median, spent)
    print(f"{label}: {mine * 1000:.2f} ms against {empty * 1000:.2f} ms ({mine / empty:.2f}x)")


async def _run(corpora: Path) -> None:
    logs = list(groups(corpora, "irc_ubuntu"))
    real = [event for events in logs for event in events]
    prose = " ".join(event.text for event in real)
    large = [
        event.model_copy(update={"chat": "large", "text": prose[index * 1000 :][:LARGE_CHARS]})
        for index, event in zip(range(LARGE_MESSAGES), cycle(real))
    ]
    for size, events in (("real messages", real), ("100 KB messages", large)):
        await compare(f"no checkpointer (replay, runner), {size}", *_deciding(), events)
        for mode, asynchronous in (("invoke", False), ("ainvoke", True)):
            ours = _invoking(tactful.build_graph(PERSONA, checkpointer=InMemorySaver()), asynchronous)
            theirs = _invoking(empty_graph(InMemorySaver(), asynchronous), asynchronous)
            await compare(f"{mode}, {size}", ours, theirs, events)
    hosted = [event for events in logs for event in events[:HOST_TURNS]]
    gate, empty = tactful.subgraph(PERSONA, write=False), empty_graph(True, False)
    await compare("subgraph, real messages", _hosting(gate), _hosting(empty), hosted)


def main(corpora: Path) -> None:
    asyncio.run(_run(corpora))


if __name__ == "__main__":
    on_corpora(main)
