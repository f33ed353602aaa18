"""The typing indicator: on while the model writes a reply, but not while it only reads."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from langchain_core.messages import AIMessage, BaseMessage

from tactful.model.calls import Answer, Asking, Form, Model
from tactful.runner.sending import Typing

REPEAT_SECONDS = 4
"""Telegram shows the indicator for 5 seconds."""


@contextmanager
def indicating(model: Model, typing: Typing, chat: str) -> Iterator[Model]:
    """The model, for one turn."""
    watched = _Watched(model, typing, chat)
    try:
        yield watched
    finally:
        if watched.showing:
            watched.showing.cancel()


class _Watched(Model):
    def __init__(self, model: Model, typing: Typing, chat: str) -> None:
        self._model, self._typing, self._chat_name = model, typing, chat
        self.showing: asyncio.Task[None] | None = None

    def write(self, purpose: str, messages: Sequence[BaseMessage]) -> Asking[Answer[AIMessage]]:
        self._begin(purpose)
        return self._model.write(purpose, messages)

    def fill(self, purpose: str, messages: Sequence[BaseMessage], form: type[Form]) -> Asking[Answer[Form]]:
        self._begin(purpose)
        return self._model.fill(purpose, messages, form)

    def _begin(self, purpose: str) -> None:
        if purpose == "reply" and not self.showing:
            self.showing = asyncio.create_task(self._show())

    async def _show(self) -> None:
        while True:
            with suppress(Exception):
                await self._typing(self._chat_name)
            await asyncio.sleep(REPEAT_SECONDS)
