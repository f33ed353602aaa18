"""Take up the next held reply that has fallen due."""

from tactful.rules import holding
from tactful.rules.people import session_of, with_session
from tactful.rules.restraint import switched_off
from tactful.setup import Setup
from tactful.state.schema import State
from tactful.state.turn import Turn, ignore


def resume(state: State, setup: Setup) -> State:
    memory, now = state["memory"], state["turn"]["now"]
    held = holding.next_due(memory, now)
    if not held:
        return {"turn": ignore("Nothing is due.")}
    message = held["message"]
    turn: Turn = {"id": message["id"], "message": message, "held": held}
    if reason := holding.expired(held, now) or switched_off(setup.persona):
        return {"turn": turn | ignore(reason)}
    if held["waits_for"] != "morning":
        return {"turn": turn}
    # The night counts toward neither the delay nor the length of the session.
    turn["held"] = held | {"since": now}
    if session := session_of(memory, message["person"]):
        woken = session | {"began_at": now, "open_since": now, "last_at": now}
        return {"turn": turn, "memory": with_session(memory, message["person"], woken)}
    return {"turn": turn}
