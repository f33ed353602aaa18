"""Constraints, active hours and the cooldown."""

import pytest

from tests.support.model import ScriptedModel
from tests.support.talk import group, private, texts

ASK = "@mira_bot where do we park?"
DAYTIME = {"timezone": "Europe/Berlin", "active_hours": "09:00-23:00"}
NIGHT = "2026-03-02T03:00:00+01:00"
UNTIL_NINE = 6 * 3600


@pytest.mark.parametrize(("autonomy", "action"), [(0.09, "ignore"), (0.1, "respond")])
def test_autonomy_under_a_tenth_is_silence(autonomy, action):
    assert group((0, "tom", ASK), autonomy=autonomy)[0].action == action


@pytest.mark.parametrize("fields", [{"author": "Spammer"}, {"author_id": 13}, {"handle": "spammer"}])
def test_a_ban_matches_the_name_the_id_or_the_handle(fields):
    [row] = group((0, "x", ASK, fields), banned_users=["@spammer", 13])
    assert (row.action, row.kind) == ("ignore", None)


def test_banned_text_never_reaches_a_prompt():
    model = ScriptedModel()
    group(
        (0, "spammer", "cheap watches here"),
        (5, "bob", "the president will lose the election"),
        (9, "tom", ASK),
        model=model,
        banned_users=["spammer"],
        banned_topics=["politics"],
        council="always",
    )
    prompts = " ".join(model.prompts("debate") + model.prompts("reply"))
    assert "where do we park" in prompts
    assert not any(word in prompts for word in ("watches", "spammer", "president"))


def test_each_person_who_asked_at_night_gets_one_answer_in_order():
    rows = group(
        (0, "ann", ASK),
        (60, "bob", "@mira_bot is it cold there?"),
        (90, "ann", "@mira_bot is it free?"),
        start=NIGHT,
        **DAYTIME,
    )
    assert [row.action for row in rows] == ["defer"] * 3
    assert [(row["author"], row.sent_at - UNTIL_NINE) for row in sorted(texts(rows), key=lambda row: row.sent_at)] == [
        ("ann", 30),
        ("bob", 60),
    ]


def test_of_the_rest_of_the_night_only_the_best_is_answered():
    rows = group(
        (0, "ann", "Does anyone know when the shop opens?"),
        (3000, "bob", "Which chess opening is good for a beginner?"),
        (6000, "tom", "it is snowing here"),
        start=NIGHT,
        interests=["chess"],
        **DAYTIME,
    )
    assert [row.sent_at for row in rows] == [None, UNTIL_NINE + 120, None]


def test_the_night_does_not_count_toward_a_time_limit():
    rows = group(
        (0, "sam", "How do I plan my week?"),
        (UNTIL_NINE + 60, "sam", "And the weekend?"),
        private=True,
        role="coach",
        start=NIGHT,
        **DAYTIME,
    )
    assert [(row.kind, row.exit) for row in rows] == [("reply", None)] * 2


@pytest.mark.parametrize(("start", "hours"), [("2026-03-29T01:00:00+01:00", 7), ("2026-10-25T01:00:00+02:00", 9)])
def test_the_morning_comes_by_the_wall_clock(start, hours):
    assert private("When is the first bus?", start=start, **DAYTIME)[0].sent_at == hours * 3600 + 2


@pytest.mark.parametrize(("hours", "action"), [("22:00-06:00", "respond"), ("08:00-12:00, 14:00-02:00", "defer")])
def test_windows_may_cross_midnight(hours, action):
    assert private("When is the first bus?", start="2026-03-02T03:00:00Z", active_hours=hours)[0].action == action


def test_a_reply_that_falls_due_after_hours_waits_for_the_morning():
    [row] = group((0, "tom", ASK), start="2026-03-02T22:59:50+01:00", **DAYTIME)
    assert row.sent_at == 10 * 3600 + 10


@pytest.mark.parametrize(("seconds", "action"), [(29.999, "ignore"), (30, "respond")])
def test_the_cooldown_ends_at_exactly_30_seconds(seconds, action):
    rows = group((0, "Mira", "Morning."), (seconds, "ann", "Does anyone know a good chess club?"), interests=["chess"])
    assert rows[1].action == action


def test_a_question_in_the_cooldown_is_deferred_not_lost():
    rows = group((0, "Mira", "Morning."), (10, "ann", ASK), role="assistant")
    assert (rows[1].action, rows[1].kind, rows[1].sent_at) == ("defer", "reply", 30)


def test_people_who_ask_at_once_are_answered_in_order_30_seconds_apart():
    rows = group(*((i, name, ASK) for i, name in enumerate(["ann", "bob", "cal", "dee"])))
    assert [row.sent_at for row in rows] == [30, 60, 90, 120]


@pytest.mark.parametrize("slip", [-40, -31_536_000, 31_536_000])
def test_one_line_with_a_wrong_time_does_not_disturb_the_rest(slip):
    rows = group((0, "ann", "the bus is late"), (slip, "bob", "it is snowing"), (100, "tom", ASK), (900, "dee", ASK))
    assert [row.sent_at for row in rows] == [None, None, 130, 930]


def test_a_private_chat_has_no_cooldown():
    assert [row.sent_at for row in private("Where is Oslo?", "And Bergen?", gap=5)] == [2, 7]
