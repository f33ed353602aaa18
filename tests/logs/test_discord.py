import csv
import io
import json

import pytest

from tactful.logs import read_log

HEADER = "AuthorID,Author,Date,Content,Attachments,Reactions\n"


def test_json_gives_speech_replies_and_reactions_but_no_notices(samples):
    events = read_log(samples / "discord.json")
    assert [(event.author, event.text or event.reaction, event.reply_to) for event in events] == [
        ("Anna Berg", "Who is in for Saturday?\nWe leave at 8.", None),
        ("boris", "👍", "902"),
        ("Someone", "👍", "902"),
        ("boris", "@Anna Berg я иду", "902"),
        ("Trail Bot", "Forecast\nDry until noon", None),
        ("Anna Berg", None, None),
        ("boris", "The pass is closed", None),
    ]
    first = events[0]
    assert (first.chat, first.handle, first.author_id) == ("hiking", "anna_b", "311111111111111111")
    assert first.at.isoformat() == "2026-03-14T12:02:00.250000+03:00"
    assert [event.author for event in events if event.bot] == ["Trail Bot"]


@pytest.mark.parametrize(("kind", "private"), [("DirectTextChat", True), ("DirectGroupTextChat", False)])
def test_only_a_direct_message_is_private(read, sample_text, kind, private):
    assert {event.private for event in read(sample_text("discord.json").replace("GuildTextChat", kind))} == {private}


@pytest.mark.parametrize(("kind", "count"), [(" default ", 7), ("SomethingNew", 7), (0, 7), ("8", 3)])
def test_only_a_kind_known_to_be_a_notice_is_left_out(read, sample_text, kind, count):
    export = json.loads(sample_text("discord.json"))
    export["messages"][1]["type"] = export["messages"][4]["type"] = kind
    assert len(read(json.dumps(export))) == count


def test_csv_gives_speech_and_reactions_but_no_notices(samples):
    events = read_log(samples / "discord.csv")
    assert [(event.author, event.text or event.reaction, event.reply_to) for event in events] == [
        ("anna_b", "Who is in for Saturday?\nWe leave at 8.", None),
        ("Someone", "👍", "1"),
        ("Someone", "party_cat", "1"),
        ("boris", '@Anna Berg я иду; "точно", да', None),
        ("anna_b", None, None),
        ("trailbot", "Dry until noon", None),
    ]
    assert events[0].at.isoformat() == "2026-03-14T12:01:00+03:00"


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
def test_csv_saved_again_by_a_spreadsheet_reads_the_same(read, sample_text, delimiter):
    header, *rows = csv.reader(io.StringIO(sample_text("discord.csv")))
    header = [f" {name.upper()} " for name in header]
    table = [["Hiking, March"], [], header, *rows[:2], [""] * 6, header, *rows[2:]]
    saved = io.StringIO()
    csv.writer(saved, delimiter=delimiter).writerows([*reversed(row), ""] for row in table)
    assert read(f"\ufeffsep={delimiter}\r\n{saved.getvalue()}") == read(sample_text("discord.csv"))


def test_ids_rounded_by_a_spreadsheet_do_not_merge_people(read):
    rows = "".join(f"3.11111E+17,{name},14.03.2026 12:00,hi,,\n" for name in ("ann", "bob", "kim#0001", "kim#0002"))
    assert len({event.person for event in read(HEADER + rows)}) == 4


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("1,ann,2026-03-14 12:00,hi, all,,", "line 2: 'all' does not belong under 'Attachments'"),
        ("1,ann,2026-03-14 12:00,a,b,c,d", "line 2: 7 cells under 6 columns"),
        ('1,ann,2026-03-14 12:00,"hi,,\n1,ann,2026-03-14 12:01,hi,,', "line 2: not valid CSV"),
        ("1,ann,,hi,,", "line 2: the 'Date' cell is empty"),
        ("1,ann,03/04/2026 12:00 PM,hi,,", "--dates"),
    ],
)
def test_a_row_that_could_be_misread_is_refused(refusal, row, cause):
    assert cause in refusal(HEADER + row)


def test_a_missing_column_is_named(refusal):
    assert "expected one 'Date' column" in refusal("Author,Content\nann,hi\n")
