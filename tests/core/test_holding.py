"""Wait, then write; and restraint."""

import pytest

from tactful.loop import decide
from tactful.setup import Setup
from tests.support.model import ScriptedModel
from tests.support.talk import NOON, events, group, mira, private, texts

ASK = "@mira_bot where do we park?"
ROOM = "Does anyone know when the museum opens?"
CHESS = "Does anyone know a good chess club?"


def test_one_thought_in_pieces_gets_one_reply_written_from_all_of_them():
    model = ScriptedModel()
    rows = private("so the thing is", "my passport runs out in May", "how do I renew it?", gap=1, model=model)
    assert [row.kind for row in rows] == [None, None, "reply"]
    [prompt] = model.prompts("reply")
    assert prompt.count('"answer": true') == 3


def test_someone_who_never_stops_typing_is_answered_within_a_minute():
    rows = group(*((i * 5, "tom", f"@mira_bot what about option {i}?") for i in range(20)))
    assert texts(rows)[0].sent_at == 60


def test_only_addressing_it_brings_a_reply_forward():
    waiting = group((0, "tom", ROOM), (10, "tom", "Or does anyone know a chess club?"), interests=["chess"])
    assert texts(waiting)[0].sent_at == 6068
    called = group((0, "tom", ROOM), (100, "tom", "@mira_bot do you know?"))
    assert [row.sent_at for row in texts(called)] == [130]


@pytest.mark.parametrize("text", ["never mind, I found it", "@mira_bot уже не надо, разобрался"])
def test_a_withdrawn_question_gets_neither_an_answer_nor_a_goodbye(text):
    rows = group((0, "tom", ASK), (10, "tom", text))
    assert texts(rows) == []
    assert rows[0]["outcome"] == "No reply. The asker withdrew it."


@pytest.mark.parametrize(
    "answer",
    [
        ("At ten", {"reply_to": 0}),
        ("tom, at ten",),
        ("I think ten",),
        ("the museum is shut today",),
        ("вроде в десять",),
    ],
)
def test_a_member_who_answers_first_is_enough(answer):
    rows = group((0, "tom", ROOM), (60, "ann", *answer))
    assert rows[0]["outcome"] == "No reply. A member has answered."


@pytest.mark.parametrize("text", ["my train is late", "morning all", "у нас снег", "is the museum any good?"])
def test_an_unrelated_line_is_no_answer(text):
    assert group((0, "tom", ROOM), (60, "ann", text))[0].kind == "reply"


def test_a_member_does_not_answer_for_it_when_it_was_asked():
    assert group((0, "tom", ASK), (5, "ann", "tom, behind the hall"))[0].kind == "reply"


def test_it_does_not_return_to_a_question_when_the_talk_has_moved_on():
    chatter = ["I got a new bike", "the red one?", "yes, the red one", "how much was it?", "far too much", "ouch"]
    rows = group((0, "tom", ROOM), *((900 + i * 20, "ab"[i % 2] + "x", text) for i, text in enumerate(chatter)))
    assert rows[0]["outcome"] == "No reply. The talk has moved on."


@pytest.mark.parametrize("own", [("Behind the hall.", {"reply_to": 0}), ("tom, behind the hall.",)])
def test_its_own_speech_settles_only_the_person_it_answers(own):
    rows = group((0, "tom", ASK), (1, "ann", "@mira_bot is it far?"), (5, "Mira", *own))
    assert [row.kind for row in rows] == [None, "reply", None]


def test_in_private_its_own_speech_always_answers_the_one_person_there():
    rows = group((0, "sam", "Where do we park?"), (1, "Mira", "Parking: behind the hall."), private=True)
    assert texts(rows) == []


def test_a_namesake_with_an_id_is_not_the_persona():
    rows = group((0, "Mira", "hello all", {"author_id": 5}), (5, "tom", ASK))
    assert (rows[0]["own"], rows[1].action) == (False, "respond")


@pytest.mark.parametrize(
    ("text", "late", "sent"), [(ASK, 86_000, True), (ASK, 86_400, False), (CHESS, 599, True), (CHESS, 600, False)]
)
def test_an_overdue_reply_is_dropped(text, late, sent):
    setup = Setup.of(mira(interests=["chess"]), waits=True)
    held = decide(setup, None, events([(0, "tom", text)])[0])
    woken = decide(setup, held.memory, held.wake_at + late)
    assert (bool(woken.decision["sent"]), woken.wake_at) == (sent, None)


def test_an_early_wake_up_changes_nothing():
    setup = Setup.of(mira(), waits=True)
    held = decide(setup, None, events([(0, "tom", ASK)])[0])
    woken = decide(setup, held.memory, NOON.timestamp() + 5)
    assert (woken.decision["sent"], woken.wake_at) == (None, held.wake_at)


@pytest.mark.parametrize(("level", "budget"), [(0.25, 2), (0.5, 4), (0.75, 6)])
def test_unprompted_replies_have_an_hourly_budget(level, budget):
    lines = [(i * 300, f"p{i}x", CHESS) for i in range(10)]
    rows = group(*lines, interests=["chess"], delay_seconds=[5, 5], activity_level=level, locked=True)
    assert len(texts(rows)) == budget


def test_asked_to_be_quiet_it_only_answers_when_addressed():
    rows = group(
        (0, "ann", "Mira, be quiet for an hour"),
        (900, "bob", CHESS),
        (1500, "dee", "I got the job!!!"),
        (2000, "tom", ASK),
        (3700, "cal", CHESS),
        interests=["chess"],
    )
    assert [row.kind for row in rows] == [None, None, None, "reply", "reply"]


def test_a_request_for_quiet_stops_a_reply_that_was_already_planned():
    rows = group((0, "bob", CHESS), (20, "ann", "Mira, be quiet please"), interests=["chess"])
    assert rows[0]["outcome"] == "No reply. It was asked to be quiet."


def test_it_answers_bots_three_times_until_a_person_speaks():
    bot = [(i * 100, "robo", f"@mira_bot what is {i} squared?", {"bot": True}) for i in range(6)]
    rows = group(*bot[:5], (450, "ann", "these two again"), bot[5])
    assert [bool(row.kind) for row in rows] == [True, True, True, False, False, False, True]


def test_it_never_volunteers_to_a_bot_or_as_an_assistant():
    assert group((0, "robo", ROOM, {"bot": True}))[0].action == "ignore"
    assert group((0, "tom", ROOM), role="assistant")[0].action == "ignore"


def test_reactions_fit_and_are_20_minutes_apart():
    news = "I passed my exam!!!"
    rows = group((0, "ann", news), (700, "bob", news), (1200, "cal", "the door is open"), (1300, "dee", news))
    assert [row.action for row in rows] == ["react", "ignore", "ignore", "react"]
    assert group((0, "ann", news), reactions=False)[0].action == "ignore"


@pytest.mark.parametrize("text", ["??", "So?", "but why?", "а почему?"])
def test_it_does_not_volunteer_an_answer_to_a_fragment(text):
    assert group((0, "tom", text))[0].kind is None


@pytest.mark.parametrize(("text", "kind"), [("thanks!", None), ("thanks everyone!", "reaction"), ("!party", None)])
def test_it_takes_no_credit_for_a_members_help(text, kind):
    rows = group((0, "tom", "the gate is locked"), (20, "ann", "tom, the code is 1234"), (1500, "tom", text))
    assert rows[2].kind == kind


def test_in_shadow_what_it_would_have_said_starts_no_cooldown():
    rows = group((0, "tom", ASK), (35, "ann", "@mira_bot is it far?"), shadow=True)
    assert [(row.action, row.kind) for row in rows] == [("respond", "reply")] * 2


def test_an_edit_changes_what_is_answered_but_not_how_often():
    model = ScriptedModel()
    rows = group((0, "tom", ASK), (5, "tom", "@mira_bot where do we eat?", {"id": 0, "edited": True}), model=model)
    [prompt] = model.prompts("reply")
    assert (len(texts(rows)), "eat" in prompt, "park" in prompt) == (1, True, False)


def test_an_edit_that_adds_the_tag_is_answered():
    rows = group((0, "tom", "the car is here"), (5, "tom", ASK, {"id": 0, "edited": True}))
    assert [row.kind for row in rows] == [None, "reply"]
