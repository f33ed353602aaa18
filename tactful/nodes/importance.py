"""Score the message. The edges out of this node apply the thresholds."""

from tactful.rules import exits
from tactful.rules.restraint import against_replying
from tactful.rules.score import weigh
from tactful.setup import Setup
from tactful.state.schema import State
from tactful.state.turn import Turn


def importance(state: State, setup: Setup) -> State:
    turn, memory, persona = state["turn"], state["memory"], setup.persona
    message, now = turn["message"], turn["now"]
    plan = turn["held"]["plan"] if "held" in turn else None
    score, factors = (plan["score"], plan["factors"]) if plan else weigh(message, memory, persona, now)
    moment = exits.moment_of(state, persona)
    cue = bool(plan or (moment and exits.has_cue(moment)))
    notes: Turn = {"score": score, "factors": factors, "cue": cue}
    if (cue or score >= persona.thresholds.respond) and (reason := against_replying(message, memory, persona, now)):
        notes["restraint"] = reason
    return {"turn": notes}
