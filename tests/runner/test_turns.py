import asyncio
import logging
from datetime import timedelta

import pytest

from tactful import Event, Runner, TactfulError
from tactful.runner import indicator, turns
from tactful.runner.tables import RECORDS_KEPT
from tests.runner.models import SLOW_QUESTION, SlowModel
from tests.runner.world import CRISIS, QUESTION, START, until
from tests.support.model import REPLY, ScriptedModel
from tests.support.talk import NOON, events, group, mira

DAY = 86_400


async def test_a_reply_waits_and_is_then_written(anywhere):
    model = ScriptedModel()
    async with anywhere.running(model):
        await anywhere.say("ivan")
        assert (anywhere.posted, model.calls) == ([], [])
        await anywhere.wait(2)
    [reply] = anywhere.posted
    assert (reply.chat, reply.kind, reply.text, reply.reply_to, reply.brief) == ("club", "reply", REPLY, "1", None)


async def test_with_no_model_the_host_gets_a_brief_and_its_wording_is_remembered(world):
    async with world.running():
        await world.say("ivan")
        await world.wait(2)
        await world.say("Mira", "Hold the button.", id="post1")
    assert world.posted[0].text is None
    assert "You are Mira" in world.posted[0].brief
    assert [line["text"] for line in (await world.memory())["history"]] == [QUESTION, "Hold the button."]


async def test_it_wakes_by_itself_on_the_real_clock(database):
    posted = []

    async def send(outgoing):
        posted.append(outgoing)

    async with Runner(send, mira(delay_seconds=(0.2, 0.2)), database=database) as runner:
        await runner.submit(Event(author="ivan", text=QUESTION))
        await until(lambda: posted)
    assert posted[0].kind == "reply"


async def test_it_says_what_replay_says_when_replay_says_it(world):
    lines = [(0, "ivan", QUESTION), (5, "olga", "@Mira which trail is open?"), (20, "pia", "lunch was fine")]
    lines += [(200, "ivan", "@Mira thanks, bye!")]
    expected = [(row["id"], row.kind, row.sent_at) for row in group(*lines) if row.kind]
    async with world.running(persona=mira()) as runner:
        for event in events(lines):
            await world.wait(round(event.at.timestamp() - world.now), step=1)
            await runner.submit(event)
        await world.wait(100, step=1)
    assert len(expected) == 3
    assert [
        (post.reply_to, post.kind, pytest.approx(at, abs=1))
        for post, at in zip(world.posted, world.posted_at, strict=True)
    ] == expected


async def test_a_held_reply_survives_a_restart_and_is_sent_once(anywhere):
    async with anywhere.running():
        await anywhere.say("ivan")
    for _ in range(2):
        async with anywhere.running():
            await anywhere.wait(60)
    assert anywhere.answered == ["1"]


async def test_after_downtime_replies_leave_in_order_and_apart(anywhere):
    async with anywhere.running():
        for author in ("ivan", "olga", "pia"):
            await anywhere.say(author)
    anywhere.now += 3600
    async with anywhere.running():
        await anywhere.wait(90, step=15)
    assert (anywhere.answered, anywhere.posted_at) == (["1", "2", "3"], [3615, 3645, 3675])


async def test_a_month_old_reply_is_never_written(world):
    model = ScriptedModel()
    async with world.running(model):
        await world.say("ivan")
    world.now += 30 * DAY
    async with world.running(model):
        await world.wait(turns.CATCH_UP_SECONDS)
    assert (world.posted, model.calls) == ([], [])
    assert "overdue" in (await world.why())[-1]["reason"]


async def test_two_hundred_concurrent_messages_all_count_in_order(anywhere):
    async with anywhere.running() as runner:
        await asyncio.gather(*(anywhere.submit(f"member{n}", f"line {n}") for n in range(200)))
        await runner.settle()
    assert [decision["id"] for decision in anywhere.decisions] == [str(n) for n in range(1, 201)]
    assert (await anywhere.status())["people"] == 200
    assert len(await anywhere.why()) == RECORDS_KEPT


async def test_a_repeated_id_is_harmless(world):
    async with world.running():
        for _ in range(3):
            await world.say("ivan", id="7")
            await world.wait(60)
    assert world.answered == ["7"]


async def test_a_slow_model_stalls_no_other_chat_and_tags_meanwhile_cause_no_flood(anywhere):
    model = SlowModel()
    async with anywhere.running(model, mira(delay_seconds=(0, 0), council="never")):
        await anywhere.submit("ivan", SLOW_QUESTION)
        await model.asked.wait()
        await anywhere.submit("olga", chat="other")
        await until(lambda: anywhere.posted)
        for _ in range(5):
            await anywhere.submit("ivan")
        model.go.set()
        await anywhere.wait(0)
        await anywhere.wait(120, step=30)
    assert [post.chat for post in anywhere.posted] == ["other", "club", "club"]


async def test_a_reply_is_written_after_all_that_is_unread(world):
    async with world.running(ScriptedModel()) as runner:
        await world.say("ivan")
        runner._attendant.stopping = True
        await world.submit("ivan", "@Mira never mind, found it")
    world.now += 60
    async with world.running(ScriptedModel()):
        await world.wait(0)
    assert world.posted == []


async def test_after_downtime_the_platforms_backlog_is_read_before_anything_is_answered(world):
    async with world.running():
        await world.say("ivan")
    world.now += 3600
    async with world.running():
        await world.wait(1)
        await world.say("ivan", "@Mira never mind, found it", at=NOON + timedelta(seconds=1))
        await world.wait(1)
        await world.say("olga", at=NOON + timedelta(minutes=1))
        await world.wait(2)
        await world.say("olga", "@Mira never mind, found it", at=NOON + timedelta(minutes=2))
        await world.say("pia", at=NOON + timedelta(minutes=3))
        await world.wait(120, step=30)
    assert world.answered == ["5"]


async def test_a_time_from_the_future_does_not_stop_the_chat(world):
    async with world.running():
        await world.say("olga", "hello", at=NOON + timedelta(days=365))
        await world.say("ivan")
        await world.wait(2)
    assert world.answered == ["2"]


async def test_replies_and_reactions_to_the_platforms_id_count_as_the_personas(world):
    async with world.running(ScriptedModel()):
        await world.say("ivan")
        await world.wait(2)
        await world.say("Mira", REPLY, id="post1")
        await world.say("olga", "", reaction="👍", reply_to="post1")
        await world.say("pia", "and the modem?", reply_to="post1")
    assert "positive reaction" in world.decisions[-2]["reason"]
    assert world.decisions[-1]["signals"]["addressed"]
    assert [line["id"] for line in (await world.memory())["history"]] == ["1", "post1", "4"]


@pytest.mark.parametrize(
    ("event", "words"),
    [
        ({"text": "hi"}, "'author' is missing"),
        ({"author": "ivan", "txet": "hi"}, "did you mean 'text'"),
        ({"author": "ivan", "text": "hi", "at": "noon"}, "at: "),
        ({"author": "ivan", "text": "hi", "chat": "a\0b"}, "NUL"),
        ({"author": "ivan", "text": "\ud83d"}, "text: "),
        ("hi", "message: "),
    ],
)
async def test_bad_input_is_refused_at_the_door(world, event, words):
    async with world.running() as runner:
        with pytest.raises(TactfulError, match=words):
            await runner.submit(event)


async def test_odd_text_is_stored_as_it_is(anywhere):
    text, chat = "a\0b ? %s '; DROP TABLE chats; -- 🙂", "it's 100%? ё"
    async with anywhere.running():
        await anywhere.say("ivan", text, chat=chat)
    assert (await anywhere.memory(chat))["history"][0]["text"] == text


async def test_a_runner_that_is_not_running_says_so(world):
    with pytest.raises(TactfulError, match="async with"):
        await Runner(world.send).submit({"author": "ivan", "text": "hi"})


async def test_a_turn_that_raises_blocks_nothing_and_its_words_stay_out_of_the_log(world, monkeypatch, caplog):
    decide = turns.decide

    def fragile(setup, memory, cause):
        if (isinstance(cause, Event) and cause.text == "poison") or cause == START + 2:
            raise KeyError("poison")
        return decide(setup, memory, cause)

    monkeypatch.setattr(turns, "decide", fragile)
    async with world.running():
        await world.say("olga", "poison")
        await world.say("ivan")
        await world.wait(2)
        assert world.posted == []
        await world.wait(turns.REST_SECONDS)
    assert world.answered == ["2"]
    assert caplog.text.count("the turn failed: KeyError") == 2
    assert "poison" not in caplog.text


async def test_half_a_surrogate_pair_from_the_model_blocks_nothing(world):
    async with world.running(ScriptedModel(script={"reply": ["Press it \ud83d", REPLY]})):
        await world.say("ivan")
        await world.wait(2 * turns.REST_SECONDS, step=turns.REST_SECONDS)
    assert world.answered == ["1"]


async def test_logs_and_records_hold_no_message_text(world, caplog):
    caplog.set_level(logging.DEBUG, "tactful")
    world.failures = [OSError("could not post the zeppelin")]
    async with world.running(
        ScriptedModel(script={"reply": "The zeppelin is here."}), mira(role="assistant", council="always")
    ):
        await world.say("ivan", "@Mira where is my zeppelin?")
        await world.wait(10, step=2)
    assert world.answered == ["1"]
    assert "zeppelin" not in caplog.text + str(await world.why()) + str(await world.status())


async def test_typing_shows_while_a_reply_is_written_and_may_fail(world, monkeypatch):
    monkeypatch.setattr(indicator, "REPEAT_SECONDS", 0.01)
    model, shown = SlowModel(), []

    async def typing(chat):
        shown.append(chat)
        raise ConnectionError

    async with world.running(model, typing=typing) as runner:
        await world.say("ivan", SLOW_QUESTION)
        assert shown == []
        world.now += 2
        writing = asyncio.create_task(runner.settle())
        await until(lambda: len(shown) > 2)
        model.go.set()
        await writing
        count = len(shown)
        await asyncio.sleep(0.05)
    assert (shown, world.answered) == (["club"] * count, ["1"])


async def test_a_stop_lets_the_send_in_flight_finish(anywhere):
    began = asyncio.Event()

    async def slow_send(outgoing):
        began.set()
        await asyncio.sleep(0.1)
        await anywhere.send(outgoing)

    async with anywhere.running(send=slow_send):
        await anywhere.submit("ivan", CRISIS)
        await began.wait()
    async with anywhere.running():
        await anywhere.wait(60)
    assert anywhere.answered == ["1"]


async def test_a_stop_does_not_wait_for_ever_for_the_model(world, monkeypatch):
    monkeypatch.setattr("tactful.runner.scheduler.STOP_SECONDS", 0.01)
    model, persona = SlowModel(), mira(delay_seconds=(0, 0))
    async with world.running(model, persona):
        await world.submit("ivan", SLOW_QUESTION)
        await model.asked.wait()
    async with world.running(ScriptedModel(), persona):
        await world.wait(0)
    assert world.answered == ["1"]
