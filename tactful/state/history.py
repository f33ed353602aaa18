"""The recent messages of a chat, as remembered."""

from typing import NotRequired

from typing_extensions import TypedDict

HISTORY_LINES = 40
LINE_CHARS = 4096
OWN = "@self"
"""The `person` of the persona's own lines."""


class Line(TypedDict):
    id: str
    person: str
    """The writer's key, or `OWN`."""
    author: str
    text: str
    """Clipped to `LINE_CHARS`. Empty for a sticker, for banned text, and for a reply that no model wrote."""
    at: float
    """Seconds since the epoch."""
    to: NotRequired[str]
    """The key of the person it was meant for, or `OWN`, where known."""
    asks: NotRequired[bool]
    """It holds a question."""
    unprompted: NotRequired[bool]
    """An own line that nobody asked for."""
    draft: NotRequired[bool]
    """An own line whose echo, with the platform's id or the host's wording, has not come back."""
