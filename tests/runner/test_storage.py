import asyncio
import shutil
import sqlite3
import stat
from contextlib import closing

import pytest

from tactful import Runner, TactfulError
from tactful.runner import attendant
from tactful.runner.tables import FORMAT
from tests.runner import stored
from tests.runner.world import CRISIS, World, until
from tests.support.model import ScriptedModel


@pytest.fixture(autouse=True)
def impatience(monkeypatch):
    monkeypatch.setattr("tactful.runner.sqlite.LOCK_WAIT_SECONDS", 0.05)
    monkeypatch.setattr(attendant, "STORAGE_RETRY_SECONDS", 0.01)


async def test_the_default_database_needs_no_set_up_and_is_private(tmp_path):
    world = World(None)
    async with world.running():
        await world.say("ivan")
        [folder] = (tmp_path / "home").rglob("tactful")
        modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in (folder, *folder.iterdir())}
    assert modes == {"tactful": 0o700} | {f"bot.db{end}": 0o600 for end in ("", "-wal", "-shm", ".lock")}


async def test_a_second_runner_on_the_same_file_is_refused_even_through_a_link(world, tmp_path):
    (tmp_path / "link.db").symlink_to(world.database)
    async with world.running():
        with pytest.raises(TactfulError, match="in use by another Tactful"):
            await Runner(world.send, database=tmp_path / "link.db").__aenter__()
        await world.say("ivan", CRISIS)
    assert world.answered == ["1"]


async def test_a_locked_database_refuses_clearly_and_sends_nothing_twice(world, caplog):
    async def send_then_lock(outgoing):
        await world.send(outgoing)
        if len(world.posted) == 1:
            other.execute("BEGIN IMMEDIATE")

    async with world.running(send=send_then_lock):
        with closing(sqlite3.connect(world.database, isolation_level=None)) as other:
            await world.say("olga")
            await world.submit("ivan", CRISIS)
            await until(lambda: "database is locked" in caplog.text)
            with pytest.raises(TactfulError, match=r"bot\.db: database is locked"):
                await world.submit("pia")
        await world.wait(60, step=30)
    assert world.answered == ["2", "1"]


async def test_a_full_disk_refuses_clearly_and_loses_nothing_accepted(world):
    accepted = []
    async with world.running() as runner:
        # SQLite's page limit fails a write exactly as a full disk does.
        limit = lambda pages: runner._store.write(lambda tables: tables._run(f"PRAGMA max_page_count = {pages}"))  # noqa: E731
        await limit(40)
        with pytest.raises(TactfulError, match=r"bot\.db: database or disk is full"):
            for number in range(1000):
                await world.submit("ivan", f"@Mira what is {'long ' * 700}?", chat=f"chat{number}")
                accepted.append(f"chat{number}")
        await limit(10**6)
        await world.wait(2)
    assert accepted
    assert sorted(post.chat for post in world.posted) == sorted(accepted)


async def test_storage_is_flat(world):
    async def size_after(messages):
        async with world.running() as runner:
            await asyncio.gather(*(world.submit(f"member{n % 20}", "a line of chatter") for n in range(messages)))
            await runner.settle()
        with closing(sqlite3.connect(world.database)) as connection:
            return connection.execute(
                "SELECT page_count - freelist_count FROM pragma_page_count, pragma_freelist_count"
            ).fetchone()[0]

    early = await size_after(250)
    assert await size_after(500) <= early + 3


@pytest.mark.parametrize("fixture", sorted(stored.FOLDER.glob("*.db")), ids=lambda path: path.stem)
async def test_a_database_of_each_released_format_opens_and_pays_what_it_owes(fixture, tmp_path):
    world = World(shutil.copy(fixture, tmp_path))
    world.now = stored.CLOSED_AT
    assert [pause["person"] for pause in (await world.status())["paused"]] == ["troll"]
    async with world.running(ScriptedModel()):
        await world.wait(300, step=30)
    assert world.answered == stored.OWED
    assert "end_session" in [record["action"] for record in await world.why()]


def test_the_current_format_has_its_fixture():
    assert stored.CURRENT.exists()


async def test_a_newer_format_is_refused_and_left_as_it_is(tmp_path):
    world = World(shutil.copy(stored.CURRENT, tmp_path / "newer.db"))
    with closing(sqlite3.connect(world.database)) as connection:
        connection.execute(f"PRAGMA user_version = {FORMAT + 1}")
    before = world.database.read_bytes()
    with pytest.raises(TactfulError, match=f"newer.db is in format {FORMAT + 1}.*upgrade Tactful"):
        await world.running().__aenter__()
    assert world.database.read_bytes() == before


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("notes.txt", "notes.txt: file is not a database"),
        ("shop.db", "another program's database"),
        (".", "unable to open"),
        ("notes.txt/bot.db", "notes.txt/bot.db: "),
    ],
)
async def test_what_is_not_our_database_is_refused(tmp_path, name, words):
    (tmp_path / "notes.txt").write_text("Buy milk. " * 20)
    with closing(sqlite3.connect(tmp_path / "shop.db")) as connection:
        connection.execute("CREATE TABLE orders (id)")
    with pytest.raises(TactfulError, match=words):
        await World(tmp_path / name).running().__aenter__()


@pytest.mark.parametrize(
    "url", ["mysql://me:hunter2@db/x", "postgresql://me:hunter2@[db/x", "postgresql://me:x@hunter2@db/x"]
)
async def test_a_bad_url_is_refused_without_its_password(url):
    with pytest.raises(TactfulError, match="postgresql://") as refusal:
        await World(url).running().__aenter__()
    assert "hunter2" not in str(refusal.value)
