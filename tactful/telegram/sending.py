"""Posts what the runner hands over."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from aiogram import Bot
from aiogram.exceptions import (
    TelegramAPIError,
    TelegramBadRequest,
    TelegramForbiddenError,
    TelegramMigrateToChat,
    TelegramRetryAfter,
)
from aiogram.methods import GetMe, SendMessage
from aiogram.types import LinkPreviewOptions, MessageId, ReactionTypeEmoji, ReplyParameters, User

from tactful.persona import Persona
from tactful.runner import Outgoing, RetryLater, Undeliverable
from tactful.runner.delivery import SEND_SECONDS
from tactful.telegram.client import REQUEST_SECONDS, new_bot
from tactful.telegram.ids import Place, message_key, message_number
from tactful.telegram.plain import inert_spans, parts
from tactful.telegram.recent import Recent
from tactful.telegram.retrying import insist, require

LATER_PARTS_SECONDS = SEND_SECONDS - 2 * REQUEST_SECONDS
"""Ends before the runner would take the whole reply for failed."""
GENERAL_TOPIC = 1

log = logging.getLogger(__name__)


class _Post(SendMessage):
    """Reads only the id from the answer: a field that aiogram cannot parse must not make a sent message look failed."""

    __returning__: Any = MessageId  # type: ignore[misc]


class Sender:
    """The bot's voice. `send` and `typing` are the runner's callbacks."""

    def __init__(self, bot: Bot, me: User) -> None:
        self.bot = bot
        self.me = me
        self.posts: Recent[str, Place] = Recent()
        """Where its messages are, because a reaction names no topic."""
        self.forums: Recent[int, bool] = Recent()

    def embody(self, persona: Persona) -> Persona:
        """The persona with the bot's id and @username, and with the bot's name if it was given none."""
        name = persona.name if "name" in persona.model_fields_set else self.me.first_name
        return persona.but(name=name, id=self.me.id, aliases=[*persona.aliases, self.me.username])

    async def send(self, outgoing: Outgoing) -> str | None:
        if not (place := Place.of(outgoing.chat)):
            raise Undeliverable("not a Telegram chat")
        try:
            return await self._deliver(outgoing, place)
        except TelegramRetryAfter as flood:
            raise RetryLater(flood.retry_after) from None
        except (TelegramBadRequest, TelegramForbiddenError) as refusal:
            raise Undeliverable(refusal.message) from None

    async def typing(self, chat: str) -> None:
        if place := Place.of(chat):
            # Unlike a message, the indicator reaches a forum's General topic only if that is named.
            topic = place.topic or (GENERAL_TOPIC if self.forums.get(place.chat) else None)
            await self.bot.send_chat_action(place.chat, "typing", message_thread_id=topic)

    async def _deliver(self, outgoing: Outgoing, place: Place) -> str | None:
        target = message_number(outgoing.reply_to, place.chat)
        try:
            if outgoing.emoji:
                await self._react(place, target, outgoing.emoji)
                return None
            return await self._say(place, None if place.private else target, outgoing.text or "")
        except TelegramMigrateToChat as moved:
            return await self._deliver(outgoing, Place(moved.migrate_to_chat_id))

    async def _react(self, place: Place, target: int | None, emoji: str) -> None:
        if not target:
            raise Undeliverable("the message to react to is not in this chat")
        await self.bot.set_message_reaction(place.chat, target, [ReactionTypeEmoji(emoji=emoji)])

    async def _say(self, place: Place, target: int | None, text: str) -> str:
        if not text.strip():
            raise Undeliverable("there is no text to send")
        first, *later = parts(text)
        key = self._posted(place, await self.bot(_post(place, first, target)))
        # From here on nothing may be raised, or the runner's retry would post the first part again.
        try:
            async with asyncio.timeout(LATER_PARTS_SECONDS):
                for part in later:
                    self._posted(place, await insist(self.bot, _post(place, part)))
        except (TelegramAPIError, TimeoutError) as error:
            log.warning("Gave up on the rest of a long reply in %s: %s", place.key, str(error) or "timed out")
        return key

    def _posted(self, place: Place, answer: Any) -> str:
        key = message_key(place.chat, answer.message_id)
        self.posts.put(key, place)
        return key


def _post(place: Place, text: str, target: int | None = None) -> _Post:
    """No link preview: Telegram would fetch whatever address a model was talked into writing."""
    return _Post(
        chat_id=place.chat,
        message_thread_id=place.topic,
        text=text,
        parse_mode=None,
        entities=inert_spans(text) or None,
        link_preview_options=LinkPreviewOptions(is_disabled=True),
        reply_parameters=ReplyParameters(message_id=target, allow_sending_without_reply=True) if target else None,
    )


@asynccontextmanager
async def sender() -> AsyncIterator[Sender]:
    """The bot whose token is in `TELEGRAM_BOT_TOKEN`."""
    async with new_bot() as bot:
        yield Sender(bot, await require(bot, GetMe()))
