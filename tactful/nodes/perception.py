"""Follow the session: scan it when due, judge the exits, and plan the reply."""

from dataclasses import replace

from tactful import prompts
from tactful.model import Asking
from tactful.model.forms import Scan
from tactful.rules import exits, holding, scan
from tactful.rules.exits import Moment
from tactful.rules.people import with_session
from tactful.rules.score import too_low
from tactful.setup import Setup
from tactful.state.decision import Exit
from tactful.state.memory import Held, Plan
from tactful.state.schema import State, combine
from tactful.state.turn import Turn, ignore


def perception(state: State, setup: Setup) -> Asking[State]:
    turn, held = state["turn"], holding.in_hand(state)
    if "held" in turn and (plan := held["plan"]):
        return {"turn": _responding(plan["exit"], "The reply is due.")}
    moment = exits.moment_of(state, setup.persona)
    if not moment:
        return _plan(state, setup, held, None, None)
    moment, notes = yield from _scanned(moment, state, setup, held)
    exit_ = exits.judge(moment)
    closes = exit_ and exit_["type"] == "graceful"
    session = moment.session | {"status": "closed"} if closes else moment.session
    seen: State = {"turn": notes | {"tec": session["tec"]}}
    seen["memory"] = with_session(state["memory"], turn["message"]["person"], session)
    if exit_ and exit_["type"] == "silent":
        return combine(seen, {"turn": ignore(exits.WHY[exit_["reason"]]) | {"exit": exit_}})
    if exit_ and exit_["type"] == "hard":
        return combine(seen, _hard_exit(state, exit_))
    if not exit_ and moment.may_dismiss and turn["score"] < (threshold := setup.persona.thresholds.respond):
        return combine(seen, {"turn": ignore(f"{too_low(turn['score'], threshold)} No exit follows.")})
    suggestion = notes["scan"]["exit_signal"]["suggested_message"] if exit_ and "scan" in notes else None
    return combine(seen, _plan(state, setup, held, exit_, suggestion))


def _scanned(moment: Moment, state: State, setup: Setup, held: Held) -> Asking[tuple[Moment, Turn]]:
    history = state["memory"]["history"]
    if not (setup.model and scan.is_due(moment, history) and (model := setup.model_for(held["message"]["person"]))):
        return moment, {}
    answer = yield from model.fill("scan", prompts.prompt(prompts.render("scan"), history, held, scan.SCAN_LINES), Scan)
    moment = replace(moment, session=moment.session | {"scanned_turn": moment.session["turns"]})
    if not answer.value:
        return moment, answer.notes | {"errors": [f"{answer.notes['errors'][0]}; the local reading stands"]}
    return scan.informed(moment, answer.value), answer.notes | {"scan": answer.value.model_dump()}


def _hard_exit(state: State, exit_: Exit) -> State:
    if state.get("inbox"):
        return holding.defer(state, "cooldown", state["turn"]["now"], "It reads the rest of the input first.")
    return {"turn": {"exit": exit_, "action": "end_session", "reason": exits.WHY[exit_["reason"]]}}


def _plan(state: State, setup: Setup, held: Held, exit_: Exit | None, suggestion: str | None) -> State:
    """Fix what the reply is and when it is due, and hold it if that is later."""
    turn, now = state["turn"], state["turn"]["now"]
    send_at = holding.due_time(held, turn["score"], setup.persona, now)
    plan = Plan(score=turn["score"], factors=turn["factors"], exit=exit_, suggestion=suggestion, send_at=send_at)
    if held["plan"]:
        reason = "It joins the reply that they are already waiting for."
    else:
        reason = "It is addressed." if holding.is_prompted(held) else f"The score {turn['score']:.2f} invites a reply."
    held = held | {"plan": plan}
    update: State = {"turn": _responding(exit_, reason) | {"held": held}}
    due = send_at if setup.waits else now
    return combine(update, holding.hold(state, held, "delay", due)) if due > now or state.get("inbox") else update


def _responding(exit_: Exit | None, reason: str) -> Turn:
    return {"action": "respond", "exit": exit_, "reason": exits.WHY[exit_["reason"]] if exit_ else reason}
