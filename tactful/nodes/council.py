"""Five voices bid on how to answer, and debate when it is close."""

from tactful import prompts
from tactful.model import Asking
from tactful.model.forms import Debate
from tactful.rules import voices
from tactful.rules.people import session_of
from tactful.rules.scan import SCAN_LINES
from tactful.rules.sessions import is_suffering
from tactful.setup import Setup
from tactful.state.schema import State
from tactful.state.turn import Turn


def council(state: State, setup: Setup) -> Asking[State]:
    turn, memory, persona = state["turn"], state["memory"], setup.persona
    held = turn["held"]
    person, signals = held["message"]["person"], held["message"]["signals"]
    session = session_of(memory, person) if signals["addressed"] else None
    volition = session["volition"] if session else None
    cues = voices.cues(signals, turn["exit"], volition, is_suffering(session) or signals["distress"])
    bids = voices.bid(cues, persona.weights, volition)
    notes: Turn = {"bids": bids, "voice": next(iter(bids))}

    if voices.calls_for_debate(bids, persona) and not held["failures"] and (model := setup.model_for(person)):
        messages = prompts.prompt(prompts.render("debate", bids=bids), memory["history"], held, SCAN_LINES)
        answer = yield from model.fill("debate", messages, Debate)
        notes |= answer.notes
        if answer.value and bids[answer.value.winner]["bid"]:
            notes |= {"voice": answer.value.winner, "debate": answer.value.argument}
    return {"turn": notes}
