"""DiscordChatExporter's JSON."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from pydantic import Field

from tactful.logs.entry import UNNAMED, Entry, Fields, Id, Kind, Shape, shaped, with_reactions

# The exporter names the kinds that it knows and numbers the rest. 20 and 23 are a bot's answers to commands.
_NUMBERED_SPEECH = ("0", "19", "20", "23")
_NOTICES = (
    "recipientadd",
    "recipientremove",
    "call",
    "channelnamechange",
    "channeliconchange",
    "channelpinnedmessage",
    "guildmemberjoin",
    "threadcreated",
    "threadstartermessage",
    "pollresult",
)
_RAW_MENTION = re.compile(r"<@!?(\d+)>")


class _User(Shape):
    id: Id = ""
    name: str
    nickname: str = ""
    is_bot: bool = Field(False, alias="isBot")

    @property
    def shown(self) -> str:
        return self.nickname.strip() or self.name.strip()

    @property
    def person(self) -> Fields:
        handle = None if self.name.strip() == self.shown else self.name.strip()
        return {"author": self.shown, "author_id": self.id, "handle": handle, "bot": self.is_bot}


class _Emoji(Shape):
    id: Id = ""
    name: str = ""


class _Reaction(Shape):
    emoji: _Emoji
    count: int = 1
    users: list[_User] = Field(default_factory=list)


class _Reference(Shape):
    type: Kind = ""
    message_id: Id = Field("", alias="messageId")


class _Embed(Shape):
    title: str = ""
    description: str = ""


class _Forwarded(Shape):
    content: str = ""


class _Message(Shape):
    id: Id = ""
    type: Kind = "default"
    timestamp: str = Field(min_length=1)
    author: _User
    content: str = ""
    embeds: list[_Embed] = Field(default_factory=list)
    mentions: list[_User] = Field(default_factory=list)
    reactions: list[_Reaction] = Field(default_factory=list)
    reference: _Reference | None = None
    forwarded: _Forwarded | None = Field(None, alias="forwardedMessage")


class _Channel(Shape):
    name: str = ""
    type: Kind = ""


def read(header: dict[str, Any], records: Iterable[tuple[int, Any]]) -> Iterator[Entry]:
    channel = shaped(_Channel, header.get("channel") or {}, "channel")
    for number, record in records:
        place = f"message {number}"
        message = shaped(_Message, record, place)
        if message.type in _NOTICES or (message.type.isdigit() and message.type not in _NUMBERED_SPEECH):
            continue
        reference = message.reference
        fields = message.author.person | {
            "id": message.id,
            "chat": channel.name,
            "private": channel.type == "directtextchat",
            "at": message.timestamp,
            "text": _text(message),
            "reply_to": reference.message_id if reference and reference.type != "forward" else None,
        }
        yield from with_reactions(Entry(place, number, fields), _reactions(message))


def _text(message: _Message) -> str:
    text = message.content or (message.forwarded.content if message.forwarded else "")
    if not text and message.author.is_bot:
        # A bot speaks in embeds; a person's embeds are previews of links.
        text = "\n".join(part for embed in message.embeds for part in (embed.title, embed.description) if part)
    tags = {user.id: f"@{user.shown}" for user in message.mentions}
    return _RAW_MENTION.sub(lambda mention: tags.get(mention[1], mention[0]), text) if tags else text


def _reactions(message: _Message) -> Iterator[tuple[str, Fields]]:
    for reaction in message.reactions:
        emoji = reaction.emoji.name or reaction.emoji.id
        yield from ((emoji, user.person) for user in reaction.users)
        if reaction.count > len(reaction.users):
            yield emoji, UNNAMED
