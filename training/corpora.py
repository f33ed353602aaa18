"""Reads the public corpora and the model-written examples."""

import json
from pathlib import Path
from typing import Any, Literal, NamedTuple

from tactful.errors import TactfulError

TRAINING_EXAMPLES = Path(__file__).parent / "examples"
KEPT_BACK_EXAMPLES = Path(__file__).parent.parent / "evals" / "examples"

CLOSING_TURNS = 4
"""The dialogues of itmo_persona_ru take up to so many turns to say goodbye."""

Row = dict[str, Any]


class Written(NamedTuple):
    """A model-written example."""

    text: str
    labels: frozenset[str]
    language: str


def load(corpora: Path, name: str, split: Literal["train", "dev"]) -> list[Row]:
    """The rows of `<corpora>/<name>/<split>.jsonl`."""
    path = corpora / name / f"{split}.jsonl"
    try:
        with path.open(encoding="utf-8-sig") as lines:
            return [_row(line, f"{path}:{number}") for number, line in enumerate(lines, 1) if line.strip()]
    except OSError as error:
        raise TactfulError(f"{path}: {error.strerror}; docs/reading.md lists the corpora") from None


def lines_of(rows: list[Row]) -> list[str]:
    """The text of every row, turn or message."""
    return [line["text"] for row in rows for line in row.get("messages") or row.get("turns") or [row]]


def written(name: str, folder: Path = TRAINING_EXAMPLES) -> list[Written]:
    """The examples in `<folder>/<language>/<name>.txt`, in every language.

    A line "[label other]" labels the lines below it, "[]" gives them no label, and "# " starts a comment.
    A line holds one example, or several with " | " between them.
    """
    examples: list[Written] = []
    for path in sorted(folder.glob(f"*/{name}.txt")):
        labels: frozenset[str] = frozenset()
        for line in map(str.strip, path.read_text(encoding="utf-8").splitlines()):
            if line.startswith("[") and line.endswith("]"):
                labels = frozenset(line[1:-1].split())
            elif line and not line.startswith("# "):
                examples += [Written(text, labels, path.parent.name) for text in line.split(" | ")]
    return examples


def _row(line: str, place: str) -> Row:
    try:
        row: Row = json.loads(line)
    except json.JSONDecodeError as error:
        raise TactfulError(f"{place}: not valid JSON: {error.msg}") from None
    return row
