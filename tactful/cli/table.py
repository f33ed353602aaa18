"""A replay as a table. It is laid out here, since a Rich table is too slow for a long log."""

import textwrap
from functools import cache, lru_cache

from rich.cells import cell_len, chop_cells
from rich.console import Console
from rich.text import Text

from tactful.cli import describe
from tactful.cli.terminal import printable
from tactful.persona import Persona
from tactful.replay import Row
from tactful.report.verdict import local, written_at
from tactful.state.event import Event

MESSAGE_CHARS = 300
TIME_WIDTH, ACTION_WIDTH, LEAST_WORDS_WIDTH = 10, 13, 20
MARGIN = " " * (TIME_WIDTH + ACTION_WIDTH)
BULLET = "· "


class ReplayTable:
    """A line's time, action and text, the reasons under it, then what was sent. Each chat and day has a heading."""

    def __init__(self, persona: Persona) -> None:
        self._persona, self._console = persona, Console()
        self._width = max(self._console.width - len(MARGIN), LEAST_WORDS_WIDTH)
        self._title = ""
        self._codes = cache(self._codes_of)
        self._note = lru_cache(maxsize=4096)(self._note_of)

    def lines(self, event: Event, row: Row) -> str:
        at = written_at(event, row, self._persona)
        words = f"(reacts {event.reaction})" if event.reaction else event.text or "(no text)"
        words = words if len(words) <= MESSAGE_CHARS else f"{words[:MESSAGE_CHARS]}…"
        action = self._painted(row["action"].ljust(ACTION_WIDTH), describe.COLOURS[row["action"]])
        notes = [*describe.why(row).plain.split("\n"), row["outcome"]]
        return "".join(
            (
                self._heading(f"{event.chat}, {at:%a %d %b %Y}"),
                self._entry(f"{at:%H:%M:%S}", action, f"{event.author}: {words}", "none"),
                *map(self._note, filter(None, notes)),
                self._sent(event, row) if row["sent"] else "",
            )
        )

    def _heading(self, title: str) -> str:
        if title == self._title:
            return ""
        self._title = title
        rule = f"── {_flat(title)} "
        return self._painted(rule + "─" * (len(MARGIN) + self._width - cell_len(rule)), "bold") + "\n"

    def _sent(self, event: Event, row: Row) -> str:
        sent, at = row["sent"], local(row["sent"]["at"], self._persona)
        words = sent["text"] or sent["emoji"] or f"(answers {event.author} as the {row['voice'] or 'empath'})"
        day = "" if at.date() == written_at(event, row, self._persona).date() else f", on {at:%d %b}"
        kind = self._painted(f"↳ {sent['kind']}".ljust(ACTION_WIDTH), "cyan")
        return self._entry(f"{at:%H:%M:%S}", kind, f"{self._persona.name}{day}: {words}", "cyan")

    def _entry(self, time: str, action: str, words: str, style: str) -> str:
        body = f"\n{MARGIN}".join(self._painted(line, style) for line in _wrapped(words, self._width))
        return f"{self._painted(time.ljust(TIME_WIDTH), 'dim')}{action}{body}\n"

    def _note_of(self, note: str) -> str:
        lines = _wrapped(note, self._width - len(BULLET))
        marked = (f"{' ' * len(BULLET) if index else BULLET}{line}" for index, line in enumerate(lines))
        return "".join(f"{MARGIN}{self._painted(line, 'dim')}\n" for line in marked)

    def _painted(self, text: str, style: str) -> str:
        return text.join(self._codes(style))

    def _codes_of(self, style: str) -> list[str]:
        """What this console writes before and after text in a style: nothing, unless it is a terminal."""
        with self._console.capture() as capture:
            self._console.print(Text("|", style=style), end="")
        return capture.get().split("|")


def _flat(text: str) -> str:
    return printable(" ".join(text.split()))


def _wrapped(text: str, width: int) -> list[str]:
    if cell_len(text := _flat(text)) <= width:
        return [text]
    # `textwrap` counts characters, and an emoji or a Chinese character takes two cells.
    lines = textwrap.wrap(text, width, break_on_hyphens=False)
    return [part for line in lines for part in (chop_cells(line, width) if cell_len(line) > width else [line])]
