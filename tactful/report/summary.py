"""A replay's counts. The terminal and the page both show these."""

from collections import Counter
from datetime import datetime

from tactful.persona import Persona
from tactful.replay import Row
from tactful.report.cost import Cost, Estimate
from tactful.report.verdict import (
    SPOKEN,
    UNANSWERED,
    UNJUDGED,
    Verdict,
    exit_of,
    local,
    silence_of,
    verdict_of,
    written_at,
)
from tactful.state.event import Event

HOURS = 24


class Summary:
    def __init__(self, persona: Persona, model: str | None = None) -> None:
        self.persona, self.model = persona, model
        self.verdicts: Counter[Verdict] = Counter()
        self.silences: Counter[str] = Counter()
        self.exits: Counter[str] = Counter()
        self.errors: Counter[str] = Counter()
        self.chats: set[str] = set()
        self.people: set[str] = set()
        self.span: tuple[datetime, datetime] | None = None
        self.unprompted = 0
        self.asked = 0
        """Questions addressed to it."""
        self.answered = 0
        self.written_by_hour = [0] * HOURS
        self.spoken_by_hour = [0] * HOURS
        self._spent = Cost()
        self._estimate = Estimate(persona)

    def add(self, event: Event, row: Row) -> None:
        verdict, at = verdict_of(event, row), written_at(event, row, self.persona)
        self.verdicts[verdict] += 1
        self.chats.add(event.chat)
        self.span = (min(self.span[0], at), max(self.span[1], at)) if self.span else (at, at)
        self._spent.add(row["tokens"]["input"], row["tokens"]["output"], row["llm_calls"])
        self._estimate.add(event, row, verdict)
        if verdict not in UNJUDGED:
            self.people.add(event.person)
            self.written_by_hour[at.hour] += 1
            self._add_judgement(row, verdict)

    def _add_judgement(self, row: Row, verdict: Verdict) -> None:
        signals = row["signals"]
        if verdict in SPOKEN:
            self.spoken_by_hour[local(row["sent"]["at"], self.persona).hour] += 1
            self.unprompted += not signals["addressed"]
        if verdict in UNANSWERED:
            self.silences[silence_of(row, self.persona)] += 1
        if signals["addressed"] and signals["question"]:
            self.asked += 1
            self.answered += verdict in (*SPOKEN, "covered")
        if exit_ := exit_of(row):
            self.exits[exit_["type"]] += 1
        if row["error"]:
            self.errors[row["error"]] += 1

    @property
    def messages(self) -> int:
        """Members' messages: all that it had to judge."""
        return sum(self.written_by_hour)

    @property
    def spoken(self) -> int:
        return sum(self.spoken_by_hour)

    @property
    def silent(self) -> int:
        return self.silences.total()

    @property
    def cost(self) -> Cost:
        """As the model reported it, or an estimate if none is named."""
        return self._spent if self.model else self._estimate.tactful

    @property
    def rival_cost(self) -> Cost:
        """An estimate for a bot that asks a model about every message."""
        return self._estimate.rival
