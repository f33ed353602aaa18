"""What is never answered, and what always is."""

import logging

from tactful.rules.holding import drop, takes_back
from tactful.rules.people import session_of
from tactful.rules.restraint import only_asks_for_quiet, switched_off
from tactful.setup import Setup
from tactful.state.schema import State, combine
from tactful.state.turn import ignore

log = logging.getLogger("tactful")


def constraints(state: State, setup: Setup) -> State:
    turn, memory = state["turn"], state["memory"]
    message = turn["message"]
    signals, session = message["signals"], session_of(memory, message["person"])
    cared_for = bool(signals["addressed"] and session and session["crisis"])

    if signals["crisis"]:
        log.warning("%s/%s: this message shows signs of self-harm", memory["chat"], message["id"])
    if reason := switched_off(setup.persona) or (turn["banned"] and "The author is banned."):
        return {"turn": ignore(reason)}
    if signals["crisis"] and not signals["addressed"]:
        return {"turn": ignore("Signs of self-harm, but not addressed to it: the operator's log has a warning.")}
    if signals["crisis"] and not (cared_for and message["bot"]):
        return {"turn": {"crisis": True}}
    if cared_for:
        return {}
    if memory["people"][message["person"]]["paused_until"] > turn["now"]:
        return {"turn": ignore("The author is paused after a hard exit.")}
    if banned := [topic for topic in signals["topics"] if topic in setup.persona.banned_topics]:
        return {"turn": ignore(f"The topic is banned: {banned[0]}.")}
    if takes_back(signals) and (held := memory["held"].get(message["person"])):
        return combine({"turn": ignore("They took their question back.")}, drop(held, "The asker withdrew it."))
    if only_asks_for_quiet(signals):
        return {"turn": ignore("It was asked to be quiet, and is.")}
    return {}
