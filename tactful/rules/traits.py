"""How the persona's traits move in one chat."""

from collections.abc import Iterable
from typing import Literal

from tactful.persona import Persona
from tactful.state.memory import Drift, Memory

Trait = Literal["activity_level", "discussion_tendency"]

STEPS: dict[str, tuple[Trait, float]] = {
    "responded": ("activity_level", +0.02),
    "argued": ("discussion_tendency", +0.04),
    "praised": ("activity_level", +0.03),
    "ignored": ("activity_level", -0.01),
}
REACH = 0.25
HALF_LIFE_SECONDS = 86_400


def traits(memory: Memory, persona: Persona, now: float) -> dict[str, float]:
    drift = _relaxed(memory["drift"], persona, now)
    return {
        "activity_level": round(_within(persona.activity_level + drift["activity_level"], 0, 1), 4),
        "discussion_tendency": round(_within(persona.discussion_tendency + drift["discussion_tendency"], 0, 1), 4),
    }


def moved(drift: Drift, experiences: Iterable[str], persona: Persona, now: float) -> Drift:
    drift = _relaxed(drift, persona, now)
    for experience in experiences:
        trait, step = STEPS[experience]
        start = getattr(persona, trait)
        drift[trait] = _within(drift[trait] + step, -min(REACH, start), min(REACH, 1 - start))
    return drift


def _relaxed(drift: Drift, persona: Persona, now: float) -> Drift:
    left = 1 if persona.locked else 0.5 ** ((now - drift["at"]) / HALF_LIFE_SECONDS)
    return {
        "activity_level": drift["activity_level"] * left,
        "discussion_tendency": drift["discussion_tendency"] * left,
        "at": now,
    }


def _within(value: float, least: float, most: float) -> float:
    return min(max(value, least), most)
