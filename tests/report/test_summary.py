from pathlib import Path

import pytest

from tactful.logs import read_log
from tactful.persona import Persona
from tactful.replay import replay
from tactful.report import Summary, forecast
from tactful.report.cost import tokens_in
from tactful.report.wording import brief, share
from tactful.setup import Setup
from tests.support.model import ScriptedModel
from tests.support.talk import events, mira

EXAMPLES = Path(__file__).parents[2] / "examples"


def summed(log, persona=None, model=None):
    summary = Summary(persona or mira(), model and "scripted")
    for event, row in replay(log, Setup.of(summary.persona, model, waits=True)):
        summary.add(event, row)
    return summary


def test_only_members_messages_are_counted_and_each_once():
    summary = summed(
        events(
            [
                (0, "ann", "@mira_bot where is the hut?"),
                (5, "ann", "@mira_bot and how far is it?"),
                (100, "ben", "ann, are you coming?"),
                (101, "ben", "ann, are you coming?", {"id": 2}),
                (102, "ben", "ann, are you coming too?", {"id": 2, "edited": True}),
                (103, "ann", "", {"reaction": "👍", "reply_to": 2}),
                (200, "Mira", "Good morning"),
            ]
        )
    )
    assert summary.verdicts == {"reply": 1, "covered": 1, "silent": 1, "noted": 3, "own": 1}
    assert (summary.messages, summary.spoken, summary.silent, summary.unprompted) == (3, 1, 1, 0)
    assert (summary.asked, summary.answered) == (2, 2)
    assert summary.silences == {"It was meant for another member.": 1}
    assert summary.rival_cost.calls == 3


def test_a_question_that_its_own_line_in_the_log_answers_is_not_a_silence():
    summary = summed(events([(0, "ann", "@mira_bot where is the hut?"), (9, "Mira", "Up there", {"reply_to": 0})]))
    assert (summary.answered, summary.silent, summary.spoken) == (1, 0, 0)


def test_a_silent_exit_counts_even_after_a_wait_for_the_cooldown():
    summary = summed(events([(0, "Mira", "Good morning"), (5, "ann", "@mira_bot ok")]))
    assert (summary.exits, summary.verdicts) == ({"silent": 1}, {"own": 1, "silent": 1})


def test_speech_counts_in_the_local_hour_in_which_it_went_out():
    persona = mira(timezone="Asia/Tokyo", active_hours="08:00-20:00")
    summary = summed(events([(0, "ann", "@mira_bot where is the hut?")]), persona)
    assert (summary.written_by_hour.index(1), summary.spoken_by_hour.index(1)) == (21, 8)


@pytest.mark.parametrize("language", ["en", "ru"])
def test_the_estimate_is_near_what_a_model_is_really_asked(language):
    log, persona = read_log(EXAMPLES / f"hikers.{language}.jsonl"), Persona.load(EXAMPLES / "personas/member.toml")
    model = ScriptedModel(script={"reply": "Take the early train, and bring boots and water for the day. " * 4})
    estimate = forecast(log, Setup.of(persona, model, waits=True))
    assert not model.calls
    assert summed(log, persona, model).cost.calls == len(model.calls)
    assert estimate.calls == pytest.approx(len(model.calls), rel=0.2)
    asked = sum(tokens_in(message.text) for _, messages in model.calls for message in messages)
    assert estimate.input == pytest.approx(asked, rel=0.2)


def test_a_long_log_is_forecast_from_stretches_all_over_it(monkeypatch):
    monkeypatch.setitem(forecast.__globals__, "STRETCH_EVENTS", 2)
    texts = ["ben, hello"] * 50 + ["@mira_bot where is the hut?"] * 50
    log = events([(hour * 7200, "ann", text) for hour, text in enumerate(texts)])
    assert forecast(log, Setup.of(mira(council="never"), waits=True)).calls == 50


def test_numbers_are_rounded_honestly():
    shares = [share(part, 100_000) for part in (0, 1, 420, 52_000, 99_999, 100_000)]
    assert shares == ["0%", "<0.1%", "0.4%", "52%", "99.9%", "100%"]
    assert [brief(count) for count in (9_999, 12_345, 999_999, 45_600_000)] == ["9,999", "12.3k", "1M", "45.6M"]
