"""JSON Lines: one event a line."""

import json
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from functools import lru_cache
from typing import Any

from tactful.errors import TactfulError
from tactful.logs.entry import Entry, join_text
from tactful.state.event import Event

_LIKENESS = 0.8
_SHORTEST_MISSPELLABLE = 4


def _letters(key: str) -> str:
    return "".join(filter(str.isalnum, key.casefold()))


_KEYS = {_letters(key): key for key in Event.model_fields}


def read(lines: Iterable[str]) -> Iterator[Entry]:
    for number, line in enumerate(lines, start=1):
        if line.strip():
            place = f"line {number}"
            yield Entry(place, number, _fields(_parse(line, place), place))


def _parse(line: str, place: str) -> dict[str, Any]:
    try:
        record = json.loads(line)
    except json.JSONDecodeError as error:
        raise TactfulError(f"{place}: not valid JSON ({error.msg}, column {error.colno})") from None
    except (RecursionError, ValueError):
        raise TactfulError(f"{place}: nested too deeply") from None
    if not isinstance(record, dict):
        raise TactfulError(f'{place}: expected an object such as {{"author": "Ann", "text": "hi"}}')
    return record


def _fields(record: dict[str, Any], place: str) -> dict[str, Any]:
    fields = {known: value for key, value in record.items() if (known := _KEYS.get(_letters(key)))}
    for key, value in record.items():
        if (meant := _misspelt(key)) and meant not in fields and not isinstance(value, list | dict):
            raise TactfulError(f"{place}: unknown key {key!r} (did you mean {meant!r}?)")
    if "text" in fields:
        fields["text"] = join_text(fields["text"])
    return fields


@lru_cache
def _misspelt(key: str) -> str | None:
    """The valid key that this one is a slip of the hand away from."""
    typed = _letters(key)
    if typed in _KEYS:
        return None
    for letters, valid in _KEYS.items():
        comparable = len(letters) >= _SHORTEST_MISSPELLABLE and abs(len(letters) - len(typed)) <= 1
        if sorted(typed) == sorted(letters) or (
            comparable and SequenceMatcher(a=typed, b=letters).ratio() >= _LIKENESS
        ):
            return valid
    return None
