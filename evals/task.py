"""What an evaluation is. Each part of the reading has a module here with a list `TASKS`."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple


class Case(NamedTuple):
    """One yes-or-no question about one message: the truth, and two answers."""

    text: str
    truth: bool
    keywords: bool
    ours: bool


class Task(NamedTuple):
    name: str
    about: str
    """What is asked, and of which data."""
    cases: Callable[[Path], Iterable[Case]]
    """Reads every message, given the corpora folder."""


class Score(NamedTuple):
    f1: float
    precision: float
    recall: float
    false_alarms: float
    """The share of true noes that got a yes: the figure for a task that has no true yes."""

    @classmethod
    def of(cls, answers: Iterable[tuple[bool, bool]]) -> "Score":
        """Score pairs of the truth and an answer."""
        pairs = list(answers)
        hits = sum(truth and answer for truth, answer in pairs)
        true, said = sum(truth for truth, _ in pairs), sum(answer for _, answer in pairs)
        noes = len(pairs) - true
        return cls(2 * hits / (said + true or 1), hits / (said or 1), hits / (true or 1), (said - hits) / (noes or 1))


def has(pattern: str, text: str) -> bool:
    """A keyword rule."""
    return bool(re.search(pattern, text, re.IGNORECASE))
