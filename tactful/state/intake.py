"""From the graph's input to checked events."""

import logging
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from itertools import islice
from typing import Any
from uuid import NAMESPACE_OID, uuid5

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, convert_to_messages
from pydantic import TypeAdapter, ValidationError

from tactful.errors import TactfulError
from tactful.persona import Persona
from tactful.state.event import Event, Time, seconds
from tactful.state.memory import RECENT_IDS

UNNAMED_AUTHOR = "user"
SENT_ID_PREFIX = "tactful-"
LOOK_BACK = 4

_UNREADABLE = "tactful_unreadable"
_Speech = tuple[int, str, BaseMessage]
_TIME: TypeAdapter[datetime] = TypeAdapter(Time)
log = logging.getLogger("tactful")


def wall_clock() -> float:
    return datetime.now(UTC).timestamp()


def wake_time(wake: Any, persona: Persona) -> float:
    if wake == "now":
        return wall_clock()
    try:
        return seconds(_TIME.validate_python(wake), persona.timezone)
    except ValidationError:
        raise TactfulError(f'wake: {wake!r:.60} is not "now" or a time such as "2026-03-02T12:00:00Z"') from None


def as_message(item: Any) -> BaseMessage:
    """What is no message gets a stand-in that is refused when read: a reducer that raises breaks `get_state`."""
    if isinstance(item, BaseMessage):
        return item
    try:
        return convert_to_messages([item])[0]
    except (ValueError, TypeError, KeyError, NotImplementedError):
        return HumanMessage("", additional_kwargs={_UNREADABLE: True})


def new_events(messages: Sequence[Any], seen: Sequence[str], persona: Persona, strict: bool) -> list[Event]:
    """The speech in a list that has not been read yet, oldest first.

    A malformed message stays in a host's list and must not block every later turn: it raises only when it is the last
    one and `strict` is set.
    """
    events: dict[tuple[str, bool], Event] = {}
    for index, id_, message in reversed(_unread(messages, set(seen))):
        try:
            event = _event(message, id_, persona)
        except TactfulError as error:
            if strict and index == len(messages) - 1:
                raise
            log.warning("skipped %s", error)
        else:
            events.setdefault((id_, event.edited), event)
    return list(events.values())


def _unread(messages: Sequence[Any], seen: set[str]) -> list[_Speech]:
    """Newest first. It looks a little past the last one read, which may be a repeat delivered after a new one."""
    unread: list[_Speech] = []
    passed: list[_Speech] = []
    read = 0
    for index, id_, message in islice(_speech_backwards(messages), RECENT_IDS):
        edited = _fields(message).get("edited")
        if id_ not in seen or (edited and not read):
            (passed if read else unread).append((index, id_, message))
        elif not edited:
            # What lies before every message already read is no news: a host's summary, or history from before.
            unread, passed, read = unread + passed, [], read + 1
            if read == LOOK_BACK:
                break
    return unread


def _speech_backwards(messages: Sequence[Any]) -> Iterator[_Speech]:
    for index in reversed(range(len(messages))):
        message = as_message(messages[index])
        spoken = isinstance(message, AIMessage) and not message.tool_calls and bool(message.text)
        if spoken or isinstance(message, HumanMessage):
            id_ = _fields(message).get("id")
            if id_ in (None, ""):
                # With no id, a message is known by its place in the list.
                id_ = message.id or uuid5(NAMESPACE_OID, f"{index} {message.text!a}")
            yield index, str(id_), message


def _fields(message: BaseMessage) -> dict[str, Any]:
    fields = message.additional_kwargs.get("tactful")
    return fields if isinstance(fields, dict) else {}


def _event(message: BaseMessage, id_: str, persona: Persona) -> Event:
    if _UNREADABLE in message.additional_kwargs:
        raise TactfulError('messages: each must be a LangChain message, or a dict with "role" and "content"')
    source = f'message {id_}: additional_kwargs["tactful"]'
    if not isinstance(message.additional_kwargs.get("tactful") or {}, dict):
        raise TactfulError(f"{source} must be a dict of log fields")
    fields = _fields(message)
    if isinstance(message, AIMessage):
        return Event.of(fields | {"id": id_, "text": message.text, "author": persona.name, "author_id": None}, source)
    author = message.name or fields.get("author")
    defaults = {"author": author or UNNAMED_AUTHOR, "private": not (fields and author), "text": message.text}
    return Event.of(defaults | fields | {"id": id_}, source)
