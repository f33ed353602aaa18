"""From a path to events. The format is told by the content, never by the file's name."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TextIO
from zoneinfo import ZoneInfo

from tactful.errors import TactfulError, nearest
from tactful.logs import discord_csv, documents, jsonl, whatsapp
from tactful.logs.entry import Entry
from tactful.logs.events import check
from tactful.logs.limits import MAX_TITLE_LINES
from tactful.logs.opening import opened
from tactful.logs.times import ORDERS, DateOrder
from tactful.state.event import Event

_HEAD_CHARS = 64 * 1024
_JSON_ARRAY = re.compile(r"\[\s*[{\]]")


def read_log(path: Path, *, zone: str = "UTC", dates: DateOrder | None = None) -> Sequence[Event]:
    """Read and check a whole log: JSON Lines, or an export from Telegram, WhatsApp or Discord.

    Events keep the file's order, and each has an id, a chat and an aware time. Times with no offset are in `zone`.
    `dates` says how to read a date such as 01/02/24 when the file does not settle it.
    """
    if dates is not None and dates not in ORDERS:
        raise TactfulError(f"--dates: {dates!r} is not valid ({nearest(dates, list(ORDERS))})")
    local = ZoneInfo(zone)
    try:
        with opened(Path(path)) as (text, name):
            return check(_entries(text, name), local, dates)
    except TactfulError as error:
        raise TactfulError(f"{path}: {error}") from None


def _entries(text: TextIO, name: str) -> Iterator[Entry]:
    text.seek(0)
    head = text.read(_HEAD_CHARS)
    if "\0" in head[:2]:  # UTF-16 with no byte-order mark
        raise TactfulError("not UTF-8 text; save it as UTF-8")
    start = "\n".join(line for line in head.split("\n") if not line.lstrip().startswith(jsonl.COMMENTS)).lstrip()
    if _JSON_ARRAY.match(start):
        return documents.read(text)
    if start.startswith("{"):
        return documents.read(text) if documents.is_export(text) else jsonl.read(text)
    # A message may quote a line of the other format, so the one that shows itself first wins.
    header = discord_csv.find_header(text)
    if whatsapp.starts_within(text, header.line if header else MAX_TITLE_LINES):
        return whatsapp.read(text, name)
    if header:
        return discord_csv.read(text, header)
    raise TactfulError(_why_unknown(start))


def _why_unknown(start: str) -> str:
    if not start:
        return "there are no messages in it"
    if start.startswith("<"):
        return "this is a web page; export the chat again as JSON"
    return (
        "not JSON Lines, Telegram's result.json, a WhatsApp export or DiscordChatExporter's JSON or CSV; "
        f"it starts with {start.splitlines()[0][:60]!r}"
    )
