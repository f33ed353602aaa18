"""The graph as `langgraph dev` and Studio serve it: set up by each run's context, and able to wake itself."""

import asyncio
import json
import math
import os
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from copy import copy
from datetime import datetime
from difflib import get_close_matches
from functools import lru_cache
from typing import Annotated, Any

from langchain_core.messages import AIMessage, AnyMessage
from langchain_core.runnables import RunnableConfig
from langgraph.channels import EphemeralValue
from langgraph.graph import StateGraph
from langgraph_sdk import get_client
from langgraph_sdk.runtime import ServerRuntime
from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model
from typing_extensions import TypedDict

from tactful.errors import TactfulError, explain
from tactful.graph import Graph, wire
from tactful.model import Asking
from tactful.model.named import named_model
from tactful.nodes import generation as writing
from tactful.persona import Persona
from tactful.setup import Setup
from tactful.state.event import Event
from tactful.state.intake import wall_clock
from tactful.state.schema import Output, State, TurnChannel, recent_messages
from tactful.step import Node

CACHED_CONTEXTS = 64
TYPO_LIKENESS = 0.8
PENDING_RUNS = 1000
WAKE_KEY = "tactful_wake_at"
NO_MODEL = (
    "(It would reply here, from the decision's brief, but no model is named. Fill in `model` in the context or set "
    "TACTFUL_MODEL, and give the server OPENAI_API_KEY, or OPENAI_BASE_URL for a local model.)"
)

Factory = Callable[[RunnableConfig, ServerRuntime[Any]], AbstractAsyncContextManager[Graph]]


class Options(BaseModel):
    """The part of the context that is not the persona."""

    model: str | None = Field(None, description="The model that writes replies. Left empty, TACTFUL_MODEL, or none.")
    self_schedule: bool = Field(False, description="Hold replies until they are due, and wake the thread to send them.")


class Input(TypedDict, total=False):
    """One of: chat messages, a log line, or a wake-up time."""

    messages: Annotated[list[AnyMessage], recent_messages]
    message: Annotated[Event, EphemeralValue]
    wake: Annotated[str, Field(description='A time such as "2026-03-02T12:00:00Z", or "now".'), EphemeralValue]


class Shown(Output, total=False):
    """The server streams only the output's keys of each node's update."""

    turn: TurnChannel


def serve(persona: Persona) -> Factory:
    """A graph factory to name in langgraph.json. A run's context may change any key of `persona`."""
    form = _form(persona)

    @lru_cache(CACHED_CONTEXTS)
    def prepared(context: str) -> tuple[Graph, bool]:
        setup = _setup(persona, json.loads(context))
        return _compiled(setup, form), setup.waits

    # For drawing and for reading state, which must work whatever is wrong with the model's settings.
    plain = _compiled(Setup.of(persona), form)

    @asynccontextmanager
    async def graph(config: RunnableConfig, runtime: ServerRuntime[Any]) -> AsyncIterator[Graph]:
        if not (run := runtime.execution_runtime):
            yield plain
            return
        context = _own_keys(run.context or {}, form)
        # Setting up reads files, which the server forbids on its event loop.
        compiled, waits = await asyncio.to_thread(prepared, json.dumps(context, sort_keys=True))
        yield compiled
        if waits:
            await _schedule_wake(config["configurable"], context)

    return graph


def _form(persona: Persona) -> type[BaseModel]:
    """The options and the persona's keys side by side, as Studio's form, filled in from `persona`."""
    fields: dict[str, Any] = {}
    for key, field in (Options.model_fields | Persona.model_fields).items():
        field = copy(field)
        if key in persona.model_fields_set:
            field.default, field.default_factory = getattr(persona, key), None
        fields[key] = (field.annotation, field)
    return create_model("Context", __base__=_Form, **fields)


class _Form(BaseModel):
    model_config = ConfigDict(title="Context")

    def __init__(self, **_: Any) -> None:
        """LangGraph builds one for each run. `_setup` has already checked the context, with better messages."""


def _own_keys(context: dict[str, Any], form: type[BaseModel]) -> dict[str, Any]:
    """Clients add keys of their own, so only one that looks like a slip for ours is refused."""
    for key in context.keys() - form.model_fields.keys():
        if close := get_close_matches(key, form.model_fields, n=1, cutoff=TYPO_LIKENESS):
            raise TactfulError(f"context: unknown key {key!r} (did you mean {close[0]!r}?)")
    return {key: value for key, value in context.items() if key in form.model_fields}


def _setup(persona: Persona, context: dict[str, Any]) -> Setup:
    """A field that is sent empty goes back to its built-in default."""
    merged = persona.model_dump(exclude_unset=True) | context
    keys = {key: value for key, value in merged.items() if value not in (None, "")}
    try:
        options = Options.model_validate({key: keys.pop(key) for key in Options.model_fields if key in keys})
    except ValidationError as error:
        raise TactfulError(f"context: {explain(error, Options)}") from None
    return Setup.of(Persona.of(keys, "context"), _model(options.model), waits=options.self_schedule)


# Contexts that name the same model share its limit on calls in flight.
_model = lru_cache(CACHED_CONTEXTS)(named_model)


def _compiled(setup: Setup, form: type[BaseModel]) -> Graph:
    builder = wire(StateGraph(State, form, input_schema=Input, output_schema=Shown), lambda _: setup)
    builder.nodes["generation"].runnable = Node(generation, lambda _: setup)
    return builder.compile(name="tactful")


def generation(state: State, setup: Setup) -> Asking[State]:
    """A reply that no model wrote would leave Studio's chat blank, so a note stands in for it."""
    update = yield from writing.generation(state, setup)
    sent = update["turn"].get("sent")
    if sent and not sent["text"]:
        # Under the reply's id, so that it is never read as the persona's speech.
        update["messages"] = [AIMessage(NO_MODEL, id=sent["id"])]
    return update


async def _schedule_wake(run: dict[str, Any], context: dict[str, Any]) -> None:
    """Leave the thread with one pending wake-up if it holds a reply, and with none if it does not."""
    client, thread = get_client(), str(run["thread_id"])
    state: Any = await client.threads.get_state(thread)
    wake_at = state["values"].get("decision", {}).get("wake_at")
    for pending in await client.runs.list(thread, status="pending", limit=PENDING_RUNS):
        if WAKE_KEY in (pending["metadata"] or {}):
            await client.runs.cancel(thread, pending["run_id"], action="rollback")
    if wake_at:
        await client.runs.create(
            thread,
            run["assistant_id"],
            input={"wake": "now"},
            context=context,
            metadata={WAKE_KEY: wake_at},
            after_seconds=max(math.ceil(datetime.fromisoformat(wake_at).timestamp() - wall_clock()), 0),
            multitask_strategy="enqueue",
        )


graph = serve(Persona.load(file) if (file := os.environ.get("TACTFUL_PERSONA")) else Persona())
