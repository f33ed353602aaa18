import os
from uuid import uuid4

import pytest

from tests.runner.world import World


@pytest.fixture
def postgres():
    """An empty database of its own."""
    if not (server := os.environ.get("TACTFUL_TEST_DATABASE")):
        pytest.skip("no Postgres is named in TACTFUL_TEST_DATABASE; `source .ci/postgres` starts one")
    import psycopg

    name = f"tactful_test_{uuid4().hex}"
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        yield f"{server}{'&' if '?' in server else '?'}dbname={name}"
        connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def sqlite(tmp_path):
    return tmp_path / "data" / "bot.db"


@pytest.fixture(params=["sqlite", "postgres"])
def database(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def world(sqlite):
    return World(sqlite)


@pytest.fixture
def anywhere(database):
    """A world on each kind of database."""
    return World(database)


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    """No test touches the developer's own bot."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
