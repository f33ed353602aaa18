"""Outside the active hours, hold what deserves an answer until they begin."""

from tactful.hours import next_opening
from tactful.persona import Persona
from tactful.rules import holding, sessions
from tactful.rules.crisis import is_at_risk
from tactful.rules.people import session_of
from tactful.rules.restraint import against_joining
from tactful.rules.score import weigh
from tactful.setup import Setup
from tactful.state.schema import State, combine
from tactful.state.turn import ignore

ASLEEP = "It is outside its active hours."


def time(state: State, setup: Setup) -> State:
    turn, persona = state["turn"], setup.persona
    if not persona.active_hours or persona.is_awake(turn["now"]):
        return {}
    morning = next_opening(persona.active_hours, persona.timezone, turn["now"])
    if turn["message"]["signals"]["addressed"]:
        return {} if _stays_up(state, persona) else holding.defer(state, "morning", morning, ASLEEP)
    if "held" in turn:
        return {"turn": ignore("Its active hours ended first.")}
    return _keep_the_best(state, persona, morning)


def _stays_up(state: State, persona: Persona) -> bool:
    """For a goodbye to someone it was still talking to, and for someone who is suffering."""
    session = session_of(state["memory"], state["turn"]["message"]["person"])
    plan = holding.in_hand(state)["plan"]
    if not session:
        return False
    if is_at_risk(session) or sessions.is_over(session) or (plan and plan["exit"]):
        return True
    decided_earlier = plan and "held" in state["turn"] and not sessions.is_suffering(session)
    return persona.is_awake(session["open_since"]) and not decided_earlier


def _keep_the_best(state: State, persona: Persona, morning: float) -> State:
    """Of all that was not addressed to it, one message waits for the morning."""
    memory, message = state["memory"], state["turn"]["message"]
    if reason := against_joining(message, memory, persona, morning):
        return {"turn": ignore(reason)}
    rivals = [held for held in memory["held"].values() if not holding.is_prompted(held)]
    score, _ = weigh(message, memory, persona, morning)
    if any(weigh(held["message"], memory, persona, morning)[0] > score for held in rivals):
        return {"turn": {"action": "defer", "reason": f"{ASLEEP} A stronger message waits for the morning."}}
    others = (held for held in rivals if held["message"]["person"] != message["person"])
    replaced = (holding.drop(held, "A stronger message took its place.") for held in others)
    return combine(*replaced, holding.defer(state, "morning", morning, ASLEEP))
