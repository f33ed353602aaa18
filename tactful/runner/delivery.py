"""One attempt to hand a parcel to the platform."""

import asyncio
import logging
from functools import partial
from inspect import isawaitable

from tactful.runner import outbox, records
from tactful.runner.chat import Parcel
from tactful.runner.moving import is_left_behind
from tactful.runner.sending import Outgoing, RetryLater, Send, Undeliverable
from tactful.runner.store import Clock, Work
from tactful.runner.turns import located

SEND_SECONDS = 120

log = logging.getLogger("tactful")


async def deliver(name: str, parcel: Parcel, send: Send, clock: Clock) -> Work[None]:
    """Try once, and return the write that records how it went."""
    if clock() >= parcel["expires_at"]:
        return _give_up(name, parcel, "it is long overdue", clock())
    try:
        async with asyncio.timeout(SEND_SECONDS):
            sending = send(_outgoing(name, parcel))
            # A `send` that is not async has already posted. Taking that for a failure would flood the chat.
            answer = await sending if isawaitable(sending) else sending
    except Undeliverable as error:
        return _give_up(name, parcel, str(error) or "the platform refused it", clock())
    except RetryLater as error:
        return _postpone(name, parcel, str(error), clock(), error.seconds)
    except Exception as error:
        return _postpone(name, parcel, located(error), clock(), None)
    platform_id = str(answer) if isinstance(answer, str | int) else None
    edit = partial(outbox.delivered, parcel=parcel, platform_id=platform_id, now=clock())
    return lambda tables: tables.change(name, edit)


def _outgoing(name: str, parcel: Parcel) -> Outgoing:
    sent = parcel["sent"]
    reply_to = None if is_left_behind(sent["reply_to"]) else sent["reply_to"]
    return Outgoing(sent["id"], name, sent["kind"], sent["text"], sent["emoji"], reply_to, parcel["brief"])


def _postpone(name: str, parcel: Parcel, cause: str, now: float, asked_seconds: float | None) -> Work[None]:
    log.warning("%s/%s: sending failed, and will be tried again: %s", name, parcel["sent"]["reply_to"], cause)
    return lambda tables: tables.change(name, lambda chat: outbox.postponed(chat, parcel, now, asked_seconds))


def _give_up(name: str, parcel: Parcel, cause: str, now: float) -> Work[None]:
    record = records.of_lost_parcel(parcel, cause, now)
    log.error("%s/%s: %s", name, record["id"], record["reason"])
    return lambda tables: tables.change(name, lambda chat: outbox.given_up(chat, parcel), [record])
