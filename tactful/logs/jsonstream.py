"""Walking a JSON document that is too big to hold, one small value at a time."""

from collections.abc import Iterator
from typing import Any, TextIO

import ijson

from tactful.errors import TactfulError
from tactful.logs.limits import MAX_NESTING, MAX_RECORD_CHARS, TOO_DEEP, TOO_LONG

_CHUNK_CHARS = 256 * 1024


class JsonStream:
    """A cursor on a value. Take it whole with `value`, or step into it with `members` or `items`."""

    def __init__(self, text: TextIO) -> None:
        text.seek(0)
        self._text = text
        self._unspent = 0
        self._tokens: Iterator[tuple[str, Any]] = ijson.basic_parse(
            self, buf_size=_CHUNK_CHARS, use_float=True, allow_comments=True
        )
        self._token: tuple[str, Any] = next(self._tokens)

    def read(self, size: int) -> bytes:
        """Feeds the parser."""
        if self._unspent > MAX_RECORD_CHARS + _CHUNK_CHARS:
            raise TactfulError(f"a message or value is {TOO_LONG}")
        chunk = self._text.read(size)
        self._unspent += len(chunk)
        return chunk.encode()

    @property
    def at_object(self) -> bool:
        return self._token[0] == "start_map"

    @property
    def at_array(self) -> bool:
        return self._token[0] == "start_array"

    def members(self) -> Iterator[str]:
        """The keys of the object here. The caller takes each key's value before asking for the next."""
        if not self.at_object:
            raise TactfulError(f"expected an object, not {repr(self.value())[:60]}")
        for kind, key in self._tokens:
            if kind == "end_map":
                return
            self._token = next(self._tokens)
            yield key

    def items(self) -> Iterator[int]:
        """Counts the items of the array here, from 1. The caller takes each before asking for the next."""
        if not self.at_array:
            raise TactfulError(f"expected a list, not {repr(self.value())[:60]}")
        for number, token in enumerate(self._tokens, start=1):
            if token[0] == "end_array":
                return
            self._token = token
            yield number

    def value(self) -> Any:
        self._unspent = 0
        return self._build(*self._token, MAX_NESTING)

    def finish(self) -> None:
        """Have the parser refuse whatever follows the document."""
        next(self._tokens, None)

    def _build(self, kind: str, value: Any, room: int) -> Any:
        if value is not None or kind == "null":
            return value
        if not room:
            raise TactfulError(TOO_DEEP)
        tokens = self._tokens
        if kind == "start_map":
            record = {}
            for kind, key in tokens:
                if kind == "end_map":
                    break
                kind, value = next(tokens)
                record[key] = self._build(kind, value, room - 1) if value is None else value
            return record
        items = []
        for kind, value in tokens:
            if kind == "end_array":
                break
            items.append(self._build(kind, value, room - 1))
        return items
