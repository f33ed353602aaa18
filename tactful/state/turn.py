"""One pass through the graph: the notes that each node leaves for the next."""

from typing import Any, Literal

from typing_extensions import TypedDict

from tactful.state.decision import Action, Bid, Dropped, Exit, Sent, Voice
from tactful.state.memory import Heard, Held

Kind = Literal["message", "edit", "own", "reaction", "wake", "duplicate"]


class Turn(TypedDict, total=False):
    kind: Kind
    now: float
    id: str
    follows: bool
    """An earlier pass ran on the same input."""
    path: list[str]

    message: Heard
    banned: bool
    """Its author is."""
    praised: bool
    """It is a positive reaction to the persona's message."""
    held: Held
    """The reply in hand: this message merged with what its author already waits for."""
    crisis: bool

    score: float
    factors: dict[str, float]
    cue: bool
    """An exit may follow, whatever the score."""
    restraint: str

    tec: float
    scan: dict[str, Any]
    exit: Exit | None
    bids: dict[Voice, Bid]
    voice: Voice
    debate: str | None
    brief: str

    action: Action
    reason: str
    waits: bool
    """The reply went (back) into the memory's `held`."""
    sent: Sent

    dropped: list[Dropped]
    errors: list[str]
    llm_calls: int
    input_tokens: int
    output_tokens: int


_ADDED_UP = frozenset({"path", "dropped", "errors", "llm_calls", "input_tokens", "output_tokens"})


def note(turn: Turn, change: Turn) -> Turn:
    """Fold a node's notes into the turn. Notes that name a `kind` begin a new one, so nothing stale survives."""
    if "kind" in change:
        return change
    old: Any = turn
    folded: Any = turn | change
    for key in _ADDED_UP.intersection(change):
        if key in old:
            folded[key] = old[key] + folded[key]
    return folded  # type: ignore[no-any-return]


def ignore(reason: str) -> Turn:
    return {"action": "ignore", "reason": reason}
