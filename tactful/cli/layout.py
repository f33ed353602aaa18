"""Text set under a heading."""

from rich.text import Text


def indented(text: Text) -> Text:
    """Unlike rich's padding, this leaves no trailing spaces in a pipe."""
    return Text("\n").join(Text("  ") + line if line else line for line in text.split(allow_blank=True))
