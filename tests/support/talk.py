"""Tell a conversation, and see what a member of the chat would see."""

from datetime import datetime, timedelta

from tactful.persona import Persona
from tactful.replay import replay
from tactful.setup import Setup
from tactful.state.event import Event

NOON = datetime.fromisoformat("2026-03-02T12:00:00+00:00")


def mira(**keys):
    return Persona.of({"name": "Mira", "aliases": ["Мира", "mira_bot"]} | keys)


def events(lines, start=NOON, private=False):
    """A line is (seconds, author, text), and optionally a dict of other log fields. Its id is its index."""
    start = datetime.fromisoformat(start) if isinstance(start, str) else start
    return [
        Event.of(
            {"id": i, "author": by, "text": text, "at": start + timedelta(seconds=t), "private": private} | dict(*more)
        )
        for i, (t, by, text, *more) in enumerate(lines)
    ]


class Line(dict):
    """A row, with short ways to say what the chat saw."""

    def __init__(self, row, start):
        super().__init__(row)
        sent, exit_ = row["sent"], row["exit"]
        self.action = row["action"]
        self.arrived = (datetime.fromisoformat(row["at"]) - start).total_seconds()
        self.exit = exit_ and f"{exit_['type']}:{exit_['reason']}"
        self.kind = sent and sent["kind"]
        self.text = sent and sent["text"]
        self.sent_at = sent and (datetime.fromisoformat(sent["at"]) - start).total_seconds()


def group(*lines, start=NOON, private=False, model=None, shadow=False, **persona):
    start = datetime.fromisoformat(start) if isinstance(start, str) else start
    setup = Setup.of(mira(**persona), model, waits=True, shadow=shadow)
    return [Line(row, start) for _, row in replay(events(lines, start, private), setup)]


def private(*texts, gap=60, role="assistant", **options):
    """One person's messages, `gap` seconds apart."""
    return group(*((i * gap, "sam", text) for i, text in enumerate(texts)), private=True, role=role, **options)


def texts(rows):
    return [row for row in rows if row.kind not in (None, "reaction")]
