"""Never speak twice in 30 seconds in a group, and never lose a question to that."""

from tactful.rules.holding import defer
from tactful.rules.people import session_of
from tactful.rules.restraint import COOLDOWN_SECONDS, cooldown_ends
from tactful.rules.sessions import is_over
from tactful.setup import Setup
from tactful.state.schema import State
from tactful.state.turn import ignore

JUST_SPOKE = f"It spoke under {COOLDOWN_SECONDS} seconds ago."


def cooldown(state: State, setup: Setup) -> State:
    turn, memory = state["turn"], state["memory"]
    message, ends = turn["message"], cooldown_ends(memory)
    if turn["now"] >= ends:
        return {}
    if "held" not in turn:
        if not message["signals"]["addressed"]:
            return {"turn": ignore(JUST_SPOKE)}
        if is_over(session_of(memory, message["person"])):
            return {}  # A pleasantry after the goodbye gets silence, which need not wait.
    return defer(state, "cooldown", ends, f"{JUST_SPOKE} This waits for the end of the cooldown.")
