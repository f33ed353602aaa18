"""The words of an incoming message, with Telegram's markup turned into what the reader understands."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from aiogram.types import Message, MessageEntity, User

from tactful.persona import Persona, fold_name

_UTF16 = "utf-16-le"
_START = "/start"


def words_of(message: Message, me: User, persona: Persona) -> str | None:
    """Its text or caption. None if it is a command for some other bot."""
    if message.rich_message:
        return "".join(_flattened(message.rich_message.model_dump(exclude_none=True))).strip()
    text = message.text or message.caption or ""
    entities = message.entities or message.caption_entities or []
    rewritten = _with_tags(text, entities, me, persona)
    command = next((entity for entity in entities if entity.type == "bot_command" and entity.offset == 0), None)
    if command and not message.forward_origin:
        return _as_speech(rewritten[: command.length], rewritten[command.length :].strip(), message, me)
    return rewritten


def masked(text: str, names: Iterable[str]) -> str:
    """For text that only shows these names of the bot's, and calls nobody by them."""
    return re.sub(rf"(?<!\w)@?(?:{'|'.join(map(re.escape, names))})(?!\w)", "(bot)", text, flags=re.IGNORECASE)


def _with_tags(text: str, entities: list[MessageEntity], me: User, persona: Persona) -> str:
    """Entities count UTF-16 units, so in Python's own indices every emoji before one would shift it."""
    units = text.encode(_UTF16)
    for entity in sorted(entities, key=lambda entity: -entity.offset):
        if entity.type == "text_mention" and entity.user:
            new = _tag(entity.user, me, persona)
        elif entity.type in ("code", "pre"):
            new = masked(entity.extract_from(text), [f"@{me.username}"])
        else:
            continue
        units = units[: 2 * entity.offset] + new.encode(_UTF16) + units[2 * (entity.offset + entity.length) :]
    return units.decode(_UTF16)


def _tag(user: User, me: User, persona: Persona) -> str:
    """A mention that is a link on any words, as an @tag. The persona's namesake must not read as the persona."""
    if user.id == me.id:
        return f"@{me.username}"
    return f"@user{user.id}" if fold_name(user.first_name) in persona.names else f"@{user.first_name}"


def _as_speech(command: str, rest: str, message: Message, me: User) -> str | None:
    """It has no commands, so one meant for it is just a way to call it. What follows /start is a link's code."""
    name, _, bot = command.partition("@")
    private, parent = message.chat.type == "private", message.reply_to_message
    answers_it = bool(parent and parent.from_user and parent.from_user.id == me.id)
    ours = fold_name(bot) == fold_name(me.username or "") if bot else private or answers_it
    if not ours:
        return None
    said = rest if rest and name != _START else name
    return said if private else f"@{me.username} {said}"


def _flattened(node: Any, inline: bool = False) -> Iterator[str]:
    """A rich message is a tree of blocks, each a line, with runs of text under the key "text"."""
    if isinstance(node, str) and inline:
        yield node
    elif isinstance(node, list):
        for child in node:
            yield from _flattened(child, inline)
    elif isinstance(node, dict):
        for key, child in node.items():
            yield from _flattened(child, key == "text")
        if "text" in node and not inline:
            yield "\n"
