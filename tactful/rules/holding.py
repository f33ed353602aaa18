"""Wait, then write: one held reply a person, merged, timed and sometimes dropped."""

from typing import Literal

from tactful.persona import Persona
from tactful.rules.restraint import cooldown_ends
from tactful.rules.score import ADDRESSED_WAIT_SECONDS, delay
from tactful.rules.sessions import is_mere_courtesy
from tactful.state.memory import Heard, Held, Memory, line_of, without
from tactful.state.schema import State, combine
from tactful.state.signals import Signals
from tactful.state.turn import ignore

MAX_HELD = 200
MERGED_LINES = 6
EXTENSION_SECONDS = 10
OVERDUE_SECONDS = 86_400
STALE_SECONDS = 600


def needs_answer(signals: Signals) -> bool:
    closing = signals["farewell"] or signals["solved"] or signals["pleasantry"] or signals["withdrawing"]
    return signals["question"] or (signals["intent"] == "task" and not closing)


def takes_back(signals: Signals) -> bool:
    return signals["retracts"] and not (signals["question"] or signals["to_other"] or signals["distress"])


def is_prompted(held: Held) -> bool:
    return held["message"]["signals"]["addressed"]


def is_goodbye(held: Held) -> bool:
    """It closes the talk and answers no question."""
    return bool(held["plan"] and held["plan"]["exit"]) and not any(line.get("asks") for line in held["lines"])


def merged(earlier: Held | None, message: Heard) -> Held:
    """This message joined to whatever its author already waits for."""
    line = line_of(message)
    signals, at = message["signals"], message["at"]
    fresh = Held(
        message=message,
        lines=[line],
        asks=needs_answer(signals),
        since=at,
        due=at,
        waits_for="delay",
        plan=None,
        lines_since=0,
        failures=0,
    )
    if not earlier:
        return fresh
    others = [kept for kept in earlier["lines"] if kept["id"] != line["id"]]
    lines = [*others[: MERGED_LINES - 1], line]
    if signals["addressed"] and not is_prompted(earlier):
        # Calling it takes up their question to the room, but a nod or a goodbye does not.
        return (
            fresh if is_mere_courtesy(signals) else fresh | {"lines": lines, "asks": fresh["asks"] or earlier["asks"]}
        )
    anchor = max(message, earlier["message"], key=_claim)
    return earlier | {"message": anchor, "lines": lines, "asks": fresh["asks"] or earlier["asks"], "failures": 0}


def _claim(message: Heard) -> tuple[bool, ...]:
    """Which of a person's lines the reply sits on. On a tie, the later one."""
    signals = message["signals"]
    weighty = needs_answer(signals) or signals["distress"]
    return signals["addressed"], weighty, signals["tone"] != "argumentative", not signals["filler"]


def due_time(held: Held, score: float, persona: Persona, now: float) -> float:
    """When to write. A further line extends the wait a little, up to a cap, and never shortens it."""
    if not held["plan"]:
        return max(held["since"] + delay(score, is_prompted(held), persona), now)
    pause = min(persona.delay_seconds[0], EXTENSION_SECONDS)
    cap = held["since"] + (ADDRESSED_WAIT_SECONDS if is_prompted(held) else persona.delay_seconds[1])
    return max(held["plan"]["send_at"], min(now + pause, cap), now)


def expired(held: Held, now: float) -> str | None:
    """Why it is too late for this reply, if it is. Only an owed answer is worth a long wait."""
    due = held["plan"]["send_at"] if held["plan"] else held["due"]
    if is_prompted(held) and not is_goodbye(held):
        return "It is a day overdue." if now - due >= OVERDUE_SECONDS else None
    return "It is 10 minutes overdue." if now - due >= STALE_SECONDS else None


def next_due(memory: Memory, now: float) -> Held | None:
    """The reply to take up: people who addressed it first, in the order in which they wrote."""
    due = (held for held in memory["held"].values() if held["due"] <= now)
    return min(due, key=lambda held: (not is_prompted(held), held["lines"][0]["at"]), default=None)


def wake_at(memory: Memory) -> float | None:
    if not memory["held"]:
        return None
    return max(min(held["due"] for held in memory["held"].values()), cooldown_ends(memory))


def in_hand(state: State) -> Held:
    """The reply that this turn is about."""
    turn = state["turn"]
    return turn.get("held") or merged(state["memory"]["held"].get(turn["message"]["person"]), turn["message"])


def hold(state: State, held: Held, waits_for: Literal["morning", "cooldown", "delay", "retry"], due: float) -> State:
    person, waiting = held["message"]["person"], state["memory"]["held"]
    if person not in waiting and len(waiting) >= MAX_HELD:
        return {"turn": ignore(f"{MAX_HELD} people are already waiting for an answer.")}
    # To the microsecond, like the `wake_at` that must meet it.
    held = held | {"waits_for": waits_for, "due": round(due, 6)}
    return {"turn": {"waits": True}, "memory": {"held": {person: held}}}


def defer(state: State, waits_for: Literal["morning", "cooldown"], due: float, reason: str) -> State:
    """Hold the reply in hand. A new line in it may change what was planned, so that is decided again."""
    held = state["turn"].get("held") or in_hand(state) | {"plan": None}
    return combine({"turn": {"action": "defer", "reason": reason}}, hold(state, held, waits_for, due))


def drop(held: Held, reason: str) -> State:
    id_, person = held["message"]["id"], held["message"]["person"]
    return {"turn": {"dropped": [{"id": id_, "person": person, "reason": reason}]}, "memory": {"held": without(person)}}
