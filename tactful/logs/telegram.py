"""Telegram Desktop's result.json."""

from collections.abc import Iterable, Iterator
from typing import Any

from pydantic import Field

from tactful.errors import TactfulError
from tactful.logs.entry import UNNAMED, Entry, Fields, Id, Kind, Shape, join_text, shaped, with_reactions

_DELETED = "Deleted Account"
_PRIVATE_CHATS = ("personal_chat", "bot_chat", "saved_messages")
_CHANNELS = ("private_channel", "public_channel")
_NOT_SPEECH = ("service", "unsupported")
# Reactions that the export gives no emoji for.
_PAID, _CUSTOM = "⭐", "(custom emoji)"


class _Owner(Shape):
    user_id: Id = ""
    username: str = ""


class _Chat(Shape):
    id: Id = ""
    name: str = ""
    type: Kind = ""


class _Person(Shape):
    name: str = Field("", alias="from")
    from_id: Id = ""


class _Reaction(Shape):
    type: Kind = ""
    emoji: str = ""
    count: int = 1
    recent: list[_Person] = Field(default_factory=list)


class _Message(_Person):
    id: Id = ""
    type: Kind = "message"
    action: Kind = ""
    title: str = ""
    date: str = ""
    date_unixtime: str = ""
    text: Any = None
    text_entities: Any = None
    rich_message: Any = None
    reply_to_message_id: Id = ""
    reply_to_peer_id: Id = ""
    reactions: list[_Reaction] = Field(default_factory=list)


class Account:
    """What the chats of one export share."""

    def __init__(self) -> None:
        self._handles: dict[str, str] = {}
        self._names: set[str] = set()

    def set_owner(self, record: Any) -> None:
        """The owner's is the only @username that an export gives."""
        owner = shaped(_Owner, record, "personal_information")
        self._handles[f"user{owner.user_id}"] = owner.username.removeprefix("@")

    def read_chat(self, header: dict[str, Any], records: Iterable[tuple[int, Any]]) -> Iterator[Entry]:
        chat = shaped(_Chat, header, "the chat's details")
        name = self._unique(chat.name.strip() or chat.type.replace("_", " ").capitalize() or "chat", chat.id)
        # A forum's message names no topic: it replies to the topic's creation, or to another message in it.
        topics: dict[str, str] = {}
        topic_of: dict[str, str] = {}
        for number, record in records:
            place = f"message {number} of {name!r}"
            message = shaped(_Message, record, place)
            if message.action == "topic_created":
                topics[message.id] = topic_of[message.id] = self._unique(f"{name} / {message.title}"[:200], message.id)
            if message.type in _NOT_SPEECH:
                continue
            parent = "" if message.reply_to_peer_id else message.reply_to_message_id
            if parent in topic_of:
                topic_of[message.id] = topic_of[parent]
            if record.keys().isdisjoint(("from", "from_id")) and chat.type not in _CHANNELS:
                raise TactfulError(f"{place}: 'from' is missing")
            fields = self._person(message, chat) | {
                "id": message.id,
                "chat": topic_of.get(parent, name),
                "private": chat.type in _PRIVATE_CHATS,
                "at": _time(message, place),
                "text": _text(message),
                "reply_to": None if parent in topics else parent,
            }
            yield from with_reactions(Entry(place, number, fields), self._reactions(message, chat))

    def _unique(self, name: str, id_: str) -> str:
        while name in self._names:
            name = f"{name} ({id_ or len(self._names)})"
        self._names.add(name)
        return name

    def _person(self, person: _Person, chat: _Chat) -> Fields:
        unsigned = chat.type in _CHANNELS and not person.from_id
        return {
            "author": person.name.strip() or (chat.name if unsigned else "") or _DELETED,
            "author_id": person.from_id,
            "handle": self._handles.get(person.from_id),
            "bot": chat.type == "bot_chat" and person.from_id.removeprefix("user") == chat.id != "",
        }

    def _reactions(self, message: _Message, chat: _Chat) -> Iterator[tuple[str, Fields]]:
        for reaction in message.reactions:
            emoji = reaction.emoji or (_PAID if reaction.type == "paid" else _CUSTOM)
            yield from ((emoji, self._person(person, chat)) for person in reaction.recent)
            if reaction.count > len(reaction.recent):
                yield emoji, UNNAMED


def _time(message: _Message, place: str) -> str:
    """`date` is on the clock of the exporting computer, so it serves only in old exports, which have nothing else."""
    if written := message.date_unixtime or message.date:
        return written
    raise TactfulError(f"{place}: 'date' is missing")


def _text(message: _Message) -> Any:
    if message.rich_message:
        return _rich_text(message.rich_message).strip()
    return join_text(message.text_entities if message.text is None else message.text)


def _rich_text(node: Any, between: str = "") -> str:
    """The words of a formatted message, which is a tree of blocks with runs of text at its leaves."""
    if isinstance(node, list):
        return between.join(map(_rich_text, node))
    if isinstance(node, dict):
        parts = {key: value for key, value in node.items() if key == "text" or isinstance(value, list | dict)}
        return "".join(_rich_text(value, "" if key == "text" else "\n") for key, value in parts.items())
    return node if isinstance(node, str) else ""
