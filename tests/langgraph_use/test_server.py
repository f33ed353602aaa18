"""A real `langgraph dev` on loopback, driven through langgraph-sdk."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from itertools import pairwise

import httpx
import pytest
from langgraph_sdk import get_sync_client

from tactful.persona import Persona
from tests.langgraph_use.chats import ROOT, python_of
from tests.langgraph_use.collector import Collector
from tests.support.model import REPLY
from tests.support.server import MockServer

START_SECONDS = 120
QUESTION = {"message": {"author": "ivan", "text": "Tess, when do we meet?"}}
PAGE = (ROOT / "docs" / "studio.md").read_text("utf-8")
TOUR = [(json.loads(given), action) for given, action in re.findall(r"^\| `(\{.*\})` \| `(\w+)` \|", PAGE, re.M)]


@pytest.fixture(scope="module")
def langsmith():
    with Collector() as collector:
        yield collector


@pytest.fixture(scope="module")
def url(tmp_path_factory, langsmith):
    # A copy, because the server keeps its state beside langgraph.json.
    project = tmp_path_factory.mktemp("project")
    for file in ("langgraph.json", "studio.env"):
        shutil.copy(ROOT / file, project)
    shutil.copytree(ROOT / "examples", project / "examples")
    (project / "tess.toml").write_text('name = "Tess"\ntimezone = "Asia/Tokyo"\nmax_turns = 9')
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "langgraph_cli", "dev", "--no-browser", "--no-reload", "--host", "127.0.0.1"]
    with MockServer() as model, (project / "log").open("w") as log:
        variables = langsmith.variables | {
            "LANGGRAPH_CLI_NO_ANALYTICS": "1",
            "LANGGRAPH_NO_VERSION_CHECK": "true",
            "OPENAI_BASE_URL": model.url,
            "TACTFUL_PERSONA": "tess.toml",
        }
        server = subprocess.Popen(
            [*command, "--port", str(port)], cwd=project, env=os.environ | variables, stdout=log, stderr=log
        )
        try:
            yield _when_up(f"http://127.0.0.1:{port}", server, project / "log")
        finally:
            server.terminate()
            server.wait(START_SECONDS)


def _when_up(url, server, log):
    deadline = time.monotonic() + START_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        try:
            httpx.get(f"{url}/ok").raise_for_status()
        except httpx.HTTPError:
            time.sleep(0.1)
        else:
            return url
    return pytest.fail(f"the server did not start:\n{log.read_text()}")


@pytest.fixture
def client(url):
    with get_sync_client(url=url) as client:
        yield client


@pytest.fixture
def thread(client):
    return client.threads.create()["thread_id"]


def assistant(client, graph):
    return client.assistants.search(graph_id=graph)[0]["assistant_id"]


def wake_ups(client, thread):
    return client.runs.list(thread, status="pending")


def test_the_tour_takes_every_drawn_edge_and_each_node_shows_its_work(client, thread):
    taken, shown = set(), {}
    for given, action in TOUR:
        parts = client.runs.stream(thread, "demo", input=given, stream_mode="updates")
        updates = [next(iter(part.data.items())) for part in parts if part.event == "updates"]
        assert updates[-1][1]["decision"]["action"] == action, given
        taken |= set(pairwise(["__start__", *(node for node, _ in updates), "__end__"]))
        for node, update in updates:
            shown.setdefault(node, set()).update(update["turn"])

    edges = client.assistants.get_graph(assistant(client, "demo"))["edges"]
    labels = {(edge["source"], edge["target"]): edge.get("data") for edge in edges}
    assert taken == set(labels)
    assert "0.5" in labels["importance", "perception"]
    assert "0.3" in labels["importance", "react"]
    assert labels["perception", "end_session"] == "hard exit"
    for node, keys in re.findall(r"^\| `(\w+)` \| (`.*) \|$", PAGE.split("in its update")[1].split("##")[0], re.M):
        assert set(re.findall(r"`(\w+)", keys)) - {"scan"} <= shown[node]


def test_the_schemas_make_a_chat_and_a_form(client):
    schemas = client.assistants.get_schemas(assistant(client, "tactful"))
    assert set(schemas["input_schema"]["properties"]) == {"messages", "message", "wake"}
    assert "author" in schemas["input_schema"]["$defs"]["Event"]["required"]
    assert set(schemas["output_schema"]["properties"]) == {"messages", "decision", "turn"}
    assert "messages" in schemas["state_schema"]["properties"]
    form = schemas["context_schema"]["properties"]
    assert set(form) == {"model", "self_schedule", *Persona.model_fields}
    assert all("description" in field or "$ref" in field for field in form.values())
    assert (form["autonomy"]["minimum"], form["autonomy"]["maximum"]) == (0, 1)
    assert (form["name"]["default"], form["max_turns"]["default"]) == ("Tess", 9)


def test_chat_mode_with_no_model_says_how_to_name_one_and_threads_stay_apart(client, thread):
    def chat(thread, text):
        message = {"type": "human", "content": [{"type": "text", "text": text}]}
        return client.runs.wait(thread, "tactful", input={"messages": [message]}, context={"max_turns": 1})

    assert "TACTFUL_MODEL" in chat(thread, "How do I boil an egg?")["messages"][-1]["content"]
    assert chat(thread, "And a potato?")["decision"]["action"] == "end_session"
    other = chat(client.threads.create()["thread_id"], "And a potato?")
    assert (other["decision"]["action"], len(other["messages"])) == ("respond", 2)


def test_a_form_sent_back_whole_names_a_model_and_only_the_reply_is_streamed(client, thread):
    form = client.assistants.get_schemas(assistant(client, "tactful"))["context_schema"]["properties"]
    context = {key: field.get("default") for key, field in form.items()}
    context |= {"model": "local", "council": "always", "user_timezone": "", "client_version": 2}
    parts = client.runs.stream(thread, "tactful", input=QUESTION, context=context, stream_mode="messages-tuple")
    assert [part.data[0]["content"] for part in parts if part.event == "messages"] == [REPLY]
    assert client.threads.get_state(thread)["values"]["decision"]["llm_calls"] == 2


@pytest.mark.parametrize(
    ("context", "cause"),
    [
        ({"autonomy": 7}, "context: autonomy: input should be less than or equal to 1"),
        ({"max_turn": 3}, "did you mean 'max_turns'"),
        ({"self_schedule": "perhaps"}, "context: self_schedule"),
    ],
)
def test_a_bad_context_is_named_and_changes_nothing(client, thread, context, cause):
    answer = client.runs.wait(thread, "tactful", input=QUESTION, context=context, raise_error=False)
    assert cause in answer["__error__"]["message"]
    assert not client.threads.get_state(thread)["values"]


def test_a_held_reply_is_sent_by_the_server_as_the_page_says(url, capsys):
    code, printed = python_of("studio.md")
    names = {}
    exec(code.replace("http://127.0.0.1:2024", url), names)
    assert capsys.readouterr().out.splitlines() == printed
    assert names["answered"]["resumed"]
    assert "You are Mira" in names["answered"]["brief"], "the wake-up ran with the same context"
    assert wake_ups(names["client"], names["thread"]) == []


def test_a_thread_has_one_wake_up_for_as_long_as_it_holds_a_reply(client, thread):
    def send(author, text):
        given = {"message": {"author": author, "text": text}}
        return client.runs.wait(
            thread, "tactful", input=given, context={"self_schedule": True, "delay_seconds": [60, 60]}
        )

    wake_at = send("ivan", "Tess, when do we meet?")["decision"]["wake_at"]
    send("olga", "@boris, hello")
    assert [run["metadata"]["tactful_wake_at"] for run in wake_ups(client, thread)] == [wake_at]
    assert send("ivan", "Tess, never mind")["decision"]["wake_at"] is None
    assert wake_ups(client, thread) == []


def test_a_langsmith_key_alone_sends_no_trace(client, thread, langsmith):
    client.runs.wait(thread, "tactful", input=QUESTION)
    assert langsmith.traces == ""
