import json
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from typer.testing import CliRunner

from tactful import TactfulError
from tactful.cli import app
from tests.runner.world import CRISIS, World
from tests.support.model import REPLY
from tests.support.server import MockServer

TACTFUL = [sys.executable, "-c", "from tactful.cli import main; main()"]
GROUP = "-100123"


def run(*arguments):
    return CliRunner().invoke(app, [*map(str, arguments)], catch_exceptions=False).output


def chat(typed, *arguments):
    done = subprocess.run([*TACTFUL, "chat", *arguments], input=typed, capture_output=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout.decode()


@contextmanager
def started(*command, **options):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, text=True, **pipes, **options) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture
async def used():
    """The default database, after some life in a group."""
    world = World(None)
    world.now = time.time() - 120
    async with world.running():
        await world.get_paused("troll", chat=GROUP)
        await world.say("Ivan\x1b[2J\n[red]", author_id="17", chat=GROUP)


def test_status_and_why_show_names_as_text(used):
    status, why = run("status"), run("why", "--chat", GROUP, "-n", 9)
    assert "held: a reply to Ivan\ufffd[2J [red] (#17) waits for the cooldown, until" in status
    assert "paused: troll, until" in status
    assert "activity_level 0.5" in status
    assert "base 0.35 + addressed 0.30" in why
    assert "\x1b" not in status + why
    assert json.loads(run("why", "--json").splitlines()[-1])["person"] == "#17"


def test_unpause_and_forget(used):
    assert run("unpause", "troll") == f"Lifted the pause on troll in: {GROUP}\n"
    assert run("forget", "--person", "17") == f"Erased 17 from: {GROUP}\n"
    [state] = json.loads(run("status", "--json"))["chats"]
    assert (state["paused"], state["held"], state["people"]) == ([], [], 1)
    run("forget", "--chat", GROUP)
    assert "0 chats" in run("status")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["forget"], "say what to erase"),
        (["forget", "--chat", "nowhere"], "there is no chat 'nowhere'"),
        (["status", "--database", "missing.db"], "missing.db: there is no database here"),
        (["worker"], "needs the bot's --database postgresql://"),
        (["worker", "--database", "postgresql:///unused"], "needs a model"),
        (["worker", "--database", "postgresql:///unused", "--send", "json:post"], "--send json:post: .*no attribute"),
    ],
)
def test_a_mistake_gets_one_clear_message(used, arguments, words):
    with pytest.raises(TactfulError, match=words):
        run(*arguments)


def test_the_terminal_chat_shows_decisions_and_remembers(monkeypatch):
    shown = chat(b"How do I reset\x1b[2J the router \xff?\r\n\nthanks, bye!\n")
    for words in ("Name one with --model", "respond", "addressed 0.30", "The brief:", "graceful exit", "Tactful> "):
        assert words in shown
    assert "\x1b" not in shown
    with MockServer() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        assert f"Tactful> {REPLY}" in chat("А как сбросить модем?".encode(), "--model", "mock")
    assert "the router" in str(server.requests[-1])
    assert "you (#me)" in run("why")
    assert run("forget", "--chat", "terminal") == "Erased the chat terminal\n"


def test_the_terminal_chat_ends_cleanly_on_ctrl_c():
    with started(*TACTFUL, "chat") as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert (process.wait(60), process.stderr.read()) == (0, "")


def test_the_terminal_chat_leaves_a_bots_database_alone(used, tmp_path):
    [database] = (tmp_path / "home").rglob("bot.db")
    with pytest.raises(TactfulError, match="a bot's database"):
        run("chat", "--database", database)


async def test_a_worker_sends_through_the_named_function_and_stops_on_sigterm(postgres, tmp_path):
    (tmp_path / "channel.py").write_text("async def post(outgoing):\n    print(outgoing.kind, flush=True)\n")
    world = World(postgres)
    world.now = time.time()
    async with world.running() as runner:
        runner._attendant.stopping = True
        await world.submit("ivan", CRISIS, private=True)
    with started(*TACTFUL, "worker", "--database", postgres, "--send", "channel:post", cwd=tmp_path) as process:
        assert process.stdout.readline() == "notice\n"
        process.terminate()
        assert process.wait(60) == 0
    assert (await world.status())["unsent"] == 0


def test_the_example_bot_answers(tmp_path):
    with started(sys.executable, Path(__file__).parents[2] / "examples" / "bot.py", cwd=tmp_path) as process:
        print("How do I reset the router?", file=process.stdin, flush=True)
        assert process.stdout.readline().startswith("Mira: ")
        process.stdin.close()
        assert process.wait(60) == 0
