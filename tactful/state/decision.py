"""What is decided: the graph's output, as JSON values. Times are ISO 8601, in UTC."""

from typing import Any, Literal

from typing_extensions import TypedDict

from tactful.state.signals import Signals

Action = Literal["respond", "react", "ignore", "defer", "end_session"]
Voice = Literal["guardian", "analyst", "empath", "wit", "instinct"]
Impulse = Literal["laziness", "fear", "anger", "boredom"]
ExitType = Literal["graceful", "hard", "silent"]
SentKind = Literal["reply", "farewell", "notice", "reaction"]


class Exit(TypedDict):
    type: ExitType
    reason: str


class Volition(TypedDict):
    """A person's struggle of will, as the scan saw it."""

    trigger: str | None
    impulse: Impulse | None
    target: str | None
    resolution_strategy: str | None
    intensity: float | None
    fuel: float | None


class Bid(TypedDict):
    bid: float
    reason: str


class Sent(TypedDict):
    """What goes out to the chat."""

    id: str
    """The same however often the turn is run. A `reply_to` may name it."""
    kind: SentKind
    at: str
    text: str | None
    """Null for a reaction, and for a reply that no model wrote: the decision's `brief` says what to write."""
    emoji: str | None
    reply_to: str


class Dropped(TypedDict):
    """A held reply that will not be sent."""

    id: str
    person: str
    reason: str


class Decision(TypedDict):
    id: str | None
    """The message that it is about. On a wake-up, the one that was held."""
    chat: str
    person: str | None
    at: str
    resumed: bool
    """Made on a wake-up, not on arrival."""
    action: Action
    reason: str
    path: list[str]
    """The nodes that ran."""
    score: float | None
    factors: dict[str, float] | None
    signals: Signals | None
    tec: float | None
    scan: dict[str, Any] | None
    exit: Exit | None
    termination_triggered: bool
    bids: dict[Voice, Bid] | None
    voice: Voice | None
    debate: str | None
    """The argument that settled a debate."""
    brief: str | None
    send_at: str | None
    """When the reply is due."""
    wake_at: str | None
    """When the chat next needs a wake-up."""
    sent: Sent | None
    dropped: list[Dropped]
    traits: dict[str, float]
    llm_calls: int
    tokens: dict[str, int]
    """`input` and `output`, as the model reported them."""
    error: str | None
    """What went wrong with a model call."""
