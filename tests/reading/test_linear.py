import pytest

from tactful.reading.linear import WEIGHTS, Linear, chance, feature_value, sureness
from tactful.reading.text import Text

pytest.importorskip("sklearn")
from training.linear import Example, fit, save

SAID = {"hello there": True, "hello you": True, "bye now": False, "bye you": False}
EXAMPLES = [Example(Text(text).features, {"greets": greets}) for text, greets in SAID.items()]


def test_a_saved_head_answers_as_the_fitted_one(tmp_path):
    head = fit(EXAMPLES, "greets")
    saved = Linear(save("sample", {"greets": head}, folder=tmp_path))
    features = Text("hello stranger").features
    exact = head.weights[features].sum() * feature_value(features) + head.bias
    assert saved.logits(features)["greets"] == pytest.approx(exact, abs=0.02)
    assert saved.chances(features)["greets"] > 0.5 > saved.chances(Text("bye").features)["greets"]


def test_training_twice_gives_the_same_weights():
    assert (fit(EXAMPLES, "greets").weights == fit(EXAMPLES, "greets").weights).all()


def test_extreme_odds_stay_probabilities():
    assert (chance(-1e6), chance(0), chance(1e6)) == (0, 0.5, 1)
    assert (sureness(0.1), sureness(0.5), sureness(0.9)) == (0.9, 0.5, 0.9)


def test_the_shipped_weights_stay_under_five_megabytes():
    assert 0 < sum(file.stat().st_size for file in WEIGHTS.iterdir()) < 5_000_000
