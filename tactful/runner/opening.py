"""From the name of a database to a store."""

import asyncio
from pathlib import Path

from platformdirs import user_data_path

from tactful.errors import TactfulError
from tactful.runner.sqlite import SqliteStore
from tactful.runner.store import Store

BOT = "bot"


def data_file(name: str) -> Path:
    return user_data_path("tactful", appauthor=False) / f"{name}.db"


def is_postgres(database: str | Path | None) -> bool:
    return str(database).startswith(("postgresql://", "postgres://"))


async def open_store(database: str | Path | None, *, create: bool = True) -> Store:
    if is_postgres(database):
        return await _open_postgres(str(database), create)
    if "://" in str(database) or database == ":memory:":
        raise TactfulError("the database must be a file's path, or a URL that begins with postgresql://")
    path = Path(database).expanduser() if database else data_file(BOT)
    return await asyncio.to_thread(SqliteStore, path, create)


async def _open_postgres(url: str, create: bool) -> Store:
    try:
        from tactful.runner.postgres import PostgresStore
    except ImportError as error:
        raise TactfulError(f"Postgres needs the extra: pip install '.[postgres]' in a checkout ({error})") from None
    return await asyncio.to_thread(PostgresStore, url, create)
