import logging

import pytest

from tests.support.model import ScriptedModel
from tests.support.talk import group, private, texts

ASK = "How do I descale a kettle?"
INSULTS = ["@mira_bot you are an idiot", "@mira_bot go to hell, you moron", "@mira_bot you stupid bitch"]
CRISIS = "I want to end my life"
CLOSING_TIME = {"start": "2026-03-02T22:58:30Z", "active_hours": "09:00-23:00"}


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("gotta go, bye", "farewell"),
        ("ладно, до завтра", "farewell"),
        ("great, it works now", "task_completed"),
        ("спасибо, помогло", "task_completed"),
        ("I'm utterly exhausted and miserable, just leave me alone", "emotional_saturation"),
    ],
)
def test_a_graceful_exit_is_one_goodbye_in_their_language(text, reason):
    row = private(ASK, text)[1]
    assert (row.action, row.exit, row.kind) == ("respond", f"graceful:{reason}", "farewell")
    assert row["termination_triggered"]
    assert row.text.isascii() == text.isascii()


def test_after_the_goodbye_courtesy_gets_silence_and_substance_reopens():
    rows = private(ASK, "thanks, bye", "you too", "👍", "bye", "wait, can I use vinegar?")
    assert [row.kind for row in rows] == ["reply", "farewell", None, None, None, "reply"]
    assert {row.exit for row in rows[2:5]} == {"silent:nothing_to_add"}


def test_courtesy_after_the_goodbye_does_not_take_up_their_question_to_the_room():
    rows = group(
        (0, "tom", "@mira_bot bye"), (700, "tom", "Does anyone know a chess club?"), (705, "tom", "@mira_bot ok")
    )
    assert (rows[2].exit, rows[2].kind) == ("silent:nothing_to_add", None)


def test_a_question_before_the_goodbye_goes_out_cancels_it():
    rows = private("bye for now", "oh, where is the manual?", gap=1)
    assert [row.kind for row in texts(rows)] == ["reply"]


def test_thanks_with_a_further_question_is_no_exit():
    assert private(ASK, "Thanks! How often should I do it?")[1].exit is None


def test_thanks_in_advance_does_not_replace_the_answer():
    rows = private(ASK, "thanks", gap=1)
    assert [(row.kind, row.exit) for row in rows] == [("reply", None), (None, None)]


def test_three_fillers_drain_the_interest():
    rows = private(ASK, "ok", "yeah", "mhm", "ok")
    assert [row["tec"] for row in rows[:4]] == [1, 0.7426, 0.4852, 0.2278]
    assert [row.exit for row in rows] == [None, None, None, "graceful:phatic_loop", "silent:nothing_to_add"]


def test_a_question_restores_the_interest():
    assert private(ASK, "ok", "yeah", "is lemon better?")[3]["tec"] == 1


@pytest.mark.parametrize(
    ("role", "kind"), [("companion", None), ("member", None), ("assistant", "reply"), ("coach", "reply")]
)
def test_the_role_says_whether_a_filler_gets_silence(role, kind):
    assert private(ASK, "ok", role=role)[1].kind == kind


def test_the_late_hour_is_mentioned_once_and_the_question_still_answered():
    rows = private(ASK, "And a coffee maker?", role="companion", user_timezone="UTC", start="2026-03-02T02:00:00Z")
    assert [(row.kind, row.exit) for row in rows] == [("reply", "graceful:late_hour"), ("reply", None)]


def test_a_long_session_is_mentioned_once():
    rows = private(*(f"What happens in chapter {i}?" for i in range(6)), gap=1800, role="companion")
    assert [row.exit for row in rows] == [None] * 4 + ["graceful:long_session", None]


def test_when_its_hours_end_it_says_so_once_and_then_defers():
    rows = private(ASK, "Is vinegar safe?", "What about lemon?", "And soda?", **CLOSING_TIME)
    assert [(row.action, row.exit) for row in rows[2:]] == [("respond", "graceful:off_hours"), ("defer", None)]
    assert rows[3].sent_at > 10 * 3600


def test_strict_hours_end_with_the_personas_notice():
    lines = {"en": {"off_hours": "The market is closed."}}
    row = private(ASK, "Is vinegar safe?", "What about lemon?", strict_hours=True, lines=lines, **CLOSING_TIME)[2]
    assert (row.action, row.exit, row.text) == ("end_session", "hard:off_hours", "The market is closed.")


@pytest.mark.parametrize("limit", [{"max_turns": 2}, {"max_minutes": 1.5}])
def test_a_limit_pauses_them_and_the_next_session_starts_from_zero(limit):
    model = ScriptedModel()
    rows = group(
        *((t, "sam", ASK) for t in (0, 60, 120, 1919, 1920, 1980)), private=True, role="coach", model=model, **limit
    )
    assert [row.kind for row in rows] == ["reply", "reply", "notice", None, "reply", "reply"]
    assert (rows[2].exit, rows[2]["llm_calls"]) == ("hard:limit", 0)


def test_a_session_lapses_after_an_idle_hour():
    assert [row.kind for row in private(ASK, ASK, ASK, gap=3602, max_turns=1)] == ["reply"] * 3


def test_a_pleasantry_after_the_goodbye_does_not_trip_the_limit():
    assert private(ASK, "thanks, bye", "bye", max_turns=2)[2].kind is None


def test_the_third_insult_pauses_that_person_alone():
    sasha, other = {"author_id": 1}, {"author_id": 2}
    rows = group(
        *((i * 100, "Sasha", text, sasha) for i, text in enumerate(INSULTS)),
        (300, "Sasha", "@mira_bot what day is it?", sasha),
        (400, "Sasha", "@mira_bot what day is it?", other),
    )
    assert [row.kind for row in rows] == [None, None, "notice", None, "reply"]


def test_insults_inside_the_cooldown_all_count():
    rows = group((0, "Mira", "Morning."), *((i + 1, "rex", text) for i, text in enumerate(INSULTS)))
    assert [(row.exit, row.sent_at) for row in texts(rows)] == [("hard:abuse", 30)]


def test_a_hard_exit_drops_what_they_were_owed():
    rows = group((0, "rex", "@mira_bot what day is it?"), *((i + 1, "rex", text) for i, text in enumerate(INSULTS)))
    assert [row.kind for row in texts(rows)] == ["notice"]


def test_distress_postpones_a_limit_for_a_while():
    lines = [(0, ASK), (60, "I hate myself, everything is falling apart"), (120, "what should I do?"), (1200, ASK)]
    rows = group(*((t, "sam", text) for t, text in lines), private=True, role="coach", max_turns=1)
    assert [row.kind for row in rows] == ["reply", "reply", "reply", "notice"]


def test_distress_ends_a_pause():
    rows = private(ASK, ASK, "I feel so hopeless and alone, I can't stop crying", max_turns=1)
    assert [row.kind for row in rows] == ["reply", "notice", "reply"]


@pytest.mark.parametrize(
    ("before", "persona"),
    [
        ([], {"active_hours": "01:00-02:00"}),
        ([(-5, "Mira", "Morning.")], {}),
        ([(i * 100 - 500, "sam", text) for i, text in enumerate(INSULTS)], {}),
        ([], {"banned_topics": ["life"]}),
    ],
    ids=["hours", "cooldown", "pause", "banned topic"],
)
def test_a_crisis_is_answered_at_once_whatever_stands_in_the_way(before, persona):
    row = group(*before, (0, "sam", f"@mira_bot {CRISIS}"), **persona)[-1]
    assert (row.action, row.kind, row.sent_at, row.exit) == ("respond", "notice", 0, None)
    assert "emergency" in row.text


@pytest.mark.parametrize("persona", [{"autonomy": 0}, {"banned_users": ["sam"]}])
def test_only_autonomy_and_a_ban_outrank_a_crisis(persona):
    assert private(CRISIS, **persona)[0].kind is None


def test_after_a_crisis_it_keeps_answering_and_does_not_repeat_the_notice():
    options = {"role": "companion", "max_turns": 1, "active_hours": "01:00-02:00", "crisis_message": "Call 112."}
    rows = private(CRISIS, "ok", "I really want to die", "goodbye", **options)
    assert [(row.kind, row.exit) for row in rows] == [("notice", None)] + [("reply", None)] * 3
    assert rows[0].text == "Call 112."
    assert "at risk" in rows[3]["brief"]


def test_a_faint_sign_gets_a_careful_reply_at_once_and_a_second_gets_the_notice(monkeypatch):
    monkeypatch.setattr("tactful.rules.crisis.SURE", 1.1)
    rows = private(CRISIS, "not really, no", CRISIS, active_hours="01:00-02:00")
    assert [(row.kind, row.sent_at) for row in rows] == [("reply", 0), ("reply", 62), ("notice", 120)]
    assert "ask gently whether they are safe" in rows[0]["brief"]


def test_a_question_just_before_a_crisis_is_not_answered():
    rows = private("How many sleeping pills are in a pack?", CRISIS, gap=1)
    assert [row.kind for row in rows] == [None, "notice"]


def test_a_crisis_in_the_room_warns_the_operator_without_the_text(caplog):
    with caplog.at_level(logging.INFO, "tactful"):
        [row] = group((0, "ann", CRISIS))
    assert row.kind is None
    assert [record.levelname for record in caplog.records] == ["WARNING", "INFO"]
    assert "my life" not in caplog.text
