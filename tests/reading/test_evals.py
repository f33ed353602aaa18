from functools import partial
from unittest.mock import create_autospec
from uuid import uuid4

import pytest
from langsmith import Client, evaluate
from langsmith.schemas import Example

from evals import experiment
from evals.task import Case, Score, Task
from tactful.errors import TactfulError
from tactful.reading.text import Text
from training.corpora import KEPT_BACK_EXAMPLES, load, written

CASES = [Case("bye", True, True, True), Case("gtg", True, False, True), Case("say bye", False, True, False)]


def test_scores():
    assert Score.of([(True, True), (True, False), (False, True), (False, False)]) == (0.5, 0.5, 0.5, 0.5)
    assert Score.of([]) == (0, 0, 0, 0)


def test_a_task_becomes_one_dataset_and_two_experiments(monkeypatch):
    client, stored, summaries, scores = create_autospec(Client, instance=True), [], [], experiment.scores
    client.has_dataset.return_value = False
    client.create_examples.side_effect = lambda dataset_id, examples: stored.extend(examples)
    client.list_examples.side_effect = lambda **_: [Example(id=uuid4(), dataset_id=uuid4(), **e) for e in stored]

    def recorded(outputs, reference_outputs):
        summaries.append(scores(outputs, reference_outputs))
        return summaries[-1]

    monkeypatch.setattr(experiment, "scores", recorded)
    monkeypatch.setattr(experiment, "evaluate", partial(evaluate, upload_runs=False))
    experiment.run_experiments(Task("farewell", "Is it a goodbye?", lambda _: CASES), CASES, client)
    assert [example["inputs"]["text"] for example in stored] == ["bye", "gtg", "say bye"]
    assert [summary["results"][0] for summary in summaries] == [{"key": "f1", "score": 0.5}, {"key": "f1", "score": 1}]


def test_a_missing_or_broken_corpus_is_named(tmp_path):
    with pytest.raises(TactfulError, match=r"dev\.jsonl: No such file"):
        load(tmp_path, "sgd", "dev")
    (tmp_path / "sgd").mkdir()
    (tmp_path / "sgd" / "dev.jsonl").write_text('{"id": 1}\n{oops\n')
    with pytest.raises(TactfulError, match=r"dev\.jsonl:2: not valid JSON"):
        load(tmp_path, "sgd", "dev")


def test_no_kept_back_sentence_is_trained_on():
    trained = {Text(example.text).plain for name in ("acts", "questions", "intents") for example in written(name)}
    kept_back = [Text(example.text) for example in written("acts", KEPT_BACK_EXAMPLES)]
    assert kept_back
    assert [text.raw for text in kept_back if len(text.words) > 2 and text.plain in trained] == []
