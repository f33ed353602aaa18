"""Score the local reading beside keyword rules, offline."""

import argparse
import os
from importlib import import_module
from pathlib import Path

from langsmith import Client
from langsmith.utils import LangSmithError

from evals.experiment import run_experiments
from evals.task import Case, Score, Task
from tactful.errors import TactfulError
from training.__main__ import PARTS

_SHOWN_CHARS = 140


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m evals", description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that holds <corpus>/dev.jsonl")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"a task, or a part: {', '.join(PARTS)}")
    parser.add_argument("--errors", type=int, default=0, metavar="N", help="show N mistakes for each task")
    parser.add_argument("--langsmith", action="store_true", help="also upload each task as a LangSmith experiment")
    args = parser.parse_args()
    if args.langsmith and not os.environ.get("LANGSMITH_API_KEY"):
        parser.error("--langsmith needs LANGSMITH_API_KEY")
    try:
        for task in chosen(args.names):
            cases = list(task.cases(args.corpora))
            print(summary(task, cases), *mistakes(cases)[: args.errors], sep="\n", flush=True)
            if args.langsmith:
                run_experiments(task, cases, Client())
    except (TactfulError, LangSmithError) as error:
        raise SystemExit(str(error)) from None


def chosen(names: list[str]) -> list[Task]:
    """The tasks with these names or in these parts; all of them if none is named."""
    parts = names if names and set(names) <= set(PARTS) else PARTS
    tasks = [(part, task) for part in parts for task in import_module(f"evals.{part}").TASKS]
    known = [*PARTS, *(task.name for _, task in tasks)]
    if unknown := [name for name in names if name not in known]:
        raise TactfulError(f"no task is called {unknown[0]!r}; choose from {', '.join(known)}")
    return [task for part, task in tasks if not names or part in names or task.name in names]


def summary(task: Task, cases: list[Case]) -> str:
    keywords = Score.of((case.truth, case.keywords) for case in cases)
    ours = Score.of((case.truth, case.ours) for case in cases)
    true = sum(case.truth for case in cases)
    head = f"{task.name:26} n={len(cases):<6} yes={true:<5}"
    if not true:
        return f"{head} false alarms: keywords={keywords.false_alarms:.2%} ours={ours.false_alarms:.2%}"
    return f"{head} keywords={keywords.f1:.2f} F1={ours.f1:.2f} precision={ours.precision:.2f} recall={ours.recall:.2f}"


def mistakes(cases: list[Case]) -> list[str]:
    wrong = (case for case in cases if case.ours != case.truth)
    return [f"    {'missed' if case.truth else 'false '} {case.text[:_SHOWN_CHARS]!r}" for case in wrong]


if __name__ == "__main__":
    main()
