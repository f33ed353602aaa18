"""From Telegram's messages and reactions to events."""

from collections.abc import Iterator
from typing import Any

from aiogram.enums import ContentType
from aiogram.types import (
    Chat,
    Message,
    MessageOriginChannel,
    MessageOriginChat,
    MessageOriginHiddenUser,
    MessageOriginUser,
    MessageReactionUpdated,
    ReactionTypeEmoji,
    User,
)

from tactful.persona import Persona
from tactful.state.event import Event
from tactful.telegram.ids import Place, message_key
from tactful.telegram.words import masked, words_of

# With no caption these are still someone's turn. Anything else that has no words is a service message.
_WORDLESS_TURNS = frozenset(
    ContentType(kind)
    for kind in (
        *("animation", "audio", "contact", "dice", "document", "location", "photo"),
        *("poll", "sticker", "story", "venue", "video", "video_note", "voice"),
    )
)


def place_of(message: Message) -> Place:
    """Outside a forum, `message_thread_id` only marks a chain of replies."""
    return Place(message.chat.id, message.message_thread_id if message.is_topic_message else None)


def message_events(message: Message, me: User, persona: Persona, *, edited: bool) -> Iterator[Event]:
    text = words_of(message, me, persona)
    if text is None or not _is_speech(message, text, edited):
        return
    place = place_of(message)
    fields = _writer(message.from_user, message.sender_chat, message.author_signature) | _reply_link(message, me)
    fields |= {"id": message_key(place.chat, message.message_id), "chat": place.key, "private": place.private}
    fields |= {"at": message.edit_date if edited else message.date}
    if message.is_automatic_forward:
        fields["bot"] = True  # A linked channel's post is context, not someone waiting for an answer.
    if not (source := _forwarded_from(message)):
        yield Event.of(fields | {"text": text, "edited": edited})
        return
    # Someone else's words must not count as the sender's insult, goodbye or call. An edit is remembered unjudged.
    yield Event.of(fields | {"text": ""})
    if text:
        quoted = f"[forwarded from {source}] “{text}”"
        yield Event.of(fields | {"text": quoted if place.private else masked(quoted, persona.names), "edited": True})


def reaction_events(change: MessageReactionUpdated, update_id: int, own_post: Place | None) -> Iterator[Event]:
    """One for each emoji that was added. `own_post` is where the message is, if it is known to be the bot's."""
    place = own_post or Place(change.chat.id)
    target = message_key(place.chat, change.message_id)
    fields = _writer(change.user, change.actor_chat) | {"chat": place.key, "private": place.private, "at": change.date}
    fields |= {"reply_to": target, "reply_to_persona": own_post is not None}
    before = {old.emoji for old in change.old_reaction if isinstance(old, ReactionTypeEmoji)}
    for new in change.new_reaction:
        if isinstance(new, ReactionTypeEmoji) and new.emoji not in before:
            yield Event.of(fields | {"id": f"{target}:{update_id}:{new.emoji}", "reaction": new.emoji})


def _is_speech(message: Message, text: str, edited: bool) -> bool:
    if not message.message_id:
        return False  # Ephemeral: the others cannot see it, so they must not see an answer.
    if edited:
        # Telegram also reports a first reaction, or a live location's every move, as an edit.
        return bool(text and message.edit_date)
    return bool(text) or message.content_type in _WORDLESS_TURNS


def _writer(user: User | None, chat: Chat | None, signature: str | None = None) -> dict[str, Any]:
    """An anonymous admin, or someone writing as their channel, comes with a stand-in user that all of them share."""
    if chat:
        author_id = f"{chat.id}:{signature}" if signature else chat.id
        return {"author": signature or chat.title or chat.id, "author_id": author_id, "handle": chat.username}
    if user:
        return {"author": user.full_name or user.id, "author_id": user.id, "handle": user.username, "bot": user.is_bot}
    return {}


def _reply_link(message: Message, me: User) -> dict[str, Any]:
    """Every post in a topic "replies" to the topic's first post, and every comment to the channel's post."""
    parent = message.reply_to_message
    if not parent or parent.forum_topic_created or parent.is_automatic_forward:
        return {}
    own = parent.from_user is not None and parent.from_user.id == me.id
    return {"reply_to": message_key(message.chat.id, parent.message_id), "reply_to_persona": own}


def _forwarded_from(message: Message) -> str | None:
    """Whose words these are, if not the sender's."""
    match None if message.is_automatic_forward else message.forward_origin:
        case MessageOriginUser(sender_user=user):
            return None if message.from_user and user.id == message.from_user.id else user.full_name
        case MessageOriginHiddenUser(sender_user_name=name):
            return name
        case MessageOriginChat(sender_chat=chat) | MessageOriginChannel(chat=chat):
            return chat.full_name
    return None
