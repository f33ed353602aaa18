"""DiscordChatExporter's CSV, as written or as a spreadsheet saves it again."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple, TextIO

from tactful.errors import TactfulError
from tactful.logs.entry import UNNAMED, Entry, Fields, bare_key, with_reactions
from tactful.logs.limits import MAX_RECORD_CHARS, MAX_TITLE_LINES, lines_of

_DELIMITERS = ",;\t|"
_REQUIRED = ("author", "date", "content")
_SCANNED_CHARS = 1000
"""More than any header, or the twenty reactions that a message may have."""
_QUOTING = "put text that has a separator in it in double quotes"

_DISCRIMINATOR = re.compile(r"#\d{4}$")
_ROUNDED_ID = re.compile(r"[\d.,]+e\+?\d+", re.IGNORECASE)
_REACTION = re.compile(r"\s*([^\s,()]+) ?\(\d+\)\s*(?:,|$)")
_FILE = re.compile(r"[/\\]|\.\w")
# The table has no column for a message's kind, and the exporter words these notices the same in every locale.
_NOTICE = re.compile(
    r"Joined the server\.|Pinned a message\.|Started a thread\.|Left the group\.|(Added|Removed) a recipient\."
    r"|Added .{1,32} to the group\.|Removed .{1,32} from the group\.|Started a call that lasted [\d,]+ minutes\."
    r"|Changed the channel (icon\.|name\.|name: .+)"
)


class Header(NamedTuple):
    line: int
    delimiter: str
    columns: list[str]


def find_header(text: TextIO) -> Header | None:
    """The first line that names most of the required columns, under whatever title there is."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_CHARS))
    for number, line in enumerate(islice(lines_of(text), MAX_TITLE_LINES), start=1):
        for delimiter in _DELIMITERS:
            columns = [bare_key(cell) for cell in line[:_SCANNED_CHARS].split(delimiter)]
            if sum(name in columns for name in _REQUIRED) > 1:
                return Header(number, delimiter, columns)
    return None


def read(text: TextIO, header: Header) -> Iterator[Entry]:
    for name in _REQUIRED:
        if (count := header.columns.count(name)) != 1:
            raise TactfulError(f"line {header.line}: expected one {name.title()!r} column, found {count}")
    messages = ((place, row) for place, row in _rows(text, header) if not _NOTICE.fullmatch(row["content"]))
    for number, (place, row) in enumerate(messages, start=1):
        fields = _person(row) | {"id": str(number), "at": row["date"], "text": row["content"]}
        reactions = [(emoji, UNNAMED) for emoji in _REACTION.findall(row.get("reactions", ""), 0, _SCANNED_CHARS)]
        yield from with_reactions(Entry(place, number, fields), reactions)


def _rows(text: TextIO, header: Header) -> Iterator[tuple[str, dict[str, str]]]:
    lines = islice(lines_of(text), header.line, None)
    reader = csv.reader(lines, delimiter=header.delimiter, skipinitialspace=True, strict=True)
    place = f"line {header.line + 1}"
    try:
        for padded in reader:
            cells = [cell.strip() for cell in padded]
            if any(cells) and not _repeats(header, cells):
                yield place, _row(cells, header.columns, place)
            place = f"line {header.line + reader.line_num + 1}"
    except csv.Error as error:
        raise TactfulError(f"{place}: not valid CSV ({error}); is a quote left open, or the file cut short?") from None


def _repeats(header: Header, cells: list[str]) -> bool:
    return all(bare_key(cell[:_SCANNED_CHARS]) == column for cell, column in zip(cells, header.columns, strict=False))


def _row(cells: list[str], columns: list[str], place: str) -> dict[str, str]:
    row = dict(zip(columns, cells, strict=False))
    if any(cells[len(columns) :]):
        raise TactfulError(f"{place}: {len(cells)} cells under {len(columns)} columns; {_QUOTING}")
    row.setdefault("content", "")
    if missing := [name for name in ("author", "date") if not row.get(name)]:
        raise TactfulError(f"{place}: the {missing[0].title()!r} cell is empty")
    for name, pattern in (("attachments", _FILE), ("reactions", _REACTION)):
        if row.get(name) and not pattern.search(row[name][:_SCANNED_CHARS]):
            raise TactfulError(f"{place}: {row[name][:60]!r} does not belong under {name.title()!r}; {_QUOTING}")
    return row


def _person(row: dict[str, str]) -> Fields:
    """A spreadsheet rounds long ids until people share one. Usernames are unique, so they serve instead."""
    author_id = row.get("authorid", "").strip("'=\"").removesuffix(".0")
    name = _DISCRIMINATOR.sub("", row["author"])
    if _ROUNDED_ID.fullmatch(author_id):
        author_id = "" if name == row["author"] else row["author"]
    return {"author": name, "author_id": author_id}
