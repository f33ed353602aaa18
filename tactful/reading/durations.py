"""Reads how long a silence should last: "for an hour and a half", «минут на 20», "until 5 pm"."""

import re
from datetime import datetime, timedelta
from functools import cache

from tactful.reading.lexicon import by_language, merged
from tactful.reading.text import Text

LONGEST_SECONDS = 7 * 24 * 3600
_PIECE = re.compile(r"\d{1,6}(?:[.,:]\d{1,2})?|[^\W\d_]+(?:'[^\W\d_]+)?")
_CLOCK = re.compile(r"([01]?\d|2[0-3])(?:[.:]([0-5]\d))?")
_HALF_DAY_HOURS = 12


def seconds_asked(text: Text, now: datetime) -> int:
    """The time that the text names, counted from `now` on the local clock and at most a week; 0 if it names none."""
    pieces = _PIECE.findall(text.folded)
    rest_of_day = _seconds_to(0, 0, now) if any(words in text.plain for words in merged("durations", "today")) else 0
    lengths = [length for length in (_length(pieces), rest_of_day) if length]
    seconds = _until(pieces, now) or min(lengths, default=0)
    return round(min(seconds, LONGEST_SECONDS))


def _length(pieces: list[str]) -> float:
    """Adds up amounts of units. An amount stands before its unit, or else after the last one («часа два»)."""
    total = amount = half = unit = 0.0
    counted, halves = False, merged("durations", "half")
    for piece in pieces:
        if piece in _table("seconds"):
            unit, counted = _table("seconds")[piece], bool(amount or half)
            total += unit * (amount + half or 1)
            amount = half = 0
        elif piece in halves:
            half = 0.5
        else:
            amount += _number(piece)
    return total + unit * (half + (amount - 1 if amount and not counted else 0))


def _until(pieces: list[str], now: datetime) -> float:
    until = merged("durations", "until")
    after = next((pieces[i + 1 : i + 4] for i, piece in enumerate(pieces) if piece in until), [])
    for piece in after:
        if clock := _CLOCK.fullmatch(f"{_table('numbers')[piece]:g}" if piece in _table("numbers") else piece):
            hour, minute = int(clock[1]), int(clock[2] or 0)
            return min(_seconds_to(meant, minute, now) for meant in _hours_meant(hour, after))
        if piece in _table("hours"):
            return _seconds_to(int(_table("hours")[piece]), 0, now)
    return 0


def _hours_meant(hour: int, words: list[str]) -> list[int]:
    """A bare "5" is whichever five o'clock comes first."""
    if hour > _HALF_DAY_HOURS:
        return [hour]
    morning, afternoon = hour % _HALF_DAY_HOURS, hour % _HALF_DAY_HOURS + _HALF_DAY_HOURS
    if set(words) & set(merged("durations", "afternoon")):
        return [afternoon]
    return [morning] if set(words) & set(merged("durations", "morning")) else [morning, afternoon]


def _seconds_to(hour: int, minute: int, now: datetime) -> float:
    then = now.replace(hour=hour, minute=minute, second=0, microsecond=0)
    return (then if then > now else then + timedelta(days=1)).timestamp() - now.timestamp()


def _number(piece: str) -> float:
    return float(re.sub("[,:]", ".", piece)) if piece[0].isdecimal() else _table("numbers").get(piece, 0)


@cache
def _table(name: str) -> dict[str, float]:
    files = by_language("durations").values()
    return {word: float(value) for file in files for value, words in file[name].items() for word in words.split()}
