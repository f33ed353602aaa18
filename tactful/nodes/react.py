"""Put an emoji on the message, but only where one fits."""

from tactful.reading.addressing.gist import gist
from tactful.rules.restraint import against_joining
from tactful.rules.speaking import send
from tactful.setup import Setup
from tactful.state.history import OWN, Line
from tactful.state.memory import Heard
from tactful.state.schema import State
from tactful.state.signals import Occasion
from tactful.state.turn import ignore

EMOJI: dict[Occasion, str] = {"good_news": "🎉", "joke": "😁", "thanks": "👍"}
SPACING_MINUTES = 20


def react(state: State, setup: Setup) -> State:
    turn, memory = state["turn"], state["memory"]
    signals, now = turn["message"]["signals"], turn["now"]
    if signals["tone"] == "argumentative" or signals["abusive"] or signals["distress"]:
        return {"turn": ignore("No emoji fits hostility or distress.")}
    if not (occasion := _occasion(turn["message"], memory["history"])):
        return {"turn": ignore("It calls for no reply, and no emoji fits.")}
    if not setup.persona.reactions:
        return {"turn": ignore("The channel has no reactions.")}
    if now - memory["reacted_at"] < SPACING_MINUTES * 60:
        return {"turn": ignore(f"It has reacted in the last {SPACING_MINUTES} minutes.")}
    if reason := against_joining(turn["message"], memory, setup.persona, now):
        return {"turn": ignore(reason)}
    sent = send(state, "reaction", emoji=EMOJI[occasion])
    reason = f"An emoji is enough: {occasion.replace('_', ' ')}."
    return {"turn": {"action": "react", "reason": reason, "sent": sent}, "memory": {"reacted_at": now}}


def _occasion(message: Heard, history: list[Line]) -> Occasion | None:
    """Not a command to some bot, and not thanks that another member has earned."""
    occasion, said = message["signals"]["occasion"], gist(message["text"])
    if not occasion or said.commands or not message["signals"]["words"]:
        return None
    helped = any(line.get("to") == message["person"] and line["person"] != OWN for line in history)
    return None if occasion == "thanks" and helped and not said.to_room else occasion
