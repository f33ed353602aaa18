import asyncio
from contextlib import asynccontextmanager, suppress

import pytest
from aiohttp.test_utils import TestServer

from tactful import telegram
from tactful.persona import Persona
from tactful.telegram import AllowList, listen, retrying
from tests.telegram.botapi import TOKEN, BotApi, until


@pytest.fixture(autouse=True)
async def api(monkeypatch):
    """Every test here points the client at the mock, so none can reach Telegram."""
    mock = BotApi()
    async with TestServer(mock.app, host="127.0.0.1") as server:
        monkeypatch.setenv("TELEGRAM_API_URL", str(server.make_url("/")))
        monkeypatch.setenv("TELEGRAM_BOT_TOKEN", TOKEN)
        monkeypatch.setattr(retrying, "FIRST_WAIT_SECONDS", 0.001)
        yield mock
        mock.closing = True


@pytest.fixture
async def sender(api):
    async with telegram.sender() as bot:
        yield bot


class Record:
    """Stands where the runner does, and keeps what it is handed."""

    def __init__(self):
        self.events, self.moves, self.left = [], [], []

    async def submit(self, event):
        self.events.append(event)

    async def move(self, old, new):
        self.moves.append((old, new))

    async def leave(self, chat):
        self.left.append(chat)


@pytest.fixture
def record():
    return Record()


@pytest.fixture
def listening(api, sender):
    """Gives a function that delivers updates, and returns when the bot has acknowledged them."""

    @asynccontextmanager
    async def start(runner, allow=("all",)):
        task = asyncio.create_task(listen(sender, runner, sender.embody(Persona()), AllowList(allow)))

        async def deliver(*updates):
            api.push(*updates)
            await until(lambda: not api.pending or task.done())

        try:
            yield deliver
        finally:
            task.cancel()
            with suppress(asyncio.CancelledError):
                await task

    return start


@pytest.fixture
def hear(listening, record):
    """The events that some updates give."""

    async def events(*updates, allow=("all",)):
        async with listening(record, allow) as deliver:
            await deliver(*updates)
        return record.events

    return events
