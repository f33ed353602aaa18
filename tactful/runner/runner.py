"""The front door: events go in, and `send` is called."""

import asyncio
import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self
from uuid import uuid4

from langchain_core.embeddings import Embeddings
from langchain_core.language_models import BaseChatModel

from tactful.errors import TactfulError
from tactful.model import Model
from tactful.model.named import named_model
from tactful.persona import Persona
from tactful.runner.allowance import CALLS_IN_ALL, CALLS_PER_PERSON, Allowance
from tactful.runner.attendant import Attendant
from tactful.runner.chat import Move
from tactful.runner.opening import open_store
from tactful.runner.sending import Send, Typing
from tactful.runner.store import Clock, Store
from tactful.runner.tables import Tables
from tactful.setup import Setup
from tactful.state.decision import Decision
from tactful.state.event import Event, seconds


class Runner:
    """Runs the persona in any number of chats, for as long as its `async with` block lasts.

    `model` is a LangChain chat model or a model's name. `database` is a SQLite file (by default, in the user's data
    folder) or a `postgresql://` URL. The caps count model calls in a UTC day, and None lifts one. Without `waits`, a
    reply is written at once. `on_decision` sees each decision once it is stored.
    """

    def __init__(
        self,
        send: Send,
        persona: Persona | None = None,
        model: BaseChatModel | Model | str | None = None,
        database: str | Path | None = None,
        *,
        typing: Typing | None = None,
        calls_per_person: int | None = CALLS_PER_PERSON,
        calls_in_all: int | None = CALLS_IN_ALL,
        embeddings: Embeddings | None = None,
        waits: bool = True,
        on_decision: Callable[[Decision], object] | None = None,
        clock: Clock = time.time,
    ) -> None:
        if not callable(send):
            raise TactfulError(f"send must be an async function, not {type(send).__name__}")
        self._allowance = Allowance(calls_per_person, calls_in_all, clock)
        setup = Setup.of(persona, named_model(model) if isinstance(model, str) else model, embeddings, waits=waits)
        self._setup = replace(setup, allowance=self._allowance.take)
        self._send, self._typing, self._on_decision = send, typing, on_decision
        self._database, self._clock = database, clock
        self._attendant: Attendant | None = None

    async def __aenter__(self) -> Self:
        store = await open_store(self._database)
        attendant = Attendant(
            store, self._setup, self._allowance, self._send, self._typing, self._on_decision, self._clock
        )
        try:
            await store.serve(attendant.attend, self._clock)
        except BaseException:
            await store.aclose()
            raise
        self._attendant = attendant
        return self

    async def __aexit__(self, *_: object) -> None:
        """Let the turns and sends in flight finish. Everything else stays in the database for the next start."""
        if self._attendant:
            self._attendant.stopping = True
            try:
                await asyncio.shield(self._store.aclose())
            finally:
                self._attendant = None

    async def submit(self, event: Event | Mapping[str, Any]) -> None:
        """Accept a message or a reaction. Once this returns, no crash can lose it. A repeated id is ignored."""
        stamped = self._stamped(Event.of(event))
        _check_names(stamped.chat, stamped.person)
        await self._store.append(lambda tables: tables.post(stamped.chat, stamped))

    async def move(self, old_chat: str, new_chat: str) -> None:
        """The chat goes on under a new name, with its memory and what it owes. `send` may call this."""
        move = Move(str(old_chat), str(new_chat))
        _check_names(*move)
        if move.old != move.new:
            await self._store.append(lambda tables: tables.post_move(move))

    async def leave(self, chat: str) -> None:
        """Drop all that is unread, held or unsent in a chat. Its memory stays, in case the persona is let back in."""
        name = str(chat)
        _check_names(name)

        def leave(tables: Tables) -> None:
            tables.discard(name, lambda _: True)
            tables.change(name, lambda chat: replace(chat, memory=chat.memory | {"held": {}}, outbox=[]))

        await self._store.append(leave)

    async def settle(self) -> None:
        """Wait until all that was submitted is decided and all that is due is sent. Later replies stay held."""
        await self._store.settle()

    @property
    def _store(self) -> Store:
        if not self._attendant:
            raise TactfulError("the runner is not running: use it inside `async with Runner(...) as runner`")
        return self._attendant.store

    def _stamped(self, event: Event) -> Event:
        """A chat's clock never runs backwards, so one time from the future would stop it until then."""
        now, persona = self._clock(), self._setup.persona
        stamps: dict[str, object] = {"id": event.id or uuid4().hex}
        # The persona's own line with no time is the host's wording of a brief, and takes that reply's time.
        if event.at or not event.is_by(persona):
            at = min(seconds(event.at, persona.timezone), now) if event.at else now
            stamps["at"] = datetime.fromtimestamp(at, UTC)
        return event.model_copy(update=stamps)


def _check_names(*names: str) -> None:
    for name in names:
        if not name or "\0" in name:
            raise TactfulError(f"{name!r} cannot name a chat or a person: it is empty, or has a NUL character")
