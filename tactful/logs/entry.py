"""What the reader of each format produces."""

from typing import Any, NamedTuple


class Entry(NamedTuple):
    """A message or reaction, not yet checked. `fields` has the keys of an `Event`, with `at` as it was written."""

    place: str
    """Where a person would find it, such as "line 7"."""
    number: int
    """Its id, if it has none of its own."""
    fields: dict[str, Any]


def join_text(text: Any) -> Any:
    """Text that came as a list of pieces, each a string or an entity with its own `text`, as one string."""
    if not isinstance(text, list):
        return text
    pieces = [piece.get("text") if isinstance(piece, dict) else piece for piece in text]
    return "".join(map(str, pieces)) if all(isinstance(piece, str | int) for piece in pieces) else text
