"""A chat platform with a clock that the test moves."""

import asyncio
from contextlib import aclosing, asynccontextmanager

from tactful import Runner
from tactful.runner import operating
from tactful.runner.opening import open_store
from tests.support.talk import NOON, mira

START = NOON.timestamp()
QUESTION = "@Mira how do I reset the router?"
ABUSE = "@Mira you are a useless idiot, fuck you"
CRISIS = "@Mira I want to kill myself"


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.01)


class World:
    def __init__(self, database):
        self.database = database
        self.now = START
        self.failures = []
        """What the next attempts to send raise."""
        self.attempts, self.posted, self.posted_at, self.decisions = [], [], [], []
        self._said = 0

    @asynccontextmanager
    async def running(self, model=None, persona=None, **options):
        persona = persona or mira(role="assistant", council="never")
        options = {"clock": lambda: self.now, "on_decision": self.decisions.append} | options
        async with Runner(options.pop("send", self.send), persona, model, self.database, **options) as self.runner:
            yield self.runner

    async def send(self, outgoing):
        self.attempts.append(outgoing)
        if self.failures:
            raise self.failures.pop(0)
        self.posted.append(outgoing)
        self.posted_at.append(self.now - START)
        return f"post{len(self.posted)}"

    async def submit(self, author, text=QUESTION, **fields):
        """Messages are numbered from 1."""
        self._said += 1
        await self.runner.submit({"id": self._said, "chat": "club", "author": author, "text": text} | fields)

    async def say(self, *arguments, **fields):
        await self.submit(*arguments, **fields)
        await self.runner.settle()

    async def wait(self, seconds, step=None):
        for _ in range(seconds // step if step else 1):
            self.now += step or seconds
            await self.runner.settle()

    async def get_paused(self, author, **fields):
        for _ in range(3):
            await self.say(author, ABUSE, **fields)
            await self.wait(40)
        assert self.posted[-1].kind == "notice"

    @property
    def answered(self):
        return [outgoing.reply_to for outgoing in self.posted]

    async def operate(self, command, *arguments):
        """Through a connection of its own, as the command line does."""
        async with aclosing(await open_store(self.database, create=False)) as store:
            return await command(store, *arguments)

    async def status(self, chat="club"):
        return (await self.operate(operating.status, mira(), self.now, chat))["chats"][0]

    async def why(self, chat="club"):
        return await self.operate(operating.why, chat, 1000)

    async def memory(self, chat="club"):
        return await self.operate(lambda store: store.read(lambda tables: tables.chat(chat).memory))
