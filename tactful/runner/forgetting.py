"""Erasing a chat or a person, and lifting a pause. Each works while a runner uses the database."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from tactful.runner.chat import Chat
from tactful.runner.records import concerns
from tactful.runner.tables import Tables
from tactful.state.event import Event
from tactful.state.history import OWN, Line
from tactful.state.memory import Held


def people_in(tables: Tables, name: str) -> dict[str, str]:
    """By key, the name of everyone who has left a trace in the chat."""
    chat = tables.chat(name)
    lines = [*chat.memory["history"], *(line for held in chat.memory["held"].values() for line in held["lines"])]
    keys = [record["person"] for record in tables.records(name).values()] + [p["person"] for p in chat.outbox]
    return (
        {key: key for key in keys if key}
        | {key: person["name"] for key, person in chat.memory["people"].items()}
        | {line["person"]: line["author"] for line in lines if line["person"] != OWN}
        | {event.person: event.author for event in tables.inbox(name).values() if isinstance(event, Event)}
    )


def matching(people: Mapping[str, str], asked: str) -> dict[str, str]:
    """The people that an operator may mean by a key, an id or a name."""
    if asked.startswith("#") and asked in people:
        return {asked: people[asked]}
    return {key: name for key, name in people.items() if key == f"#{asked}" or name.casefold() == asked.casefold()}


def forget_chat(name: str, tables: Tables) -> None:
    people = people_in(tables, name)
    tables.discard(name, lambda _: True)
    tables.erase(name)
    for person in people:
        tables.erase_spending(person)


def forget_person(name: str, person: str, tables: Tables) -> None:
    """A private chat with them goes whole: its name and its every line are about them."""
    if tables.locked_chat(name).memory["private"] and people_in(tables, name).keys() == {person}:
        forget_chat(name, tables)
        return
    tables.discard(name, lambda event: event.person == person)
    tables.change(name, partial(_without, person))
    tables.erase_records(name, [n for n, record in tables.records(name).items() if concerns(record, person)])
    tables.erase_spending(person)


def unpause(name: str, person: str, tables: Tables) -> None:
    def lift(chat: Chat) -> Chat:
        people = {
            key: one | {"paused_until": 0} if key == person else one for key, one in chat.memory["people"].items()
        }
        return replace(chat, memory=chat.memory | {"people": people})

    tables.change(name, lift)


def _without(person: str, chat: Chat) -> Chat:
    memory = chat.memory.copy()
    memory["history"] = _lines_without(person, memory["history"])
    memory["people"] = {key: other for key, other in memory["people"].items() if key != person}
    memory["held"] = {key: _held_without(person, held) for key, held in memory["held"].items() if key != person}
    return replace(chat, memory=memory, outbox=[parcel for parcel in chat.outbox if parcel["person"] != person])


def _lines_without(person: str, lines: list[Line]) -> list[Line]:
    """The persona's answers to them go too, as they may repeat what they said."""
    kept = [line.copy() for line in lines if person != (line.get("to") if line["person"] == OWN else line["person"])]
    for line in kept:
        if line.get("to") == person:
            del line["to"]
    return kept


def _held_without(person: str, held: Held) -> Held:
    message = held["message"]
    if message["signals"]["addressee"] == person:
        message = message | {"signals": message["signals"] | {"addressee": None}}
    return held | {"message": message, "lines": _lines_without(person, held["lines"])}
