"""Runs a task as two LangSmith experiments on one dataset, so that ours and the keyword rules sit side by side."""

import json
from hashlib import sha256
from typing import Any

from langsmith import Client, evaluate

from evals.task import Case, Score, Task

Fields = dict[str, Any]
READERS = ("keywords", "ours")
_VERSION_CHARS = 8


def run_experiments(task: Task, cases: list[Case], client: Client) -> None:
    """Upload the task's texts and answers. They were read beforehand, because many cases need the lines before them."""
    dataset = _dataset(task, cases, client)
    for reader in READERS:
        answers = [bool(getattr(case, reader)) for case in cases]
        evaluate(
            lambda inputs, answers=answers: {"answer": answers[inputs["case"]]},
            data=dataset,
            evaluators=[correct],
            summary_evaluators=[scores],  # type: ignore[list-item]  # its types know only the older signature
            experiment_prefix=f"{task.name}-{reader}",
            description=task.about,
            client=client,
        )


def correct(outputs: Fields, reference_outputs: Fields) -> Fields:
    return {"key": "correct", "score": outputs["answer"] == reference_outputs["answer"]}


def scores(outputs: list[Fields], reference_outputs: list[Fields]) -> Fields:
    pairs = zip(reference_outputs, outputs, strict=True)
    score = Score.of((truth["answer"], given["answer"]) for truth, given in pairs)
    return {"results": [{"key": key, "score": round(value, 4)} for key, value in score._asdict().items()]}


def _dataset(task: Task, cases: list[Case], client: Client) -> str:
    """The dataset's name, which holds a hash of its examples: changed data never mixes with an earlier upload."""
    examples = [
        {"inputs": {"case": i, "text": case.text}, "outputs": {"answer": bool(case.truth)}}
        for i, case in enumerate(cases)
    ]
    name = f"tactful-{task.name}-{sha256(json.dumps(examples).encode()).hexdigest()[:_VERSION_CHARS]}"
    if not client.has_dataset(dataset_name=name):
        dataset = client.create_dataset(name, description=task.about)
        client.create_examples(dataset_id=dataset.id, examples=examples)
    return name
