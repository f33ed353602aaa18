"""The council: five voices bid on how to answer."""

from collections.abc import Iterator

from tactful.persona import Persona, Weights
from tactful.state.decision import Bid, Exit, Impulse, Voice, Volition
from tactful.state.signals import Signals

MAX_BID = 10
CLOSE_MARGIN = 0.3
STRONG_BID, STRONG_SHARE = 5, 0.7
LOW_MOOD, SHORT_WORDS = -0.4, 5

# Each voice starts from "base", and adds the points of every cue that holds.
POINTS: dict[Voice, dict[str, float]] = {
    "guardian": {"base": 1.0, "abuse": 8.5, "an argument": 4.0, "a goodbye": 0.5},
    "analyst": {"base": 3.0, "a question": 2.5, "a task": 1.5, "a deep subject": 2.0, "its interest": 0.5},
    "empath": {"base": 2.5, "distress": 6.0, "low mood": 1.5, "a story": 2.5, "a goodbye": 4.5, "a struggle": 2.0},
    "wit": {"base": 1.5, "a joke": 5.0, "small talk": 1.0, "good news": 2.0},
    "instinct": {"base": 2.0, "a formula": 3.0, "small talk": 1.5, "few words": 0.5},
}

LOW_FUEL, HIGH_FUEL = 0.4, 0.7
# By impulse: the multipliers when fuel is low, and when it is high.
VOLITION: dict[Impulse, tuple[dict[Voice, float], dict[Voice, float]]] = {
    "laziness": ({"empath": 1.5, "instinct": 1.3, "analyst": 0.5}, {"analyst": 1.4, "wit": 1.2, "empath": 0.6}),
    "fear": ({"empath": 1.6, "guardian": 1.2, "analyst": 0.4}, {"analyst": 1.5, "instinct": 1.3}),
    "anger": ({"empath": 1.8, "analyst": 0.2}, {"guardian": 1.3, "wit": 1.4}),
    "boredom": ({"wit": 1.5, "instinct": 1.5, "analyst": 0.7}, {"wit": 1.5, "instinct": 1.5, "analyst": 0.7}),
}


def cues(signals: Signals, exit_: Exit | None, volition: Volition | None, suffering: bool) -> set[str]:
    holds = {
        "abuse": signals["abusive"] and not suffering,
        "an argument": signals["tone"] == "argumentative" and not signals["abusive"],
        "a goodbye": exit_ is not None,
        "a question": signals["question"],
        "a task": signals["intent"] == "task",
        "a deep subject": signals["intent"] == "deep",
        "a story": signals["intent"] == "narrative",
        "small talk": signals["intent"] == "casual",
        "a formula": signals["intent"] == "phatic",
        "its interest": bool(signals["topics"]),
        "distress": suffering,
        "low mood": signals["valence"] < LOW_MOOD,
        "a struggle": volition is not None,
        "a joke": signals["occasion"] == "joke",
        "good news": signals["occasion"] == "good_news",
        "few words": signals["words"] <= SHORT_WORDS,
    }
    return {cue for cue, present in holds.items() if present}


def bid(present: set[str], weights: Weights, volition: Volition | None) -> dict[Voice, Bid]:
    """Every voice's bid, highest first."""
    return {
        voice: Bid(bid=round(min(value, MAX_BID), 2), reason=reason)
        for value, voice, reason in _ranked(present, weights, volition)
    }


def _ranked(present: set[str], weights: Weights, volition: Volition | None) -> list[tuple[float, Voice, str]]:
    return sorted(_offers(present, weights, volition), key=lambda offer: -offer[0])


def _offers(present: set[str], weights: Weights, volition: Volition | None) -> Iterator[tuple[float, Voice, str]]:
    for voice, points in POINTS.items():
        if voice == "wit" and "distress" in present:
            yield 0, voice, "no jokes in distress"
            continue
        reasons = [cue for cue in points if cue in present]
        value = sum(points[cue] for cue in ("base", *reasons)) * getattr(weights, voice) * multiplier(voice, volition)
        yield value, voice, ", ".join(reasons) or "no cue"


def multiplier(voice: Voice, volition: Volition | None) -> float:
    if not volition or not volition["impulse"]:
        return 1
    low, high = VOLITION[volition["impulse"]]
    fuel = (LOW_FUEL + HIGH_FUEL) / 2 if volition["fuel"] is None else volition["fuel"]
    blend = min(max((fuel - LOW_FUEL) / (HIGH_FUEL - LOW_FUEL), 0), 1)
    return low.get(voice, 1) * (1 - blend) + high.get(voice, 1) * blend


def calls_for_debate(bids: dict[Voice, Bid], persona: Persona) -> bool:
    first, second = (entry["bid"] for entry in list(bids.values())[:2])
    return persona.council == "always" or (persona.council == "auto" and first - second <= CLOSE_MARGIN)


def runners_up(bids: dict[Voice, Bid], winner: Voice) -> list[Voice]:
    strong = max(STRONG_BID, STRONG_SHARE * bids[winner]["bid"])
    return [voice for voice, entry in bids.items() if voice != winner and entry["bid"] >= strong]
