"""How often it speaks in real group logs, with no model."""

import re
from collections import Counter
from pathlib import Path
from typing import Literal

from benchmarks.chats import groups, on_corpora, seated
from tactful.persona import Persona
from tactful.replay import Row, replay
from tactful.setup import Setup

LOGS: tuple[tuple[str, Literal["train", "dev"]], ...] = (
    ("irc_ubuntu", "dev"),
    ("irc_ubuntu", "train"),
    ("llmafia", "dev"),
    ("llmafia", "train"),
)


def as_new_member(corpora: Path, name: str, split: Literal["train", "dev"], interests: list[str]) -> str:
    setup, counts = Setup.of(Persona(interests=interests), waits=True), Counter[str]()
    for events in groups(corpora, name, split):
        counts.update(row["sent"]["kind"] if row["sent"] else "silence" for _, row in replay(events, setup))
    texts, total = counts.total() - counts["silence"] - counts["reaction"], counts.total()
    return f"speaks on {texts} ({texts / total:.2%}) and reacts to {counts['reaction'] / total:.2%} of {total} messages"


def as_busiest_member(corpora: Path, name: str, split: Literal["train", "dev"]) -> str:
    """The member's own lines are left out once it is seated, or they would do the answering."""
    answered: list[bool] = []
    for log in groups(corpora, name, split):
        events, persona, member = seated(log, Persona())
        names_it = re.compile(rf"(?<!\w){re.escape(member)}(?!\w)", re.IGNORECASE)
        rows = replay([event for event in events if not event.is_by(persona)], Setup.of(persona, waits=True))
        answered += [_is_answered(row) for event, row in rows if "?" in event.text and names_it.search(event.text)]
    return f"answers {sum(answered)} of the {len(answered)} lines that hold its name and a question mark"


def _is_answered(row: Row) -> bool:
    return bool(row["sent"]) or (row["outcome"] or "").startswith("Answered")


def main(corpora: Path) -> None:
    for name, split in LOGS:
        print(f"{name} {split}, new member: {as_new_member(corpora, name, split, [])}")
        print(f"{name} {split}, with an interest: {as_new_member(corpora, name, split, ['technology', 'games'])}")
        print(f"{name} {split}, seated: {as_busiest_member(corpora, name, split)}")


if __name__ == "__main__":
    on_corpora(main)
