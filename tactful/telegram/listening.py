"""Long polling. aiogram's own dispatcher would acknowledge an update whose handler failed, and so lose it."""

import asyncio
import logging
from collections.abc import Iterator
from itertools import takewhile
from typing import Any, NoReturn

from aiogram.methods import GetUpdates
from aiogram.types import Chat, ChatMemberRestricted, ChatMemberUpdated, Message, MessageReactionUpdated, Update

from tactful.persona import Persona
from tactful.runner import Runner
from tactful.runner.store import StorageError
from tactful.state.event import Event
from tactful.telegram.allowing import AllowList
from tactful.telegram.client import REQUEST_SECONDS
from tactful.telegram.events import message_events, place_of, reaction_events
from tactful.telegram.ids import Place, message_key
from tactful.telegram.recent import Recent
from tactful.telegram.retrying import require
from tactful.telegram.sending import Sender

POLL_SECONDS = 30
STORAGE_WAIT_SECONDS = 10
WANTED = ["message", "edited_message", "message_reaction", "my_chat_member"]
_MOVES = {"migrate_to_chat_id", "migrate_from_chat_id"}

log = logging.getLogger(__name__)


class _Poll(GetUpdates):
    """Leaves the updates unparsed, so that one that aiogram cannot read does not block all the others for a day."""

    __returning__: Any = list[dict[str, Any]]  # type: ignore[misc]


async def listen(sender: Sender, runner: Runner, persona: Persona, allowed: AllowList) -> NoReturn:
    """Hand the allowed chats' updates to the runner, until cancelled."""
    _warn_of_setup(sender, allowed)
    intake = _Intake(sender, runner, persona, allowed)
    offset = None
    while True:
        # Asking from an offset is what acknowledges the updates before it.
        poll = _Poll(offset=offset, timeout=POLL_SECONDS, allowed_updates=WANTED)
        batch: list[Any] = await require(sender.bot, poll, POLL_SECONDS + REQUEST_SECONDS)
        batch = [*takewhile(_is_repeatable, batch)] or batch[:1]
        try:
            await intake.store(batch)
        except StorageError as error:
            log.error("%s; Telegram keeps the new messages for a day", error)
            await asyncio.sleep(STORAGE_WAIT_SECONDS)
            continue
        # After a quiet week the ids restart anywhere, so an offset is not kept once it has been used.
        offset = batch[-1]["update_id"] + 1 if batch else None


def _is_repeatable(fields: dict[str, Any]) -> bool:
    """A crash brings a whole batch back, and a move or a kick would then upset its neighbours. Those go alone."""
    return not ("my_chat_member" in fields or fields.get("message", {}).keys() & _MOVES)


def _warn_of_setup(sender: Sender, allowed: AllowList) -> None:
    if not allowed:
        log.warning("No chat is allowed yet. Write to @%s, and the chat's id will appear here.", sender.me.username)
    if sender.me.can_join_groups and not sender.me.can_read_all_group_messages:
        log.warning(
            "Privacy mode is on, so in a group the bot sees little but commands and replies to it. "
            "Make it an admin, or turn privacy off with @BotFather's /setprivacy and add it to the group again."
        )


class _Intake:
    def __init__(self, sender: Sender, runner: Runner, persona: Persona, allowed: AllowList) -> None:
        self._sender = sender
        self._runner = runner
        self._persona = persona
        self._allowed = allowed
        self._topics: Recent[Place, bool] = Recent()

    async def store(self, batch: list[dict[str, Any]]) -> None:
        """Together, so that a backlog is read as a whole before any of it is answered."""
        events = [event for fields in batch for event in await self._take(fields)]
        await asyncio.gather(*map(self._runner.submit, events))

    async def _take(self, fields: dict[str, Any]) -> list[Event]:
        try:
            update = Update.model_validate(fields)
            news = update.message or update.edited_message or update.message_reaction or update.my_chat_member
            events = [*self._events(news, update)]
        except ValueError as error:
            log.warning("Skipped update %s, which could not be read (%s).", fields["update_id"], type(error).__name__)
            return []
        match news:
            case Message(chat=chat, migrate_to_chat_id=int(new)):
                await self._move(chat.id, new, chat)
            case Message(chat=chat, migrate_from_chat_id=int(old)):
                await self._move(old, chat.id, chat)
            case _ if not news or not await self._serves(news.chat):
                return []
            case ChatMemberUpdated() if _silences_it(news):
                await self._leave(news.chat)
            case Message():
                self._note_topic(news)
        return events

    def _events(self, news: object, update: Update) -> Iterator[Event]:
        if isinstance(news, Message):
            yield from message_events(news, self._sender.me, self._persona, edited=news is update.edited_message)
        elif isinstance(news, MessageReactionUpdated):
            own_post = self._sender.posts.get(message_key(news.chat.id, news.message_id))
            yield from reaction_events(news, update.update_id, own_post)

    async def _serves(self, chat: Chat) -> bool:
        conversation = chat.type != "channel" and not chat.is_direct_messages
        return conversation and await self._allowed.admits(chat, self._sender.bot)

    def _note_topic(self, message: Message) -> None:
        self._sender.forums.put(message.chat.id, bool(message.chat.is_forum))
        if (place := place_of(message)).topic:
            self._topics.put(place, True)

    async def _move(self, group: int, supergroup: int, announced_in: Chat) -> None:
        """Both chats announce it, in either order."""
        self._allowed.follow(group, supergroup)
        if await self._serves(announced_in):
            await self._runner.move(Place(group).key, Place(supergroup).key)

    async def _leave(self, chat: Chat) -> None:
        log.warning("The bot was removed, blocked or muted in chat %d; what it owed there is dropped.", chat.id)
        for place in [Place(chat.id), *(place for place in self._topics if place.chat == chat.id)]:
            await self._runner.leave(place.key)


def _silences_it(change: ChatMemberUpdated) -> bool:
    """In a private chat, "kicked" means that the person has blocked it."""
    member = change.new_chat_member
    if isinstance(member, ChatMemberRestricted):
        return not (member.is_member and member.can_send_messages)
    return member.status in ("left", "kicked")
