"""A replay's rows, packed as JSON for the page. `assets/transcript.js` unpacks them."""

import json
from collections.abc import Iterator
from datetime import datetime
from typing import Any, get_args

from tactful import prompts
from tactful.nodes import NODES
from tactful.persona import Persona
from tactful.replay import Row
from tactful.report.verdict import UNANSWERED, exit_of, local, silence_of, verdict_of, written_at
from tactful.state.decision import Voice
from tactful.state.event import Event

TEXT_CHARS = 10_000

_COMMON = ("action", "reason", "outcome", "path", "score", "factors", "error")
_RARE = ("tec", "scan", "voice", "debate", "llm_calls")
_UNREMARKABLE = ("named", "addressee", "words", "valence", "confidence")
_encoder = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))


class Transcript:
    """Most lines are decided alike, so what repeats is kept once, in a pool, and a line holds its number."""

    def __init__(self, persona: Persona) -> None:
        self._persona = persona
        self._lines: list[bytes] = []
        self._pool: dict[str, int] = {}
        self._places: dict[str, dict[str | None, int]] = {}
        """By chat and id, each message's place in `_lines`."""

    def add(self, event: Event, row: Row) -> None:
        places = self._places.setdefault(event.chat, {})
        line = (
            self._pooled({"chat": event.chat, "person": event.person, "author": event.author}),
            *_moment(written_at(event, row, self._persona)),
            event.text if len(event.text) <= TEXT_CHARS else f"{event.text[:TEXT_CHARS]}…",
            places.get(event.reply_to) if event.reply_to else None,
            self._pooled(self._decision(event, row)),
            self._particulars(row) or None,
        )
        if not event.reaction:
            places[event.id] = len(self._lines)
        self._lines.append(_inert(line).encode(errors="replace"))

    def pieces(self) -> Iterator[str]:
        """One JSON document, safe inside a script element."""
        facts = {
            "name": self._persona.name,
            "thresholds": self._persona.thresholds.model_dump(),
            "nodes": [node.__name__ for node in NODES],
            "voices": {voice: _manner(voice) for voice in get_args(Voice)},
        }
        yield f'{{"facts":{_inert(facts)},"pool":[{",".join(self._pool)}],"lines":['
        for index, line in enumerate(self._lines):
            yield f"{',' if index else ''}\n{line.decode()}"
        yield "]}"

    def _decision(self, event: Event, row: Row) -> dict[str, Any]:
        verdict = verdict_of(event, row)
        decision = {key: row[key] for key in _COMMON} | {
            "verdict": verdict,
            "exit": exit_of(row),
            "silence": silence_of(row, self._persona) if verdict in UNANSWERED else None,
            "signals": {key: seen for key, seen in (row["signals"] or {}).items() if seen and key not in _UNREMARKABLE},
            "emoji": event.reaction,
            "edited": event.edited or None,
        }
        return {key: value for key, value in decision.items() if value is not None}

    def _particulars(self, row: Row) -> dict[str, Any]:
        particulars = {key: row[key] for key in _RARE if row[key]}
        if row["llm_calls"]:
            particulars["tokens"] = sum(row["tokens"].values())
        if row["bids"]:
            particulars["bids"] = self._pooled(row["bids"])
        if row["brief"]:
            particulars["brief"] = [self._pooled(line) for line in row["brief"].split("\n")]
        if sent := row["sent"]:
            particulars["sent"] = (*_moment(local(sent["at"], self._persona)), sent["text"] or sent["emoji"])
        return particulars

    def _pooled(self, value: Any) -> int:
        return self._pool.setdefault(_inert(value), len(self._pool))


def _moment(at: datetime) -> tuple[int, int]:
    """Seconds since the epoch and the zone's offset in minutes, so that the reader's own zone plays no part."""
    offset = at.utcoffset()
    return int(at.timestamp()), int(offset.total_seconds() // 60) if offset else 0


def _manner(voice: Voice) -> str:
    return prompts.render("voices", voice=voice).removeprefix(f"{voice}: ")


def _inert(value: Any) -> str:
    """JSON with no "<", which alone can end a script element or open a comment in it."""
    return _encoder.encode(value).replace("<", "\\u003c")
