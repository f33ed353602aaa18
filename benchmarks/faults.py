"""Kills a busy bot at random moments, and checks what its chats saw.

Run `python -m benchmarks.faults [KILLS [DATABASE]]`. Every question has its own author, so each is owed a reply.
"""

import asyncio
import logging
import os
import random
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass
from itertools import groupby, pairwise
from multiprocessing import get_context
from multiprocessing.process import BaseProcess
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from langchain_core.language_models import FakeListChatModel

from tactful import Outgoing, Persona, Runner

DEFAULT_KILLS = 100
CHATS = [f"chat{number}" for number in range(20)]
PERSONA = Persona(role="assistant", delay_seconds=(0.03, 0.03), council="never")
UNANSWERED_AT_MOST = 5
PLATFORM_SECONDS = 0.004
FAILURE_SHARE = 0.02
LIFE_SECONDS = 1.0
POLL_SECONDS = 0.01
PATIENCE_SECONDS = 120


class Post(NamedTuple):
    number: int
    key: str
    process: int


@dataclass(frozen=True)
class Platform:
    """What the outside world saw, in a file that outlives every bot."""

    file: Path

    def note(self, what: str, chat: str = "-", number: object = 0, key: str = "-") -> None:
        with self.file.open("a") as file:
            file.write(f"{what} {chat} {number} {key} {os.getpid()}\n")

    def notes(self, what: str) -> dict[str, list[Post]]:
        self.file.touch()
        by_chat = defaultdict(list)
        for line in self.file.read_text().split("\n")[:-1]:
            kind, chat, number, key, process = line.split()
            if kind == what:
                by_chat[chat].append(Post(int(number), key, int(process)))
        return by_chat

    def latest(self, what: str) -> dict[str, int]:
        return defaultdict(int, {chat: posts[-1].number for chat, posts in self.notes(what).items()})

    def owes_nothing(self) -> bool:
        posted = self.latest("posted")
        return all(posted[chat] >= number for chat, number in self.latest("accepted").items())


@dataclass(frozen=True)
class Bot:
    database: str
    platform: Platform
    questions: int = 0
    """How far it feeds each chat."""
    paced: bool = True
    """It waits for its own answers before it asks much more."""
    hangs: bool = False
    """It never comes back from a send that the platform has taken."""

    def start(self) -> BaseProcess:
        context = get_context("forkserver")
        context.set_forkserver_preload(["tactful.runner"])
        process = context.Process(target=self._run, daemon=True)
        process.start()
        wait_for(lambda: any(post.process == process.pid for post in self.platform.notes("started")["-"]))
        return process

    def _run(self) -> None:
        logging.getLogger("tactful").setLevel(logging.ERROR)
        asyncio.run(self._serve())

    async def _serve(self) -> None:
        accepted, posted = self.platform.latest("accepted"), self.platform.latest("posted")
        chance = random.Random(sum(accepted.values()))

        async def send(outgoing: Outgoing) -> None:
            await asyncio.sleep(chance.uniform(0, PLATFORM_SECONDS))
            if chance.random() < FAILURE_SHARE:
                raise ConnectionError
            self.platform.note("posted", outgoing.chat, outgoing.reply_to, outgoing.key)
            posted[outgoing.chat] = int(outgoing.reply_to or 0)
            await asyncio.sleep(PATIENCE_SECONDS if self.hangs else chance.uniform(0, PLATFORM_SECONDS))

        async def feed(chat: str) -> None:
            # Like a platform, it offers again what was not acknowledged.
            for number in range(accepted[chat] + 1, self.questions + 1):
                while self.paced and number - posted[chat] > UNANSWERED_AT_MOST:
                    await asyncio.sleep(POLL_SECONDS)
                question = {"id": number, "author": f"asker{number}", "text": "How do I reset the router?"}
                await runner.submit(question | {"chat": chat, "private": True})
                self.platform.note("accepted", chat, number)

        model = FakeListChatModel(responses=["Hold the button for ten seconds."])
        async with Runner(send, PERSONA, model, self.database, calls_in_all=None) as runner:
            self.platform.note("started")
            await asyncio.gather(*map(feed, CHATS), asyncio.Event().wait())


class Verdict(NamedTuple):
    accepted: int
    lost: int
    out_of_order: int
    documented_duplicates: int
    """The same key again, straight after the process that first posted it was killed."""
    other_duplicates: int


def verdict(platform: Platform, killed: Collection[int | None]) -> Verdict:
    accepted, posted = platform.notes("accepted"), platform.notes("posted")
    lost = disordered = documented = duplicates = 0
    for chat in CHATS:
        numbers = [number for number, _ in groupby(post.number for post in posted[chat])]
        lost += len({post.number for post in accepted[chat]} - set(numbers))
        disordered += sum(earlier > later for earlier, later in pairwise(numbers))
        duplicates += len(posted[chat]) - len(set(numbers))
        documented += sum(
            first.key == second.key and first.process != second.process and first.process in killed
            for first, second in pairwise(posted[chat])
        )
    return Verdict(sum(map(len, accepted.values())), lost, disordered, documented, duplicates - documented)


def wait_for(condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"nothing came of {PATIENCE_SECONDS} seconds")
        time.sleep(POLL_SECONDS)


def kill(process: BaseProcess) -> int | None:
    process.kill()
    process.join()
    return process.pid


def survive(kills: int, database: str, platform: Platform, seed: int = 0) -> Verdict:
    moments, killed = random.Random(seed), []
    for _ in range(kills):
        process = Bot(database, platform, questions=sys.maxsize).start()
        time.sleep(moments.uniform(0, LIFE_SECONDS))
        killed.append(kill(process))
    last = Bot(database, platform).start()
    try:
        wait_for(platform.owes_nothing)
    finally:
        kill(last)
    return verdict(platform, killed)


def main(kills: str = str(DEFAULT_KILLS), database: str | None = None) -> None:
    with TemporaryDirectory() as folder:
        found = survive(int(kills), database or f"{folder}/bot.db", Platform(Path(folder, "platform")))
    print(f"{kills} kills: {found}")
    sys.exit(bool(found.lost or found.out_of_order or found.other_duplicates))


if __name__ == "__main__":
    main(*sys.argv[1:])
