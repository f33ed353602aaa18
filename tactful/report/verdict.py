"""What finally came of a line, and when it was written."""

from datetime import datetime
from typing import Literal, cast
from zoneinfo import ZoneInfo

from tactful.persona import Persona
from tactful.replay import Row
from tactful.rules.own_speech import ANSWERED_ITSELF
from tactful.rules.score import too_low
from tactful.state.decision import Exit, SentKind
from tactful.state.event import Event, seconds

Verdict = SentKind | Literal["covered", "dropped", "silent", "own", "noted"]
"""What it sent; or that another line's answer `covered` this one, that a planned reply was `dropped`, or that it stayed
`silent`. Its `own` lines, and the reactions, edits and duplicates that it only `noted`, are not members' messages."""

SPOKEN: tuple[Verdict, ...] = ("reply", "farewell", "notice")
UNANSWERED: tuple[Verdict, ...] = ("dropped", "silent")
UNJUDGED: tuple[Verdict, ...] = ("own", "noted")

_NO_REPLY = "No reply. "
_HELD_DOWN_BY = {
    "to_other": "It was meant for another member.",
    "argumentative": "It stays out of arguments.",
    "recent_reply": "It had spoken there lately.",
}


def verdict_of(event: Event, row: Row) -> Verdict:
    if row["sent"]:
        return cast(SentKind, row["sent"]["kind"])
    if "constraints" not in row["path"]:
        return "own" if row["own"] and not (event.reaction or event.edited) else "noted"
    if not (outcome := row["outcome"]):
        return "silent"
    if not outcome.startswith(_NO_REPLY) or ANSWERED_ITSELF in outcome:
        return "covered"
    return "dropped" if row["send_at"] else "silent"


def exit_of(row: Row) -> Exit | None:
    """The exit that was really made: not a goodbye that was planned and then dropped."""
    exit_: Exit | None = row["exit"]
    return exit_ if exit_ and (row["sent"] or exit_["type"] == "silent") else None


def silence_of(row: Row, persona: Persona) -> str:
    """Why an unanswered line got nothing. Low scores are grouped by the factor that weighed most against them."""
    reason: str = (row["outcome"] or row["reason"]).removeprefix(_NO_REPLY)
    thresholds = (persona.thresholds.react, persona.thresholds.respond)
    if row["score"] is None or not any(too_low(row["score"], threshold) in reason for threshold in thresholds):
        return reason
    heaviest = min(row["factors"], key=row["factors"].get)
    return _HELD_DOWN_BY.get(heaviest, "It scored too low.")


def written_at(event: Event, row: Row, persona: Persona) -> datetime:
    """In the persona's zone. The row's own time is the simulated clock's, which never runs backwards."""
    if event.at is None:
        return local(row["at"], persona)
    return datetime.fromtimestamp(seconds(event.at, persona.timezone), ZoneInfo(persona.timezone))


def local(at: str, persona: Persona) -> datetime:
    return datetime.fromisoformat(at).astimezone(ZoneInfo(persona.timezone))
