import asyncio

from tactful import RetryLater
from tactful.runner.tables import Tables
from tests.runner.models import SLOW_QUESTION, SlowModel
from tests.runner.world import CRISIS
from tests.support.talk import mira


async def test_pauses_and_held_replies_follow_a_move(anywhere):
    async with anywhere.running() as runner:
        await anywhere.get_paused("troll")
        anywhere.posted.clear()
        await anywhere.submit("ivan")
        await runner.move("club", "super")
        await anywhere.submit("troll", chat="super")
        await runner.move("club", "super")
        await anywhere.say("olga", chat="super", id="1")  # The new chat numbers its messages afresh.
        await anywhere.wait(120, step=30)
    assert [(post.chat, post.reply_to) for post in anywhere.posted] == [("super", None), ("super", "1")]
    assert await anywhere.operate(lambda store: store.read(Tables.names)) == ["super"]


async def test_send_itself_may_report_the_move(anywhere):
    async def send(outgoing):
        if outgoing.chat == "club":
            await anywhere.runner.move("club", "super")
            raise RetryLater(0)
        await anywhere.send(outgoing)

    async with anywhere.running(send=send):
        await anywhere.say("ivan", CRISIS)
    assert [post.chat for post in anywhere.posted] == ["super"]


async def test_a_move_during_a_send_does_not_send_twice(world):
    async def send(outgoing):
        await world.runner.move("club", "super")
        await asyncio.sleep(0.05)
        await world.send(outgoing)

    async with world.running(send=send):
        await world.say("ivan", CRISIS)
        await world.wait(60)
    assert len(world.posted) == 1


async def test_late_news_of_a_move_keeps_what_both_chats_owe(world):
    async with world.running() as runner:
        await world.say("ivan")
        await world.say("olga", chat="super")
        await asyncio.gather(runner.move("club", "super"), runner.move("super", "club"), runner.move("club", "super"))
        await world.wait(120, step=30)
    assert [post.chat for post in world.posted] == ["super", "super"]


async def test_after_leaving_nothing_held_or_unsent_goes_out_until_it_is_let_back_in(anywhere):
    anywhere.failures = [RetryLater(100)]
    async with anywhere.running() as runner:
        await anywhere.say("ivan")
        await anywhere.say("olga")
        await anywhere.wait(2)
        await runner.leave("club")
        await runner.leave("never heard of")
        await anywhere.wait(300)
        assert anywhere.posted == []
        await anywhere.say("pia")
        await anywhere.wait(2)
    assert anywhere.answered == ["3"]


async def test_leaving_drops_the_reply_that_is_being_written(anywhere):
    model = SlowModel()
    async with anywhere.running(model, mira(delay_seconds=(0, 0))) as runner:
        await anywhere.submit("ivan", SLOW_QUESTION)
        await model.asked.wait()
        await anywhere.submit("olga")
        await runner.leave("club")
        model.go.set()
        await anywhere.wait(300)
    assert anywhere.posted == []
