"""What passes between the runner and a chat platform."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from tactful.state.decision import SentKind


@dataclass(frozen=True)
class Outgoing:
    """One message or reaction to post."""

    key: str
    """The same on every attempt, also after a crash. A platform that takes an idempotency key should get this."""
    chat: str
    kind: SentKind
    text: str | None = None
    """None for a reaction, and for a reply that no model wrote."""
    emoji: str | None = None
    reply_to: str | None = None
    """The id of the message that it answers or reacts to. None if the chat has since moved."""
    brief: str | None = None
    """What to write, when there is no text."""


class Undeliverable(Exception):
    """Raised by `send` when trying again cannot help. Its message is logged, so keep the chat's text out of it."""


class RetryLater(Exception):
    """Raised by `send` when the platform says how long to wait."""

    def __init__(self, seconds: float) -> None:
        super().__init__(f"asked to wait {seconds:g} s")
        self.seconds = seconds


Send = Callable[[Outgoing], Awaitable[str | None]]
"""Posts it, and returns the platform's id for the new message if there is one."""

Typing = Callable[[str], Awaitable[object]]
"""Shows in this chat that the persona is writing."""
