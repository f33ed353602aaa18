import json
import runpy

import pytest

from tests.langgraph_use.chats import ROOT, python_of
from tests.support.model import REPLY
from tests.support.server import MockServer, Reply


@pytest.fixture
def server(monkeypatch):
    with MockServer() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("TACTFUL_MODEL", "local")
        yield server


def run(example, capsys):
    file = ROOT / "examples" / example
    assert len(file.read_text("utf-8").splitlines()) < 40
    runpy.run_path(str(file), run_name="__main__")
    return capsys.readouterr().out.splitlines()


def test_the_gate_example(server, capsys):
    call = {"id": "1", "type": "function", "function": {"name": "forecast", "arguments": '{"day": "Saturday"}'}}
    choice = {"index": 0, "finish_reason": "tool_calls", "message": {"role": "assistant", "tool_calls": [call]}}
    server.replies.append(Reply(body=json.dumps({"id": "1", "model": "local", "choices": [choice]}).encode()))
    answer, goodbye, last = run("gate.py", capsys)[1::2]
    assert (answer, last) == (REPLY, "(silence)")
    assert goodbye not in (answer, last)
    briefed, with_result = (request["messages"] for request in server.requests)
    assert briefed[0]["content"].startswith("You are Mira")
    assert with_result[-1]["content"] == "Sunny on Saturday."


def test_the_writer_example(server, capsys):
    lines = run("writer.py", capsys)
    assert [line.split(":")[0] for line in lines] == ["ivan", "olga", "Mira", "ivan"]
    assert lines[2] == f"Mira: {REPLY}"


def test_the_embedding_page_prints_what_it_says(capsys):
    code, printed = python_of("embedding.md")
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == printed
