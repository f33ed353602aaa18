"""Writes the database that later versions must open: `python -m tests.runner.stored`.

Once a format is released, its file is never written again.
"""

import asyncio
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from tactful import RetryLater
from tactful.runner.tables import FORMAT
from tests.runner.world import START, World
from tests.support.model import ScriptedModel

FOLDER = Path(__file__).parent / "databases"
CURRENT = FOLDER / f"format-{FORMAT}.db"
CLOSED_AT = START + 162
OWED = ["4", "5", "6"]
"""One reply is unsent, one is held, and one question is unread."""


async def write(world):
    async with world.running(ScriptedModel()) as runner:
        await world.get_paused("troll")
        await world.wait(40)
        world.failures = [RetryLater(10)]
        await world.say("ivan")
        await world.say("Ольга", "@Mira как сбросить роутер?", author_id="17")
        await world.wait(2)
        runner._attendant.stopping = True
        await world.submit("pia")
    status = await world.status()
    assert (world.now, status["unsent"], len(status["held"]), status["unread"]) == (CLOSED_AT, 1, 1, 1)


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        asyncio.run(write(World(Path(folder, "bot.db"))))
        FOLDER.mkdir(exist_ok=True)
        shutil.copyfile(Path(folder, "bot.db"), CURRENT)
