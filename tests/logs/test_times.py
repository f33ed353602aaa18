import pytest


def log(*times, chat="chat"):
    return [{"author": "ann", "text": "hi", "at": at, "chat": chat} for at in times]


def days(events):
    return [event.at.date().isoformat() for event in events]


@pytest.mark.parametrize(
    "written",
    [
        "2026-03-14T15:05:00",
        "2026-03-14T12:05:00.000Z",
        "2026-03-14T15:05:00.0000000+03:00",
        "2026-03-14t12:05:00z",
        "2026-03-14T15:05",
        "20260314T120500Z",
        "2026-03-14 12:05:00 UTC",
        "2026-03-14 07:05 -0500",
        "2026-03-14 15.05",
        "2026/3/14 15:05",
        "14.03.2026 15:05",
        "14.03.26, 15.05.00",
        "3/14/26 3:05\u202fPM",
        "03/14/2026, 03:05 p. m.",
        "14/03/2026, 3:05 in the afternoon",
        "14.03.2026, 3:05 дня",
        "15:05, 14/03/2026",
        "14-Mar-26 03:05 PM",
        "March 14th, 2026 at 3:05pm",
        "Sat, 14 Mar 2026 12:05:00 GMT",
        "14 марта 2026 г. в 15:05",
        1773489900,
        "1773489900",
        1773489900000,
        46095.628472222,
    ],
)
def test_a_time_reads_the_same_however_it_is_spelt(read, written):
    assert read(log(written), zone="Europe/Moscow")[0].at.timestamp() == 1773489900


@pytest.mark.parametrize(
    ("clock", "hour"),
    [("12:05 AM", 0), ("12:05 PM", 12), ("00:05 a. m.", 0), ("11:05 at night", 23), ("2:05 ночи", 2)],
)
def test_hours_around_midnight_and_noon(read, clock, hour):
    assert read(log(f"14/03/2026 {clock}"))[0].at.hour == hour


@pytest.mark.parametrize(
    "written",
    ["yesterday", "15:05", "14/03 15:05", "2026-02-30 10:00", "2026-03-14 25:00", "2026-03-14 10:00 EST", 7, True, [1]],
)
def test_a_time_that_is_not_fully_understood_is_refused(refusal, written):
    assert "line 1: " in refusal(log(written))


def test_one_date_anywhere_in_the_file_settles_the_rest(read):
    assert days(read(log("01/02/2026 9:00", "13/02/2026 9:00"))) == ["2026-02-01", "2026-02-13"]
    assert days(read(log("01/02/2026 9:00", "02/13/2026 9:00"))) == ["2026-01-02", "2026-02-13"]


def test_so_does_time_running_forwards(read):
    assert days(read(log("12/01/26 9:00", "01/02/26 9:00"))) == ["2026-01-12", "2026-02-01"]


def test_but_not_from_one_chat_to_another(refusal):
    assert "--dates" in refusal(log("12/01/26 9:00") + log("01/02/26 9:00", chat="other"))


def test_an_open_order_is_refused_with_both_readings_and_the_flag(refusal):
    message = refusal(log("01/01/2026 9:00", "01/02/2026 9:00"))
    assert "line 2: 01/02/2026 could be 1 February 2026 (--dates dmy) or 2 January 2026 (--dates mdy)" in message


@pytest.mark.parametrize(("order", "day"), [("dmy", "2003-02-01"), ("mdy", "2003-01-02"), ("ymd", "2001-02-03")])
def test_the_flag_settles_it(read, order, day):
    assert days(read(log("01/02/03 9:00"), dates=order)) == [day]


def test_an_order_that_changes_nothing_is_not_asked_for(read):
    assert days(read(log("05/05/26 9:00"))) == ["2026-05-05"]


def test_a_short_year_first_is_not_mistaken_for_a_day(read, refusal):
    assert days(read(log("25/03/24 9:00", "26/03/24 9:00"))) == ["2024-03-25", "2024-03-26"]
    assert "--dates ymd" in refusal(log("24/03/25 9:00", "24/03/26 9:00"))


def test_a_flag_that_the_file_contradicts_is_refused(refusal):
    assert "line 1: 14/03/2026 is not a date with --dates mdy" in refusal(log("14/03/2026 9:00"), dates="mdy")


def test_mixed_orders_are_refused_with_the_lines(refusal):
    message = refusal(log("14/03/2026 9:00", "03/15/2026 9:00"))
    assert "dmy fails at line 2" in message
    assert "mdy fails at line 1" in message


def test_the_hour_that_comes_twice_keeps_its_order(read):
    clocks = ("02:40", "02:10", "02:50", "03:00")
    events = read(log(*(f"2026-10-25 {clock}" for clock in clocks)), zone="Europe/Berlin")
    assert [(event.at.timestamp() - events[0].at.timestamp()) / 60 for event in events] == [0, 30, 70, 80]
