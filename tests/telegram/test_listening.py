"""Polling, acknowledgement, the allow-list, and changes to a chat."""

import pytest
from aiogram.types import ChatMemberRestricted
from aiohttp import web

from tactful.errors import TactfulError
from tactful.runner.store import StorageError
from tactful.telegram import AllowList, recent
from tests.telegram.botapi import failure, flood, until
from tests.telegram.updates import BASIC_GROUP, CHANNEL, FORUM, GROUP, PRIVATE, in_topic, membership, message, upgrade

RIGHTS = {name: True for name in ChatMemberRestricted.model_fields if name.startswith("can_")} | {"is_member": True}


async def test_an_update_is_acknowledged_only_once_stored(api, listening, record, monkeypatch, caplog):
    async def disk_full(event):
        raise StorageError("the disk is full")

    monkeypatch.setattr("tactful.telegram.listening.STORAGE_WAIT_SECONDS", 0.001)
    record.submit = disk_full
    api.push(message("keep me"))
    async with listening(record) as deliver:
        await until(lambda: len(api.calls["getUpdates"]) >= 3)
        assert len(api.pending) == 1
        del record.submit
        await deliver()
    assert [event.text for event in record.events] == ["keep me"]
    assert "the disk is full" in caplog.text


async def test_a_move_or_a_kick_is_acknowledged_apart_from_its_neighbours(api, hear):
    await hear(message("a", BASIC_GROUP), message("b", BASIC_GROUP), *upgrade(), message("c"), message("d"))
    assert [call.get("offset") for call in api.calls["getUpdates"]] == [None, 1002, 1003, 1004, 1005, 1007]


async def test_update_ids_may_restart_lower(api, listening, record):
    api.script["getUpdates"] += [None, web.json_response({"ok": True, "result": []})]
    api.push(message("before"))
    async with listening(record):
        await until(lambda: len(api.calls["getUpdates"]) >= 3)
    assert [call.get("offset") for call in api.calls["getUpdates"][:3]] == [None, 1001, None]


async def test_an_unreadable_update_blocks_no_other_and_its_text_is_not_logged(hear, caplog):
    odd = message("a private thought", forward_origin={"type": "of a later Bot API"})
    assert [event.text for event in await hear(odd, message("undated", date=0), message("next"))] == ["next"]
    assert "Skipped update 1000" in caplog.text
    assert "private thought" not in caplog.text


async def test_floods_and_outages_are_waited_out(api, hear, caplog):
    api.script["getUpdates"] += [
        failure(500, "Internal Server Error"),
        web.Response(status=502, text="<html>"),
        flood(1),
    ]
    assert len(await hear(message("hello"))) == 1
    assert "trying again in 1 s" in caplog.text


@pytest.mark.parametrize(
    ("status", "description", "advice"),
    [
        (409, "Conflict: terminated by other getUpdates request", "another program"),
        (409, "Conflict: can't use getUpdates method while webhook is active", "deleteWebhook"),
        (401, "Unauthorized", "refused TELEGRAM_BOT_TOKEN"),
        (404, "Not Found", "TELEGRAM_API_URL"),
    ],
)
async def test_what_only_the_operator_can_fix_stops_it(api, hear, status, description, advice):
    api.script["getUpdates"].append(failure(status, description))
    with pytest.raises(TactfulError, match=advice):
        await hear(message("hello"))
    assert not api.calls["deleteWebhook"]


@pytest.mark.parametrize(("sees_all", "warnings"), [(False, 1), (True, 0)])
async def test_privacy_mode_is_warned_of_once(api, sender, listening, record, caplog, sees_all, warnings):
    api.me["can_read_all_group_messages"] = sees_all
    sender.me = await sender.bot.get_me()
    async with listening(record) as deliver:
        await deliver(message("one"))
        await deliver(message("two"))
    assert caplog.text.count("/setprivacy") == warnings


async def test_by_default_nobody_is_served_and_the_log_says_once_how_to_allow_a_chat(api, hear, caplog):
    assert not await hear(message("a secret"), message("another secret"), message("hi", PRIVATE), allow=())
    assert caplog.text.count(f"--allow={GROUP['id']}") == caplog.text.count("--allow=17") == 1
    assert "secret" not in caplog.text
    assert not api.posted


@pytest.mark.parametrize(
    ("allow", "heard"),
    [
        ([f"17, {FORUM['id']}"], ["private", "topic"]),
        (["private"], ["private"]),
        (["groups"], ["group", "topic"]),
        (["private", GROUP["id"]], ["private", "group"]),
    ],
)
async def test_the_allow_list(hear, allow, heard):
    events = await hear(message("private", PRIVATE), message("group"), in_topic(5, "topic"), allow=allow)
    assert [event.text for event in events] == heard


def test_a_name_in_the_allow_list_is_refused():
    with pytest.raises(TactfulError, match="'@hikers' is neither a chat id"):
        AllowList(["@hikers"])


async def test_being_added_to_a_group_logs_its_id(hear, caplog):
    await hear(membership(GROUP, "member"), membership(CHANNEL, "member"), allow=())
    assert f"--allow={GROUP['id']}" in caplog.text
    assert str(CHANNEL["id"]) not in caplog.text


async def test_an_allowed_group_that_becomes_a_supergroup_moves_and_stays_allowed(api, hear, record, caplog):
    api.upgraded[BASIC_GROUP["id"]] = GROUP["id"]
    before, after = await hear(
        message("before", BASIC_GROUP, message_id=2), *upgrade(), message("after", message_id=2), allow=[-500]
    )
    assert set(record.moves) == {(before.chat, after.chat)}
    assert before.id != after.id
    assert "Ignoring" not in caplog.text


async def test_it_is_still_allowed_after_a_restart_and_a_strangers_supergroup_is_not(api, hear):
    api.upgraded[BASIC_GROUP["id"]] = GROUP["id"]
    events = await hear(message("stranger", FORUM), message("ours"), allow=[-500])
    assert [event.text for event in events] == ["ours"]


async def test_a_strangers_group_gains_nothing_by_becoming_a_supergroup(hear, record):
    assert not await hear(*upgrade(), message("hello"), allow=[17])
    assert not record.moves


@pytest.mark.parametrize(
    ("change", "left"),
    [
        (membership(GROUP, "kicked"), [f"tg:{GROUP['id']}"]),
        (membership(GROUP, "left"), [f"tg:{GROUP['id']}"]),
        (membership(PRIVATE, "kicked"), ["tg:17"]),
        (membership(FORUM, "kicked"), [f"tg:{FORUM['id']}", f"tg:{FORUM['id']}/5"]),
        (membership(GROUP, "restricted", **RIGHTS | {"can_send_messages": False}), [f"tg:{GROUP['id']}"]),
        (membership(GROUP, "restricted", **RIGHTS | {"can_send_photos": False}), []),
        (membership(GROUP, "member"), []),
    ],
)
async def test_being_kicked_blocked_or_muted(hear, record, change, left):
    await hear(in_topic(5, "hello"), change)
    assert record.left == left


def test_what_is_remembered_of_chats_is_bounded(monkeypatch):
    monkeypatch.setattr(recent, "KEPT", 2)
    kept = recent.Recent()
    for key in "abac":
        kept.put(key, True)
    assert list(kept) == ["a", "c"]
