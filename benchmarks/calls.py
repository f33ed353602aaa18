"""Model calls and prompt tokens on real chats, counted at a local mock server."""

import json
import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

from tokenizers import Tokenizer

from benchmarks.chats import dialogues, groups, on_corpora, seated
from tactful.model import Model
from tactful.model.named import named_model
from tactful.persona import Persona
from tactful.replay import replay
from tactful.rules.scan import SCAN_LINES
from tactful.setup import Setup
from tactful.state.event import Event
from tests.support.model import purpose_of
from tests.support.server import MockServer

TOKENIZER = "HuggingFaceTB/SmolLM2-135M-Instruct"
PLAIN_PIPELINE_CALLS = 2.2
# As lean as a judge can be: published ones take 326 tokens or more before the history.
JUDGE = """You are Mira, a member of a group chat. Decide whether to answer the last message.
Answer if it is addressed to you, continues your conversation, or asks something that you can really help with.
Stay silent if it is meant for someone else, is small talk, has been answered, or you were asked to stop.
Reply with one word: RESPOND, IGNORE or STOP."""


class Bill(NamedTuple):
    calls: Counter[str]
    tokens: Counter[str]


class Meter:
    def __init__(self, server: MockServer) -> None:
        with patch.dict(os.environ, {"OPENAI_BASE_URL": server.url, "OPENAI_API_KEY": "none"}):
            model = named_model("mock")
        assert model
        self.model: Model = model
        self.fixed_scan_tokens = 0
        self._server, self._tokenizer = server, Tokenizer.from_pretrained(TOKENIZER).compile()

    def bill(self) -> Bill:
        """What has reached the server since the last bill, by purpose. Schemas count as prompt."""
        bill = Bill(Counter(), Counter())
        for request in self._server.requests:
            instructions, chat = (message["content"] for message in request["messages"])
            purpose = purpose_of(instructions).replace("offer", "reply")
            fixed = self._count(instructions) + self._count(_schema(request))
            bill.calls[purpose] += 1
            bill.tokens[purpose] += fixed + self._count(chat)
            if purpose == "scan":
                self.fixed_scan_tokens = fixed
        self._server.requests.clear()
        return bill

    def _count(self, text: str) -> int:
        return len(self._tokenizer.encode(text).ids)


def _schema(request: dict[str, Any]) -> str:
    return json.dumps(request["response_format"], separators=(",", ":")) if "response_format" in request else ""


def _judge_every_message(meter: Meter, events: Sequence[Event], persona: Persona) -> int:
    lines = [f"{event.author}: {event.text}" for event in events]
    judged = [index for index, event in enumerate(events) if not event.is_by(persona)]
    for index in judged:
        meter.model.chat.invoke([("system", JUDGE), ("user", "\n".join(lines[: index + 1][-SCAN_LINES:]))])
    return len(judged)


def in_groups(meter: Meter, corpora: Path, label: str, persona: Persona, seat: bool) -> None:
    chats = [seated(events, persona)[:2] if seat else (events, persona) for events in groups(corpora, "irc_ubuntu")]
    wasted = 0
    for events, who in chats:
        for _, row in replay(events, Setup.of(who, meter.model, waits=True)):
            wasted += (
                row["llm_calls"] * (row["action"] != "respond" and not row["signals"]["addressed"])
                if row["signals"]
                else 0
            )
    ours = meter.bill()
    per_1000 = 1000 / sum(_judge_every_message(meter, events, who) for events, who in chats)
    judge = meter.bill()
    for name, mine, theirs in zip(("calls", "prompt tokens"), ours, judge, strict=True):
        baseline = theirs.total() + mine["reply"]
        figures = f"{mine.total() * per_1000:,.0f} against {baseline * per_1000:,.0f}"
        print(f"irc_ubuntu, {label}: {name} per 1,000 messages: {figures} ({baseline / mine.total():.1f}x fewer)")
    print(f"irc_ubuntu, {label}: calls for unaddressed messages that it ignored, deferred or reacted to: {wasted}")


def in_private(meter: Meter, corpora: Path, name: str, persona: Persona) -> None:
    """In shadow, so that each message follows the real previous turn and not the mock's."""
    setup, messages = Setup.of(persona, meter.model, waits=True, shadow=True), 0
    for events in dialogues(corpora, name, persona):
        messages += sum(not row["own"] for _, row in replay(events, setup))
    calls = meter.bill().calls
    parts = ", ".join(f"{purpose} {count / messages:.3f}" for purpose, count in calls.most_common())
    print(f"{name}: calls per private message: {calls.total() / messages:.2f} against {PLAIN_PIPELINE_CALLS} ({parts})")


def main(corpora: Path) -> None:
    with MockServer() as server:
        meter = Meter(server)
        in_groups(meter, corpora, "new member", Persona(name="Mira", interests=["technology"]), seat=False)
        in_groups(meter, corpora, "seated", Persona(name="Mira", interests=["technology"]), seat=True)
        in_private(meter, corpora, "sgd", Persona(name="Mira", role="assistant"))
        in_private(meter, corpora, "itmo_persona_ru", Persona(name="Mira", role="companion"))
        print(f"fixed text of the scan, schema included: {meter.fixed_scan_tokens} tokens")


if __name__ == "__main__":
    on_corpora(main)
