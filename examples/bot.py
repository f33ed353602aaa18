"""A whole bot, with the terminal for a platform: `python examples/bot.py`, then ask Mira something."""

import asyncio
import os
import sys

from tactful import Outgoing, Persona, Runner


async def send(outgoing: Outgoing) -> None:
    print("Mira:", outgoing.text or outgoing.emoji or f"(with no model, the brief) {outgoing.brief}", flush=True)


async def main() -> None:
    persona = Persona(name="Mira", role="assistant")
    async with Runner(send, persona, model=os.environ.get("TACTFUL_MODEL"), database="mira.db") as runner:
        while text := await asyncio.to_thread(sys.stdin.readline):
            await runner.submit({"chat": "demo", "author": "you", "text": text.strip(), "private": True})


asyncio.run(main())
