"""What the rest of the talk does to replies that nobody asked for."""

from collections.abc import Iterator

from tactful.reading.answers import seems_to_answer
from tactful.rules.holding import drop, is_prompted
from tactful.state.memory import Heard, Held, Memory
from tactful.state.schema import State

# A question stays open for longer than a remark stays worth picking up.
QUESTION_LINES, REMARK_LINES = 5, 2
UNLINKED_ANSWER_LINES = 2


def overtaken(memory: Memory, message: Heard, reply_to: str | None) -> Iterator[State]:
    """Drop the unprompted replies that this message makes needless, and age the others."""
    for person, held in memory["held"].items():
        if is_prompted(held):
            continue
        if person == message["person"]:
            if _asker_is_done(message):
                yield drop(held, "They no longer need an answer.")
        elif _answers(message, reply_to, held):
            yield drop(held, "A member has answered.")
        elif held["lines_since"] + 1 >= (QUESTION_LINES if held["asks"] else REMARK_LINES):
            yield drop(held, "The talk has moved on.")
        else:
            yield {"memory": {"held": {person: held | {"lines_since": held["lines_since"] + 1}}}}


def _asker_is_done(message: Heard) -> bool:
    signals = message["signals"]
    # A bare "thanks" before anyone has written is thanks in advance.
    closing = (signals["farewell"] or (signals["solved"] and not signals["thanks"])) and not signals["question"]
    return not signals["addressed"] and (closing or signals["to_other"] or signals["crisis"])


def _answers(message: Heard, reply_to: str | None, held: Held) -> bool:
    signals = message["signals"]
    if signals["addressee"] == held["message"]["person"] or any(line["id"] == reply_to for line in held["lines"]):
        return True
    # Advice ("try the other door") reads as a request, so only a question mark rules a line out.
    elsewhere = signals["addressed"] or signals["to_other"] or signals["greeting"] or "?" in message["text"]
    in_time = held["lines_since"] < UNLINKED_ANSWER_LINES
    return in_time and not elsewhere and seems_to_answer(held["message"]["text"], message["text"])
