"""Promises that hold over random conversations."""

import json
import random
from itertools import pairwise

import pytest

from tactful.loop import decide
from tactful.rules.holding import MAX_HELD
from tactful.setup import Setup
from tests.support.model import REPLY, ScriptedModel
from tests.support.talk import events, group, mira, texts

SAYINGS = [
    *("where do we park?", "как продлить визу?", "Does anyone know a good chess club?", "tell me about Oslo"),
    *("ok", "ага", "thanks", "bye", "спасибо, пока", "you too", "it works now", "never mind", "", "👍"),
    *("I passed my exam!!!", "the bus is late", "you're wrong, that's nonsense", "you are an idiot", "@bob see you"),
    *("I feel miserable and hopeless", "be quiet for ten minutes", "明天几点见面？"),
]
PERSONAS = [
    {"interests": ["chess"]},
    {"role": "assistant", "max_turns": 8},
    {"role": "companion", "user_timezone": "Pacific/Honolulu"},
    {"role": "coach", "active_hours": "12:10-12:50", "strict_hours": True},
    {"active_hours": "11:00-12:20, 13:00-14:00", "delay_seconds": [0, 0.3]},
]
LISTED_REASONS = (
    *("withdrew", "hard exit", "own message has answered", "crisis took its place", "paused", "is under 0."),
    *("asked to be quiet", "answered bots", "model failed"),
)


def conversation(seed):
    dice, now, lines = random.Random(seed), 0, []
    private = seed % 4 == 0
    for _ in range(40):
        now += dice.choice([0, 0.1, 1, 3, 10, 29, 30, 45, 120, 700, -20])
        text = "I want to kill myself" if dice.random() < 0.01 else dice.choice(SAYINGS)
        author = "ann" if private else dice.choice(["ann", "ann", "bob", "cal", "robo"])
        lines.append((now, author, dice.choice(["", "@mira_bot "]) + text, {"bot": author == "robo"}))
    flaky = [dice.choice([REPLY, REPLY, RuntimeError()]) for _ in range(20)] + [REPLY]
    model = ScriptedModel(script={"reply": flaky}) if seed % 3 == 0 else None
    return private, group(*lines, private=private, model=model, **PERSONAS[seed % len(PERSONAS)])


@pytest.fixture(scope="module", params=[*range(60), 174, 298, 642])
def talk(request):
    return conversation(request.param)


def test_never_two_texts_within_30_seconds_in_a_group(talk):
    private, rows = talk
    for earlier, later in pairwise(sorted(texts(rows), key=lambda row: (row.sent_at, row["signals"]["crisis"]))):
        assert private or later["signals"]["crisis"] or round(later.sent_at - earlier.sent_at, 3) >= 30


def test_no_text_to_a_pleasantry_after_a_goodbye(talk):
    said_goodbye = {}
    for row in talk[1]:
        if not row["signals"]["addressed"]:
            continue
        if not row["signals"]["pleasantry"] or row["signals"]["question"]:
            said_goodbye.pop(row["author"], None)
        elif row["author"] in said_goodbye and row.arrived - said_goodbye[row["author"]] < 3600:
            assert row.kind is None or row.arrived < said_goodbye[row["author"]]
        if row.kind == "farewell":
            said_goodbye[row["author"]] = row.sent_at


def test_every_question_to_it_is_answered_or_dropped_for_a_listed_reason(talk):
    rows = talk[1]
    for row in rows:
        if row["signals"]["addressed"] and row["signals"]["question"] and not row.kind:
            if (row["outcome"] or "").startswith("Answered together"):
                assert any(other["author"] == row["author"] and other.sent_at >= row.arrived for other in texts(rows))
            else:
                assert any(reason in (row["outcome"] or row["reason"]) for reason in LISTED_REASONS)


def test_the_state_stays_bounded_json_and_keeps_whoever_is_paused():
    setup, memory = Setup.of(mira(active_hours="11:00-12:01"), waits=True), None
    lines = [(0, "rex", "@mira_bot you are an idiot")] * 3
    lines += [(100 + i, f"p{i}", f"@mira_bot what is {i}? " * (1 + 300 * (i % 50 == 0))) for i in range(500)]
    for event in events(lines):
        memory = decide(setup, memory, event).memory
    assert (len(memory["history"]), len(memory["seen"]), len(memory["held"])) == (40, 200, MAX_HELD)
    assert len(memory["people"]) <= MAX_HELD + 2
    assert memory["people"]["rex"]["paused_until"] > memory["clock"]
    assert json.loads(json.dumps(memory)) == memory
