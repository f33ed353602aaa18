"""Who is remembered, and how warmly."""

from tactful.state.memory import Memory, Person, Session, without
from tactful.state.signals import Signals

MAX_PEOPLE = 200
NEUTRAL = 0.5
WARMING, COOLING = +0.01, -0.05


def relationship(memory: Memory, key: str) -> float:
    person = memory["people"].get(key)
    return person["relationship"] if person else NEUTRAL


def names(memory: Memory) -> dict[str, str]:
    return {key: person["name"] for key, person in memory["people"].items()}


def session_of(memory: Memory, key: str) -> Session | None:
    person = memory["people"].get(key)
    return person["session"] if person else None


def with_session(memory: Memory, key: str, session: Session) -> Memory:
    """The change that stores a person's session."""
    return {"people": {key: memory["people"][key] | {"session": session}}}


def met(memory: Memory, key: str, name: str, now: float) -> Person:
    """The person who has just written."""
    stranger = Person(name=name, seen_at=now, relationship=NEUTRAL, paused_until=0, session=None)
    return memory["people"].get(key, stranger) | {"name": name, "seen_at": now}


def warmed(person: Person, signals: Signals) -> Person:
    """The person after addressing the persona in this way."""
    step = COOLING if is_abuse(signals) else WARMING if signals["tone"] == "friendly" else 0
    return person | {"relationship": round(min(max(person["relationship"] + step, 0), 1), 2)}


def is_abuse(signals: Signals) -> bool:
    """Distress is never punished, whatever words it comes in."""
    return signals["abusive"] and not (signals["distress"] or signals["crisis"])


def make_room(memory: Memory, newcomer: str, now: float) -> dict[str, Person]:
    """Forget neutral people first, the longest silent of them, and never one who is paused or waiting."""
    people = memory["people"]
    excess = len(people) + 1 - MAX_PEOPLE
    if newcomer in people or excess <= 0:
        return {}
    ranked = sorted(
        (person["relationship"] != NEUTRAL, person["session"] is not None, person["seen_at"], key)
        for key, person in people.items()
        if person["paused_until"] <= now and key not in memory["held"]
    )
    return without(*(rank[-1] for rank in ranked[:excess]))
