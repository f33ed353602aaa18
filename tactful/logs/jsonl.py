"""Tactful's own format: one event a line, as JSON."""

import json
import logging
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from functools import lru_cache
from typing import Any, TextIO

from tactful.errors import TactfulError
from tactful.logs.entry import Entry, Fields, bare_key, join_text
from tactful.logs.limits import MAX_NESTING, TOO_DEEP, lines_of
from tactful.state.event import Event

COMMENTS = ("#", "//", "```")

_KEYS = {bare_key(key): key for key in Event.model_fields}
_LIKENESS = 0.8
_SHORTEST_MISSPELLABLE = 4
# Other programs' names for keys whose loss would change a replay without a sign.
_STAND_INS = {
    **dict.fromkeys(("time", "timestamp", "date", "datetime", "ts", "createdat", "sentat"), "at"),
    **dict.fromkeys(("chatid", "channel", "channelid", "room"), "chat"),
    **dict.fromkeys(("replytoid", "replytomessageid", "inreplyto"), "reply_to"),
    "messageid": "id",
    "userid": "author_id",
    "isbot": "bot",
    "isprivate": "private",
}

_logger = logging.getLogger(__name__)


def read(text: TextIO) -> Iterator[Entry]:
    lines = enumerate((line.strip() for line in lines_of(text)), start=1)
    records = ((number, _parse(line, number)) for number, line in lines if line and not line.startswith(COMMENTS))
    return read_records(records, "line")


def read_records(records: Iterable[tuple[int, Any]], unit: str) -> Iterator[Entry]:
    """Numbered objects with the keys of an event, in any case."""
    warned: set[str] = set()
    for number, record in records:
        place = f"{unit} {number}"
        if not isinstance(record, dict):
            raise TactfulError(f'{place}: expected an object such as {{"author": "Ann", "text": "hi"}}')
        fields = _fields(record, place)
        for key in record:
            if key not in warned and (meant := _STAND_INS.get(_bare(key))) and meant not in fields:
                warned.add(key)
                _logger.warning("%s: the key %r is ignored; rename it to %r to have it read", place, key, meant)
        yield Entry(place, number, fields)


def _parse(line: str, number: int) -> Any:
    try:
        record = json.loads(line.removesuffix(","), strict=False, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        cause = f"not valid JSON ({error.msg.removesuffix(' at')} at column {error.colno}); each line is one object"
    except RecursionError:
        cause = TOO_DEEP
    except ValueError as error:
        cause = str(error).partition(";")[0]
    else:
        if line.count("[") + line.count("{") <= MAX_NESTING or _depth(record) <= MAX_NESTING:
            return record
        cause = TOO_DEEP
    raise TactfulError(f"line {number}: {cause}")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record: dict[str, Any] = {}
    for key, value in pairs:
        if record.setdefault(key, value) is not value and record[key] != value:
            raise ValueError(f"the key {key!r} is given twice")
    return record


def _depth(value: Any) -> int:
    depth, level = 0, [value]
    while nested := [item.values() if isinstance(item, dict) else item for item in level if type(item) in (dict, list)]:
        depth, level = depth + 1, [inner for items in nested for inner in items]
    return depth


def _fields(record: dict[str, Any], place: str) -> Fields:
    fields: Fields = {}
    for key, value in record.items():
        if known := _KEYS.get(_bare(key)):
            if known in fields:
                raise TactfulError(f"{place}: the key {known!r} is given twice")
            fields[known] = join_text(value) if known == "text" else _tidy(value)
    for key, value in record.items():
        if (meant := _misspelt(key)) and meant not in fields and not isinstance(value, list | dict):
            raise TactfulError(f"{place}: unknown key {key!r} (did you mean {meant!r}?)")
    return fields


def _tidy(value: Any) -> Any:
    """Without the padding that hands add, or the ".0" that a data frame adds to a column of ids with gaps."""
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return value.strip() if isinstance(value, str) else value


_bare = lru_cache(bare_key)


@lru_cache
def _misspelt(key: str) -> str | None:
    """The valid key that this one is a slip of the hand away from."""
    typed = bare_key(key)
    if typed in _KEYS:
        return None
    return next((valid for bare, valid in _KEYS.items() if _is_slip(typed, bare)), None)


def _is_slip(typed: str, meant: str) -> bool:
    if abs(len(typed) - len(meant)) > 1:
        return False
    alike = len(meant) >= _SHORTEST_MISSPELLABLE and SequenceMatcher(a=typed, b=meant).ratio() >= _LIKENESS
    return alike or sorted(typed) == sorted(meant)
