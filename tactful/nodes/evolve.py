"""Settle the turn: what is no longer owed, and what the persona learns from it."""

from collections.abc import Iterator

from tactful.persona import Persona
from tactful.rules import holding, people
from tactful.rules.outcome import conclude
from tactful.rules.restraint import volunteered_lately
from tactful.rules.score import too_low
from tactful.rules.traits import moved
from tactful.setup import Setup
from tactful.state.memory import Memory, without
from tactful.state.schema import State, applied, combine
from tactful.state.turn import Turn, ignore


def evolve(state: State, setup: Setup) -> State:
    update: State = {"turn": _verdict(state["turn"], setup.persona)}
    for step in (_settle, _learn):
        update = combine(update, step(applied(state, update), setup))
    return conclude(state, update, setup.persona, "evolve")


def _verdict(turn: Turn, persona: Persona) -> Turn:
    """A turn that came straight from `importance` has none yet."""
    if "action" in turn:
        return {}
    return ignore(turn.get("restraint") or too_low(turn["score"], persona.thresholds.react))


def _spoke(turn: Turn) -> bool:
    return "sent" in turn and turn["sent"]["kind"] != "reaction"


def _settle(state: State, setup: Setup) -> State:
    turn, memory = state["turn"], state["memory"]
    if "held" not in turn or turn.get("waits"):
        return {}
    if not _spoke(turn):
        return holding.drop(turn["held"], turn["reason"])
    message = turn["held"]["message"]
    change: Memory = {"held": without(message["person"])}
    if (exit_ := turn.get("exit")) and (session := people.session_of(memory, message["person"])):
        said = sorted({*session["said"], exit_["reason"]})
        change |= people.with_session(memory, message["person"], session | {"said": said})
    if message["bot"] and not setup.shadow:
        change["bot_replies"] = memory["bot_replies"] + 1
    if not message["signals"]["addressed"] and not setup.shadow:
        change["volunteered"] = [*volunteered_lately(memory, turn["now"]), turn["now"]]
    return {"memory": change}


def _learn(state: State, setup: Setup) -> State:
    turn, memory, persona = state["turn"], state["memory"], setup.persona
    if persona.locked:
        return {}
    change: Memory = {}
    if experiences := list(_experiences(turn, persona)):
        change["drift"] = moved(memory["drift"], experiences, persona, turn["now"])
    if turn["kind"] == "message" and (signals := turn["message"]["signals"])["addressed"] and not turn["banned"]:
        key = turn["message"]["person"]
        change["people"] = {key: people.warmed(memory["people"][key], signals)}
    return {"memory": change} if change else {}


def _experiences(turn: Turn, persona: Persona) -> Iterator[str]:
    if turn.get("praised"):
        yield "praised"
    elif _spoke(turn):
        yield "responded"
        if turn["held"]["message"]["signals"]["tone"] == "argumentative":
            yield "argued"
    elif turn["action"] == "ignore" and _scored_low(turn, persona) and not turn["message"]["signals"]["to_other"]:
        yield "ignored"


def _scored_low(turn: Turn, persona: Persona) -> bool:
    return "score" in turn and turn["score"] < persona.thresholds.react
