"""One time, as a person, an app or a spreadsheet wrote it. Every part must be understood, or it is refused."""

import re
from datetime import UTC, date, datetime, time, timedelta, timezone
from functools import lru_cache
from typing import Any, NamedTuple

from tactful.errors import TactfulError
from tactful.logs.words import by_language, words


class Unsettled(NamedTuple):
    """A time whose date is three bare numbers, such as 01/02/24."""

    numbers: tuple[int, int, int]
    clock: time


Written = datetime | Unsettled

_ISO = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d[\d.:+Z-]*|\d{8}(T\d{6}[\d.:+Z-]*)?")
_NUMBER = re.compile(r"\d+(\.\d+)?")
_CLOCK = re.compile(
    r"(?<![\d:])(?P<hour>\d\d?)(?::|(?:(?<=\s\d)|(?<=\s\d\d))\.(?=\d\d(?:\.\d\d)?(?:\s*[^\d\s.]\D*)?$))"
    r"(?P<minute>\d\d)(?:[:.](?P<second>\d\d)(?P<fraction>\.\d+)?)?(?!\d)"
)
_OFFSET = re.compile(r"\s*(?:z|utc|gmt|(?:utc|gmt)?\s*(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)$")
_LONGEST = 80

_MONTHS = [(start, month) for starts in by_language("times", "months") for month, start in enumerate(starts, 1)]
_IDLE = frozenset(words("times", "idle"))
_PERIODS = {
    word.replace(" ", ""): period
    for period in ("before_noon", "after_noon", "night")
    for word in words("times", period)
}
_NIGHT_ENDS = 7
_CENTURY_TURNS = 70

# A spreadsheet counts days from here. Counts in this range are the years 1982 to 2119, and no plausible Unix time.
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_SPREADSHEET_DAYS = range(30_000, 80_000)
_MOST_UNIX_SECONDS = 10**11


def read_stamp(value: Any, place: str) -> Written | None:
    """`None` when no time is given."""
    text = "" if value is None else str(value).strip()
    if not text:
        return None
    try:
        return _read(text)
    except (ValueError, OverflowError, OSError):
        raise TactfulError(
            f"{place}: cannot read the time {text[:_LONGEST]!r}; write it as 2026-03-02 14:05 or 2026-03-02 14:05+03:00"
        ) from None


def full_year(year: int) -> int:
    if year >= 100:
        return year
    return year + (2000 if year < _CENTURY_TURNS else 1900)


def _read(text: str) -> Written:
    if len(text) > _LONGEST:
        raise ValueError(text)
    if _ISO.fullmatch(text):
        return datetime.fromisoformat(text)
    if _NUMBER.fullmatch(text):
        return _counted(float(text))
    day, clock = _split(text.casefold())
    numbers = _date(day)
    return datetime.combine(numbers, clock) if isinstance(numbers, date) else Unsettled(numbers, clock)


def _counted(count: float) -> datetime:
    """A spreadsheet's count of days, or Unix time in seconds or any thousandth of them."""
    if int(count) in _SPREADSHEET_DAYS:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(timedelta(days=count).total_seconds()))
    while count >= _MOST_UNIX_SECONDS:
        count /= 1000
    return datetime.fromtimestamp(count, UTC)


def _split(text: str) -> tuple[str, time]:
    """The date's part of the text, and the time of day, which may come first."""
    found = _CLOCK.search(text)
    if not found:
        return text, time()
    day, tail = text[: found.start()], text[found.end() :]
    if not day:
        tail, _, day = tail.partition(",")
    period, offset = _period_and_offset(tail)
    hour, minute, second = (int(found[part] or 0) for part in ("hour", "minute", "second"))
    microsecond = int(float(found["fraction"] or 0) * 1e6)
    return day, time(_hour_of_day(hour, period), minute, second, microsecond, offset)


@lru_cache
def _period_and_offset(tail: str) -> tuple[str | None, timezone | None]:
    offset = None
    if found := _OFFSET.search(tail):
        shift = timedelta(hours=int(found["hours"] or 0), minutes=int(found["minutes"] or 0))
        offset, tail = timezone(-shift if found["sign"] == "-" else shift), tail[: found.start()]
    word = "".join(filter(str.isalnum, tail))
    if word and word not in _PERIODS:
        raise ValueError(word)
    return _PERIODS.get(word), offset


def _hour_of_day(hour: int, period: str | None) -> int:
    if period is None or (hour > 12 and period != "before_noon"):
        return hour
    if hour > 12:
        raise ValueError(hour)
    late = period == "after_noon" or (period == "night" and hour % 12 >= _NIGHT_ENDS)
    return hour % 12 + (12 if late else 0)


@lru_cache
def _date(text: str) -> date | tuple[int, int, int]:
    """The date, or its three numbers if their order is open."""
    numbers = [int(digits) for digits in re.findall(r"\d+", text)]
    names = [word for word in re.findall(r"[^\W\d_]+", text) if word not in _IDLE]
    match names, numbers:
        case [], [year, month, day] if year >= 100:
            return date(year, month, day)
        case [], [first, second, third]:
            return first, second, third
        case [name], [first, second]:
            day, year = (second, first) if first >= 100 else (first, second)
            return date(full_year(year), next((month for start, month in _MONTHS if name.startswith(start)), 0), day)
    raise ValueError(text)
