"""WhatsApp's text export, from Android or iOS."""

import logging
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple, TextIO

from tactful.errors import TactfulError
from tactful.logs.entry import Entry
from tactful.logs.limits import TEXT_TOO_LONG, lines_of
from tactful.logs.words import any_of
from tactful.state.event import MAX_NAME_CHARS, MAX_TEXT_CHARS

# iOS puts this before everything that the app wrote itself, whatever the language.
_MARK = "\N{LEFT-TO-RIGHT MARK}"
_INVISIBLE = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")
# The name that someone outside the phone's contacts chose, as an author or in a tag, starts with a tilde.
_TILDE = re.compile(r"^~\s*")
_TILDE_IN_TAG = re.compile(r"@\u2068~\s*")

_MONTH = r"[^\W\d_]{3,9}\.?"
_DATE = rf"(?:\d{{1,4}}(?:[./-] ?\d\d?[./-] ?|[ /-]{_MONTH},?[ /-])|{_MONTH} \d\d?, )\d{{1,4}}(?:\s?г)?\.?"
# Any words around the clock are taken in, so that one that is not understood is refused and not passed over.
_CLOCK = r"(?:[^\W\d]{1,8}\s?)?\d\d?[:.]\d\d(?:[:.]\d\d)?(?:\s?[^\W\d](?:[^\W\d]|[.\s]){0,17}?)?"
_STAMP = rf"(?P<day>{_DATE},?)\s+{_CLOCK}"
_LAYOUTS = [
    re.compile(rf"[\s\u200e\u200f]{{0,8}}{layout}")
    for layout in (
        rf"\[(?P<at>{_STAMP})\]:?\s*",  # iOS
        rf"(?P<at>{_STAMP})\s[-–—](?:\s+|$)",  # Android
        rf"(?P<at>{_STAMP}):\s+",  # iOS before 2018
        rf"\[(?P<at>{_CLOCK}, (?P<day>{_DATE}))\]\s*",  # copied from WhatsApp Web
    )
]
# A name may hold a smiley, and a notice may hold a time or a link.
_AUTHORS = [re.compile(rf"(.{{1,{MAX_NAME_CHARS}}}?){colon}") for colon in (r":(?:\s|$)", r"(?<!\s):(?![/()\d])")]
_OPEN_QUOTE = re.compile(r"""^[^"]*\s"[^"]*$|\s“[^”]*$|\s«[^»]*$""")
_PHONE = re.compile(r"\+[\d ()-]+")

TITLE = re.compile(rf"{any_of('whatsapp', 'title')}(?P<name>.+?)(?: ?\(\d+\))?")
_PLACEHOLDER = re.compile(any_of("whatsapp", "placeholder"))
_WIDGET = re.compile(any_of("whatsapp", "widget"))
_SUFFIX = re.compile(rf"(?:{any_of('whatsapp', 'suffix')}\s*)+$")
_NOTICE = re.compile(any_of("whatsapp", "notice"))
_ACTION = re.compile(any_of("whatsapp", "action"))
_LONGEST_LABEL = 400

_logger = logging.getLogger(__name__)


class _Message(NamedTuple):
    line: int
    at: str
    author: str
    text: str | None
    """`None` for one of the app's notices."""


def starts_within(text: TextIO, lines: int) -> bool:
    return any(map(_layout, islice(lines_of(text), lines)))


def read(text: TextIO, file_name: str) -> Iterator[Entry]:
    messages = list(_messages(text))
    spoken = [message for message in messages if message.text is not None]
    chat = _chat_name(file_name, messages[0])
    # Nothing marks a one-to-one chat, except that it is named after one of its two members.
    authors = {message.author for message in spoken}
    private = len(authors) <= 2 and chat in authors
    for number, (line, at, author, body) in enumerate(spoken, start=1):
        # Someone who is not in the phone's contacts is tagged by the bare digits of their number.
        handle = re.sub(r"\D", "", author) if _PHONE.fullmatch(author) else None
        fields = {"chat": chat, "private": private, "at": at, "author": author, "handle": handle, "text": body}
        yield Entry(f"line {line}", number, fields)


def _chat_name(file_name: str, first: _Message) -> str | None:
    """From the file's name, or else from the opening notice, which iOS signs with the chat's name."""
    if title := TITLE.fullmatch(_name(file_name)):
        return _name(title["name"])
    return first.author if first.text is None else None


def _layout(line: str) -> re.Match[str] | None:
    return next(filter(None, (layout.match(line) for layout in _LAYOUTS)), None)


def _messages(text: TextIO) -> Iterator[_Message]:
    authors: dict[str, str] = {}
    for number, start, lines in _blocks(text):
        author, body = _split_author(start.string[start.end() :].rstrip(), authors)
        spoken = _spoken("\n".join([body, *lines]), attachment=start.string.startswith(_MARK)) if author else None
        yield _Message(number, start["at"], author, spoken)


def _blocks(text: TextIO) -> Iterator[tuple[int, re.Match[str], list[str]]]:
    """Each line that starts a message or notice, with its number and the lines that continue it.

    An export writes every time one way, so a line that starts with a time written otherwise was typed or pasted.
    """
    block: tuple[int, re.Match[str], list[str]] | None = None
    style, size, warned = None, 0, False
    for number, line in enumerate(lines_of(text), start=1):
        start = _layout(line)
        style = style or (start and _style(start))
        if start and _style(start) == style:
            if block:
                yield block
            block, size = (number, start, []), 0
        elif block:
            if start and not warned and _split_author(line[start.end() :], {})[0]:
                warned = True
                _logger.warning(
                    "line %d: read as part of the message above, as its time is written differently", number
                )
            if (size := size + len(line)) > MAX_TEXT_CHARS:
                raise TactfulError(f"line {block[0]}: {TEXT_TOO_LONG}")
            block[2].append(line.rstrip())
    if block:
        yield block


def _style(start: re.Match[str]) -> tuple[re.Pattern[str], str]:
    return start.re, re.sub(r"[^/,.-]|\.(?!\d)", "", start["day"])


def _split_author(rest: str, known: dict[str, str]) -> tuple[str, str]:
    """The author and what follows. A notice has no author. `known` gathers the names met, by how they are written."""
    written, colon, body = rest.partition(":")
    if colon and written in known:
        return known[written], body
    found = next(filter(None, (author.match(rest) for author in _AUTHORS)), None)
    if not found or _OPEN_QUOTE.search(found[1]) or _ACTION.search(found[1]):
        return "", rest
    return known.setdefault(found[1], _name(found[1])), rest[found.end() :]


def _name(written: str) -> str:
    plain = " ".join(_INVISIBLE.sub("", written).replace("\N{NON-BREAKING HYPHEN}", "-").split())
    return _TILDE.sub("", plain) or written.strip()


def _spoken(body: str, *, attachment: bool) -> str | None:
    """What the member wrote, without the app's labels: empty for media with no caption, `None` for a notice."""
    body = _TILDE_IN_TAG.sub("@", body.strip())
    plain = _INVISIBLE.sub("", body).strip()
    first, _, caption = plain.partition("\n")
    if _WIDGET.fullmatch(first.strip()) and caption:
        return ""
    if _is_placeholder(first) or _is_placeholder(_without_suffix(first)):
        return _without_suffix(caption)
    if body.startswith(_MARK):
        return "" if attachment else None
    if _NOTICE.match(plain):
        return None
    words, mark, label = body.rpartition(_MARK)
    if mark and (attachment or _is_placeholder(label)):
        plain = _INVISIBLE.sub("", words)
    return _without_suffix(plain)


def _is_placeholder(line: str) -> bool:
    return len(line) <= _LONGEST_LABEL and _PLACEHOLDER.fullmatch(line.strip()) is not None


def _without_suffix(text: str) -> str:
    text = text.strip()
    found = _SUFFIX.search(text, max(0, len(text) - _LONGEST_LABEL))
    return text[: found.start()].rstrip() if found else text
