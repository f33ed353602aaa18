"""How Telegram's chats, topics and messages are named in events."""

import re
from typing import NamedTuple, Self

_PLACE = re.compile(r"tg:(-?\d+)(?:/(\d+))?")


class Place(NamedTuple):
    """A chat, or one topic of it. A forum's General topic is the chat itself."""

    chat: int
    topic: int | None = None

    @property
    def key(self) -> str:
        """With a prefix, because a command line would take a group's negative id for an option."""
        return f"tg:{self.chat}/{self.topic}" if self.topic else f"tg:{self.chat}"

    @property
    def private(self) -> bool:
        return self.chat > 0

    @classmethod
    def of(cls, key: str) -> Self | None:
        match = _PLACE.fullmatch(key)
        return cls(int(match[1]), int(match[2]) if match[2] else None) if match else None


def message_key(chat: int, number: int) -> str:
    """A supergroup counts its messages from 1 again, so a number alone could clash with one from the old group."""
    return f"{chat}:{number}"


def message_number(key: str | None, chat: int) -> int | None:
    """Telegram's number for a message, if that message is in this chat."""
    home, _, number = (key or "").partition(":")
    return int(number) if home == str(chat) and number.isdecimal() else None
