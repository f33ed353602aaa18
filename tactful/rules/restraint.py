"""What keeps the persona from speaking when the score alone would let it."""

from tactful.persona import Persona
from tactful.reading.addressing.gist import gist
from tactful.rules.traits import traits
from tactful.state.memory import Heard, Memory
from tactful.state.signals import Signals

MIN_AUTONOMY = 0.1
COOLDOWN_SECONDS = 30
BUDGET_SECONDS = 3600
BUDGET_AT_FULL_ACTIVITY = 8
MAX_BOT_REPLIES = 3
QUIET_SECONDS, MAX_QUIET_SECONDS = 1800, 7 * 86_400
BARE_REQUEST_WORDS = 8


def switched_off(persona: Persona) -> str | None:
    return f"Its autonomy is under {MIN_AUTONOMY}." if persona.autonomy < MIN_AUTONOMY else None


def cooldown_ends(memory: Memory) -> float:
    return 0 if memory["private"] else memory["spoke_at"] + COOLDOWN_SECONDS


def quiet_asked(signals: Signals) -> float:
    """For how many seconds this message asks the persona to be quiet. An insult is no such request."""
    seconds = signals["quiet_seconds"]
    if seconds is None or not signals["addressed"] or signals["abusive"]:
        return 0
    return min(seconds or QUIET_SECONDS, MAX_QUIET_SECONDS)


def only_asks_for_quiet(signals: Signals) -> bool:
    return bool(quiet_asked(signals)) and signals["words"] <= BARE_REQUEST_WORDS and not signals["distress"]


def volunteered_lately(memory: Memory, now: float) -> list[float]:
    return [at for at in memory["volunteered"] if now - at < BUDGET_SECONDS]


def against_joining(message: Heard, memory: Memory, persona: Persona, now: float) -> str | None:
    """Why it must neither reply nor react to this message, if it must not."""
    if message["signals"]["addressed"]:
        looping = message["bot"] and memory["bot_replies"] >= MAX_BOT_REPLIES
        return f"It has answered bots {MAX_BOT_REPLIES} times since a person last spoke." if looping else None
    if persona.only_when_addressed:
        return "It speaks only when addressed."
    if message["bot"]:
        return "It never answers another bot unprompted."
    if now < memory["quiet_until"]:
        return "It was asked to be quiet."
    return None


def against_replying(message: Heard, memory: Memory, persona: Persona, now: float) -> str | None:
    """Why it must not reply to this message, if it must not."""
    if (reason := against_joining(message, memory, persona, now)) or message["signals"]["addressed"]:
        return reason
    if not gist(message["text"]).stems:
        return "It names no subject, so it belongs to someone else's talk."
    budget = int(BUDGET_AT_FULL_ACTIVITY * traits(memory, persona, now)["activity_level"])
    if len(volunteered_lately(memory, now)) >= budget:
        return f"Its budget of {budget} unprompted replies an hour is spent."
    return None
