"""Members' text stays text in a terminal."""

import re

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """`text` with nothing that could move the cursor, recolour the screen or reverse the line."""
    return _CONTROLS.sub("\ufffd", text.replace("\r\n", "\n"))
