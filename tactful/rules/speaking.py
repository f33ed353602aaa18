"""What goes out, and what the persona's own speech changes."""

from uuid import NAMESPACE_OID, uuid5

from langchain_core.messages import AIMessage

from tactful.rules.people import session_of, with_session
from tactful.setup import Setup
from tactful.state.decision import Sent, SentKind
from tactful.state.event import iso
from tactful.state.history import LINE_CHARS, OWN, Line
from tactful.state.intake import SENT_ID_PREFIX
from tactful.state.memory import Heard, Memory
from tactful.state.schema import State, combine
from tactful.state.turn import Turn

QUESTION_MARKS = "?？؟"


def send(state: State, kind: SentKind, *, text: str | None = None, emoji: str | None = None) -> Sent:
    turn = state["turn"]
    answered = _answered(turn)["id"]
    id_ = uuid5(NAMESPACE_OID, ascii((state["memory"]["chat"], answered, turn["now"], kind)))
    return Sent(id=f"{SENT_ID_PREFIX}{id_}", kind=kind, at=iso(turn["now"]), text=text, emoji=emoji, reply_to=answered)


def say(state: State, setup: Setup, kind: SentKind, text: str | None) -> State:
    """Post a text (or a brief for the host to write from), and remember it as the persona's speech."""
    turn, memory = state["turn"], state["memory"]
    sent = send(state, kind, text=text)
    update: State = {"turn": {"sent": sent}}
    if text:
        update["messages"] = [AIMessage(text, id=sent["id"])]
    if setup.shadow:
        return update
    message = _answered(turn)
    line = own_line(sent["id"], setup.persona.name, text or "", turn["now"], message["person"])
    line |= {"draft": True, "unprompted": not message["signals"]["addressed"]}
    return combine(update, {"memory": spoke(memory, line)})


def _answered(turn: Turn) -> Heard:
    return turn["held"]["message"] if "held" in turn else turn["message"]


def own_line(id_: str, author: str, text: str, at: float, to: str | None) -> Line:
    line = Line(id=id_, person=OWN, author=author, text=text[:LINE_CHARS], at=at)
    line["asks"] = any(mark in text for mark in QUESTION_MARKS)
    if to:
        line["to"] = to
    return line


def spoke(memory: Memory, line: Line) -> Memory:
    """The change that a line of the persona's makes: it starts the cooldown and keeps the session alive."""
    change: Memory = {"history": [line], "seen": [line["id"]], "own_ids": [line["id"]], "spoke_at": line["at"]}
    if "to" in line and not line.get("unprompted") and (session := session_of(memory, line["to"])):
        change |= with_session(memory, line["to"], session | {"last_at": line["at"]})
    return change
