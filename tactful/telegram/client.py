"""The aiogram client, set up from the environment so that no error can show the token or a message."""

import os
import re
from typing import Any

from aiogram import Bot
from aiogram.client.session.aiohttp import AiohttpSession
from aiogram.client.session.middlewares.base import NextRequestMiddlewareType
from aiogram.client.telegram import PRODUCTION, TelegramAPIServer
from aiogram.exceptions import TelegramAPIError, TelegramNetworkError
from aiogram.methods import TelegramMethod

from tactful.errors import TactfulError

TOKEN = "TELEGRAM_BOT_TOKEN"
API_URL = "TELEGRAM_API_URL"
REQUEST_SECONDS = 20
_TOKEN_FORM = re.compile(r"\d+:[\w-]+", re.ASCII)


def new_bot() -> Bot:
    """It sends nothing until it is used. Close it with `async with`."""
    token = os.environ.get(TOKEN, "").strip()
    if not token:
        raise TactfulError(f"{TOKEN} is not set; @BotFather gives you a token when you send it /newbot")
    if not _TOKEN_FORM.fullmatch(token):
        raise TactfulError(f"{TOKEN} is not a bot token, which is digits, a colon and a secret, with no quotes")
    session = AiohttpSession(api=_server(), timeout=REQUEST_SECONDS)
    session.middleware(_discreetly)
    return Bot(token, session)


def _server() -> TelegramAPIServer:
    if not (url := os.environ.get(API_URL, "").strip()):
        return PRODUCTION
    if not url.startswith(("http://", "https://")):
        raise TactfulError(f"{API_URL} must begin with http:// or https://")
    return TelegramAPIServer.from_base(url)


async def _discreetly(make_request: NextRequestMiddlewareType[Any], bot: Bot, method: TelegramMethod[Any]) -> Any:
    """The token is part of every URL, which network errors quote. Decoding errors quote the whole answer."""
    try:
        return await make_request(bot, method)
    except TelegramAPIError as error:
        failure = error
        failure.message = str(error.message).replace(bot.token.partition(":")[2], "<token>")
    except Exception as error:
        failure = TelegramNetworkError(method, f"no readable answer from the Bot API ({type(error).__name__})")
    failure.__cause__ = failure.__context__ = None
    raise failure
