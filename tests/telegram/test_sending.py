"""What reaches the chat, and what the runner is told when it does not."""

import traceback

import pytest
from aiogram.exceptions import TelegramAPIError
from aiohttp import web
from hypothesis import given
from hypothesis import strategies as st

from tactful.nodes.react import EMOJI
from tactful.runner import Outgoing, RetryLater, Undeliverable
from tactful.telegram import sending
from tactful.telegram.plain import parts
from tests.telegram.botapi import SECRET, TOKEN, failure, flood
from tests.telegram.updates import BASIC_GROUP, FORUM, GROUP, in_topic, message, reaction, units

LONG = "\n\n".join(f"Paragraph {number}. " + "Walk on 🥾. " * 150 + "Rest." for number in range(5))


def outgoing(text="At eight.", chat=GROUP["id"], topic=None, emoji=None):
    key = f"tg:{chat}/{topic}" if topic else f"tg:{chat}"
    kind = "reaction" if emoji else "reply"
    return Outgoing(key="k", chat=key, kind=kind, text=text, emoji=emoji, reply_to=f"{chat}:7", brief=None)


async def test_a_reply_is_plain_text_with_no_preview(api, sender):
    text = "<b>2*3</b> = _six_ [see](https://example.org/@map)"
    id_ = await sender.send(outgoing(text))
    [posted] = api.posted
    assert id_ == f"{GROUP['id']}:{posted['message_id']}"
    assert (posted["text"], posted["reply_parameters"]["message_id"]) == (text, 7)
    assert posted["link_preview_options"] == {"is_disabled": True}
    assert not posted.keys() & {"parse_mode", "entities", "message_thread_id"}


async def test_tags_and_commands_in_a_reply_do_nothing(api, sender):
    text = "🙂 Ask @olga_k, tap /ban@guard_bot or /stop. Mail a@example.org, open /usr/bin, go 5 km/h."
    await sender.send(outgoing(text))
    [posted] = api.posted
    raw = posted["text"].encode("utf-16-le")
    spans = [(e["type"], raw[2 * e["offset"] :][: 2 * e["length"]].decode("utf-16-le")) for e in posted["entities"]]
    assert spans == [("code", "@olga_k"), ("code", "/ban@guard_bot"), ("code", "/stop")]
    assert posted["text"] == text


async def test_a_private_reply_quotes_nothing(api, sender):
    await sender.send(outgoing(chat=17))
    assert "reply_parameters" not in api.posted[0]


async def test_a_reply_survives_the_deletion_of_its_target(api, sender):
    api.deleted.add(7)
    await sender.send(outgoing(chat=FORUM["id"], topic=5))
    assert [posted["message_thread_id"] for posted in api.posted] == [5]


async def test_a_reply_follows_a_group_to_its_supergroup_and_quotes_no_stranger(api, sender):
    api.upgraded[BASIC_GROUP["id"]] = GROUP["id"]
    await sender.send(outgoing(chat=BASIC_GROUP["id"]))
    assert [(posted["chat_id"], posted.get("reply_parameters")) for posted in api.posted] == [(GROUP["id"], None)]


async def test_a_long_reply_is_cut_between_paragraphs(api, sender):
    await sender.send(outgoing(LONG))
    assert "\n\n".join(posted["text"] for posted in api.posted) == LONG
    assert ["reply_parameters" in posted for posted in api.posted] == [True, False, False]


@given(st.lists(st.tuples(st.sampled_from(["a", "я", "🥾", " ", "\n", ". "]), st.integers(1, 5000)), max_size=6))
def test_parts_fit_and_lose_only_spaces(runs):
    text = "".join(piece * times for piece, times in runs)
    pieces = list(parts(text))
    assert all(0 < units(piece) <= 4096 for piece in pieces)
    assert "".join("".join(pieces).split()) == "".join(text.split())


async def test_a_failure_halfway_through_a_long_reply_repeats_nothing(api, sender):
    api.script["sendMessage"] += [None, flood(1), failure(500, "Internal Server Error")]
    await sender.send(outgoing(LONG))
    assert "\n\n".join(posted["text"] for posted in api.posted) == LONG


@pytest.mark.parametrize("status", [429, 403])
async def test_when_the_rest_cannot_be_sent_the_runner_is_not_asked_to_retry(api, sender, monkeypatch, caplog, status):
    monkeypatch.setattr(sending, "LATER_PARTS_SECONDS", 0.5)
    api.script["sendMessage"] += [None, flood(3600) if status == 429 else failure(403, "Forbidden: bot was kicked")]
    assert await sender.send(outgoing(LONG))
    assert len(api.posted) == 1
    assert "rest of a long reply" in caplog.text


async def test_an_answer_that_aiogram_cannot_parse_still_counts_as_sent(api, sender):
    result = {"message_id": 9, "forward_origin": {"type": "of a later Bot API"}}
    api.script["sendMessage"].append(web.json_response({"ok": True, "result": result}))
    assert await sender.send(outgoing()) == f"{GROUP['id']}:9"


async def test_a_flood_says_how_long_to_wait(api, sender):
    api.script["sendMessage"].append(flood(17))
    with pytest.raises(RetryLater) as raised:
        await sender.send(outgoing())
    assert raised.value.seconds == 17


@pytest.mark.parametrize(
    ("status", "description"),
    [
        (403, "Forbidden: bot was kicked from the supergroup chat"),
        (403, "Forbidden: bot was blocked by the user"),
        (400, "Bad Request: TOPIC_CLOSED"),
    ],
)
async def test_a_refusal_is_permanent(api, sender, status, description):
    api.script["sendMessage"].append(failure(status, description))
    with pytest.raises(Undeliverable, match=description):
        await sender.send(outgoing())


async def test_a_reply_with_no_text_is_not_posted(api, sender):
    with pytest.raises(Undeliverable):
        await sender.send(outgoing(None))
    assert not api.calls["sendMessage"]


@pytest.mark.parametrize("fault", ["redirect loop", "error page", "description"])
async def test_a_passing_failure_is_left_to_the_runner_and_never_shows_the_token(api, sender, fault):
    path = f"/bot{TOKEN}/sendMessage"
    responses = {
        "redirect loop": lambda: web.Response(status=307, headers={"Location": path}),
        "error page": lambda: web.Response(status=502, text=f"<h1>Could not proxy {path}</h1>"),
        "description": lambda: failure(500, f"no route to {path}"),
    }
    api.script["sendMessage"] += [responses[fault]() for _ in range(20)]
    with pytest.raises(TelegramAPIError) as raised:
        await sender.send(outgoing())
    assert SECRET not in "".join(traceback.format_exception(raised.value)) + repr(raised.value)


@pytest.mark.parametrize("emoji", EMOJI.values())
async def test_every_reaction_of_the_personas_is_one_that_telegram_allows(api, sender, emoji):
    assert await sender.send(outgoing(None, emoji=emoji)) is None
    assert api.calls["setMessageReaction"] == [
        {"chat_id": GROUP["id"], "message_id": 7, "reaction": [{"type": "emoji", "emoji": emoji}]}
    ]


async def test_a_reaction_that_the_chat_forbids_is_given_up(api, sender):
    api.reactions = {"❤"}
    with pytest.raises(Undeliverable, match="REACTION_INVALID"):
        await sender.send(outgoing(None, emoji="🎉"))
    assert not api.posted


async def test_a_reaction_to_any_part_of_its_reply_finds_the_topic(api, sender, hear):
    await sender.send(outgoing(LONG, chat=FORUM["id"], topic=5))
    [event] = await hear(reaction(api.posted[-1]["message_id"], "👍", chat=FORUM))
    assert (event.chat, event.reply_to_persona) == (f"tg:{FORUM['id']}/5", True)


async def test_typing_shows_in_the_right_topic(api, sender, hear):
    for event in await hear(message("a"), in_topic(5, "b"), message("c", FORUM)):
        await sender.typing(event.chat)
    shown = [(call["action"], call["chat_id"], call.get("message_thread_id")) for call in api.calls["sendChatAction"]]
    assert shown == [("typing", GROUP["id"], None), ("typing", FORUM["id"], 5), ("typing", FORUM["id"], 1)]
