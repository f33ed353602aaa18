"""Caps on model calls, so that a stranger cannot run up the operator's bill."""

import logging
from collections import Counter
from collections.abc import Mapping

from tactful.errors import TactfulError
from tactful.runner.store import Clock
from tactful.runner.tables import EVERYONE, day_of

CALLS_PER_PERSON = 200
CALLS_IN_ALL = 2000

log = logging.getLogger("tactful")


class Allowance:
    """Counts a day's calls as they begin, so that chats running side by side cannot all take the last one."""

    def __init__(self, per_person: int | None, in_all: int | None, clock: Clock) -> None:
        for name, cap in ("calls_per_person", per_person), ("calls_in_all", in_all):
            if cap is not None and cap < 0:
                raise TactfulError(f"{name} must be 0 or more, or None for no cap, not {cap}")
        self._per_person, self._in_all, self._clock = per_person, in_all, clock
        self._day = day_of(clock())
        self._calls: Counter[str] = Counter()
        self._warned: set[str] = set()

    def learn(self, day: int, stored: Mapping[str, int]) -> None:
        """Take in the database's counts, which know of other workers and of the time before a restart."""
        if day == self._today():
            for person, calls in stored.items():
                self._calls[person] = max(self._calls[person], calls)

    def take(self, person: str) -> bool:
        self._today()
        for key, cap in (EVERYONE, self._in_all), (person, self._per_person):
            if cap is not None and self._calls[key] >= cap:
                self._warn(key, cap)
                return False
        self._calls.update((EVERYONE, person))
        return True

    def _today(self) -> int:
        if (day := day_of(self._clock())) != self._day:
            self._day, self._calls, self._warned = day, Counter(), set()
        return day

    def _warn(self, key: str, cap: int) -> None:
        if key not in self._warned:
            self._warned.add(key)
            whose = "in all" if key == EVERYONE else f"for {key!r}"
            log.warning("the cap of %d model calls a day %s is reached; it lifts at midnight UTC", cap, whose)
