"""Members' text stays text in a terminal."""

from tactful.controls import CONTROLS


def printable(text: str) -> str:
    """`text` with nothing that could move the cursor, recolour the screen or reverse the line."""
    return CONTROLS.sub("\ufffd", text.replace("\r\n", "\n"))
