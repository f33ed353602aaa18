"""What the rest of the talk does to replies that nobody asked for."""

from collections.abc import Iterator

from tactful.rules.holding import MOVED_ON_LINES, drop, is_prompted
from tactful.state.memory import Heard, Held, Memory
from tactful.state.schema import State

ANSWER_SECONDS = 600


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
        elif held["lines_since"] + 1 >= MOVED_ON_LINES:
            yield drop(held, "The talk has moved on.")
        else:
            yield {"memory": {"held": {person: held | {"lines_since": held["lines_since"] + 1}}}}


def _asker_is_done(message: Heard) -> bool:
    signals = message["signals"]
    # A bare "thanks" before anyone has written is thanks in advance.
    closing = signals["farewell"] or (signals["solved"] and not signals["thanks"])
    return not signals["addressed"] and (
        signals["to_other"] or signals["crisis"] or (closing and not signals["question"])
    )


def _answers(message: Heard, reply_to: str | None, held: Held) -> bool:
    signals = message["signals"]
    return signals["addressee"] == held["message"]["person"] or any(line["id"] == reply_to for line in held["lines"])
