"""Times as people and apps write them. Day against month is settled by the whole file, never guessed."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any, Literal, NamedTuple
from zoneinfo import ZoneInfo

DateOrder = Literal["dmy", "mdy", "ymd"]
FIRST_NOON = datetime(2026, 1, 5, 12)
UNTIMED_GAP = timedelta(minutes=1)


class Stamp(NamedTuple):
    place: str
    chat: str
    written: datetime | None


def read_time(value: Any, place: str) -> datetime | None:
    from tactful.state.event import Event

    return Event.of({"author": "a", "text": "", "at": value}, place).at


def settle(stamps: Sequence[Stamp], zone: ZoneInfo, dates: DateOrder | None) -> list[datetime]:
    latest: dict[str, datetime] = {}
    times = []
    for _, chat, written in stamps:
        at = written or (latest[chat] + UNTIMED_GAP if chat in latest else FIRST_NOON)
        latest[chat] = at = at if at.tzinfo else at.replace(tzinfo=zone)
        times.append(at)
    return times
