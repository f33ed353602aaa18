"""A replay as a table, printed as its rows become known."""

from datetime import datetime
from zoneinfo import ZoneInfo

from rich.console import Console
from rich.table import Table
from rich.text import Text

from tactful.cli import describe
from tactful.cli.terminal import printable
from tactful.persona import Persona
from tactful.replay import Row
from tactful.state.event import Event

MESSAGE_CHARS = 300
PAGE_ROWS = 50


class ReplayTable:
    """One table for each chat and day."""

    def __init__(self, console: Console, persona: Persona) -> None:
        self._console, self._persona = console, persona
        self._title = ""
        self._table = _blank(heading=True)

    def add(self, event: Event, row: Row) -> None:
        at = self._local(row["at"])
        if (title := f"{printable(event.chat)}, {at:%a %d %b %Y}") != self._title:
            self.flush()
            self._console.rule(Text(title), style="dim")
            self._title, self._table = title, _blank(heading=True)
        why = describe.why(row)
        if row["outcome"]:
            why.append(f"\n{row['outcome']}", style="italic")
        self._table.add_row(f"{at:%H:%M:%S}", _message(event), describe.action(row), why)
        if sent := row["sent"]:
            words = sent["text"] or sent["emoji"] or f"(a reply in the voice of the {row['voice'] or 'empath'})"
            said = Text(printable(f"↳ {self._persona.name}: {words}"))
            self._table.add_row(f"{self._local(sent['at']):%H:%M:%S}", said, sent["kind"], "", style="cyan")
        if self._table.row_count >= PAGE_ROWS:
            self.flush()

    def flush(self) -> None:
        if self._table.row_count:
            self._console.print(self._table)
        self._table = _blank(heading=False)

    def _local(self, at: str) -> datetime:
        return datetime.fromisoformat(at).astimezone(ZoneInfo(self._persona.timezone))


def _blank(heading: bool) -> Table:
    table = Table(box=None, expand=True, pad_edge=False, show_header=heading)
    table.add_column("time", width=8, style="dim")
    table.add_column("message", ratio=1, overflow="fold")
    table.add_column("action", width=11)
    table.add_column("why", ratio=1, overflow="fold")
    return table


def _message(event: Event) -> Text:
    words = f"(reacts {event.reaction})" if event.reaction else event.text or "(no text)"
    words = words if len(words) <= MESSAGE_CHARS else f"{words[:MESSAGE_CHARS]}…"
    return Text.assemble((printable(f"{event.author}: "), "bold"), printable(words))
