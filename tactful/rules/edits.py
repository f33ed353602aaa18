"""An edit changes what is remembered and what will be answered, but earns no second answer."""

from tactful.rules.people import session_of
from tactful.state.history import OWN, Line
from tactful.state.memory import Heard, Memory


def is_new_message(edit: Heard, memory: Memory) -> bool:
    """Only if it adds the address, or a crisis."""
    old = next((line for line in memory["history"] if line["id"] == edit["id"]), None)
    signals, session = edit["signals"], session_of(memory, edit["person"])
    new_crisis = signals["crisis"] and not (session and session["crisis"])
    return new_crisis or (old is not None and old.get("to") != OWN and signals["named"])


def rewrite(edit: Heard, memory: Memory) -> Memory:
    def rewritten(line: Line) -> Line:
        return line | {"text": edit["text"]} if line["id"] == edit["id"] else line

    change: Memory = {"history": [rewritten(line) for line in memory["history"] if line["id"] == edit["id"]]}
    if held := memory["held"].get(edit["person"]):
        message = held["message"] | {"text": edit["text"]} if held["message"]["id"] == edit["id"] else held["message"]
        change["held"] = {edit["person"]: held | {"message": message, "lines": [*map(rewritten, held["lines"])]}}
    return change
