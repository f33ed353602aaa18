"""Which chats the bot serves. Anyone can find a bot and write to it, and the operator pays for the model."""

import logging
import re
from collections.abc import Iterable

from aiogram import Bot
from aiogram.exceptions import TelegramAPIError, TelegramMigrateToChat
from aiogram.methods import GetChatMemberCount
from aiogram.types import Chat

from tactful.errors import TactfulError
from tactful.telegram.recent import Recent
from tactful.telegram.retrying import insist

KINDS = {"private": {"private"}, "groups": {"group", "supergroup"}, "all": {"private", "group", "supergroup"}}
_ID = re.compile(r"-?[1-9][0-9]{0,18}")
_BASIC_GROUP_IDS = range(-(10**12) + 1, 0)

log = logging.getLogger(__name__)


class AllowList:
    """Chat ids and the words in `KINDS`, singly or joined by commas. An empty list allows nobody."""

    def __init__(self, entries: Iterable[str | int] = ()) -> None:
        words = {word for entry in entries for word in str(entry).replace(",", " ").split()}
        if stray := [word for word in words if word not in KINDS and not _ID.fullmatch(word)]:
            raise TactfulError(
                f"--allow: {min(stray)!r} is neither a chat id nor one of {', '.join(KINDS)}; "
                "write to the bot in a chat, and its log shows the id"
            )
        self._kinds = {kind for word in words for kind in KINDS.get(word, ())}
        self._ids = {int(word) for word in words if word not in KINDS}
        self._refused: Recent[int, bool] = Recent()

    def __bool__(self) -> bool:
        return bool(self._ids or self._kinds)

    async def admits(self, chat: Chat, bot: Bot) -> bool:
        """A refused chat is logged once."""
        if chat.type in self._kinds or chat.id in self._ids:
            return True
        if chat.id in self._refused:
            return False
        if chat.type == "supergroup":
            await self._find_upgrades(bot)
        if chat.id not in self._ids:
            self._refused.put(chat.id, True)
            log.warning(
                "Ignoring %s chat %d (%r). To allow it, restart with --allow=%d",
                *(chat.type, chat.id, chat.title or chat.username or chat.first_name, chat.id),
            )
        return chat.id in self._ids

    def follow(self, group: int, supergroup: int) -> None:
        """An allowed group stays allowed under its new id."""
        if group in self._ids and supergroup not in self._ids:
            self._ids.add(supergroup)
            log.warning(
                "Group %d is now supergroup %d, and stays allowed. Put the new id in --allow.", group, supergroup
            )

    async def _find_upgrades(self, bot: Bot) -> None:
        """Telegram announces a new id only once, perhaps to an earlier run, but it will name it again in an error."""
        for group in [id_ for id_ in self._ids if id_ in _BASIC_GROUP_IDS]:
            try:
                await insist(bot, GetChatMemberCount(chat_id=group))
            except TelegramMigrateToChat as moved:
                self.follow(group, moved.migrate_to_chat_id)
            except TelegramAPIError:
                continue  # The bot is no longer in that group.
