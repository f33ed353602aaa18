"""The queue and the timer of a single process. The database says what is due, so an idle chat takes no memory."""

import asyncio
import logging
from contextlib import suppress

from tactful.runner.store import STOP_SECONDS, Attend, Clock, StorageError, Store

CHATS_AT_ONCE = 1000
LOOK_SECONDS = 1
"""The longest sleep. It bounds how late a wake-up is after the machine slept or its clock was set."""

log = logging.getLogger("tactful")


class Scheduler:
    def __init__(self, store: Store, attend: Attend, clock: Clock) -> None:
        self._store, self._attend, self._clock = store, attend, clock
        self._called: dict[str, None] = {}
        """In order of calling."""
        self._attending: dict[str, asyncio.Task[None]] = {}
        self._called_again: set[str] = set()
        self._next_look = 0.0
        self._sooner = asyncio.Event()
        self._stopped = False
        self._watching = asyncio.create_task(self._watch())

    def call(self, name: str, at: float | None = None) -> None:
        if at is not None and at > self._clock():
            if at < self._next_look:
                self._sooner.set()
        elif name in self._attending:
            self._called_again.add(name)
        else:
            self._called[name] = None
            self._start()

    async def settle(self) -> None:
        await self._look()
        while self._attending:
            await asyncio.wait(self._attending.values())

    async def stop(self) -> None:
        self._stopped = True
        self._watching.cancel()
        tasks = [self._watching, *self._attending.values()]
        _, unfinished = await asyncio.wait(tasks, timeout=STOP_SECONDS)
        for task in unfinished:
            task.cancel()
        await asyncio.wait(tasks)

    def _start(self) -> None:
        while self._called and len(self._attending) < CHATS_AT_ONCE and not self._stopped:
            name = next(iter(self._called))
            del self._called[name]
            self._attending[name] = asyncio.create_task(self._attend_to(name))

    async def _attend_to(self, name: str) -> None:
        try:
            await self._attend(name)
        finally:
            del self._attending[name]
            if name in self._called_again:
                self._called_again.remove(name)
                self._called[name] = None
            self._start()

    async def _watch(self) -> None:
        while True:
            self._sooner.clear()
            try:
                seconds = await self._look()
            except StorageError as error:
                log.error("%s", error)
                seconds = LOOK_SECONDS
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await self._sooner.wait()

    async def _look(self) -> float:
        """Call the chats that are due, and say how long until the next look."""
        now = self._clock()
        due, wake_at = await self._store.read(lambda tables: (tables.due(now), tables.next_wake(now)))
        for name in due:
            self.call(name)
        self._next_look = min(wake_at or float("inf"), now + LOOK_SECONDS)
        return self._next_look - now
