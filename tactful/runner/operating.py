"""What an operator can ask of a database, whether or not a bot is running on it."""

from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from functools import partial
from typing import Any

from tactful.errors import TactfulError
from tactful.persona import Persona
from tactful.rules.traits import traits
from tactful.runner import forgetting
from tactful.runner.chat import Chat
from tactful.runner.records import Record
from tactful.runner.store import StorageError, Store
from tactful.runner.tables import Tables, day_of
from tactful.state.event import iso


async def status(store: Store, persona: Persona, now: float, chat: str | None = None) -> dict[str, Any]:
    """The state of every chat, or of one, as JSON values with no message text."""

    def read(tables: Tables) -> dict[str, Any]:
        backlog = tables.backlog()
        return {
            "database": store.place,
            "today": tables.spent_since(day_of(now))._asdict(),
            "ever": tables.spent_since(0)._asdict(),
            "chats": [_summary(tables.chat(name), backlog.get(name, 0), persona, now) for name in _chats(tables, chat)],
        }

    return await store.read(read)


async def why(store: Store, chat: str | None, limit: int) -> list[Record]:
    """A chat's latest decisions, oldest first. The chat may go unnamed if it is the only one."""

    def read(tables: Tables) -> list[Record]:
        if len(names := _chats(tables, chat)) != 1:
            raise TactfulError(f"name a chat: {store.place} has {len(names)}, and `tactful status` lists them")
        [name] = names
        people, records = forgetting.people_in(tables, name), [*tables.records(name).values()][-limit:]
        return [record | {"chat": name, "author": people.get(record["person"])} for record in records]

    return await store.read(read)


async def forget_chat(store: Store, chat: str) -> None:
    async with _scrubbing(store):
        await store.read(lambda tables: _chats(tables, chat))
        await store.write(partial(forgetting.forget_chat, chat))


async def forget_person(store: Store, asked: str, chat: str | None = None) -> list[str]:
    """Erase someone from one chat or from all, and return the chats that knew them."""
    async with _scrubbing(store):
        person, names = await store.read(partial(_find, asked, chat))
        for name in names:
            await store.write(partial(forgetting.forget_person, name, person))
    return names


async def unpause(store: Store, asked: str, now: float, chat: str | None = None) -> list[str]:
    """Lift someone's pause in one chat or in all, and return the chats where they had one."""
    person, names = await store.read(partial(_find, asked, chat))
    paused = await store.read(lambda tables: [name for name in names if person in _paused(tables.chat(name), now)])
    for name in paused:
        await store.write(partial(forgetting.unpause, name, person))
    return paused


@asynccontextmanager
async def _scrubbing(store: Store) -> AsyncIterator[None]:
    """Also when nothing is found to erase, so that a second try finishes what an interrupted one began."""
    try:
        yield
    finally:
        try:
            await store.scrub()
        except StorageError as error:
            raise StorageError(f"{error}; erased text may still be in its files, so run this again") from None


def _chats(tables: Tables, chat: str | None) -> list[str]:
    names = tables.names()
    if chat is not None and chat not in names:
        raise TactfulError(f"there is no chat {chat!r}; `tactful status` lists them")
    return names if chat is None else [chat]


def _find(asked: str, chat: str | None, tables: Tables) -> tuple[str, list[str]]:
    """The key of the one person who is meant, and the chats that know them, under whatever name."""
    known = {name: forgetting.people_in(tables, name) for name in _chats(tables, chat)}
    found = {key: name for people in known.values() for key, name in forgetting.matching(people, asked).items()}
    if not found:
        raise TactfulError(f"nobody called {asked!r} is remembered; try their id")
    if len(found) > 1 and asked not in found:
        raise TactfulError(f"{asked!r} could be any of {_listed(found)}: name one of these")
    person = asked if asked in found else next(iter(found))
    return person, [name for name, people in known.items() if person in people]


def _listed(keys: Iterable[str]) -> str:
    return ", ".join(map(repr, sorted(keys)))


def _paused(chat: Chat, now: float) -> dict[str, float]:
    return {key: one["paused_until"] for key, one in chat.memory["people"].items() if one["paused_until"] > now}


def _summary(chat: Chat, unread: int, persona: Persona, now: float) -> dict[str, Any]:
    memory = chat.memory
    return {
        "chat": chat.name,
        "private": memory["private"],
        "people": len(memory["people"]),
        "unread": unread,
        "unsent": len(chat.outbox),
        "held": [
            {"person": key, "author": held["message"]["author"], "for": held["waits_for"], "until": iso(held["due"])}
            for key, held in memory["held"].items()
        ],
        "paused": [
            {"person": key, "author": memory["people"][key]["name"], "until": iso(until)}
            for key, until in _paused(chat, now).items()
        ],
        "quiet_until": iso(memory["quiet_until"]) if memory["quiet_until"] > now else None,
        "traits": traits(memory, persona, now),
        "spent": chat.spent._asdict(),
    }
