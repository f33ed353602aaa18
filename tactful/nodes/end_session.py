"""A hard exit: one fixed notice, no model call, and a pause for that person alone."""

from tactful.rules.holding import drop
from tactful.rules.outcome import conclude
from tactful.rules.people import warmed
from tactful.rules.speaking import say
from tactful.setup import Setup
from tactful.speech.lines import fixed_line
from tactful.state.schema import State, combine


def end_session(state: State, setup: Setup) -> State:
    turn, memory, persona = state["turn"], state["memory"], setup.persona
    key, signals, exit_ = turn["message"]["person"], turn["message"]["signals"], turn["exit"]
    assert exit_, "only a hard exit leads here"
    notice = say(state, setup, "notice", fixed_line(persona, exit_["reason"], signals["language"]))
    person = memory["people"][key]
    if turn["kind"] == "message" and not persona.locked:
        person = warmed(person, signals)
    paused = person | {"session": None, "paused_until": turn["now"] + persona.pause_minutes * 60}
    update = combine(notice, {"memory": {"people": {key: paused}}})
    if held := memory["held"].get(key):
        update = combine(update, drop(held, "The session ended with a hard exit."))
    return conclude(state, update, persona, "end_session")
