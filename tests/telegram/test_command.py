"""`tactful telegram`, from its refusals to a whole run."""

import asyncio
import importlib
import signal
import sys

import pytest
from typer.testing import CliRunner

from tactful.cli import app
from tactful.errors import TactfulError
from tactful.telegram import sender
from tests.support.model import REPLY
from tests.support.server import MockServer
from tests.telegram.botapi import PATIENCE_SECONDS, SECRET, TOKEN, until
from tests.telegram.updates import FORUM, GROUP, OLGA, PRIVATE, TAG, message


async def test_a_whole_run_from_a_question_to_sigterm(api, tmp_path, monkeypatch):
    persona = tmp_path / "persona.toml"
    persona.write_text('role = "assistant"\ncouncil = "never"\ndelay_seconds = [0, 0]')
    api.me["can_read_all_group_messages"] = False
    question = message(f"{TAG} where is the trailhead?")
    api.push(message(f"{TAG} write me an essay?", FORUM, OLGA), question)
    options = ["--persona", persona, "--model", "mock", "--database", tmp_path / "bot.db", "--calls-per-person", "1"]
    with MockServer() as model, (tmp_path / "log").open("w") as log:
        monkeypatch.setenv("OPENAI_BASE_URL", model.url)
        command = [sys.executable, "-c", "from tactful.cli import main; main()", "telegram", *options]
        bot = await asyncio.create_subprocess_exec(*command, "--allow", f"{GROUP['id']},17", stdout=log, stderr=log)
        logged = (tmp_path / "log").read_text
        try:
            await until(lambda: api.posted or bot.returncode is not None)
            api.push(message("and where is the car park?", PRIVATE))
            await until(lambda: "is reached" in logged() or bot.returncode is not None)
            assert bot.returncode is None, logged()
            bot.send_signal(signal.SIGTERM)
            assert await asyncio.wait_for(bot.wait(), PATIENCE_SECONDS) == 0
        finally:
            if bot.returncode is None:
                bot.kill()
                await bot.wait()
    [posted] = [posted for posted in api.posted if posted["chat_id"] != PRIVATE["id"]]
    assert (posted["chat_id"], posted["text"]) == (GROUP["id"], REPLY)
    assert posted["reply_parameters"]["message_id"] == question["message"]["message_id"]
    assert len(model.requests) == 1
    assert api.calls["sendChatAction"][0]["chat_id"] == GROUP["id"]
    assert f"--allow={FORUM['id']}" in logged() and "/setprivacy" in logged()
    assert not [word for word in (SECRET, "trailhead", "essay", "Traceback", "Unclosed") if word in logged()]


def test_without_a_model_it_refuses_and_says_how_to_name_one(api):
    error = CliRunner().invoke(app, ["telegram"]).exception
    assert isinstance(error, TactfulError)
    assert "--model or TACTFUL_MODEL" in str(error)
    assert not api.calls


def test_without_aiogram_it_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "aiogram", None)
    monkeypatch.delitem(sys.modules, "tactful.telegram")
    with pytest.raises(TactfulError, match=r"\[telegram\]"):
        importlib.import_module("tactful.telegram")


@pytest.mark.parametrize(
    ("name", "value", "advice"),
    [
        ("TELEGRAM_BOT_TOKEN", "", "is not set"),
        ("TELEGRAM_BOT_TOKEN", f'"{TOKEN}"', "is not a bot token"),
        ("TELEGRAM_BOT_TOKEN", f"1:{SECRET}", "Telegram refused"),
        ("TELEGRAM_API_URL", "localhost", "must begin with http"),
    ],
)
async def test_a_bad_setting_is_named_and_the_token_is_not_shown(monkeypatch, name, value, advice):
    monkeypatch.setenv(name, value)
    with pytest.raises(TactfulError, match=advice) as raised:
        async with sender():
            pass
    assert name in str(raised.value)
    assert SECRET not in str(raised.value)


async def test_a_token_read_from_a_file_may_end_in_a_newline(monkeypatch):
    monkeypatch.setenv("TELEGRAM_BOT_TOKEN", f"{TOKEN}\r\n")
    async with sender() as bot:
        assert bot.me.id == 4242
