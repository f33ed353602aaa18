"""The brief: everything that a writer needs to know, as one prompt-ready string."""

from tactful import prompts
from tactful.persona import Persona
from tactful.rules.holding import is_prompted
from tactful.rules.people import session_of
from tactful.rules.sessions import is_suffering
from tactful.rules.voices import runners_up
from tactful.state.schema import State


def brief(state: State, persona: Persona) -> str:
    turn, memory = state["turn"], state["memory"]
    held = turn["held"]
    message, plan = held["message"], held["plan"]
    session = session_of(memory, message["person"]) if is_prompted(held) else None
    suffering = is_suffering(session) or message["signals"]["distress"]
    voice = turn.get("voice", "empath")
    is_latest = bool(memory["history"]) and memory["history"][-1]["id"] == message["id"]
    return prompts.render(
        "brief",
        persona=persona,
        private=memory["private"],
        author=message["author"],
        language=message["signals"]["language"],
        asked=None if is_latest else message["text"][: prompts.CONTEXT_CHARS],
        asks=held["asks"],
        voice=voice,
        colours=[] if suffering else runners_up(turn["bids"], voice),
        volition=session and session["volition"],
        crisis=session and session["crisis"],
        faint_sign=any(each["signals"]["crisis"] for each in (message, turn["message"])),
        suffering=suffering,
        exit=turn.get("exit"),
        suggestion=plan and plan["suggestion"],
        unprompted=not is_prompted(held),
    )
