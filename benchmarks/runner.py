"""What the runner costs: throughput, time in a reply, growth, and a crowd of held replies.

Run `python -m benchmarks.runner [PART ...] [--database URL]`. The model is a fake that answers at once.
"""

import argparse
import asyncio
import json
import logging
import random
import resource
import sqlite3
import time
from collections import defaultdict
from collections.abc import Callable, Coroutine, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from itertools import count, islice, pairwise
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Annotated, Any
from uuid import uuid4

from langchain_core.language_models import FakeListChatModel
from langchain_core.messages import AIMessage, AnyMessage, BaseMessage, HumanMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import START, StateGraph
from typing_extensions import TypedDict

from benchmarks.exports import OPENINGS
from tactful import Decision, Outgoing, Persona, Runner
from tactful.state.history import HISTORY_LINES

CHATS, MESSAGES_PER_CHAT = 100, 20
PLAIN_NODES = 8
REPLIES = 100
MARKS, WINDOW, MEMBERS = (1_000, 100_000), 500, 5_000
CROWD, CROWD_SECONDS, CROWD_DELAY_SECONDS, IDLE_SECONDS = 10_000, 200, 600, 10
ADDRESSED_SHARE = 0.05
QUESTION = "Mira, how do I get to the north trail?"
ROOM_QUESTION = "does anyone know when the north trail opens?"
ANSWER = "Take the train to the last stop."
PERSONA = Persona(name="Mira", delay_seconds=(0, 0), council="never")


class _Model(FakeListChatModel):
    async def _agenerate(self, messages: list[BaseMessage], *_: Any, **__: Any) -> ChatResult:
        text = json.dumps({"can_help": True, "text": ANSWER}) if "can_help" in messages[0].text else ANSWER
        return ChatResult(generations=[ChatGeneration(message=AIMessage(text))])


async def _discard(outgoing: Outgoing) -> None:
    pass


def _runner(database: str, persona: Persona = PERSONA, send: Any = _discard, **options: Any) -> Runner:
    return Runner(send, persona, _Model(responses=[]), database, calls_per_person=None, calls_in_all=None, **options)


def _talk(chat: str, members: int = 12) -> Iterator[dict[str, str]]:
    chance = random.Random(chat)
    for number in count():
        text = QUESTION if chance.random() < ADDRESSED_SHARE else chance.choice(OPENINGS)
        yield {
            "chat": chat,
            "id": uuid4().hex[:8],
            "author": f"member{chance.randrange(members)}",
            "text": f"{text} {number}",
        }


async def _rate(say: Callable[[dict[str, str]], Coroutine[Any, Any, object]]) -> tuple[float, float]:
    """Messages a second, and CPU seconds a message. Each chat waits for one message to be stored before the next."""

    async def chat(name: str) -> None:
        for line in islice(_talk(name), MESSAGES_PER_CHAT):
            await say(line)

    began, cpu = time.perf_counter(), time.process_time()
    await asyncio.gather(*(chat(f"chat{number}") for number in range(CHATS)))
    total = CHATS * MESSAGES_PER_CHAT
    return total / (time.perf_counter() - began), (time.process_time() - cpu) / total


class _PlainState(TypedDict):
    messages: Annotated[list[AnyMessage], lambda kept, new: (kept + new)[-HISTORY_LINES:]]
    step: int


async def _plain_rate() -> tuple[float, float]:
    """With `invoke` and the sync saver, which is the plain graph's quicker mode."""
    builder, names = StateGraph(_PlainState), [f"node{number}" for number in range(PLAIN_NODES)]
    for source, target in pairwise([START, *names]):
        builder.add_node(target, lambda state: {"step": 1}).add_edge(source, target)
    with TemporaryDirectory() as folder, SqliteSaver.from_conn_string(f"{folder}/plain.db") as saver:
        graph = builder.compile(saver)

        async def say(line: dict[str, str]) -> None:
            state = _PlainState(messages=[HumanMessage(line["text"], name=line["author"])], step=0)
            graph.invoke(state, {"configurable": {"thread_id": line["chat"]}})

        return await _rate(say)


async def throughput(database: str) -> str:
    stored: dict[str, asyncio.Queue[None]] = defaultdict(asyncio.Queue)

    def on_decision(decision: Decision) -> None:
        if not decision["resumed"]:
            stored[decision["chat"]].put_nowait(None)

    async with _runner(database, on_decision=on_decision) as runner:

        async def say(line: dict[str, str]) -> None:
            await runner.submit(line)
            await stored[line["chat"]].get()

        ours, our_cpu = await _rate(say)
    plain, plain_cpu = await _plain_rate()
    return (
        f"{ours:.0f} messages/s ({our_cpu * 1e3:.1f} ms of CPU each) against the plain graph's {plain:.0f} "
        f"({plain_cpu * 1e3:.1f} ms): {ours / plain:.1f}×"
    )


async def reply(database: str) -> str:
    """From `submit` to `send`: for a reply written at once, and for one that is held for an instant and woken."""
    medians = []
    for delay in (0, 1e-5):
        posted: asyncio.Queue[Outgoing] = asyncio.Queue()
        seconds = []
        async with _runner(database, PERSONA.but(delay_seconds=(delay, delay)), posted.put) as runner:
            for number in range(REPLIES):
                began, cpu = time.perf_counter(), time.process_time()
                await runner.submit(
                    {"chat": f"{delay} {number % 10}", "author": "ivan", "text": QUESTION, "private": True}
                )
                await posted.get()
                seconds.append((time.perf_counter() - began, time.process_time() - cpu))
                await runner.settle()
        medians += [median(column) * 1e3 for column in zip(*seconds, strict=True)]
    return "written at once {:.1f} ms ({:.1f} of CPU); held and woken {:.1f} ms ({:.1f} of CPU)".format(*medians)


async def growth(database: str) -> str:
    """A minute passes with each decision, so that the cooldown leaves no pile of held replies."""
    lines, said, figures, now = _talk("big", MEMBERS), 0, [], time.time()

    def tick(decision: Decision) -> None:
        nonlocal now
        now += 60

    for mark in MARKS:
        async with _runner(database, clock=lambda: now, on_decision=tick) as runner:
            while said < mark:
                cpu = time.process_time()
                await asyncio.gather(*map(runner.submit, islice(lines, WINDOW)))
                await runner.settle()
                said, each = said + WINDOW, (time.process_time() - cpu) / WINDOW
        figures.append(f"message {mark:,}: {each * 1e3:.2f} ms of CPU, {_kilobytes(database)}")
    return "; ".join(figures)


def _kilobytes(database: str) -> str:
    if not Path(database).exists():
        return "size not measured"
    with closing(sqlite3.connect(database)) as connection:
        [(free,)] = connection.execute("SELECT freelist_count * page_size FROM pragma_freelist_count, pragma_page_size")
    size = Path(database).stat().st_size
    return f"a file of {size // 1024} KB, {(size - free) // 1024} KB in use"


async def crowd(database: str) -> str:
    """The clock stands still while the replies are held, and then runs while they fall due at an even pace."""
    start, late = time.time(), []
    written_at = {f"crowd{number}": start - CROWD_SECONDS * number / CROWD for number in range(CROWD)}
    first_due = start - CROWD_SECONDS + CROWD_DELAY_SECONDS
    running_since = None

    def clock() -> float:
        return first_due + time.time() - running_since - 1 if running_since else start

    async def send(outgoing: Outgoing) -> None:
        late.append(clock() - written_at[outgoing.chat] - CROWD_DELAY_SECONDS)

    persona = PERSONA.but(delay_seconds=(CROWD_DELAY_SECONDS, CROWD_DELAY_SECONDS))
    async with _runner(database, persona, send, clock=clock) as runner:
        lines = ({"chat": chat, "author": "ivan", "text": ROOM_QUESTION, "at": at} for chat, at in written_at.items())
        await asyncio.gather(*map(runner.submit, lines))
        await runner.settle()
        cpu = time.process_time()
        await asyncio.sleep(IDLE_SECONDS)
        idle, running_since = (time.process_time() - cpu) / IDLE_SECONDS, time.time()
        await asyncio.sleep(CROWD_SECONDS + 1)
        await runner.settle()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    return (
        f"{len(late):,} replies; peak {peak} MB; idle CPU {idle:.2%}; "
        f"sent {median(late):.3f} s late in the median, {max(late):.3f} s at worst"
    )


PARTS = {part.__name__: part for part in (throughput, reply, growth, crowd)}


def _measure(part: str, database: str | None) -> str:
    logging.getLogger("tactful").setLevel(logging.ERROR)
    with TemporaryDirectory() as folder:
        return asyncio.run(PARTS[part](database or f"{folder}/bot.db"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of: {', '.join(PARTS)}; by default, all")
    parser.add_argument("--database", metavar="URL", help="an empty Postgres database, instead of SQLite")
    arguments = parser.parse_args()
    for part in arguments.parts or PARTS:
        # A process each, so that one part's memory does not count against the next.
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            print(f"{part}: {process.submit(_measure, part, arguments.database).result()}", flush=True)


if __name__ == "__main__":
    main()
