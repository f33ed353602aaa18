"""Every query, once, in the SQL that SQLite and Postgres share. A `Tables` lives for one transaction."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any
from uuid import uuid4

import orjson

from tactful.errors import TactfulError
from tactful.runner import outbox
from tactful.runner.chat import Chat, Inbox, Move, Spent
from tactful.runner.records import Record
from tactful.state.event import Event
from tactful.state.memory import Memory, check_format

FORMAT = 1
RECORDS_KEPT = 50
EVERYONE = ""
"""The `person` under which a day's total is counted."""

SCHEMA = """
CREATE TABLE chats (name TEXT PRIMARY KEY, version TEXT NOT NULL, wake_at DOUBLE PRECISION, state {bytes} NOT NULL);
CREATE INDEX chats_by_wake ON chats (wake_at) WHERE wake_at IS NOT NULL;
CREATE TABLE inbox (number {serial}, chat TEXT NOT NULL, event {bytes}, moves_to TEXT);
CREATE INDEX inbox_by_chat ON inbox (chat, number);
CREATE INDEX inbox_by_destination ON inbox (moves_to) WHERE moves_to IS NOT NULL;
CREATE TABLE records (chat TEXT, number BIGINT, record {bytes} NOT NULL, PRIMARY KEY (chat, number));
CREATE TABLE spending (
    day INTEGER, person TEXT, calls BIGINT, input_tokens BIGINT, output_tokens BIGINT, PRIMARY KEY (day, person)
);
"""

_DAY_SECONDS = 86_400


class Outdated(Exception):
    """The chat was changed after it was read, by an operator's command or a move. Read it again."""


def day_of(moment: float) -> int:
    return int(moment // _DAY_SECONDS)


def refuse_newer(found: int, place: str) -> None:
    if found > FORMAT:
        raise TactfulError(f"{place} is in format {found}, and this version reads up to {FORMAT}: upgrade Tactful")


class Tables(ABC):
    @abstractmethod
    def _run(self, sql: str, *values: object) -> list[Any]:
        """The rows of a statement whose values are marked `?`."""

    @abstractmethod
    def _lock(self, name: str) -> None:
        """Keep other writers off this chat until the transaction ends."""

    @abstractmethod
    def _memory(self, name: str) -> Memory | None: ...

    @abstractmethod
    def _keep_memory(self, name: str, memory: Memory | None) -> None: ...

    @abstractmethod
    def call(self, name: str, at: float | None = None) -> None:
        """Once this transaction is committed, have the chat attended to: at once, or at a time."""

    def post(self, name: str, event: Event) -> None:
        self._run("INSERT INTO inbox (chat, event) VALUES (?, ?)", name, event.model_dump_json().encode())
        self.call(name)

    def post_move(self, move: Move) -> None:
        self._run("INSERT INTO inbox (chat, moves_to) VALUES (?, ?)", *move)
        self.call(move.old)

    def inbox(self, name: str, limit: int = 2**31) -> Inbox:
        rows = self._run(
            "SELECT number, chat, event, moves_to FROM inbox WHERE chat = ? "
            "UNION ALL SELECT number, chat, event, moves_to FROM inbox WHERE moves_to = ? ORDER BY number LIMIT ?",
            *(name, name, limit),
        )
        return {n: Move(chat, to) if to else Event.model_validate_json(event) for n, chat, event, to in rows}

    def consume(self, numbers: Iterable[int]) -> None:
        for number in numbers:
            if not self._run("DELETE FROM inbox WHERE number = ? RETURNING number", number):
                raise Outdated

    def discard(self, name: str, unwanted: Callable[[Event], bool]) -> int:
        """Take events out of the inbox unread."""
        self._lock(name)
        numbers = [n for n, entry in self.inbox(name).items() if isinstance(entry, Event) and unwanted(entry)]
        self.consume(numbers)
        return len(numbers)

    def names(self) -> list[str]:
        return [name for (name,) in self._run("SELECT name FROM chats UNION SELECT chat FROM inbox ORDER BY 1")]

    def backlog(self) -> dict[str, int]:
        return dict(self._run("SELECT chat, count(*) FROM inbox GROUP BY chat"))

    def due(self, now: float) -> list[str]:
        """The chats with something to do."""
        waking = self._run("SELECT name FROM chats WHERE wake_at <= ? ORDER BY wake_at", now)
        return [name for (name,) in waking + self._run("SELECT DISTINCT chat FROM inbox")]

    def next_wake(self, after: float) -> float | None:
        wake_at: float | None = self._run("SELECT min(wake_at) FROM chats WHERE wake_at > ?", after)[0][0]
        return wake_at

    def chat(self, name: str) -> Chat:
        rows = self._run("SELECT version, state FROM chats WHERE name = ?", name)
        if not (rows and (memory := self._memory(name))):
            return Chat(name)
        check_format(memory)
        [(version, state)] = rows
        fields = orjson.loads(state)
        return Chat(name, memory, version=version, **fields | {"spent": Spent(*fields["spent"])})

    def locked_chat(self, name: str) -> Chat:
        """The chat, which nobody else can change before this transaction saves it."""
        self._lock(name)
        return self.chat(name)

    def save(self, chat: Chat, records: Sequence[Record] = ()) -> None:
        self._lock(chat.name)
        stored = self._run("SELECT version, wake_at FROM chats WHERE name = ?", chat.name)
        version, timer = stored[0] if stored else (None, None)
        if version != chat.version:
            raise Outdated
        chat, wake_at = self._recorded(chat, records), outbox.wake_at(chat)
        state = {key: getattr(chat, key) for key in ("outbox", "texted_at", "rests_until", "records")}
        self._run(
            "INSERT INTO chats VALUES (?, ?, ?, ?) ON CONFLICT (name) DO UPDATE "
            "SET version = excluded.version, wake_at = excluded.wake_at, state = excluded.state",
            *(chat.name, uuid4().hex, wake_at, orjson.dumps(state | {"spent": [*chat.spent]})),
        )
        self._keep_memory(chat.name, chat.memory)
        if wake_at is not None and wake_at != timer:
            self.call(chat.name, wake_at)

    def change(self, name: str, edit: Callable[[Chat], Chat], records: Sequence[Record] = ()) -> None:
        """Edit the chat as it is now, unless it has been erased."""
        if (chat := self.locked_chat(name)).version:
            self.save(edit(chat), records)

    def erase(self, name: str) -> None:
        """Remove all of a chat but its inbox."""
        self._lock(name)
        self._run("DELETE FROM chats WHERE name = ?", name)
        self._run("DELETE FROM records WHERE chat = ?", name)
        self._keep_memory(name, None)

    def records(self, name: str) -> dict[int, Record]:
        rows = self._run("SELECT number, record FROM records WHERE chat = ? ORDER BY number", name)
        return {number: orjson.loads(record) for number, record in rows}

    def erase_records(self, name: str, numbers: Iterable[int]) -> None:
        for number in numbers:
            self._run("DELETE FROM records WHERE chat = ? AND number = ?", name, number)

    def _recorded(self, chat: Chat, records: Sequence[Record]) -> Chat:
        if not records:
            return chat
        for number, record in enumerate(records, chat.records):
            self._run("INSERT INTO records VALUES (?, ?, ?)", chat.name, number, orjson.dumps(record))
        count = chat.records + len(records)
        self._run("DELETE FROM records WHERE chat = ? AND number < ?", chat.name, count - RECORDS_KEPT)
        return replace(chat, records=count)

    def spend(self, day: int, by_person: Mapping[str, Spent]) -> None:
        """Add to a day's counts. Of earlier days only the totals are kept."""
        for person, spent in by_person.items():
            # The total comes first, so that two workers never wait for each other's rows.
            for key in (EVERYONE, person):
                self._run(
                    "INSERT INTO spending VALUES (?, ?, ?, ?, ?) ON CONFLICT (day, person) DO UPDATE "
                    "SET calls = spending.calls + excluded.calls, "
                    "input_tokens = spending.input_tokens + excluded.input_tokens, "
                    "output_tokens = spending.output_tokens + excluded.output_tokens",
                    *(day, key, *spent),
                )
            self._run("DELETE FROM spending WHERE day < ? AND person <> ?", day, EVERYONE)

    def calls(self, day: int, people: Collection[str]) -> dict[str, int]:
        marks = ", ?" * len(people)
        query = f"SELECT person, calls FROM spending WHERE day = ? AND person IN (?{marks})"
        return dict(self._run(query, day, EVERYONE, *people))

    def spent_since(self, day: int) -> Spent:
        sums = "sum(calls), sum(input_tokens), sum(output_tokens)"
        [row] = self._run(f"SELECT {sums} FROM spending WHERE day >= ? AND person = ?", day, EVERYONE)
        return Spent(*(int(count or 0) for count in row))

    def erase_spending(self, person: str) -> None:
        self._run("DELETE FROM spending WHERE person = ?", person)
