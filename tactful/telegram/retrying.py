"""The calls that the bot cannot go on without."""

import asyncio
import logging
from typing import TypeVar

from aiogram import Bot
from aiogram.exceptions import (
    TelegramAPIError,
    TelegramConflictError,
    TelegramNetworkError,
    TelegramNotFound,
    TelegramRetryAfter,
    TelegramServerError,
    TelegramUnauthorizedError,
)
from aiogram.methods import TelegramMethod

from tactful.errors import TactfulError
from tactful.telegram.client import API_URL, TOKEN

T = TypeVar("T")
FIRST_WAIT_SECONDS = 1.0
LONGEST_WAIT_SECONDS = 30.0

log = logging.getLogger(__name__)


async def insist(bot: Bot, method: TelegramMethod[T], seconds: int | None = None) -> T:
    """Wait out floods and outages, however long. Any other failure is Telegram's answer, and is raised."""
    wait = FIRST_WAIT_SECONDS
    while True:
        try:
            return await bot(method, seconds)
        except (TelegramRetryAfter, TelegramNetworkError, TelegramServerError) as error:
            pause = error.retry_after if isinstance(error, TelegramRetryAfter) else wait
            cause = error.message.partition("\n")[0]
            log.warning("Telegram's %s failed, trying again in %g s: %s", method.__api_method__, pause, cause)
        await asyncio.sleep(pause)
        wait = min(wait * 2, LONGEST_WAIT_SECONDS)


async def require(bot: Bot, method: TelegramMethod[T], seconds: int | None = None) -> T:
    """`insist`, where a refusal is for the operator to put right."""
    try:
        return await insist(bot, method, seconds)
    except TelegramAPIError as error:
        raise TactfulError(_advice(error)) from None


def _advice(error: TelegramAPIError) -> str:
    match error:
        case TelegramUnauthorizedError():
            return f"Telegram refused {TOKEN}; @BotFather shows the current token under /mybots"
        case TelegramNotFound():
            return f"the server knows no such bot; check {TOKEN}, and {API_URL} if it is set"
        case TelegramConflictError() if "webhook" in error.message.lower():
            return (
                "this bot has a webhook, so Telegram sends its messages elsewhere; "
                "if nothing needs the webhook, remove it with the Bot API's deleteWebhook"
            )
        case TelegramConflictError():
            return "another program is reading this bot's messages, and Telegram allows only one; stop the other"
    return f"Telegram refused {error.method.__api_method__}: {error.message}"
