import asyncio
from datetime import timedelta

import pytest

from tactful import RetryLater, Undeliverable
from tactful.runner import delivery
from tests.runner.world import ABUSE, CRISIS, QUESTION
from tests.support.model import ScriptedModel
from tests.support.talk import NOON, mira


async def test_a_failed_send_backs_off_under_one_key_and_one_model_call(anywhere):
    anywhere.failures, model = [ConnectionError()] * 3, ScriptedModel()
    async with anywhere.running(model):
        await anywhere.say("ivan")
        await anywhere.wait(10, step=1)
    assert anywhere.posted_at == [2 + 1 + 2 + 4]
    assert anywhere.attempts == anywhere.posted * 4
    assert model.purposes == ["reply"]


async def test_the_platforms_wait_is_kept_across_a_restart(world):
    world.failures = [RetryLater(40)]
    async with world.running():
        await world.say("ivan")
        await world.wait(2)
    async with world.running():
        await world.wait(60, step=1)
    assert world.posted_at == [42]


@pytest.mark.parametrize("seconds", [0, -1, float("nan"), float("inf")])
async def test_an_odd_wait_neither_spins_nor_sticks(world, seconds):
    world.failures = [RetryLater(seconds)]
    async with world.running():
        await world.say("ivan", CRISIS)
        assert len(world.attempts) == 1
        await world.wait(86_400)
    assert (await world.status())["unsent"] == 0


async def test_after_retries_texts_still_leave_in_order_and_apart(world):
    world.failures = [RetryLater(100)]
    async with world.running():
        for author in ("ivan", "olga", "pia"):
            await world.say(author)
        await world.wait(200, step=2)
    assert (world.answered, world.posted_at) == (["1", "2", "3"], [102, 132, 162])


async def test_texts_decided_from_a_backlog_leave_apart(world):
    world.now += 300
    async with world.running(persona=mira(delay_seconds=(0, 0))):
        for minute, author in enumerate(("ivan", "olga", "pia")):
            await world.say(author, at=NOON + timedelta(minutes=minute))
        await world.wait(90, step=1)
    assert (world.answered, world.posted_at) == (["1", "2", "3"], [300, 330, 360])


async def test_a_private_chat_has_no_spacing(world):
    async with world.running():
        for _ in range(2):
            await world.say("ivan", private=True)
            await world.wait(2)
    assert world.posted_at == [2, 4]


async def test_a_crisis_overtakes_everything_and_replaces_that_persons_unsent_reply(world):
    world.failures = [RetryLater(100)]
    async with world.running():
        await world.say("ivan")
        await world.say("olga")
        await world.wait(2)
        await world.say("pia", CRISIS)
        await world.say("ivan", CRISIS)
        await world.wait(200, step=10)
    assert (world.answered, world.posted_at[:2]) == (["3", "4", "2"], [2, 2])


async def test_a_permanent_error_is_given_up_logged_and_not_remembered_as_said(world, caplog):
    world.failures = [Undeliverable("the chat is closed")]
    async with world.running(ScriptedModel()):
        await world.say("ivan")
        await world.wait(600, step=60)
    assert (len(world.attempts), world.posted) == (1, [])
    assert "not delivered: the chat is closed" in caplog.text
    assert "not delivered" in (await world.why())[-1]["reason"]
    assert [line["text"] for line in (await world.memory())["history"]] == [QUESTION]


@pytest.mark.parametrize(
    ("text", "downtime", "sent"),
    [(QUESTION, 3600, True), (QUESTION, 86_400, False), ("@Mira bye!", 60, True), ("@Mira bye!", 3600, False)],
)
async def test_nothing_long_overdue_is_sent(world, text, downtime, sent):
    world.failures = [ConnectionError()]
    async with world.running():
        await world.say("ivan", text)
        await world.wait(2)
        await world.wait(downtime)
    assert (len(world.attempts), bool(world.posted)) == (1 + sent, sent)


async def test_a_notice_for_yesterdays_backlog_is_not_sent(world):
    world.now += 7200
    async with world.running():
        for second in range(3):
            await world.say("ivan", ABUSE, private=True, at=NOON + timedelta(seconds=second))
    assert "end_session" in [decision["action"] for decision in world.decisions]
    assert "notice" not in [post.kind for post in world.posted]


async def test_a_send_that_hangs_is_tried_again(world, monkeypatch):
    monkeypatch.setattr(delivery, "SEND_SECONDS", 0.01)
    hangs = [asyncio.Event()]

    async def send(outgoing):
        await (hangs.pop().wait() if hangs else world.send(outgoing))

    async with world.running(send=send):
        await world.say("ivan", CRISIS)
        await world.wait(1)
    assert world.answered == ["1"]


async def test_a_send_that_is_not_async_posts_once(world):
    async with world.running(send=world.posted.append):
        await world.say("ivan")
        await world.wait(10, step=1)
    assert world.answered == ["1"]
