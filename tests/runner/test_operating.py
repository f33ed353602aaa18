import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from tactful import RetryLater, TactfulError
from tactful.runner import operating
from tests.runner.models import SLOW_QUESTION, SlowModel
from tests.support.model import ScriptedModel
from tests.support.talk import mira

ZELDA = {"author": "Zelda", "author_id": "90210417"}
SECRET = "@Mira where do I park my zeppelin?"
TRACES = (b"Zelda", b"90210417", b"zeppelin")


def every_byte(path):
    """Read by another process: closing the file in this one would release SQLite's locks on it."""
    return subprocess.check_output(["cat", *path.parent.iterdir()])


def every_row(url):
    import psycopg

    with psycopg.connect(url) as connection:
        tables = connection.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'tactful'").fetchall()
        return repr([connection.execute(f"SELECT * FROM tactful.{table}").fetchall() for (table,) in tables]).encode()


def traces(world):
    everything = (every_byte if isinstance(world.database, Path) else every_row)(world.database)
    return [trace for trace in TRACES if trace in everything]


async def leave_traces(world, chat):
    """Answered, then unsent, then held."""
    for failures in ([], [RetryLater(1000)], []):
        world.failures += failures
        await world.say(text=SECRET, chat=chat, private=chat == ZELDA["author_id"], **ZELDA)
        await world.wait(40)


async def test_a_person_is_erased_from_every_chat_while_the_bot_runs(anywhere):
    model = ScriptedModel(script={"reply": ["Park the zeppelin outside."] * 4 + ["Hold the button."]})
    async with anywhere.running(model):
        await leave_traces(anywhere, "club")
        await leave_traces(anywhere, ZELDA["author_id"])
        await anywhere.say("ivan", "behind the shed", reply_to="1")
        await anywhere.say("olga")
        assert traces(anywhere) == [*TRACES]
        anywhere.posted.clear()

        assert await anywhere.operate(operating.forget_person, "zelda") == [ZELDA["author_id"], "club"]

        assert traces(anywhere) == []
        await anywhere.wait(2000)
    assert anywhere.answered == ["8"]
    assert [line["author"] for line in (await anywhere.memory())["history"]] == ["ivan", "olga", "Mira"]


async def test_a_chat_is_erased_and_the_others_stay(anywhere):
    async with anywhere.running(ScriptedModel()):
        await leave_traces(anywhere, "club")
        await anywhere.say("ivan", chat="other")
        anywhere.posted.clear()
        await anywhere.operate(operating.forget_chat, "club")
        assert traces(anywhere) == []
        await anywhere.wait(2000)
    assert [post.chat for post in anywhere.posted] == ["other"]


@pytest.mark.parametrize("erase", [(operating.forget_person, "Zelda"), (operating.forget_chat, "club")])
async def test_a_turn_in_flight_does_not_bring_back_what_was_erased(anywhere, erase):
    model = SlowModel()
    async with anywhere.running(model, mira(delay_seconds=(0, 0))):
        await anywhere.submit(text=SLOW_QUESTION, **ZELDA)
        await model.asked.wait()
        await anywhere.submit(text=SECRET, **ZELDA)
        await anywhere.operate(*erase)
        await anywhere.submit("ivan")
        model.go.set()
        await anywhere.wait(60)
        assert traces(anywhere) == []
    assert anywhere.answered == ["3"]


async def test_a_forget_that_a_reader_holds_up_says_so_and_can_be_finished(world, monkeypatch):
    monkeypatch.setattr("tactful.runner.sqlite.LOCK_WAIT_SECONDS", 0.01)
    async with world.running():
        await world.say(text=SECRET, **ZELDA)
        with closing(sqlite3.connect(world.database)) as reader:
            reader.executescript("BEGIN; SELECT * FROM chats")
            with pytest.raises(TactfulError, match="run this again"):
                await world.operate(operating.forget_chat, "club")
        with pytest.raises(TactfulError, match="there is no chat"):
            await world.operate(operating.forget_chat, "club")
        assert traces(world) == []


async def test_namesakes_are_told_apart_by_id(world):
    async with world.running():
        for author_id in ("1", "2"):
            await world.say("Sasha", "hello", author_id=author_id)
    with pytest.raises(TactfulError, match="could be any of '#1', '#2'"):
        await world.operate(operating.forget_person, "Sasha")
    with pytest.raises(TactfulError, match="nobody called 'Masha'"):
        await world.operate(operating.forget_person, "Masha")
    await world.operate(operating.forget_person, "2")
    assert [*(await world.memory())["people"]] == ["#1"]


async def test_a_pause_is_shown_and_lifted_while_the_bot_runs(anywhere):
    async with anywhere.running():
        await anywhere.get_paused("ivan")
        assert [pause["person"] for pause in (await anywhere.status())["paused"]] == ["ivan"]
        assert await anywhere.operate(operating.unpause, "ivan", anywhere.now) == ["club"]
        assert await anywhere.operate(operating.unpause, "ivan", anywhere.now) == []
        await anywhere.say("ivan")
        await anywhere.wait(40)
    assert anywhere.answered[-1] == "4"


async def test_status_and_why_tell_what_is_held_and_for_what_reason(anywhere):
    async with anywhere.running():
        await anywhere.say("Ivan", author_id="17")
        status, [record] = await anywhere.status(), await anywhere.why(None)
    assert status["held"] == [{"person": "#17", "author": "Ivan", "for": "delay", "until": "2026-03-02T12:00:02+00:00"}]
    assert (record["author"], record["action"], record["factors"]["addressed"]) == ("Ivan", "respond", 0.3)
