"""The embedded store: one file, one runner, and one commit for all the chats that are waiting for it."""

import asyncio
import os
import sqlite3
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

import orjson
from filelock import FileLock, Timeout

from tactful.errors import TactfulError
from tactful.runner.scheduler import Scheduler
from tactful.runner.store import LOCK_WAIT_SECONDS, Attend, Clock, StorageError, Store, T, Work
from tactful.runner.tables import FORMAT, SCHEMA, Tables, refuse_newer
from tactful.state.memory import Memory

APPLICATION_ID = int.from_bytes(b"Tact")
WRITES_PER_COMMIT = 256
WAL_BYTES_KEPT = 8 * 2**20
SCRUB_ATTEMPTS = 6

# A number is never used twice, or a turn in flight could consume the event that took a forgotten one's place.
_SCHEMA = SCHEMA.format(bytes="BLOB", serial="INTEGER PRIMARY KEY AUTOINCREMENT")
_MEMORIES = "CREATE TABLE memories (chat TEXT PRIMARY KEY, memory BLOB NOT NULL);"

_Write = tuple[Work[Any], asyncio.Future[Any]]


class _Tables(Tables):
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self.called: list[tuple[str, float | None]] = []

    def _run(self, sql: str, *values: object) -> list[Any]:
        return self._connection.execute(sql, values).fetchall()

    def _lock(self, name: str) -> None:
        """A write holds the whole file."""

    def _memory(self, name: str) -> Memory | None:
        rows = self._run("SELECT memory FROM memories WHERE chat = ?", name)
        return orjson.loads(rows[0][0]) if rows else None

    def _keep_memory(self, name: str, memory: Memory | None) -> None:
        if memory is None:
            self._run("DELETE FROM memories WHERE chat = ?", name)
        else:
            upsert = "INSERT INTO memories VALUES (?, ?) ON CONFLICT (chat) DO UPDATE SET memory = excluded.memory"
            self._run(upsert, name, orjson.dumps(memory))

    def call(self, name: str, at: float | None = None) -> None:
        self.called.append((name, at))


class SqliteStore(Store):
    """Statements run on the event loop, where they take microseconds. Only what can block goes to a thread: taking
    the write lock, and the commit. A thread would wait for the interpreter's lock again after every statement.
    """

    def __init__(self, path: Path, create: bool) -> None:
        self.place = str(path)
        self._waiting: deque[_Write] = deque()
        self._committing: asyncio.Task[None] | None = None
        self._scheduler: Scheduler | None = None
        with self._explained(), ExitStack() as opened:
            self._path = _private_file(path, create)
            self._writer = opened.enter_context(closing(self._connect()))
            self._prepare()
            self._reader = opened.enter_context(closing(self._connect()))
            self._thread = opened.enter_context(ThreadPoolExecutor(1, "tactful-sqlite"))
            self._opened = opened.pop_all()

    async def read(self, work: Work[T]) -> T:
        with self._explained():
            self._reader.execute("BEGIN")
            try:
                return work(_Tables(self._reader))
            finally:
                self._reader.rollback()

    async def write(self, work: Work[T]) -> T:
        done: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._waiting.append((work, done))
        if not self._committing or self._committing.done():
            self._committing = asyncio.create_task(self._commit_all())
        return await done

    async def serve(self, attend: Attend, clock: Clock) -> None:
        claim = FileLock(f"{self._path}.lock", mode=0o600, blocking=False, thread_local=False)
        with self._explained():
            try:
                self._opened.enter_context(claim)
            except Timeout:
                raise TactfulError(
                    f"{self.place} is in use by another Tactful: stop it, name another file, or share Postgres"
                ) from None
        self._scheduler = Scheduler(self, attend, clock)

    async def settle(self) -> None:
        if self._scheduler:
            await self._scheduler.settle()

    async def scrub(self) -> None:
        with self._explained():
            await asyncio.to_thread(self._scrub)

    async def aclose(self) -> None:
        if self._scheduler:
            await self._scheduler.stop()
        while self._committing and not self._committing.done():
            await self._committing
        self._opened.close()

    def _connect(self) -> sqlite3.Connection:
        return sqlite3.connect(self._path, LOCK_WAIT_SECONDS, isolation_level=None, check_same_thread=False)

    def _prepare(self) -> None:
        facts = "SELECT *, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version"
        application, found, tables = self._writer.execute(facts).fetchone()
        if tables and application != APPLICATION_ID:
            raise TactfulError(f"{self.place} is another program's database")
        refuse_newer(found, self.place)
        self._writer.executescript(
            f"PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA journal_size_limit = {WAL_BYTES_KEPT};"
        )
        if not tables:
            self._path.chmod(0o600)
            stamp = f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT};"
            self._writer.executescript(f"BEGIN IMMEDIATE; {_SCHEMA} {_MEMORIES} {stamp} COMMIT;")

    async def _commit_all(self) -> None:
        while self._waiting:
            batch = [self._waiting.popleft() for _ in range(min(len(self._waiting), WRITES_PER_COMMIT))]
            tables = _Tables(self._writer)
            try:
                outcomes = await self._commit(tables, [work for work, _ in batch])
            except Exception as error:
                outcomes, tables.called = [error] * len(batch), []
            for (_, done), outcome in zip(batch, outcomes, strict=True):
                if not done.cancelled():
                    (done.set_exception if isinstance(outcome, Exception) else done.set_result)(outcome)
            for name, at in tables.called:
                if self._scheduler:
                    self._scheduler.call(name, at)

    async def _commit(self, tables: _Tables, works: list[Work[Any]]) -> list[Any]:
        loop = asyncio.get_running_loop()
        with self._explained():
            try:
                await loop.run_in_executor(self._thread, self._writer.execute, "BEGIN IMMEDIATE")
                outcomes = [self._attempt(work, tables) for work in works]
                await loop.run_in_executor(self._thread, self._writer.commit)
            except sqlite3.Error:
                self._writer.rollback()
                raise
        return outcomes

    def _attempt(self, work: Work[T], tables: _Tables) -> T | Exception:
        """One chat's failure undoes only its own part of the commit. The database's failure undoes all of it."""
        self._writer.execute("SAVEPOINT work")
        try:
            outcome: T | Exception = work(tables)
        except sqlite3.OperationalError:
            raise
        except Exception as error:
            self._writer.execute("ROLLBACK TO work")
            outcome = error
        self._writer.execute("RELEASE work")
        return outcome

    def _scrub(self) -> None:
        """Deleted text lingers in free pages and in the write-ahead log: rebuild the one, and empty the other."""
        with closing(self._connect()) as connection:
            connection.execute("VACUUM")
            for _ in range(SCRUB_ATTEMPTS):
                busy, *_ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
                if not busy:
                    return
        raise StorageError(f"{self.place}: another program is reading it, so its write-ahead log could not be emptied")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise StorageError(f"{self.place}: {error}") from None
        except OSError as error:
            raise StorageError(f"{self.place}: {error.strerror}") from None


def _private_file(path: Path, create: bool) -> Path:
    """The file itself, whatever links lead to it. SQLite gives its log the file's permissions."""
    if not path.exists():
        if not create:
            raise TactfulError(f"{path}: there is no database here; name the bot's with --database")
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
    return path.resolve()
