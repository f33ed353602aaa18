"""Daily windows of wall-clock time, such as "09:00-23:00"."""

import re
from datetime import datetime, time, timedelta
from functools import lru_cache
from typing import NamedTuple
from zoneinfo import ZoneInfo

_WINDOW = re.compile(r"(\d{1,2})(?:[:.](\d\d))?\s*[-–—]\s*(\d{1,2})(?:[:.](\d\d))?")
_MINUTE = 60


class Window(NamedTuple):
    opens: time
    closes: time

    def holds(self, moment: time) -> bool:
        if self.opens < self.closes:
            return self.opens <= moment < self.closes
        return moment >= self.opens or moment < self.closes


@lru_cache(maxsize=256)
def parse_windows(hours: str) -> tuple[Window, ...]:
    """Read comma-separated windows. One may cross midnight."""
    return tuple(_parse_window(part.strip()) for part in hours.split(","))


def is_within(hours: str, zone: str, now: float) -> bool:
    moment = datetime.fromtimestamp(now, ZoneInfo(zone)).time()
    return any(window.holds(moment) for window in parse_windows(hours))


def next_opening(hours: str, zone: str, now: float) -> float:
    """When the next window begins, whatever the clocks do in between."""
    today = datetime.fromtimestamp(now, ZoneInfo(zone)).date()
    openings = (
        datetime.combine(today + timedelta(days), window.opens, ZoneInfo(zone)).replace(fold=fold).timestamp()
        for days in range(3)
        for window in parse_windows(hours)
        for fold in (0, 1)
    )
    future = sorted(opening for opening in openings if opening > now)
    return next((opening for opening in future if is_within(hours, zone, opening)), future[0] + _MINUTE)


def _parse_window(text: str) -> Window:
    if match := _WINDOW.fullmatch(text):
        numbers = [int(part or 0) for part in match.groups()]
        ends = [(numbers[0], numbers[1]), (numbers[2], numbers[3])]
        if all(end <= (24, 0) and end[1] < _MINUTE for end in ends):
            return Window(*(time(hour % 24, minute) for hour, minute in ends))
    raise ValueError(f'{text!r} is not a window of 24-hour times such as "09:00-23:00"')
