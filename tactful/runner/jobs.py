"""The queue and the timer of several workers, on procrastinate.

A job carries only a chat's name, and its lock keeps that chat to one worker. The order of events is the inbox's.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime
from typing import Any

import psycopg
from procrastinate import App, JobContext, PsycopgConnector, SyncPsycopgConnector
from procrastinate.exceptions import ConnectorException

from tactful.runner.store import LOCK_WAIT_SECONDS, STOP_SECONDS, Attend, Clock, StorageError, Store
from tactful.runner.tables import Tables

CHATS_AT_ONCE = 200
CONNECTIONS = 4
RECONNECT_SECONDS = 3
"""A pool then gives up until it is next asked. Left to back off, it would be minutes late after a long outage."""
POLL_SECONDS = 0.25
SETTLE_POLL_SECONDS = 0.02
HEARTBEAT_SECONDS = 2.0
DEAD_AFTER_SECONDS = 15.0
"""Longer than a clean stop, during which a worker has no heartbeat."""

log = logging.getLogger("tactful")
_DEFERRING = App(connector=SyncPsycopgConnector())
"""Never opened: it writes jobs through its caller's transaction."""


def defer(connection: psycopg.Connection[Any], name: str, at: float | None) -> None:
    if at is not None:
        # A delayed job would block its lock, so the timer has none, and defers the locked job when it rings.
        when = datetime.fromtimestamp(at, UTC)
        _DEFERRING.configure_task("ring", schedule_at=when, connection=connection).defer(chat=name)
        return
    # One waiting job is enough. Sharing its row keeps workers from starting it before this transaction is visible.
    waiting = "SELECT 1 FROM procrastinate_jobs WHERE lock = %s AND status = 'todo' LIMIT 1 FOR SHARE SKIP LOCKED"
    if not connection.execute(waiting, [name]).fetchone():
        _DEFERRING.configure_task("attend", lock=name, connection=connection).defer(chat=name)


def cancel(connection: psycopg.Connection[Any], name: str) -> None:
    connection.execute("DELETE FROM procrastinate_jobs WHERE status = 'todo' AND args->>'chat' = %s", [name])


def cause(error: BaseException) -> str:
    """The first line of the driver's message. The rest can quote the values."""
    wrapped = error.__cause__ if isinstance(error, ConnectorException) else None
    return str(wrapped or error).partition("\n")[0]


class Worker:
    def __init__(self, conninfo: str, store: Store, attend: Attend, clock: Clock) -> None:
        self._store, self._attend, self._clock = store, attend, clock
        self._connector = PsycopgConnector(
            conninfo=conninfo,
            min_size=2,
            max_size=CONNECTIONS,
            timeout=LOCK_WAIT_SECONDS,
            reconnect_timeout=RECONNECT_SECONDS,
        )
        self._app = App(connector=self._connector)
        self._app.task(name="attend", pass_context=True)(self._run_job)
        self._app.task(name="ring")(self._ring)
        self._ended: list[int | None] = []
        self._loops: list[asyncio.Task[None]] = []
        self._stopped = False

    async def start(self) -> None:
        await self._app.open_async()
        self._loops = [asyncio.create_task(self._repeat(job)) for job in (self._work, self._recover)]

    async def settle(self) -> None:
        await self._call_the_forgotten()
        while await self._queued():
            await asyncio.sleep(SETTLE_POLL_SECONDS)

    async def stop(self) -> None:
        self._stopped = True
        for loop in self._loops:
            loop.cancel()
        await asyncio.wait(self._loops)
        await self._app.close_async()

    async def _run_job(self, context: JobContext, chat: str) -> None:
        try:
            await self._attend(chat)
        finally:
            self._ended.append(context.job.id)

    async def _ring(self, chat: str) -> None:
        await self._store.write(lambda tables: tables.call(chat))

    async def _repeat(self, job: Callable[[], Awaitable[None]]) -> None:
        """Outlast the database's absence."""
        while not self._stopped:
            try:
                await job()
            except (psycopg.Error, ConnectorException) as error:
                log.error("%s: %s", self._store.place, cause(error))
            except StorageError as error:
                log.error("%s", error)
            if not self._stopped:
                await asyncio.sleep(HEARTBEAT_SECONDS)

    async def _work(self) -> None:
        await self._app.run_worker_async(
            concurrency=CHATS_AT_ONCE,
            fetch_job_polling_interval=POLL_SECONDS,
            update_heartbeat_interval=HEARTBEAT_SECONDS,
            stalled_worker_timeout=DEAD_AFTER_SECONDS,
            shutdown_graceful_timeout=STOP_SECONDS,
            delete_jobs="always",
            install_signal_handlers=False,
        )

    async def _recover(self) -> None:
        """Free the chats of dead workers, and of jobs whose end the database missed."""
        ended, manager = self._ended[:], self._app.job_manager
        await asyncio.sleep(POLL_SECONDS)  # Time for procrastinate to record those ends itself.
        async with self._connector.pool.connection() as connection:
            await connection.execute("DELETE FROM procrastinate_jobs WHERE id = ANY(%s)", [ended])
        del self._ended[: len(ended)]
        async with self._connector.pool.connection() as connection:
            # One rescuer at a time, or the second would requeue a job that a living worker has just taken.
            cursor = await connection.execute("SELECT pg_try_advisory_xact_lock(hashtext('tactful rescue'))")
            if await cursor.fetchone() == (True,):
                for job in await manager.get_stalled_jobs(seconds_since_heartbeat=DEAD_AFTER_SECONDS):
                    await manager.retry_job(job)
                await self._call_the_forgotten()

    async def _call_the_forgotten(self) -> None:
        """A chat is due but has no job when its job failed, was cut short by a stop, or rang early by our clock."""
        queued = await self._queued()

        def call(tables: Tables) -> None:
            for name in set(tables.due(self._clock())) - queued:
                tables.call(name)

        await self._store.write(call)

    async def _queued(self) -> set[str]:
        rows = await self._connector.execute_query_all_async("SELECT lock FROM procrastinate_jobs WHERE lock > ''")
        return {row["lock"] for row in rows}
