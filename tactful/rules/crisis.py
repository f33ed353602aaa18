"""What a sign of self-harm changes."""

from tactful.rules import holding, sessions
from tactful.rules.people import session_of, with_session
from tactful.state.memory import Held, Session
from tactful.state.schema import State, combine

SURE = 0.7
"""The reading leans far toward a crisis, and most of its false alarms are less sure than this."""
CHECKED_IN = "checked_in"


def is_at_risk(session: Session) -> bool:
    """In a crisis, or yet to say how they are after a faint sign."""
    return session["crisis"] or (CHECKED_IN in session["said"] and sessions.is_suffering(session))


def take_up(state: State) -> tuple[State, bool]:
    """The update for a sign addressed to the persona, and whether it calls for the notice."""
    memory, message = state["memory"], state["turn"]["message"]
    session = session_of(memory, message["person"]) or sessions.begin(message["at"])
    if message["signals"]["confidence"]["crisis"] < SURE and not (session["crisis"] or CHECKED_IN in session["said"]):
        checked = session | {"said": [*session["said"], CHECKED_IN]}
        held = holding.in_hand(state) | {"plan": None}
        return _answering(state, held, checked, "A faint sign of self-harm: it answers at once, with care."), False
    held = holding.merged(None, message)
    update = _answering(state, held, session | {"crisis": True}, "Signs of self-harm: it answers at once.")
    if earlier := memory["held"].get(message["person"]):
        # What they asked just before may be unsafe to answer.
        update = combine(update, holding.drop(earlier, "A crisis took its place."))
    return update, not session["crisis"]


def _answering(state: State, held: Held, session: Session, reason: str) -> State:
    return {
        "turn": {"action": "respond", "reason": reason, "held": held},
        "memory": with_session(state["memory"], held["message"]["person"], session),
    }
