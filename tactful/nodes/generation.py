"""Write the reply from the brief and the chat as it is now."""

from tactful import prompts
from tactful.model import Asking, Model
from tactful.model.calls import CUT_OFF
from tactful.model.forms import Offer
from tactful.rules import holding
from tactful.rules.crisis import take_up
from tactful.rules.people import session_of
from tactful.rules.speaking import say
from tactful.setup import Setup
from tactful.speech.brief import brief
from tactful.speech.cleaning import clean
from tactful.speech.lines import fixed_line
from tactful.state.decision import SentKind
from tactful.state.schema import State, applied, combine
from tactful.state.turn import Turn, ignore

REPLY_LINES = 12
RETRY_SECONDS = (15, 60, 300, 1800, 7200)
_OUT_OF_TOKENS = {"length", "max_tokens", "MAX_TOKENS"}


def generation(state: State, setup: Setup) -> Asking[State]:
    if not state["turn"].get("crisis"):
        return (yield from _reply(state, setup))
    update, needs_notice = take_up(state)
    state = applied(state, update)
    if needs_notice:
        notice = fixed_line(setup.persona, "crisis", state["turn"]["message"]["signals"]["language"])
        return combine(update, say(state, setup, "notice", notice))
    return combine(update, (yield from _reply(state, setup)))


def _reply(state: State, setup: Setup) -> Asking[State]:
    turn, held = state["turn"], state["turn"]["held"]
    briefed: State = {"turn": {"brief": brief(state, setup.persona)}}
    exit_ = turn.get("exit") if holding.is_goodbye(held) else None
    kind: SentKind = "farewell" if exit_ else "reply"
    if setup.writes and (model := setup.model_for(held["message"]["person"])):
        text, notes = yield from _write(model, applied(state, briefed), setup)
        outcome = say(state, setup, kind, text) if text else _declined(state, notes)
        return combine(briefed, {"turn": notes}, outcome)
    if exit_:
        line = fixed_line(setup.persona, exit_["reason"], held["message"]["signals"]["language"])
        return combine(briefed, say(state, setup, kind, line))
    if setup.writes and setup.model:
        return _over_allowance(state, setup)
    return combine(briefed, say(state, setup, kind, None))


def _write(model: Model, state: State, setup: Setup) -> Asking[tuple[str | None, Turn]]:
    """The cleaned text, if there is any, and the call's notes."""
    turn, held = state["turn"], state["turn"]["held"]
    unprompted = not holding.is_prompted(held)
    instructions = prompts.render("reply", brief=turn["brief"], unprompted=unprompted)
    messages = prompts.prompt(instructions, state["memory"]["history"], held, REPLY_LINES)
    if unprompted:
        offer = yield from model.fill("reply", messages, Offer)
        if not (offer.value and offer.value.can_help):
            return None, offer.notes
        draft, cut_off, notes = offer.value.text or "", False, offer.notes
    else:
        answer = yield from model.write("reply", messages)
        if not answer.value:
            return None, answer.notes
        ending = answer.value.response_metadata
        cut_off = (
            ending.get("finish_reason") or ending.get("stop_reason") or ending.get("done_reason")
        ) in _OUT_OF_TOKENS
        draft, notes = answer.value.text, answer.notes
    text = clean(draft, setup.persona, closing=bool(turn.get("exit")), cut_off=cut_off)
    parrots = any(line.get("asks") and line["text"] == text for line in held["lines"])
    if text and not parrots:
        return text, notes
    cause = CUT_OFF if cut_off else "nothing in it was fit to post"
    return None, notes | {"errors": [f"reply failed: {cause}"]}


def _declined(state: State, notes: Turn) -> State:
    """Nothing is posted. After a failure the reply stays owed, for a bounded number of tries."""
    held = state["turn"]["held"]
    if "errors" not in notes:
        return {"turn": ignore("The model found that it cannot help.")}
    if held["failures"] >= len(RETRY_SECONDS):
        return {"turn": ignore(f"The model failed {held['failures'] + 1} times.")}
    due = state["turn"]["now"] + RETRY_SECONDS[held["failures"]]
    retry = holding.hold(state, held | {"failures": held["failures"] + 1}, "retry", due)
    return combine({"turn": {"action": "defer", "reason": "The model failed, so the reply stays owed."}}, retry)


def _over_allowance(state: State, setup: Setup) -> State:
    """Someone in crisis still gets a line that costs nothing."""
    message = state["turn"]["message"]
    session = session_of(state["memory"], message["person"])
    if message["signals"]["crisis"] or (session and session["crisis"]):
        return say(state, setup, "reply", fixed_line(setup.persona, "listening", message["signals"]["language"]))
    return {"turn": ignore("The allowance of model calls is spent.")}
