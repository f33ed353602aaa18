"""What is remembered of a chat: bounded JSON values with a format version.

A node returns only what it changes, and `remember` folds that in. Times are seconds since the epoch.
"""

from collections.abc import Callable
from typing import Any, Literal, cast

from typing_extensions import TypedDict

from tactful.errors import TactfulError
from tactful.state.decision import Exit, Volition
from tactful.state.history import HISTORY_LINES, OWN, Line
from tactful.state.signals import Signals

FORMAT = 1
RECENT_IDS = 200


class Session(TypedDict):
    """The exchange between the persona and one person."""

    status: Literal["open", "closed"]
    began_at: float
    open_since: float
    """When it began or, after a goodbye, was last reopened."""
    last_at: float
    turns: int
    abuse: int
    fillers: int
    """How many in a row."""
    tec: float
    """The person's remaining interest."""
    topics: list[str]
    said: list[str]
    """What is said once a session and has been: the reasons of goodbyes, and a check on their safety."""
    scanned_turn: int
    distress_at: float | None
    crisis: bool
    drained: bool
    """Their last words of substance showed deep low mood, burnout or shame."""
    volition: Volition | None


class Person(TypedDict):
    name: str
    seen_at: float
    relationship: float
    paused_until: float
    session: Session | None


class Heard(TypedDict):
    """A member's message, as read."""

    id: str
    person: str
    author: str
    bot: bool
    at: float
    text: str
    """Empty where it must not reach a prompt."""
    signals: Signals


class Plan(TypedDict):
    """What was decided about a reply, kept so that it is not scored or scanned again."""

    score: float
    factors: dict[str, float]
    exit: Exit | None
    suggestion: str | None
    """How the scan would close."""
    send_at: float


class Held(TypedDict):
    """Everything that one person is waiting to have answered."""

    message: Heard
    """The line that the reply will sit on."""
    lines: list[Line]
    """The merged lines, which may outlive the history."""
    asks: bool
    """One of them needs an answer."""
    since: float
    due: float
    waits_for: Literal["morning", "cooldown", "delay", "retry"]
    plan: Plan | None
    lines_since: int
    """Lines by other members since."""
    failures: int


class Drift(TypedDict):
    """How far the traits stood from the persona's values, and when."""

    activity_level: float
    discussion_tendency: float
    at: float


class Memory(TypedDict, total=False):
    format: int
    chat: str
    private: bool
    clock: float
    """The latest time seen. It never runs backwards."""
    history: list[Line]
    seen: list[str]
    own_ids: list[str]
    people: dict[str, Person]
    held: dict[str, Held]
    drift: Drift
    spoke_at: float
    reacted_at: float
    quiet_until: float
    volunteered: list[float]
    """When it spoke unprompted in the last hour."""
    bot_replies: int
    """Replies to bots since a person last spoke."""


def blank() -> Memory:
    return Memory(
        format=FORMAT,
        chat="chat",
        private=False,
        clock=0,
        history=[],
        seen=[],
        own_ids=[],
        people={},
        held={},
        drift=Drift(activity_level=0, discussion_tendency=0, at=0),
        spoke_at=0,
        reacted_at=0,
        quiet_until=0,
        volunteered=[],
        bot_replies=0,
    )


def line_of(message: Heard) -> Line:
    signals = message["signals"]
    line = Line(
        id=message["id"], person=message["person"], author=message["author"], text=message["text"], at=message["at"]
    )
    if to := OWN if signals["addressed"] else signals["addressee"]:
        line["to"] = to
    if signals["question"]:
        line["asks"] = True
    return line


def check_format(memory: Memory) -> None:
    if memory["format"] > FORMAT:
        raise TactfulError(
            f"this chat was stored in format {memory['format']}, and this version reads up to {FORMAT}: upgrade Tactful"
        )


def without(*keys: str) -> dict[str, Any]:
    """The change to `people` or `held` that removes these entries."""
    return dict.fromkeys(keys)


def remember(memory: Memory, change: Memory) -> Memory:
    """Fold a change into the memory. Lists grow up to their caps, mappings change by key, the rest is replaced."""
    if not memory:
        return change
    old = cast(dict[str, Any], memory)
    new = {key: _FOLDS[key](old[key], value) if key in _FOLDS else value for key, value in change.items()}
    return cast(Memory, old | new)


def joined(first: Memory, second: Memory) -> Memory:
    """Two changes as one."""
    a, b = cast(dict[str, Any], first), cast(dict[str, Any], second)
    both = {
        key: a[key] | b[key] if _FOLDS[key] is _by_key else a[key] + b[key] for key in _FOLDS if key in a and key in b
    }
    return cast(Memory, a | b | both)


def _add_lines(history: list[Line], lines: list[Line]) -> list[Line]:
    by_id = {line["id"]: line for line in (*history, *lines)}
    return list(by_id.values())[-HISTORY_LINES:]


def _add_ids(known: list[str], ids: list[str]) -> list[str]:
    return (known + ids)[-RECENT_IDS:]


def _by_key(entries: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    merged = entries | changes
    for key, entry in changes.items():
        if entry is None:
            del merged[key]
    return merged


_FOLDS: dict[str, Callable[[Any, Any], Any]] = {
    "history": _add_lines,
    "seen": _add_ids,
    "own_ids": _add_ids,
    "people": _by_key,
    "held": _by_key,
}
