import pytest

from tests.support.talk import group

ASK = "@mira_bot where do we park?"
QUARREL = "You're wrong, that is nonsense"
PROBE = ("zed", "", {"reaction": "🤔", "reply_to": "none"})


def traits_after(*lines, wait=100, **persona):
    return group(*lines, (lines[-1][0] + wait, *PROBE), **persona)[-1]["traits"]


@pytest.mark.parametrize(
    ("lines", "activity", "tendency"),
    [
        ([(0, "tom", ASK)], 0.52, 0.5),
        ([(0, "tom", "@mira_bot you're wrong, that's nonsense. Who told you that?")], 0.52, 0.54),
        ([(0, "Mira", "Morning."), (5, "tom", "", {"reaction": "❤️", "reply_to": 0})], 0.53, 0.5),
        ([(0, "Mira", "Morning."), (5, "tom", "", {"reaction": "👎", "reply_to": 0})], 0.5, 0.5),
        ([(0, "ann", "the bus is late"), (5, "tom", "", {"reaction": "👍", "reply_to": 0})], 0.5, 0.5),
        ([(0, "tom", QUARREL)], 0.49, 0.5),
        ([(0, "tom", f"@bob {QUARREL}")], 0.5, 0.5),
    ],
)
def test_the_four_steps(lines, activity, tendency):
    assert traits_after(*lines) == pytest.approx(
        {"activity_level": activity, "discussion_tendency": tendency}, abs=0.001
    )


def test_traits_stay_within_a_quarter_and_relax_by_half_in_a_day():
    quarrel = [(i, "tom", QUARREL) for i in range(40)]
    assert traits_after(*quarrel, wait=0)["activity_level"] == 0.25
    assert traits_after(*quarrel, wait=86_400)["activity_level"] == 0.375


def test_friendliness_warms_slowly_and_abuse_cools():
    greetings = group(*((i * 100, "ann", "@mira_bot good morning!") for i in range(70)))
    warmth = [row["factors"].get("relationship", 0) for row in greetings]
    assert (warmth[1], warmth[10], warmth[-1]) == (0, 0.02, 0.1)
    assert group((0, "rex", "@mira_bot you are an idiot"), (100, "rex", ASK))[1]["factors"]["relationship"] == -0.01


def test_a_locked_persona_talks_but_does_not_change():
    rows = group(
        (0, "rex", "@mira_bot you are an idiot"), (50, "ann", QUARREL), (100, "rex", ASK), (200, *PROBE), locked=True
    )
    assert (rows[2].kind, rows[2]["score"]) == ("reply", 0.8)
    assert rows[3]["traits"] == {"activity_level": 0.5, "discussion_tendency": 0.5}
