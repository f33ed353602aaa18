"""From a finished turn to its decision."""

import logging

from tactful.persona import Persona
from tactful.rules.holding import wake_at
from tactful.rules.traits import traits
from tactful.state.decision import Decision
from tactful.state.event import iso
from tactful.state.schema import State, applied

log = logging.getLogger("tactful")


def conclude(state: State, update: State, persona: Persona, node: str) -> State:
    """The update of a pass's last `node`, with the decision added and logged."""
    decision = _decision(applied(state, update), persona, node)
    log.info("%s/%s: %s. %s", decision["chat"], decision["id"], decision["action"], decision["reason"])
    if decision["error"]:
        log.warning("%s/%s: %s", decision["chat"], decision["id"], decision["error"])
    if state["turn"].get("follows") and _weight(state["decision"]) > _weight(decision):
        decision = state["decision"] | {"wake_at": decision["wake_at"]}
    return {**update, "decision": decision}


def _weight(decision: Decision) -> tuple[bool, ...]:
    """Of the passes on one input, the caller gets the latest that matters most."""
    sent = decision["sent"]
    return bool(sent and not sent["emoji"]), bool(sent), bool(decision["error"]), not decision["resumed"]


def _decision(state: State, persona: Persona, node: str) -> Decision:
    turn, memory = state["turn"], state["memory"]
    message, exit_, wake = turn.get("message"), turn.get("exit"), wake_at(memory)
    plan = turn["held"]["plan"] if "held" in turn and turn["action"] == "respond" else None
    sent = turn.get("sent")
    return Decision(
        id=turn.get("id"),
        chat=memory["chat"],
        person=message["person"] if message else None,
        at=iso(turn["now"]),
        resumed=turn["kind"] == "wake",
        action=turn["action"],
        reason=turn["reason"],
        path=[*turn.get("path", []), node],
        score=turn.get("score"),
        factors=turn.get("factors"),
        signals=message["signals"] if message else None,
        tec=turn.get("tec"),
        scan=turn.get("scan"),
        exit=exit_,
        termination_triggered=exit_ is not None,
        bids=turn.get("bids"),
        voice=turn.get("voice"),
        debate=turn.get("debate"),
        brief=turn.get("brief"),
        send_at=iso(plan["send_at"]) if plan else sent["at"] if sent else None,
        wake_at=None if wake is None else iso(wake),
        sent=sent,
        dropped=turn.get("dropped", []),
        traits=traits(memory, persona, turn["now"]),
        llm_calls=turn.get("llm_calls", 0),
        tokens={"input": turn.get("input_tokens", 0), "output": turn.get("output_tokens", 0)},
        error="; ".join(turn.get("errors", [])) or None,
    )
