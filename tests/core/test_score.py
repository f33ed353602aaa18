from fractions import Fraction
from itertools import product

import pytest

from tactful.graph import after_importance
from tactful.rules.score import delay, weigh
from tactful.setup import Setup
from tactful.state.memory import blank
from tests.support.talk import group, mira, private

NOW = 1_800_000_000
YES_NO = (False, True)
TONES = {"friendly": "0.10", "neutral": "0", "argumentative": "-0.30"}
RELATIONSHIPS = {0: "-0.10", 0.5: "0", 1: "0.10"}
COMBINATIONS = list(product(YES_NO, YES_NO, YES_NO, TONES, YES_NO, RELATIONSHIPS))


def weighed(persona, *, recent=False, relationship=0.5, **signals):
    plain = {"addressed": False, "question": False, "topics": [], "tone": "neutral", "to_other": False}
    memory = blank() | {"spoke_at": NOW - 60 if recent else 0, "people": {"sam": {"relationship": relationship}}}
    return weigh({"person": "sam", "signals": plain | signals}, memory, persona, NOW)


def test_all_144_combinations_land_on_the_right_side_of_each_threshold():
    setup = Setup.of(mira(interests=["tea"]))
    assert len(COMBINATIONS) == 144
    for addressed, question, topic, tone, recent, relationship in COMBINATIONS:
        terms = ["0.35", TONES[tone], RELATIONSHIPS[relationship]]
        terms += ["0.30"] * addressed + ["0.15"] * question + ["0.20"] * topic + ["-0.20"] * (recent and not addressed)
        exact = min(max(sum(map(Fraction, terms)), 0), 1)
        signals = {"addressed": addressed, "question": question, "topics": ["tea"] * topic, "tone": tone}
        score, _ = weighed(setup.persona, recent=recent, relationship=relationship, **signals)
        edge = after_importance({"turn": {"score": score, "cue": False}}, setup)
        assert score == float(exact)
        assert edge.startswith("≥ 0.5" if exact >= Fraction("0.5") else "≥ 0.3" if exact >= Fraction("0.3") else "<")


@pytest.mark.parametrize(("tendency", "penalty"), [(0, -0.3), (0.5, -0.3), (0.75, -0.15), (1, None)])
def test_a_taste_for_debate_fades_the_penalty(tendency, penalty):
    _, factors = weighed(mira(discussion_tendency=tendency), tone="argumentative")
    assert factors.get("argumentative") == penalty


def test_a_message_for_someone_else_never_scores_a_reply():
    score, _ = weighed(
        mira(interests=["tea"]), to_other=True, question=True, topics=["tea"], tone="friendly", relationship=1
    )
    assert score == 0.3


@pytest.mark.parametrize(
    ("score", "addressed", "seconds"),
    [(0.75, False, 45), (0.7, False, 120), (1, False, 30), (0.5, False, 6068), (0.3, False, 7200), (0.5, True, 60)],
)
def test_the_delay_shortens_as_the_score_rises(score, addressed, seconds):
    assert delay(score, addressed, mira()) == seconds


def test_a_tagged_greeting_scores_075_and_waits_45_seconds():
    [row] = group((0, "ivan", "@mira_bot добрый день!"))
    assert (row["score"], row["factors"]) == (0.75, {"base": 0.35, "addressed": 0.3, "friendly": 0.1})
    assert (row.kind, row.sent_at) == ("reply", 45)


def test_it_holds_back_for_ten_minutes_after_speaking():
    rows = group((0, "Mira", "Morning, all."), (599, "ann", "the bus is late"), (600, "bob", "my train is on time"))
    assert [row["score"] for row in rows[1:]] == [0.15, 0.35]


def test_thresholds_are_the_personas():
    [row] = private("The parcel came yesterday", thresholds={"respond": 0.9, "react": 0.9})
    assert (row.action, row["reason"]) == ("ignore", "The score 0.65 is under 0.90.")
