"""How much a message calls for a reply, and how soon."""

from tactful.persona import Persona
from tactful.rules.people import NEUTRAL, relationship
from tactful.rules.traits import traits
from tactful.state.memory import Heard, Memory

# Hundredths: in floats, some sums land on the wrong side of a threshold.
POINTS = {
    "base": 35,
    "addressed": 30,
    "question": 15,
    "topic": 20,
    "friendly": 10,
    "argumentative": -30,
    "recent_reply": -20,
    "relationship": 20,
    "to_other": -60,
}
RECENT_SECONDS = 600
ARGUMENT_FADES_FROM = 0.5

DELAY_SECONDS, DELAY_AT_SCORE = 45, 0.75
DELAY_GROWTH, DELAY_STEP = 8 / 3, 0.05
ADDRESSED_WAIT_SECONDS = 60


def weigh(message: Heard, memory: Memory, persona: Persona, now: float) -> tuple[float, dict[str, float]]:
    """The score, and the factors that apply."""
    signals = message["signals"]
    tendency = traits(memory, persona, now)["discussion_tendency"]
    distaste = min((1 - tendency) / (1 - ARGUMENT_FADES_FROM), 1)
    shares = {
        "base": 1,
        "addressed": signals["addressed"],
        "question": signals["question"],
        "topic": any(topic in persona.interests for topic in signals["topics"]),
        "friendly": signals["tone"] == "friendly",
        "argumentative": distaste * (signals["tone"] == "argumentative"),
        "recent_reply": now - memory["spoke_at"] < RECENT_SECONDS and not signals["addressed"],
        "relationship": relationship(memory, message["person"]) - NEUTRAL,
        "to_other": signals["to_other"],
    }
    points = {factor: round(POINTS[factor] * share) for factor, share in shares.items() if share}
    total = min(max(sum(points.values()), 0), 100)
    return total / 100, {factor: value / 100 for factor, value in points.items() if value}


def delay(score: float, addressed: bool, persona: Persona) -> float:
    """Seconds to wait. A plain question to the room waits long enough for a person to answer first."""
    least, most = persona.delay_seconds
    seconds: float = round(DELAY_SECONDS * DELAY_GROWTH ** ((DELAY_AT_SCORE - score) / DELAY_STEP))
    seconds = min(max(seconds, least), most)
    return min(seconds, ADDRESSED_WAIT_SECONDS) if addressed else seconds


def too_low(score: float, threshold: float) -> str:
    return f"The score {score:.2f} is under {threshold:.2f}."
