import json
import subprocess
import sys

import pytest

from tactful.logs import read_log

HI = {"author": "ann", "text": "hi"}


def test_each_line_is_one_event_in_file_order_duplicates_included(read):
    events = read([HI | {"id": 2}, HI | {"id": 1}, HI | {"id": 2}])
    assert [event.id for event in events] == ["2", "1", "2"]


def test_a_line_with_empty_text_is_an_ordinary_event(read):
    assert [event.text for event in read([HI | {"text": ""}])] == [""]


def test_every_key_is_read(samples):
    events = read_log(samples / "events.jsonl")
    assert (events[1].author, events[1].author_id, events[1].reply_to) == ("Борис", "12", "1")
    assert (events[-1].chat, events[-1].private, events[-1].bot) == ("dm", True, True)
    assert [event.reaction for event in events[1:3]] == [None, "👍"]


def test_a_line_with_no_id_gets_its_number(read):
    assert [event.id for event in read([HI, HI])] == ["1", "2"]


def test_a_made_up_id_never_collides_with_a_given_one(read):
    events = read([HI, HI | {"id": 1}, HI | {"id": "line-1"}, HI | {"id": "_line-5"}, HI])
    assert len({event.id for event in events}) == 5


def test_a_line_with_no_time_comes_a_minute_after_its_own_chats_last(read):
    lines = [HI | {"at": "2026-03-02T10:00:00Z"}, HI | {"chat": "other"}, HI, HI | {"chat": "other"}]
    assert [event.at.isoformat() for event in read(lines, zone="Europe/Moscow")] == [
        "2026-03-02T10:00:00+00:00",
        "2026-01-05T12:00:00+03:00",
        "2026-03-02T10:01:00+00:00",
        "2026-01-05T12:01:00+03:00",
    ]


@pytest.mark.parametrize(("typed", "meant"), [("chta", "chat"), ("reply_too", "reply_to"), ("privat", "private")])
def test_a_misspelt_key_is_refused(refusal, typed, meant):
    assert f"line 2: unknown key {typed!r} (did you mean {meant!r}?)" in refusal([HI, HI | {typed: "1"}])


def test_other_keys_are_ignored(read, caplog):
    extra = {"lang": "en", "context": "x", "edited_at": "x", "reactions": [], "guild": {"id": 1}, "messages": []}
    assert read([HI | extra]) == read([HI])
    assert not caplog.messages


def test_another_programs_name_for_a_missing_key_is_pointed_out_once(read, caplog):
    read([HI | {"timestamp": 1772445600}] * 3)
    assert caplog.messages == ["line 1: the key 'timestamp' is ignored; rename it to 'at' to have it read"]


def test_keys_in_any_case_and_ids_as_numbers_read_like_clean_ones(read):
    assert read([{"Author": " ann ", "TEXT": "hi", "replyTo": 7.0}]) == read([HI | {"reply_to": "7"}])


def test_text_in_pieces_is_joined(read):
    assert read([HI | {"text": ["see ", {"type": "link", "text": "this"}]}])[0].text == "see this"


def test_half_an_emoji_does_not_spoil_a_log(read):
    assert read([HI | {"text": "ha \ud83d"}])[0].text == "ha \ufffd"


def test_comments_and_fences_are_passed_over(read):
    assert len(read(f"```json\n# my chat\n{json.dumps(HI)},\n\n{json.dumps(HI)}\n```\n")) == 2


@pytest.mark.parametrize("document", [[HI, HI], {"messages": [HI, HI]}])
def test_a_json_list_of_events_reads_like_lines(read, document):
    assert read(json.dumps(document, indent=2)) == read([HI, HI])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"author": "ann"', "line 2: not valid JSON"),
        ('["ann", "hi"]', "line 2: expected an object"),
        ('{"text": "hi"}', "line 2: 'author' is missing"),
        ('{"author": "ann"}', "line 2: 'text' is missing"),
        ('{"author": "ann", "text": "a", "text": "b"}', "line 2: the key 'text' is given twice"),
        ('{"author": "ann", "text": {"a": 1}}', "line 2: text: "),
    ],
)
def test_a_bad_line_is_named_before_anything_is_returned(refusal, line, cause):
    assert cause in refusal(f"{json.dumps(HI)}\n{line}\n")


def test_reading_logs_does_not_load_langgraph():
    probe = "import sys, tactful.logs; sys.exit('langgraph' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", probe]).returncode == 0
