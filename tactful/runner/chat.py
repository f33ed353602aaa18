"""What is stored of one chat, and what waits in its inbox."""

from dataclasses import dataclass, field
from typing import NamedTuple

from typing_extensions import TypedDict

from tactful.state.decision import Sent
from tactful.state.event import Event
from tactful.state.memory import Memory, blank


class Parcel(TypedDict):
    """Something decided and written, which the platform has yet to take."""

    sent: Sent
    brief: str | None
    person: str | None
    urgent: bool
    """It answers a crisis, so it waits for nothing."""
    expires_at: float
    retry_at: float
    failures: int


class Spent(NamedTuple):
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0

    def plus(self, other: "Spent") -> "Spent":
        return Spent(*map(sum, zip(self, other, strict=True)))


@dataclass(frozen=True)
class Chat:
    name: str
    memory: Memory = field(default_factory=blank)
    outbox: list[Parcel] = field(default_factory=list)
    texted_at: float = 0
    """When the platform last took a text."""
    rests_until: float = 0
    """No wake-up before this, because the last one failed or a backlog is coming in."""
    records: int = 0
    """How many decisions have been recorded."""
    spent: Spent = field(default_factory=Spent)
    version: str | None = None
    """Changes with every save. None if it has never been saved."""


class Move(NamedTuple):
    """The chat goes on under another name. It stands in both inboxes: `new` waits until `old` has reached it."""

    old: str
    new: str


Inbox = dict[int, Event | Move]
"""By number, in order of arrival."""
