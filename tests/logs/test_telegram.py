import json

import pytest

from tactful.logs import read_log


@pytest.fixture
def group(samples):
    return {event.id: event for event in read_log(samples / "telegram_group.json", zone="Asia/Tokyo")}


@pytest.fixture
def account(samples):
    return list(read_log(samples / "telegram_account.json"))


def test_members_messages_are_read_and_service_messages_are_not(group):
    assert [(event.author, event.text) for event in group.values() if not event.reaction] == [
        ("Anna Berg", "Who is in for Saturday?\nWe leave at 8."),
        ("Борис", "Anna, я иду. Карта: https://example.org/map"),
        ("Deleted Account", "me too"),
        ("Anna Berg", ""),
        ("Борис", "вид с вершины"),
        ("Anna Berg", "this was said elsewhere"),
        ("Trail Bot", "Forecast\nDry until noon"),
        ("Anna Berg", ""),
    ]


def test_the_time_is_the_true_one_whatever_the_zones(group):
    assert group["2"].at.isoformat() == "2026-03-14T09:02:00+00:00"


def test_an_old_export_with_only_local_times_is_read_in_the_zone(read):
    message = {"id": 1, "date": "2019-03-14T12:00:00", "from": "Ann", "from_id": 11, "text": "hi"}
    (event,) = read(json.dumps({"messages": [message]}), zone="Asia/Tokyo")
    assert (event.at.isoformat(), event.author_id) == ("2019-03-14T12:00:00+09:00", "11")


def test_a_reply_counts_only_within_its_chat(group):
    assert (group["3"].reply_to, group["9"].reply_to) == ("2", None)


def test_a_message_edited_long_ago_is_an_ordinary_message(group):
    assert not group["3"].edited


def test_reactions_follow_their_message_at_its_time(group):
    message, *reactions = list(group.values())[:4]
    assert [(event.author, event.reaction) for event in reactions] == [
        ("Борис", "👍"),
        ("Someone", "👍"),
        ("Deleted Account", "(custom emoji)"),
    ]
    assert {(event.reply_to, event.at, event.chat) for event in reactions} == {("2", message.at, "Hikers")}


def test_a_whole_account_keeps_chats_topics_and_namesake_chats_apart(account):
    assert [(event.chat, event.private, event.reply_to) for event in account] == [
        ("Борис", True, None),
        ("Борис", True, None),
        ("Trail Bot", True, None),
        ("Trail Bot", True, None),
        ("Club", False, None),
        ("Club / Gear", False, None),
        ("Club / Gear", False, "3"),
        ("Club", False, "1"),
        ("Club (601)", False, None),
    ]


def test_the_bot_of_a_bot_chat_and_the_owners_handle_are_known(account):
    assert {event.author for event in account if event.bot} == {"Trail Bot"}
    assert {(event.author, event.handle) for event in account if event.handle} == {("Anna Berg", "anna_b")}


def test_ids_saved_again_as_decimals_are_the_same_ids(read, sample_text):
    text = sample_text("telegram_group.json")
    assert read(json.dumps(json.loads(text, parse_int=float))) == read(text)


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        ({"from": "Ann", "text": "hi"}, "'date' is missing"),
        ({"date_unixtime": "1773489900", "text": "hi"}, "'from' is missing"),
        ("hi", "expected an object"),
    ],
)
def test_a_broken_message_is_named(refusal, message, cause):
    assert f"message 1 of 'Hikers': {cause}" in refusal(json.dumps({"name": "Hikers", "messages": [message]}))


def test_an_export_that_was_cut_short_is_refused(refusal, sample_text):
    assert "cut short" in refusal(sample_text("telegram_group.json")[:-300])


def test_two_exports_in_one_file_are_refused(refusal, sample_text):
    assert "not valid JSON after message 11" in refusal(sample_text("telegram_group.json") * 2)
