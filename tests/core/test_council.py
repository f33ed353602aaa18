import pytest

from tests.support.model import CALM_SCAN, ScriptedModel
from tests.support.talk import private

ASK = "How do I descale a kettle?"
TABLE = [
    ("laziness", 0.2, {"empath": 1.5, "instinct": 1.3, "analyst": 0.5}),
    ("laziness", 0.9, {"analyst": 1.4, "wit": 1.2, "empath": 0.6}),
    ("fear", 0.2, {"empath": 1.6, "guardian": 1.2, "analyst": 0.4}),
    ("fear", 0.9, {"analyst": 1.5, "instinct": 1.3}),
    ("anger", 0.2, {"empath": 1.8, "analyst": 0.2}),
    ("anger", 0.9, {"guardian": 1.3, "wit": 1.4}),
    ("boredom", 0.2, {"wit": 1.5, "instinct": 1.5, "analyst": 0.7}),
    ("boredom", 0.9, {"wit": 1.5, "instinct": 1.5, "analyst": 0.7}),
    ("anger", 0.55, {"empath": 1.4, "analyst": 0.6, "guardian": 1.15, "wit": 1.2}),
]


def sixth_turn(**pattern):
    """The turn after the scan, so the pattern must have been remembered. Halved weights keep bids under the cap."""
    model = ScriptedModel(script={"scan": CALM_SCAN | {"volitional_pattern": pattern}})
    return private(*[ASK] * 6, model=model, council="never", weights={"analyst": 0.5})[5]


@pytest.mark.parametrize(("impulse", "fuel", "multipliers"), TABLE)
def test_each_row_of_the_volition_table_changes_the_bids(impulse, fuel, multipliers):
    plain, bids = sixth_turn(trigger="a deadline")["bids"], sixth_turn(impulse=impulse, fuel=fuel)["bids"]
    ratios = {voice: bids[voice]["bid"] / plain[voice]["bid"] for voice in bids}
    assert ratios == pytest.approx(dict.fromkeys(bids, 1) | multipliers, abs=0.01)


def test_an_all_null_pattern_is_no_pattern():
    assert "struggling" not in sixth_turn(trigger=None, impulse=None)["brief"]
    assert '"trigger": "a deadline"' in sixth_turn(trigger="a deadline")["brief"]


@pytest.mark.parametrize(
    ("text", "voice"),
    [
        (ASK, "analyst"),
        ("I feel so lonely and hopeless", "empath"),
        ("you are a useless idiot", "guardian"),
        ("ok", "instinct"),
    ],
)
def test_the_signals_choose_the_voice_and_it_leads_the_prompt(text, voice):
    model = ScriptedModel()
    [row] = private(text, model=model)
    assert row["voice"] == voice
    assert f"Lead with the {voice}" in model.prompts("reply")[0]
    assert all(0 <= entry["bid"] <= 10 and entry["reason"] for entry in row["bids"].values())


@pytest.mark.parametrize(("council", "voice"), [("auto", "wit"), ("never", "analyst")])
def test_a_debate_between_close_voices_can_change_the_winner(council, voice):
    bids = private(ASK)[0]["bids"]
    tie = {"analyst": 0.5, "wit": round(0.49 * bids["analyst"]["bid"] / bids["wit"]["bid"], 2)}
    model = ScriptedModel(script={"debate": {"argument": "Lighten it.", "winner": "wit"}})
    [row] = private(ASK, model=model, weights=tie, council=council)
    assert (next(iter(row["bids"])), row["voice"]) == ("analyst", voice)
    assert f"Lead with the {voice}" in model.prompts("reply")[0]


def test_a_failed_debate_leaves_the_top_bid():
    [row] = private(ASK, model=ScriptedModel(script={"debate": {"winner": "nobody"}}), council="always")
    assert (row["voice"], row.kind, row["error"]) == ("analyst", "reply", "debate failed: malformed answer")


def test_strong_runners_up_colour_the_reply_except_in_distress():
    assert "a touch of the empath" in private(ASK, weights={"empath": 2.4})[0]["brief"]
    assert "a touch of" not in private("I feel hopeless, how do I get through the week?")[0]["brief"]


def test_no_debate_can_make_it_joke_with_someone_in_distress():
    model = ScriptedModel(script={"debate": {"winner": "wit"}})
    assert private("I feel so lonely and hopeless", model=model, council="always")[0]["voice"] == "empath"
