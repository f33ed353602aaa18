"""A chat that goes on under another name, as when a group becomes a supergroup. No I/O."""

from dataclasses import replace

from tactful.runner.chat import Chat, Parcel
from tactful.state.history import Line
from tactful.state.memory import Held, Memory, remember

_LEFT_BEHIND = "moved:"
"""Marks the id of a message in the old chat. The new one numbers its messages afresh, so the id means nothing there."""


def is_left_behind(message_id: str) -> bool:
    return message_id.startswith(_LEFT_BEHIND)


def moved(old: Chat, new: Chat) -> Chat:
    """`new`, with all that `old` remembers and owes."""
    reactions_aside = (parcel for parcel in old.outbox if parcel["sent"]["kind"] != "reaction")
    return replace(
        new,
        memory=_joined(_carried(old.memory), new.memory) | {"chat": new.name},
        outbox=[*map(_parcel, reactions_aside), *new.outbox],
        texted_at=max(old.texted_at, new.texted_at),
        spent=old.spent.plus(new.spent),
    )


def _carried(memory: Memory) -> Memory:
    held = {person: _held(held) for person, held in memory["held"].items()}
    return memory | {"history": [*map(_line, memory["history"])], "held": held, "seen": [], "own_ids": []}


def _joined(old: Memory, new: Memory) -> Memory:
    """News of a move can come after the new chat's first messages. Of a person known to both, the old knows more."""
    newcomers = {key: person for key, person in new["people"].items() if key not in old["people"]}
    since: Memory = {
        "history": new["history"],
        "seen": new["seen"],
        "own_ids": new["own_ids"],
        "people": newcomers,
        "held": new["held"],
        "clock": max(old["clock"], new["clock"]),
        "spoke_at": max(old["spoke_at"], new["spoke_at"]),
        "quiet_until": max(old["quiet_until"], new["quiet_until"]),
    }
    return remember(old, since)


def _line(line: Line) -> Line:
    return line | {"id": _LEFT_BEHIND + line["id"]}


def _held(held: Held) -> Held:
    message = held["message"] | {"id": _LEFT_BEHIND + held["message"]["id"]}
    return held | {"message": message, "lines": [*map(_line, held["lines"])]}


def _parcel(parcel: Parcel) -> Parcel:
    sent = parcel["sent"] | {"reply_to": _LEFT_BEHIND + parcel["sent"]["reply_to"]}
    return parcel | {"sent": sent, "retry_at": 0}
