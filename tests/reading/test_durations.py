from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from tactful.reading.durations import LONGEST_SECONDS, seconds_asked
from tactful.reading.text import Text

BERLIN = ZoneInfo("Europe/Berlin")
NOON = datetime(2026, 3, 2, 12, tzinfo=BERLIN)


@pytest.mark.parametrize(
    ("text", "minutes"),
    [
        ("for a while", 0),
        ("I'm asking for an hour", 60),
        ("for half an hour", 30),
        ("for an hour and a half", 90),
        ("for 1.5 hours", 90),
        ("for 2h30m", 150),
        ("for twenty five minutes", 25),
        ("for a couple of hours", 120),
        ("for a quarter of an hour", 15),
        ("until 5", 300),
        ("until 9 am", 21 * 60),
        ("until tomorrow", 20 * 60),
        ("today", 12 * 60),
        ("for the rest of the day", 12 * 60),
        ("полчаса", 30),
        ("пол часа", 30),
        ("минут на 20", 20),
        ("часа два", 120),
        ("два с половиной часа", 150),
        ("до 18:30", 390),
        ("до семи вечера", 420),
        ("до конца дня", 12 * 60),
        ("до утра", 20 * 60),
    ],
)
def test_a_length_of_time(text, minutes):
    assert seconds_asked(Text(text), NOON) == minutes * 60


def test_no_silence_is_longer_than_a_week():
    assert seconds_asked(Text(f"for {'9' * 5000} days"), NOON) == LONGEST_SECONDS


def test_until_morning_is_an_hour_shorter_when_the_clocks_go_forward():
    assert seconds_asked(Text("until morning"), datetime(2026, 3, 29, 0, tzinfo=BERLIN)) == 7 * 3600
