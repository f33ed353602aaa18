"""The times of a whole log. Day against month is settled by the file or by the user, never guessed."""

from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from typing import Literal, NamedTuple, get_args
from zoneinfo import ZoneInfo

from tactful.errors import TactfulError
from tactful.logs.stamps import Unsettled, Written, full_year
from tactful.state.event import YEARS

DateOrder = Literal["dmy", "mdy", "ymd"]
ORDERS: tuple[DateOrder, ...] = get_args(DateOrder)

FIRST_NOON = datetime(2026, 1, 5, 12)
UNTIMED_GAP = timedelta(minutes=1)
_DRIFT = timedelta(days=1)
"""How far back an export's dates may step, as when a phone changes zones around midnight."""


class Stamp(NamedTuple):
    place: str
    chat: str
    written: Written | None


class _OpenDate(NamedTuple):
    place: str
    chat: str
    numbers: tuple[int, int, int]

    def __str__(self) -> str:
        return "{:02}/{:02}/{:02}".format(*self.numbers)


def settle(stamps: Sequence[Stamp], zone: ZoneInfo, dates: DateOrder | None) -> list[datetime]:
    """An aware time for each stamp."""
    order = _order(_open_dates(stamps), dates)
    latest: dict[str, datetime] = {}
    times = []
    for place, chat, written in stamps:
        if isinstance(written, Unsettled):
            written = datetime.combine(_as_date(written.numbers, order), written.clock)
        if written and written.year not in YEARS:
            raise TactfulError(f"{place}: the year {written.year} is not between {YEARS[0]} and {YEARS[-1]}")
        latest[chat] = _aware(written, latest.get(chat), zone)
        times.append(latest[chat])
    return times


def _aware(written: datetime | None, previous: datetime | None, zone: ZoneInfo) -> datetime:
    if written is None:
        if previous is None:
            return FIRST_NOON.replace(tzinfo=zone)
        return (previous.astimezone(UTC) + UNTIMED_GAP).astimezone(previous.tzinfo)
    if written.tzinfo:
        return written
    at = written.replace(tzinfo=zone)
    if previous and at.timestamp() < previous.timestamp() - UNTIMED_GAP.total_seconds():
        # When the clocks go back an hour comes twice, and a step back in time means the second.
        second = at.replace(fold=1)
        return second if second.timestamp() > at.timestamp() else at
    return at


def _open_dates(stamps: Sequence[Stamp]) -> list[_OpenDate]:
    """The dates written as three bare numbers, once for each run of messages on a day."""
    found: list[_OpenDate] = []
    for place, chat, written in stamps:
        if isinstance(written, Unsettled) and not (found and found[-1][1:] == (chat, written.numbers)):
            found.append(_OpenDate(place, chat, written.numbers))
    return found


def _order(dates: list[_OpenDate], given: DateOrder | None) -> DateOrder:
    """The one order in which every date exists and, if that leaves a choice, in which time runs forwards."""
    misfits = {order: _first_misfit(dates, order) for order in ORDERS}
    if given and (misfit := misfits[given]):
        raise TactfulError(f"{misfit.place}: {misfit} is not a date with --dates {given}")
    if given or not dates:
        return given or ORDERS[0]
    readings = {order: [_as_date(each.numbers, order) for each in dates] for order in ORDERS if not misfits[order]}
    if not readings:
        causes = (f"{order} fails at {misfit.place} ({misfit})" for order, misfit in misfits.items() if misfit)
        raise TactfulError(f"no order of day, month and year fits every date: {', '.join(causes)}")
    if _ymd_is_far_fetched(readings):
        del readings["ymd"]
    readings = {order: days for order, days in readings.items() if _runs_forwards(dates, days)} or readings
    _refuse_if_they_differ(dates, readings)
    return next(iter(readings))


def _ymd_is_far_fetched(readings: dict[DateOrder, list[date]]) -> bool:
    """Most dates with a short year also read year first. That rare order counts only if it makes the chat shorter."""
    spans = {order: max(days) - min(days) for order, days in readings.items()}
    return "ymd" in spans and any(span <= spans["ymd"] for order, span in spans.items() if order != "ymd")


def _refuse_if_they_differ(dates: list[_OpenDate], readings: dict[DateOrder, list[date]]) -> None:
    for index, written in enumerate(dates):
        meanings = {order: days[index] for order, days in readings.items()}
        if len(set(meanings.values())) > 1:
            choices = " or ".join(f"{day.day} {day:%B %Y} (--dates {order})" for order, day in meanings.items())
            raise TactfulError(f"{written.place}: {written} could be {choices}, and no other date settles it")


def _first_misfit(dates: list[_OpenDate], order: DateOrder) -> _OpenDate | None:
    for written in dates:
        try:
            _as_date(written.numbers, order)
        except (ValueError, OverflowError):
            return written
    return None


def _runs_forwards(dates: list[_OpenDate], days: list[date]) -> bool:
    latest: dict[str, date] = {}
    for written, day in zip(dates, days, strict=True):
        if latest.get(written.chat, day) - day > _DRIFT:
            return False
        latest[written.chat] = day
    return True


@lru_cache
def _as_date(numbers: tuple[int, int, int], order: DateOrder) -> date:
    part = dict(zip(order, numbers, strict=True))
    return date(full_year(part["y"]), part["m"], part["d"])
