"""The terminal as a chat platform."""

import asyncio
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import aclosing, suppress
from pathlib import Path

from rich.console import Console
from rich.text import Text

from tactful.cli.describe import describe
from tactful.cli.layout import indented
from tactful.cli.terminal import printable
from tactful.errors import TactfulError
from tactful.model import Model
from tactful.model.named import HOW_TO_NAME
from tactful.persona import Persona
from tactful.runner import Outgoing, Runner
from tactful.runner.opening import open_store
from tactful.runner.tables import Tables
from tactful.state.decision import Decision

AUTHOR = "you"
PROMPT = f"{AUTHOR}> "


async def converse(chat: str, persona: Persona, model: Model | None, database: str | Path) -> None:
    await _refuse_a_bots(database, chat)
    screen = _Screen(persona.name)
    async with Runner(
        screen.say,
        persona,
        model,
        database,
        calls_per_person=None,
        calls_in_all=None,
        waits=False,
        on_decision=screen.explain,
    ) as runner:
        screen.note(f"A private chat with {persona.name}. Ctrl-D ends it; `tactful forget --chat {chat}` erases it.")
        if not model:
            screen.note(f"There is no model, so a reply is shown as its brief. {HOW_TO_NAME}")
        await runner.settle()
        async for text in _lines(screen):
            try:
                await runner.submit({"chat": chat, "private": True, "author": AUTHOR, "author_id": "me", "text": text})
            except TactfulError as error:
                screen.note(f"error: {error}")
            await runner.settle()


async def _refuse_a_bots(database: str | Path, chat: str) -> None:
    """Its held replies would be printed here, and never sent."""
    async with aclosing(await open_store(database)) as store:
        if set(await store.read(Tables.names)) - {chat}:
            raise TactfulError(f"{store.place} is a bot's database: give the terminal chat a file of its own")


class _Screen:
    def __init__(self, name: str) -> None:
        self._name, self._console = name, Console(soft_wrap=True)

    def note(self, words: str) -> None:
        self._console.print(Text(printable(words), style="dim"))

    def line(self, author: str, text: str) -> None:
        self._console.print(Text.assemble((printable(f"{author}> "), "bold"), printable(text)))

    def explain(self, decision: Decision) -> None:
        self._console.print(indented(describe(decision)))

    async def say(self, outgoing: Outgoing) -> None:
        if outgoing.brief:
            self._console.print(indented(Text(f"The brief:\n{printable(outgoing.brief)}", style="dim")))
        else:
            self.line(self._name, outgoing.text or outgoing.emoji or "")


async def _lines(screen: _Screen) -> AsyncIterator[str]:
    typed = sys.stdin.isatty()
    while (line := await _read_line(PROMPT if typed else "")) is not None:
        if text := line.strip():
            if not typed:
                screen.line(AUTHOR, text)
            yield text


async def _read_line(prompt: str) -> str | None:
    """Read in a daemon thread: the loop must keep running, and Ctrl-C must not wait for Enter."""
    loop = asyncio.get_running_loop()
    lines: asyncio.Queue[bytes] = asyncio.Queue()

    def read() -> None:
        # Unbuffered, because a daemon thread that holds a buffer's lock aborts the interpreter's exit.
        with open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as stdin, suppress(RuntimeError):
            loop.call_soon_threadsafe(lines.put_nowait, stdin.readline())

    print(prompt, end="", flush=True)
    threading.Thread(target=read, daemon=True).start()
    line = b""
    try:
        line = await lines.get()
    finally:
        if prompt and not line:
            print()
    return line.decode("utf-8-sig", errors="replace") if line else None
