"""Runs one plain function as a node or a router, under both `invoke` and `ainvoke`.

LangGraph would send a sync function to a thread pool under `ainvoke`, which costs more than the function does.
"""

import asyncio
from collections.abc import Callable, Generator
from typing import Any

from langchain_core.runnables import Runnable, RunnableConfig

from tactful.model import Asking
from tactful.setup import Setup
from tactful.state.schema import State
from tactful.state.turn import note
from tactful.tracing import label_run

SetupOf = Callable[[RunnableConfig], Setup]


class Node(Runnable[State, State]):
    """A function of the state and the set-up. One that yields model calls is sent their answers."""

    def __init__(self, function: Callable[[State, Setup], State | Asking[State]], setup_of: SetupOf) -> None:
        self.name = function.__name__
        self._function, self._setup_of = function, setup_of

    def invoke(self, input: State, config: RunnableConfig | None = None, **_: Any) -> State:
        result = self._function(input, self._setup_of(config or {}))
        if isinstance(result, Generator):
            try:
                call = next(result)
                while True:
                    call = result.send(call.run(config or {}))
            except StopIteration as done:
                return self._signed(done.value, config or {})
        return self._signed(result, config or {})

    async def ainvoke(self, input: State, config: RunnableConfig | None = None, **_: Any) -> State:
        setup = self._setup_of(config or {})
        result = await asyncio.to_thread(self._function, input, setup) if setup.blocks else self._function(input, setup)
        if isinstance(result, Generator):
            try:
                call = next(result)
                while True:
                    call = result.send(await call.arun(config or {}))
            except StopIteration as done:
                return self._signed(done.value, config or {})
        return self._signed(result, config or {})

    def _signed(self, update: State, config: RunnableConfig) -> State:
        if "decision" in update:
            label_run(config, update["decision"])
        return {**update, "turn": note(update.get("turn", {}), {"path": [self.get_name()]})}


class Router(Runnable[State, str]):
    """A function of the state and the set-up that names an edge."""

    def __init__(self, function: Callable[[State, Setup], str], setup_of: SetupOf) -> None:
        self.name = function.__name__
        self._function, self._setup_of = function, setup_of

    def invoke(self, input: State, config: RunnableConfig | None = None, **_: Any) -> str:
        return self._function(input, self._setup_of(config or {}))

    async def ainvoke(self, input: State, config: RunnableConfig | None = None, **_: Any) -> str:
        return self.invoke(input, config)
