"""Entries become checked events, kept compactly."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Generic, TypeVar, overload
from zoneinfo import ZoneInfo

from tactful.errors import TactfulError
from tactful.logs.entry import Entry
from tactful.logs.limits import MAX_EVENTS, TEXT_TOO_LONG
from tactful.logs.stamps import read_stamp
from tactful.logs.times import DateOrder, Stamp, settle
from tactful.state.event import MAX_TEXT_CHARS, Event

Row = TypeVar("Row")

_HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")


class Events(Sequence[Event], Generic[Row]):
    """Builds each event when it is asked for, since an `Event` takes several times the memory of its content."""

    def __init__(self, rows: Sequence[Row], build: Callable[[Row], Event]) -> None:
        self._rows = rows
        self._build = build

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[Event]:
        return map(self._build, self._rows)

    @overload
    def __getitem__(self, index: int) -> Event: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Event]: ...
    def __getitem__(self, index: int | slice) -> Event | Sequence[Event]:
        if isinstance(index, slice):
            return Events(self._rows[index], self._build)
        return self._build(self._rows[index])


def check(entries: Iterable[Entry], zone: ZoneInfo, dates: DateOrder | None) -> Sequence[Event]:
    """Check every entry, and give each an id and an aware time."""
    packed: list[bytes] = []
    numbers: list[int] = []
    stamps: list[Stamp] = []
    given_ids: set[str] = set()
    for place, number, fields in entries:
        if len(packed) == MAX_EVENTS:
            raise TactfulError(f"over the limit of {MAX_EVENTS:,} messages and reactions; export a shorter period")
        written = read_stamp(fields.pop("at", None), place)
        event = _event(fields, place)
        packed.append(event.model_dump_json(exclude_unset=True).encode())
        numbers.append(number)
        stamps.append(Stamp(place, sys.intern(event.chat), written))
        if event.id:
            given_ids.add(event.id)
    if not packed:
        raise TactfulError("there are no messages in it")
    times = settle(stamps, zone, dates)
    prefix = _unused_prefix(given_ids)

    def build(index: int) -> Event:
        event = Event.model_validate_json(packed[index])
        return event.model_copy(update={"id": event.id or f"{prefix}{numbers[index]}", "at": times[index]})

    return Events(range(len(packed)), build)


def _event(fields: dict[str, Any], place: str) -> Event:
    if isinstance(text := fields.get("text"), str) and len(text) > MAX_TEXT_CHARS:
        raise TactfulError(f"{place}: {TEXT_TOO_LONG}")
    try:
        return Event.of(fields, place)
    except TactfulError:
        # A tool that cuts text to length leaves half an emoji behind, which is no reason to refuse a whole log.
        return Event.of({key: _whole_characters(value) for key, value in fields.items()}, place)


def _whole_characters(value: Any) -> Any:
    return _HALF_A_CHARACTER.sub("\N{REPLACEMENT CHARACTER}", value) if isinstance(value, str) else value


def _unused_prefix(ids: set[str]) -> str:
    prefix = "line-" if ids else ""
    while any(taken.startswith(prefix) and taken[len(prefix) :].isdigit() for taken in ids):
        prefix = f"_{prefix}"
    return prefix
