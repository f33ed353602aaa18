"""The bot with the real runner behind it."""

import time
from contextlib import asynccontextmanager

import pytest

from tactful.persona import Persona
from tactful.runner import Runner
from tests.support.model import REPLY, ScriptedModel
from tests.telegram.botapi import flood, until
from tests.telegram.updates import (
    BASIC_GROUP,
    FORUM,
    GROUP,
    PRIVATE,
    TAG,
    in_topic,
    membership,
    message,
    reaction,
    upgrade,
)

QUESTION = f"{TAG} when do we meet on Saturday?"


@pytest.fixture
def live(sender, listening, tmp_path):
    """A run of the bot, `later` seconds from now. Gives a function from updates to the decisions so far."""

    @asynccontextmanager
    async def run(delay=0, later=0):
        decisions = []
        persona = sender.embody(Persona(delay_seconds=(delay, delay)))
        options = {"on_decision": decisions.append, "clock": lambda: time.time() + later}
        runner = Runner(sender.send, persona, ScriptedModel(), tmp_path / "bot.db", **options)
        async with runner, listening(runner) as deliver:

            async def settled(*updates):
                await deliver(*updates)
                await runner.settle()
                return decisions

            yield settled

    return run


async def test_a_question_in_a_topic_is_answered_there_and_praise_for_the_answer_counts(api, live):
    async with live() as deliver:
        await deliver(in_topic(5, QUESTION))
        [posted] = api.posted
        *_, answered, praised = await deliver(reaction(posted["message_id"], "👍", chat=FORUM))
    assert (posted["text"], posted["message_thread_id"]) == (REPLY, 5)
    assert praised["traits"]["activity_level"] > answered["traits"]["activity_level"]


async def test_an_update_that_comes_again_after_a_restart_is_answered_once(api, live):
    question = message("when do we meet on Saturday?", PRIVATE)
    for later in (0, 100):
        async with live(later=later) as deliver:
            await deliver(question)
    assert len(api.posted) == 1


async def test_a_backlog_is_read_before_it_is_answered(api, live):
    lines = [message(text, PRIVATE) for text in ("when do we meet?", "and where?", "should I bring a tent?")]
    async with live(delay=2, later=600) as deliver:
        await deliver(*lines)
        await until(lambda: api.posted)
    assert len(api.posted) == 1


async def test_a_flooded_reply_goes_out_once(api, live):
    api.script["sendMessage"].append(flood(1))
    async with live() as deliver:
        await deliver(message(QUESTION))
        await until(lambda: api.posted)
        await deliver()
    assert (len(api.calls["sendMessage"]), len(api.posted)) == (2, 1)


async def test_a_held_reply_follows_the_group_to_its_supergroup(api, live):
    async with live(delay=60) as deliver:
        await deliver(message(QUESTION, BASIC_GROUP), *upgrade())
    async with live(later=100) as deliver:
        await deliver()
    assert [(posted["chat_id"], posted.get("reply_parameters")) for posted in api.posted] == [(GROUP["id"], None)]


async def test_a_kick_drops_a_held_reply(api, live):
    async with live(delay=60) as deliver:
        [decision] = await deliver(in_topic(5, QUESTION))
        await deliver(membership(FORUM, "kicked"))
    async with live(later=100) as deliver:
        await deliver()
    assert decision["wake_at"]
    assert not api.calls["sendMessage"]
