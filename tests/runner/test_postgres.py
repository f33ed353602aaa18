import asyncio
from contextlib import AsyncExitStack

import psycopg
import pytest
from langgraph.checkpoint.postgres import PostgresSaver

from tactful import TactfulError, build_graph
from tactful.runner import operating
from tests.runner.world import CRISIS, QUESTION, World, until
from tests.support.talk import mira


def sql(url, statement):
    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(statement)
        return cursor.description and cursor.fetchall()


async def test_a_chat_is_one_checkpoint_that_the_graph_can_read(postgres):
    world = World(postgres)
    async with world.running():
        for author in ("ivan", "olga", "pia"):
            await world.say(author)
    for table in ("checkpoints", "checkpoint_blobs"):
        assert sql(postgres, f"SELECT thread_id FROM tactful.{table}") == [("club",)]
    with PostgresSaver.from_conn_string(f"{postgres}&options=-csearch_path%3Dtactful") as saver:
        state = build_graph(mira(), checkpointer=saver).get_state({"configurable": {"thread_id": "club"}})
    assert [line["text"] for line in state.values["memory"]["history"]] == [QUESTION] * 3


async def test_runners_that_start_together_share_one_chat_without_losing_a_message(postgres):
    world = World(postgres)
    async with AsyncExitStack() as stack:
        runners = await asyncio.gather(*(stack.enter_async_context(world.running()) for _ in range(3)))
        lines = ({"chat": "club", "author": f"member{n}", "text": "hello"} for n in range(200))
        await asyncio.gather(*(runners[n % 3].submit(line) for n, line in enumerate(lines)))
        await runners[0].settle()
    assert len(world.decisions) == (await world.status())["people"] == 200


async def test_it_carries_on_after_every_connection_is_cut(postgres):
    world = World(postgres)
    others = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"

    async def send_then_cut(outgoing):
        await world.send(outgoing)
        if len(world.posted) == 1:
            sql(postgres, f"SELECT pg_terminate_backend(pid) {others}")

    async with world.running(send=send_then_cut):
        await world.submit("ivan", CRISIS)
        await until(lambda: world.posted)
        await world.submit("olga", CRISIS)
        await until(lambda: len(world.posted) > 1)
    assert world.answered == ["1", "2"]


async def test_a_newer_format_is_refused(postgres):
    world = World(postgres)
    async with world.running():
        sql(postgres, "UPDATE tactful.format SET version = version + 1")
    with pytest.raises(TactfulError, match="upgrade Tactful"):
        await world.running().__aenter__()


async def test_an_operators_command_creates_nothing(postgres):
    with pytest.raises(TactfulError, match="no bot has used this database"):
        await World(postgres).operate(operating.why, None, 1)
    assert sql(postgres, "SELECT to_regnamespace('tactful')") == [(None,)]


async def test_a_refused_connection_is_explained_without_the_password(postgres):
    with pytest.raises(TactfulError, match=r"^postgresql://.*nobody") as refusal:
        await World(f"{postgres}&user=nobody&password=hunter2").running().__aenter__()
    assert "hunter2" not in str(refusal.value)
