"""Runs a chat's events and wake-ups through the graph, and gathers what must be stored together."""

import logging
import traceback
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path

import orjson

from tactful.loop import Outcome, adecide, decide
from tactful.runner import outbox, records
from tactful.runner.chat import Chat, Spent
from tactful.runner.indicator import indicating
from tactful.runner.records import Record
from tactful.runner.sending import Typing
from tactful.runner.tables import Tables, day_of
from tactful.setup import Setup
from tactful.state.decision import Decision
from tactful.state.event import Event

REST_SECONDS = 60
LATE_SECONDS = 60
CATCH_UP_SECONDS = 3
"""After downtime a platform hands over its backlog one message at a time. A wake-up in the middle of it would answer
a question that the next line withdraws, and would set the chat's clock so that the rest seemed new."""

log = logging.getLogger("tactful")


@dataclass
class Turns:
    """One or more turns of a chat that are not yet stored."""

    chat: Chat
    setup: Setup
    typing: Typing | None
    now: float
    decisions: list[Decision] = field(default_factory=list)
    _consumed: list[int] = field(default_factory=list)
    _records: list[Record] = field(default_factory=list)
    _spent: dict[str, Spent] = field(default_factory=dict)

    @property
    def pressing(self) -> bool:
        """Something must go out, or has been paid for: store it before taking another turn."""
        return any(decision["sent"] or decision["llm_calls"] for decision in self.decisions[-1:])

    async def take(self, number: int, event: Event) -> None:
        self._consumed.append(number)
        written_at = event.at.timestamp() if event.at else self.now
        if self.now - written_at > LATE_SECONDS:
            self.chat = replace(self.chat, rests_until=self.now + CATCH_UP_SECONDS)
        try:
            self._add(await self._decide(event), written_at)
        except Exception as error:
            # It would fail again, and the rest of the chat would wait behind it for ever.
            self._failed(error, event.id, event.person)

    async def wake(self) -> None:
        try:
            self._add(await self._decide(self.now), self.now)
        except Exception as error:
            self._failed(error, None, None)
            self.chat = replace(self.chat, rests_until=self.now + REST_SECONDS)

    def store(self, tables: Tables) -> None:
        tables.save(self.chat, self._records)
        tables.consume(self._consumed)
        tables.spend(day_of(self.now), self._spent)

    async def _decide(self, cause: Event | float) -> Outcome:
        if not (model := self.setup.model):
            return decide(self.setup, self.chat.memory, cause)  # Nothing can block, and this is the quicker call.
        with indicating(model, self.typing, self.chat.name) if self.typing else nullcontext(model) as model:
            return await adecide(replace(self.setup, model=model), self.chat.memory, cause)

    def _add(self, outcome: Outcome, caused_at: float) -> None:
        decision, tokens = outcome.decision, outcome.decision["tokens"]
        if decision["llm_calls"]:
            orjson.dumps(outcome.memory)  # A model can write half a surrogate pair, which no database would take.
        spent = Spent(decision["llm_calls"], tokens["input"], tokens["output"])
        chat = replace(self.chat, memory=outcome.memory, spent=self.chat.spent.plus(spent))
        self.chat = outbox.packed(chat, decision, caused_at)
        self.decisions.append(decision)
        self._records.append(records.of_decision(decision))
        if spent.calls and (person := decision["person"]):
            self._spent[person] = self._spent.get(person, Spent()).plus(spent)

    def _failed(self, error: Exception, message_id: str | None, person: str | None) -> None:
        log.error("%s/%s: the turn failed: %s", self.chat.name, message_id, located(error))
        self._records.append(records.of_failure(message_id, person, f"The turn failed: {located(error)}.", self.now))


def located(error: BaseException) -> str:
    """An error's kind and place. Its own words could quote the chat or a token."""
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} at {Path(frame.filename).name}:{frame.lineno}"
