"""When a parcel may go, and what its fate changes. No I/O."""

from dataclasses import replace
from datetime import datetime

from tactful.rules import holding
from tactful.rules.restraint import COOLDOWN_SECONDS
from tactful.runner.chat import Chat, Parcel
from tactful.state.decision import Decision
from tactful.state.memory import Memory, remember

FIRST_RETRY_SECONDS, LONGEST_RETRY_SECONDS = 1, 300


def packed(chat: Chat, decision: Decision, caused_at: float) -> Chat:
    """The chat with what the decision sends, if anything, in its outbox. It ages from `caused_at` at the latest."""
    sent, signals, person = decision["sent"], decision["signals"], decision["person"]
    if not (sent and signals):
        return chat
    urgent = signals["crisis"]
    owed = urgent or (signals["addressed"] and sent["kind"] == "reply")
    due = min(datetime.fromisoformat(decision["send_at"] or sent["at"]).timestamp(), caused_at)
    parcel = Parcel(
        sent=sent,
        brief=None if sent["text"] else decision["brief"],
        person=person,
        urgent=urgent,
        expires_at=due + (holding.OVERDUE_SECONDS if owed else holding.STALE_SECONDS),
        retry_at=0,
        failures=0,
    )
    for earlier in chat.outbox:
        # What they asked just before a crisis may be unsafe to answer.
        if urgent and earlier["person"] == person and not earlier["urgent"]:
            chat = given_up(chat, earlier)
    return replace(chat, outbox=[*chat.outbox, parcel])


def next_due(chat: Chat, now: float) -> Parcel | None:
    """The parcel to send, or to give up, now."""
    return next((parcel for parcel in _first_in_line(chat) if _due_at(chat, parcel) <= now), None)


def reply_at(chat: Chat) -> float | None:
    """When to wake the graph. While one text cannot get out, no other is written."""
    wake_at = holding.wake_at(chat.memory)
    return None if wake_at is None or any(map(_is_text, chat.outbox)) else max(wake_at, chat.rests_until)


def wake_at(chat: Chat) -> float | None:
    """When the chat next needs attention, if nobody writes."""
    times = [reply_at(chat), *(_due_at(chat, parcel) for parcel in _first_in_line(chat))]
    return min((time for time in times if time is not None), default=None)


def delivered(chat: Chat, parcel: Parcel, platform_id: str | None, now: float) -> Chat:
    chat = _without(chat, parcel)
    if not _is_text(parcel):
        return chat
    # The cooldown runs from when the chat saw the text, not from when it was decided.
    memory = chat.memory | {"spoke_at": max(chat.memory["spoke_at"], now)}
    return replace(chat, texted_at=now, memory=_known_as(memory, parcel, platform_id) if platform_id else memory)


def postponed(chat: Chat, parcel: Parcel, now: float, asked_seconds: float | None) -> Chat:
    back_off = min(FIRST_RETRY_SECONDS * 2 ** parcel["failures"], LONGEST_RETRY_SECONDS)
    wait = back_off if asked_seconds is None else max(FIRST_RETRY_SECONDS, asked_seconds)
    later = parcel | {"retry_at": min(now + wait, parcel["expires_at"]), "failures": parcel["failures"] + 1}
    return replace(chat, outbox=[later if _same(kept, parcel) else kept for kept in chat.outbox])


def given_up(chat: Chat, parcel: Parcel) -> Chat:
    """Nobody saw it, so the persona must not remember saying it."""
    history = [line for line in chat.memory["history"] if line["id"] != parcel["sent"]["id"]]
    return replace(_without(chat, parcel), memory=chat.memory | {"history": history})


def _first_in_line(chat: Chat) -> list[Parcel]:
    """Texts keep their order, a crisis first. Reactions have a line of their own, so they hold up no text."""
    texts = sorted(filter(_is_text, chat.outbox), key=lambda parcel: not parcel["urgent"])
    reactions = [parcel for parcel in chat.outbox if not _is_text(parcel)]
    return texts[:1] + reactions[:1]


def _due_at(chat: Chat, parcel: Parcel) -> float:
    spaced = _is_text(parcel) and not (parcel["urgent"] or chat.memory["private"])
    return min(max(parcel["retry_at"], chat.texted_at + COOLDOWN_SECONDS if spaced else 0), parcel["expires_at"])


def _known_as(memory: Memory, parcel: Parcel, platform_id: str) -> Memory:
    """Replies and reactions name the platform's id. An echo of our own text is no news; a host's wording is."""
    sent = parcel["sent"]
    history = [line | {"id": platform_id} if line["id"] == sent["id"] else line for line in memory["history"]]
    ids: Memory = {"own_ids": [platform_id], "seen": [platform_id] if sent["text"] else []}
    return remember(memory | {"history": history}, ids)


def _without(chat: Chat, parcel: Parcel) -> Chat:
    return replace(chat, outbox=[kept for kept in chat.outbox if not _same(kept, parcel)])


def _same(one: Parcel, other: Parcel) -> bool:
    return one["sent"]["id"] == other["sent"]["id"]


def _is_text(parcel: Parcel) -> bool:
    return parcel["sent"]["kind"] != "reaction"
