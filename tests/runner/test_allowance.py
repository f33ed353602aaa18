import asyncio

import pytest

from tactful import Runner, TactfulError
from tactful.runner import operating
from tests.runner.world import CRISIS
from tests.support.model import REPLY, ScriptedModel
from tests.support.talk import mira


async def ask(world, author, **fields):
    await world.say(author, **fields)
    await world.wait(60)


async def test_a_persons_cap_holds_across_chats_and_restarts_and_lifts_the_next_day(anywhere, caplog):
    model = ScriptedModel()
    for chat in ("a", "b", "c"):
        async with anywhere.running(model, calls_per_person=2):
            await ask(anywhere, "ivan", chat=chat)
    async with anywhere.running(model, calls_per_person=2):
        await ask(anywhere, "olga")
        await anywhere.wait(86_400)
        await ask(anywhere, "ivan")
    assert anywhere.answered == ["1", "2", "4", "5"]
    assert "cap of 2 model calls a day for 'ivan'" in caplog.text
    status = await anywhere.operate(operating.status, mira(), anywhere.now)
    assert status["today"] == {"calls": 1, "input_tokens": 100, "output_tokens": 10}
    assert status["ever"]["calls"] == len(model.calls) == 4


async def test_a_crowd_at_once_cannot_pass_the_cap_on_all(anywhere):
    model = ScriptedModel()
    async with anywhere.running(model, calls_in_all=5):
        await asyncio.gather(*(anywhere.submit(f"stranger{n}", chat=f"chat{n}") for n in range(20)))
        await anywhere.wait(2)
    assert len(model.calls) == len(anywhere.posted) == 5


async def test_a_crisis_notice_and_a_fixed_goodbye_need_no_allowance(world):
    model = ScriptedModel()
    async with world.running(model, calls_in_all=0):
        await ask(world, "ivan", text=CRISIS)
        await ask(world, "olga", text="@Mira thanks, bye!")
    assert [post.kind for post in world.posted] == ["notice", "farewell"]
    assert all(post.text and post.text != REPLY for post in world.posted)
    assert model.calls == []


def test_a_negative_cap_is_refused(world):
    with pytest.raises(TactfulError, match="calls_in_all must be 0 or more"):
        Runner(world.send, calls_in_all=-1)
