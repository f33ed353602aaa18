"""The shared store: each chat's memory is a LangGraph checkpoint, written in one transaction with its outbox."""

import asyncio
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import psycopg
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import empty_checkpoint
from langgraph.checkpoint.postgres import PostgresSaver
from procrastinate.exceptions import ConnectorException
from procrastinate.schema import SchemaManager
from psycopg.conninfo import conninfo_to_dict, make_conninfo
from psycopg_pool import ConnectionPool

from tactful.errors import TactfulError
from tactful.runner import jobs
from tactful.runner.store import LOCK_WAIT_SECONDS, Attend, Clock, StorageError, Store, T, Work
from tactful.runner.tables import FORMAT, SCHEMA, Tables, refuse_newer
from tactful.state.memory import Memory

CONNECTIONS = 6
CONNECT_SECONDS = 10
SET_UP_POLL_SECONDS = 0.1

_SCHEMA = SCHEMA.format(bytes="BYTEA", serial="BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY")
_PERSONAL_TABLES = "chats, inbox, records, spending, checkpoints, checkpoint_blobs, procrastinate_jobs"


class _Tables(Tables):
    def __init__(self, connection: psycopg.Connection[Any]) -> None:
        self._connection = connection
        self._saver = PostgresSaver(connection)

    def _run(self, sql: str, *values: object) -> list[Any]:
        cursor = self._connection.execute(sql.replace("?", "%s"), values)
        return cursor.fetchall() if cursor.description else []

    def _lock(self, name: str) -> None:
        self._run("SELECT pg_advisory_xact_lock(hashtextextended(?, 0))", f"tactful chat {name}")

    def _memory(self, name: str) -> Memory | None:
        checkpoint = self._saver.get(_thread(name))
        return checkpoint["channel_values"]["memory"] if checkpoint else None

    def _keep_memory(self, name: str, memory: Memory | None) -> None:
        # `prune` would keep the checkpoint with the latest id, and ids come from the workers' clocks.
        self._saver.delete_thread(name)
        if memory is None:
            jobs.cancel(self._connection, name)
            return
        checkpoint = empty_checkpoint()
        checkpoint["channel_values"] = {"memory": memory}
        checkpoint["channel_versions"] = {"memory": self._saver.get_next_version(None, None)}
        self._saver.put(_thread(name), checkpoint, {"source": "update", "step": 0}, checkpoint["channel_versions"])

    def call(self, name: str, at: float | None = None) -> None:
        jobs.defer(self._connection, name, at)


class PostgresStore(Store):
    """Everything lives in the schema `tactful`, apart from any checkpoints or jobs of the host's own."""

    def __init__(self, url: str, create: bool) -> None:
        self.place, self._conninfo = _parsed(url)
        with self._explained(), psycopg.connect(self._conninfo, autocommit=True) as connection:
            self._prepare(connection, create)
        self._pool = ConnectionPool(
            self._conninfo,
            min_size=1,
            max_size=CONNECTIONS,
            timeout=LOCK_WAIT_SECONDS,
            reconnect_timeout=jobs.RECONNECT_SECONDS,
            check=ConnectionPool.check_connection,
            open=True,
        )
        self._threads = ThreadPoolExecutor(CONNECTIONS, "tactful-postgres")
        self._appending = asyncio.Lock()
        self._worker: jobs.Worker | None = None

    async def read(self, work: Work[T]) -> T:
        return await self.write(work)

    async def write(self, work: Work[T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._threads, self._transact, work)

    async def append(self, work: Work[None]) -> None:
        async with self._appending:
            await self.write(work)

    async def serve(self, attend: Attend, clock: Clock) -> None:
        worker = jobs.Worker(self._conninfo, self, attend, clock)
        with self._explained():
            await worker.start()
        self._worker = worker

    async def settle(self) -> None:
        if self._worker:
            with self._explained():
                await self._worker.settle()

    async def scrub(self) -> None:
        with self._explained():
            async with await psycopg.AsyncConnection.connect(self._conninfo, autocommit=True) as connection:
                await connection.execute(f"VACUUM FULL {_PERSONAL_TABLES}")

    async def aclose(self) -> None:
        if self._worker:
            await self._worker.stop()
        await asyncio.to_thread(self._threads.shutdown)
        await asyncio.to_thread(self._pool.close)

    def _transact(self, work: Work[T]) -> T:
        with self._explained(), self._pool.connection() as connection:
            return work(_Tables(connection))

    def _prepare(self, connection: psycopg.Connection[Any], create: bool) -> None:
        # Waiting inside a query would deadlock with the checkpointer's CREATE INDEX CONCURRENTLY.
        while connection.execute("SELECT pg_try_advisory_lock(hashtext('tactful set-up'))").fetchone() != (True,):
            time.sleep(SET_UP_POLL_SECONDS)
        if connection.execute("SELECT to_regclass('tactful.format')").fetchone() == (None,):
            if not create:
                raise TactfulError(f"{self.place}: no bot has used this database")
            _create(connection)
        [(found,)] = connection.execute("SELECT version FROM format").fetchall()
        refuse_newer(found, self.place)
        PostgresSaver(connection).setup()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (psycopg.Error, ConnectorException) as error:
            raise StorageError(f"{self.place}: {jobs.cause(error)}") from None


def _create(connection: psycopg.Connection[Any]) -> None:
    with connection.transaction():
        if connection.execute("SELECT to_regnamespace('tactful')").fetchone() == (None,):
            connection.execute("CREATE SCHEMA tactful")
        connection.execute(SchemaManager.get_schema())
        connection.execute(f"{_SCHEMA} CREATE TABLE format AS SELECT {FORMAT} AS version")


def _parsed(url: str) -> tuple[str, str]:
    """A name for the database with no password in it, and the settings to connect with."""
    try:
        given = conninfo_to_dict(url)
    except psycopg.Error:
        given = None
    # An @ in the password spills the rest of it into the host's name, which errors quote.
    if given is None or "@" in str(given.get("host")) or not str(given.get("port", 0)).replace(",", "").isdigit():
        raise TactfulError("the database's URL must be postgresql://user:password@host/name, with %-escapes")
    options = f"{given.get('options', '')} -c search_path=tactful -c lock_timeout={LOCK_WAIT_SECONDS}s"
    place = f"postgresql://{given.get('host', '')}/{given.get('dbname', '')}"
    return place, make_conninfo(url, options=options, connect_timeout=given.get("connect_timeout", CONNECT_SECONDS))


def _thread(name: str) -> RunnableConfig:
    return {"configurable": {"thread_id": name, "checkpoint_ns": ""}}
