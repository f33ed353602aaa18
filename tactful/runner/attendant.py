"""Does what one chat has to do, a stored step at a time: send, then read, then wake."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from tactful.errors import TactfulError
from tactful.runner import outbox
from tactful.runner.allowance import Allowance
from tactful.runner.chat import Chat, Inbox, Move
from tactful.runner.delivery import deliver
from tactful.runner.moving import moved
from tactful.runner.sending import Send, Typing
from tactful.runner.store import Clock, Store, Work
from tactful.runner.tables import Outdated, Tables, day_of
from tactful.runner.turns import CATCH_UP_SECONDS, LATE_SECONDS, Turns, located
from tactful.setup import Setup
from tactful.state.decision import Decision
from tactful.state.event import Event

EVENTS_PER_STEP = 20
STORAGE_RETRY_SECONDS = 1
COMPLAINT_SECONDS = 60

log = logging.getLogger("tactful")


@dataclass
class Attendant:
    store: Store
    setup: Setup
    allowance: Allowance
    send: Send
    typing: Typing | None
    on_decision: Callable[[Decision], object] | None
    clock: Clock
    stopping: bool = False

    def __post_init__(self) -> None:
        self._started_at, self._complained_at = self.clock(), 0.0
        self._beginning = asyncio.Lock()

    async def attend(self, name: str) -> None:
        """Never raises: what a failed step leaves undone is still in the database, and is due again."""
        try:
            while not self.stopping:
                with suppress(Outdated):
                    if not await self._step(name):
                        return
        except Exception as error:
            self._complain(name, error)

    async def _step(self, name: str) -> bool:
        """Whether there was anything to do."""
        day = day_of(self.clock())
        chat, inbox, calls = await self.store.read(partial(self._load, name, day))
        self.allowance.learn(day, calls)
        now = self.clock()
        number, first = next(iter(inbox.items()), (0, None))
        if isinstance(first, Move):
            if first.old != name:
                return False
            await self._keep(name, partial(_move, number, first))
        elif parcel := outbox.next_due(chat, now):
            await self._keep(name, await deliver(name, parcel, self.send, self.clock))
        elif inbox or self._should_wake(chat, now):
            await self._take_turns(Turns(chat, self.setup, self.typing, now), inbox)
        else:
            return False
        return True

    def _should_wake(self, chat: Chat, now: float) -> bool:
        """What fell due long before a start waits a moment for the platform's backlog."""
        due = outbox.reply_at(chat)
        if due is None or due > now:
            return False
        return due > self._started_at - LATE_SECONDS or now >= self._started_at + CATCH_UP_SECONDS

    def _load(self, name: str, day: int, tables: Tables) -> tuple[Chat, Inbox, dict[str, int]]:
        chat, inbox = tables.chat(name), tables.inbox(name, EVENTS_PER_STEP)
        people = {*chat.memory["held"], *(event.person for event in inbox.values() if isinstance(event, Event))}
        return chat, inbox, tables.calls(day, people) if self.setup.model and people else {}

    async def _take_turns(self, turns: Turns, inbox: Inbox) -> None:
        """A reply is written only once the inbox is empty, so that it sees the chat as it is."""
        if not inbox:
            await self._take_a_place()
            await turns.wake()
        for number, event in inbox.items():
            if isinstance(event, Move) or turns.pressing or self.stopping:
                break
            await self._take_a_place()
            await turns.take(number, event)
        await self._keep(turns.chat.name, turns.store)
        for decision in turns.decisions:
            if self.on_decision:
                self.on_decision(decision)

    async def _take_a_place(self) -> None:
        """Turns begin one at a time, first come first served. A thousand begun at once would all finish last, and
        keep the garbage collector as busy as the graph.
        """
        async with self._beginning:
            await asyncio.sleep(0)

    async def _keep(self, name: str, work: Work[None]) -> None:
        """Wait for the database as long as it takes. Giving up would pay for a reply twice, or send it twice."""
        while True:
            try:
                return await self.store.write(work)
            except Outdated:
                raise
            except Exception as error:
                self._complain(name, error)
                await asyncio.sleep(STORAGE_RETRY_SECONDS)

    def _complain(self, name: str, error: Exception) -> None:
        if self.clock() - self._complained_at >= COMPLAINT_SECONDS:
            self._complained_at = self.clock()
            cause = error if isinstance(error, TactfulError) else located(error)
            log.error("%s: %s. What was accepted is safe, and it will keep trying.", name, cause)


def _move(number: int, move: Move, tables: Tables) -> None:
    chats = {name: tables.locked_chat(name) for name in sorted(move)}
    tables.consume([number])
    if chats[move.old].version:
        tables.save(moved(chats[move.old], chats[move.new]), [*tables.records(move.old).values()])
        tables.erase(move.old)
    tables.call(move.new)
