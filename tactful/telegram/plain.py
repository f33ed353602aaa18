"""A reply as Telegram will take it: short enough, and with nothing in it that acts."""

import re
from collections.abc import Iterator

from aiogram.types import MessageEntity

MESSAGE_UNITS = 4096
"""The limit is in characters. Counting UTF-16 units is safe under either meaning of that."""
_UTF16 = "utf-16-le"
_BREAKS = ("\n\n", "\n", ". ", " ")
# Telegram's own rules for what it makes live, even with no parse mode. A web address is matched to pass over it.
_LIVE = re.compile(
    r"https?://[\w-]+\.[\w.-]+/\S*"
    r"|(?P<live>(?<!\w)@[A-Za-z0-9_]{2,}|(?<![\w/<>])/[A-Za-z0-9_]+(?:@[A-Za-z0-9_]+)?(?![\w/<>]))"
)


def parts(text: str) -> Iterator[str]:
    """The text in messages that fit, cut at the best break in the second half of each."""
    while text := text.strip():
        part = text.encode(_UTF16)[: 2 * MESSAGE_UNITS].decode(_UTF16, errors="ignore")
        if part != text:
            cuts = (at + len(mark) for mark in _BREAKS if (at := part.rfind(mark, len(part) // 2)) > 0)
            part = part[: next(cuts, None)]
        yield part.rstrip()
        text = text[len(part) :]


def inert_spans(text: str) -> list[MessageEntity]:
    """Marks each @name and /command as code, so that nobody can make the bot ping people or offer a command to tap."""
    return [
        MessageEntity(type="code", offset=_units(text[: match.start()]), length=_units(match[0]))
        for match in _LIVE.finditer(text)
        if match["live"]
    ]


def _units(text: str) -> int:
    return len(text.encode(_UTF16)) // 2
