"""What a log may not exceed. Each limit is far above real use, and is checked before the work that it guards."""

from collections.abc import Iterator
from functools import partial
from typing import TextIO

from tactful.errors import TactfulError
from tactful.state.event import MAX_TEXT_CHARS

MEGABYTE = 1_000_000
MAX_FILE_BYTES = 1000 * MEGABYTE
MAX_UNZIPPED_BYTES = 500 * MEGABYTE
MAX_COMPRESSION = 200
"""Chats shrink about tenfold. Files under `MAX_RECORD_CHARS` are harmless whatever their ratio."""
MAX_RECORD_CHARS = 16_000_000
"""One line, or one message with all its details: room for the longest text with every character escaped."""
MAX_NESTING = 100
MAX_EVENTS = 2_000_000
MAX_TITLE_LINES = 50
"""How far down a table's header or a chat's first message is looked for."""

TOO_DEEP = f"nested more than {MAX_NESTING} levels deep"
TEXT_TOO_LONG = f"the text is longer than the limit of {MAX_TEXT_CHARS:,} characters"
TOO_LONG = f"longer than the limit of {MAX_RECORD_CHARS:,} characters"


def check_size(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise TactfulError(f"{what} is over the limit of {limit // MEGABYTE:,} MB; export a shorter period")


def lines_of(text: TextIO) -> Iterator[str]:
    """The lines from the top, without ever holding more of one than the limit."""
    text.seek(0)
    for number, line in enumerate(iter(partial(text.readline, MAX_RECORD_CHARS + 1), ""), start=1):
        if len(line) > MAX_RECORD_CHARS:
            raise TactfulError(f"line {number}: {TOO_LONG}")
        # Files joined end to end keep a byte-order mark at each seam.
        yield line.removeprefix("\N{BYTE ORDER MARK}")
