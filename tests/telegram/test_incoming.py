"""What the persona makes of each kind of update."""

import pytest

from tactful.persona import Persona
from tactful.replay import replay
from tactful.setup import Setup
from tests.support.model import ScriptedModel
from tests.telegram.updates import (
    CHANNEL,
    FORUM,
    GROUP,
    IVAN,
    ME,
    OLGA,
    PHOTO,
    PRIVATE,
    TAG,
    command,
    edit,
    entity,
    in_topic,
    message,
    post,
    reaction,
)

FROM_OLGA = {"type": "user", "date": 1_700_000_000, "sender_user": OLGA}


@pytest.fixture
def judge(hear, sender):
    """The decisions on some updates."""

    async def rows(*updates, model=None):
        setup = Setup.of(sender.embody(Persona()), model, waits=True)
        return [row for _, row in replay(await hear(*updates), setup)]

    return rows


async def test_a_message_keeps_its_writer_chat_and_time(hear):
    [event] = await hear(message("hello", message_id=7, date=1_800_000_000))
    assert event.model_dump(exclude_defaults=True, mode="json") == {
        "id": "-1001000000001:7",
        "chat": "tg:-1001000000001",
        "author": "Ivan Petrov",
        "author_id": "17",
        "handle": "ivanp",
        "text": "hello",
        "at": "2027-01-15T08:00:00Z",
    }


async def test_the_persona_takes_the_bots_id_and_username_and_keeps_its_own_name(sender):
    named = sender.embody(Persona(name="Vera", aliases=["Вера"]))
    assert (named.name, named.id, named.aliases) == ("Vera", "4242", ["Вера", "hiking_mira_bot"])
    assert sender.embody(Persona()).name == "Mira"


async def test_a_tag_after_emoji_calls_it(judge):
    text = f"🥾🏔️👨‍👩‍👧 {TAG.upper()} when do we meet?"
    [row] = await judge(message(text, entities=[entity("mention", text, TAG.upper())]))
    assert row["signals"]["addressed"] and row["sent"]


async def test_mentions_by_link_are_found_by_utf16_offsets(hear):
    text = "🥾🥾 our guide 🙂, is dear Olya 🏔 coming?"
    links = [
        entity("text_mention", text, "our guide 🙂", user=ME),
        entity("text_mention", text, "dear Olya", user=OLGA),
    ]
    [event] = await hear(message(text, entities=links))
    assert event.text == f"🥾🥾 {TAG}, is @Olga 🏔 coming?"


async def test_a_link_to_a_member_with_its_name_does_not_call_it(judge):
    text = "Mira, when do we meet?"
    [row] = await judge(
        message(text, entities=[entity("text_mention", text, "Mira", user=OLGA | {"first_name": "Mira"})])
    )
    assert row["signals"]["to_other"] and not row["sent"]


async def test_its_tag_in_code_does_not_call_it(judge):
    text = f"🙂 my config has {TAG} in it"
    [row] = await judge(message(text, entities=[entity("code", text, TAG)]))
    assert not row["signals"]["addressed"]


async def test_a_caption_is_read_with_its_own_entities(hear):
    caption = "📷 guide, which peak is this?"
    link = entity("text_mention", caption, "guide", user=ME)
    events = await hear(message(photo=PHOTO, caption=caption, caption_entities=[link]), message(photo=PHOTO))
    assert [event.text for event in events] == [f"📷 {TAG}, which peak is this?", ""]


async def test_a_rich_message_is_read_as_its_words(hear):
    heading = {"type": "heading", "size": 1, "text": "Plan"}
    paragraph = {"type": "paragraph", "text": ["Meet at ", {"type": "bold", "text": "eight"}, "."]}
    [event] = await hear(message(rich_message={"blocks": [heading, paragraph]}))
    assert event.text == "Plan\nMeet at eight."


async def test_replies_are_to_it_or_to_someone_else(judge):
    to_it, to_olga = await judge(
        message("and the way back?", reply_to_message=post("Take the bus.", by=ME)),
        message("and the way back?", by=OLGA, reply_to_message=post("Take the train.")),
    )
    assert to_it["signals"]["addressed"]
    assert to_olga["signals"]["to_other"]


async def test_each_topic_is_a_chat_and_a_reply_chain_is_not(hear):
    events = await hear(
        in_topic(5, "a"),
        in_topic(9, "b"),
        message("c", FORUM),
        message("d", message_thread_id=3, reply_to_message=post("e")),
    )
    forum, group = f"tg:{FORUM['id']}", f"tg:{GROUP['id']}"
    assert [event.chat for event in events] == [f"{forum}/5", f"{forum}/9", forum, group]


async def test_a_post_in_a_topic_that_it_opened_is_no_reply_to_it(hear):
    plain, reply = await hear(in_topic(5, "a", opened_by=ME), in_topic(5, "b", reply_to_message=post("c", FORUM, ME)))
    assert (plain.reply_to, plain.reply_to_persona) == (None, False)
    assert reply.reply_to_persona


async def test_an_edit_that_adds_the_tag_is_answered_once(judge):
    original = message("the boots are in the car")
    tagged = edit(original, text=f"{TAG} where are the boots?")
    rows = await judge(original, tagged, tagged)
    assert [row["sent"]["kind"] for row in rows if row["sent"]] == ["reply"]


async def test_what_only_looks_like_an_edit_is_skipped(hear):
    first_reaction = {"edited_message": post("an old message")}
    live_location = edit(message(location={"latitude": 1, "longitude": 2}))
    assert await hear(first_reaction, live_location) == []


async def test_anonymous_admins_and_channels_are_people_and_are_told_apart(hear):
    stand_in = {"id": 1087968824, "is_bot": True, "first_name": "Group", "username": "GroupAnonymousBot"}
    events = await hear(
        message("a", by=stand_in, sender_chat=GROUP),
        message("b", by=stand_in, sender_chat=GROUP, author_signature="Treasurer"),
        message("c", by=stand_in, sender_chat=CHANNEL),
    )
    assert [event.author for event in events] == ["Hikers", "Treasurer", "Trail News"]
    assert len({event.person for event in events}) == 3
    assert not any(event.bot for event in events)


async def test_a_linked_channels_post_is_context_and_a_comment_on_it_is_to_the_room(judge):
    origin = {"type": "channel", "date": 1_700_000_000, "chat": CHANNEL, "message_id": 3}
    news = message("Who knows a good tent?", sender_chat=CHANNEL, is_automatic_forward=True, forward_origin=origin)
    first, comment = await judge(news, message("does anyone know the price?", reply_to_message=news["message"]))
    assert not first["sent"]
    assert not comment["signals"]["to_other"]


@pytest.mark.parametrize(
    "text", [f"{TAG} when do we meet?", "Mira, when do we meet?", "When do we meet? Mira, tell us"]
)
async def test_a_forward_does_not_call_it(judge, text):
    rows = await judge(message(text, forward_origin=FROM_OLGA))
    assert not any(row["sent"] for row in rows)


async def test_forwarded_insults_are_shown_to_the_model_and_not_held_against_the_sender(judge):
    model = ScriptedModel()
    insults = [message("you are a stupid idiot", PRIVATE, forward_origin=FROM_OLGA) for _ in range(3)]
    rows = await judge(*insults, message("what should I say to her?", PRIVATE), model=model)
    assert [row["sent"]["kind"] for row in rows if row["sent"]] == ["reply"]
    assert "[forwarded from Olga] “you are a stupid idiot”" in model.prompts("reply")[0]


async def test_a_forward_of_ones_own_words_is_ones_own(hear):
    [event] = await hear(message("when do we meet?", forward_origin=FROM_OLGA | {"sender_user": IVAN}))
    assert event.text == "when do we meet?"


@pytest.mark.parametrize(
    ("text", "chat", "heard"),
    [
        ("/start", PRIVATE, ["/start"]),
        ("/start ref_81723", PRIVATE, ["/start"]),
        ("/ask when do we meet", PRIVATE, ["when do we meet"]),
        (f"/start{TAG}", GROUP, [f"{TAG} /start"]),
        (f"/ask{TAG.upper()} when do we meet", GROUP, [f"{TAG} when do we meet"]),
        ("/weather@forecast_bot is it raining?", GROUP, []),
        (f"/ask{TAG}2 is it raining?", GROUP, []),
        ("/roll", GROUP, []),
    ],
)
async def test_commands(hear, text, chat, heard):
    assert [event.text for event in await hear(command(text, chat=chat))] == heard


async def test_start_gets_an_answer(judge):
    [row] = await judge(command("/start", chat=PRIVATE))
    assert row["sent"]["kind"] == "reply"


async def test_notices_and_what_it_cannot_answer_are_skipped(hear):
    inbox = GROUP | {"id": -2001000000004, "is_direct_messages": True}
    assert not await hear(
        message(new_chat_members=[OLGA]),
        message(pinned_message=post("rules")),
        message(None, FORUM, forum_topic_created={"name": "Gear", "icon_color": 1}),
        message("only you can see this", message_id=0, ephemeral_message_id=4),
        message("hello", inbox),
    )


async def test_only_added_reactions_count(hear):
    events = await hear(reaction(7, "👍"), reaction(7, "👍🔥", old="👍"), reaction(7, "", old="👍🔥"))
    assert [(event.reaction, event.reply_to) for event in events] == [(emoji, f"{GROUP['id']}:7") for emoji in "👍🔥"]
    assert len({event.id for event in events}) == 2


async def test_an_anonymous_reaction(hear):
    [event] = await hear(reaction(7, "👍", actor_chat=GROUP))
    assert event.author == "Hikers"
