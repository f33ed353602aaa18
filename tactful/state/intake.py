"""From the graph's input to checked events."""

import logging
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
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


def new_events(messages: Sequence[Any], seen: Sequence[str], persona: Persona) -> list[Event]:
    """The speech in a host's list that comes after the last message already seen, oldest first."""
    known = set(seen)
    events: dict[str, Event] = {}
    for last, id_, message in _speech_backwards(messages):
        if id_ in known and not _fields(message).get("edited"):
            break
        try:
            events.setdefault(id_, _event(message, id_, persona))
        except TactfulError as error:
            if last:
                raise
            # It stays in the host's list, and must not block every later turn.
            log.warning("skipped %s", error)
        if id_ in known or len(events) == RECENT_IDS:
            break
    return list(reversed(events.values()))


def _speech_backwards(messages: Sequence[Any]) -> Iterator[tuple[bool, str, BaseMessage]]:
    for index in reversed(range(len(messages))):
        [message] = convert_to_messages([messages[index]])
        spoken = isinstance(message, AIMessage) and not message.tool_calls and bool(message.text)
        if spoken or isinstance(message, HumanMessage):
            # With no id, a message is known by its place in the list.
            id_ = _fields(message).get("id") or message.id or uuid5(NAMESPACE_OID, f"{index} {message.text!a}")
            yield index == len(messages) - 1, str(id_), message


def _fields(message: BaseMessage) -> dict[str, Any]:
    fields = message.additional_kwargs.get("tactful")
    return fields if isinstance(fields, dict) else {}


def _event(message: BaseMessage, id_: str, persona: Persona) -> Event:
    source = f'message {id_}: additional_kwargs["tactful"]'
    if not isinstance(message.additional_kwargs.get("tactful") or {}, dict):
        raise TactfulError(f"{source} must be a dict of log fields")
    fields = _fields(message)
    if isinstance(message, AIMessage):
        return Event.of(fields | {"id": id_, "text": message.text, "author": persona.name, "author_id": None}, source)
    author = message.name or fields.get("author")
    defaults = {"author": author or UNNAMED_AUTHOR, "private": not (fields and author), "text": message.text}
    return Event.of(defaults | fields | {"id": id_}, source)
