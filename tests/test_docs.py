"""The manual says what the code does."""

import re
import tomllib
from pathlib import Path
from typing import get_args

import pytest

from tactful import Decision, Persona
from tactful.diagram import mermaid
from tactful.logs import read_log
from tactful.replay import replay
from tactful.rules.exits import WHY
from tactful.rules.score import POINTS
from tactful.rules.voices import VOLITION
from tactful.setup import Setup
from tactful.state.decision import Action

PAGES = [Path("README.md"), *sorted(Path("docs").rglob("*.md"))]


def page(name):
    return Path(name).read_text(encoding="utf-8")


def blocks(name, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page(name), re.DOTALL | re.MULTILINE)


def test_the_diagram_is_the_graphs():
    assert blocks("docs/architecture.md", "mermaid") == [mermaid() + "\n"]


def test_the_python_example_runs():
    [example] = blocks("docs/architecture.md", "python")
    names = {}
    exec(example, names)
    assert names["result"]["decision"]["brief"]


def test_the_personas_are_valid():
    personas = [Persona.of(tomllib.loads(block)) for block in blocks("docs/persona.md", "toml")]
    assert personas[0].name == "Mira"


@pytest.mark.parametrize(
    ("name", "keys"), [("docs/persona.md", Persona.model_fields), ("docs/architecture.md", Decision.__annotations__)]
)
def test_every_key_is_in_the_reference(name, keys):
    assert [key for key in keys if f"`{key}`" not in page(name)] == []


def test_the_tables_hold_the_numbers_in_the_code():
    text = page("docs/deciding.md").replace("−", "-")
    for factor in POINTS.keys() - {"relationship"}:
        assert float(re.search(rf"`{factor}` \| (\S+)", text)[1]) == POINTS[factor] / 100
    for impulse, (low, _) in VOLITION.items():
        assert f"| {impulse} | {', '.join(f'{voice} {times}' for voice, times in low.items())} |" in text


@pytest.mark.parametrize("path", PAGES, ids=str)
def test_links_lead_somewhere(path):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page(path))
    assert [target for target in targets if not (path.parent / target).exists()] == []


@pytest.mark.parametrize("language", ["en", "ru"])
def test_each_sample_chat_shows_every_action_and_exit(language):
    setup = Setup.of(Persona.load("examples/personas/member.toml"), waits=True)
    rows = [row for _, row in replay(read_log(Path(f"examples/hikers.{language}.jsonl")), setup)]
    assert {row["action"] for row in rows} == set(get_args(Action))
    assert {row["exit"]["reason"] for row in rows if row["exit"]} == set(WHY)


def test_the_readmes_python_runs():
    [example] = blocks("README.md", "python")
    names = {}
    exec(example, names)
    assert names["decision"]["action"] == "respond"
