"""Real chats from the corpora, as events."""

import logging
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Literal

from tactful.errors import TactfulError
from tactful.logs import seat
from tactful.persona import Persona
from tactful.state.event import Event
from training.address_chats import from_log
from training.corpora import load

NOON = datetime(2026, 3, 2, 12, tzinfo=UTC)
TURN_SECONDS = 20


def groups(corpora: Path, name: str, split: Literal["train", "dev"] = "dev") -> Iterator[list[Event]]:
    """Group logs with no reply links, each from noon."""
    for log in load(corpora, name, split):
        yield [
            Event(
                id=str(index), chat=log["id"], author=said.author, text=said.text, at=NOON + timedelta(seconds=said.at)
            )
            for index, said in enumerate(from_log(log))
        ]


def seated(events: Sequence[Event], persona: Persona) -> tuple[Sequence[Event], Persona, str]:
    """The persona in the busiest member's place, and that member's name."""
    [(busiest, _)] = Counter(event.author for event in events).most_common(1)
    return *seat(events, persona, busiest), busiest


def dialogues(corpora: Path, name: str, persona: Persona) -> Iterator[list[Event]]:
    """Private dialogues, with the second speaker as the persona."""
    for dialogue in load(corpora, name, "dev"):
        yield [
            Event(
                id=str(index),
                chat=dialogue["id"],
                author="sam" if turn["role"] == "user" else persona.name,
                text=turn["text"],
                at=NOON + timedelta(seconds=TURN_SECONDS * index),
                private=True,
            )
            for index, turn in enumerate(dialogue["turns"])
        ]


def on_corpora(benchmark: Callable[[Path], None]) -> None:
    """Run a benchmark on the folder that the command line names."""
    logging.getLogger("tactful").setLevel(logging.ERROR)
    try:
        benchmark(Path(sys.argv[1] if sys.argv[1:] else "corpora"))
    except TactfulError as error:
        sys.exit(str(error))
