"""The real langchain-openai client, against a local mock and, if one is named, a real server."""

import asyncio
import os

import pytest

from tactful.errors import TactfulError
from tactful.loop import adecide
from tactful.model.named import named_model
from tactful.setup import Setup
from tests.support.model import REPLY
from tests.support.server import MockServer, Reply
from tests.support.talk import events, group, mira, private

ASK = "How do I descale a kettle?"
FAULTS = {
    "timed out": Reply(hangs=True),
    "rate limit or quota reached (HTTP 429)": Reply(status=429),
    "(HTTP 500)": Reply(status=500),
    "refused the API key": Reply(status=401),
    "the model refused": Reply(refusal="I cannot."),
    "failed: ": Reply(body=b"<html>Bad gateway</html>"),
    "failed:": Reply(body=b'{"choices": []}'),
    "failed": Reply(content=""),
    "cut off": Reply(content="<think>Let me see", finish_reason="length"),
}


@pytest.fixture
def server(monkeypatch):
    with MockServer() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("TACTFUL_MODEL_RETRIES", "0")
        yield server


@pytest.fixture(params=FAULTS)
def fault(request, monkeypatch):
    if FAULTS[request.param].hangs:
        monkeypatch.setenv("TACTFUL_MODEL_TIMEOUT", "2")
    return request.param


def test_a_failed_reply_is_not_posted_and_not_lost(server, fault):
    server.replies.append(FAULTS[fault])
    [row] = private(ASK, model=named_model("mock"))
    assert (row.text, row["llm_calls"]) == (REPLY, 2)
    assert fault in row["error"]


def test_a_failed_scan_does_not_hold_up_the_reply(server, fault):
    server.replies.extend([Reply(), FAULTS[fault]])
    row = private(ASK, "再见", model=named_model("mock"))[1]
    assert (row.text, row.sent_at) == (REPLY, 62)
    assert fault in row["error"]


def test_the_client_retries_a_bounded_number_of_times(server, monkeypatch):
    monkeypatch.setenv("TACTFUL_MODEL_RETRIES", "2")
    server.replies.extend([Reply(status=429), Reply(status=500)])
    [row] = private(ASK, model=named_model("mock"))
    assert (row.sent_at, row["error"], len(server.requests)) == (2, None, 3)


def test_requests_are_capped_and_their_schemas_strict(server):
    private(ASK, "再见", model=named_model("mock"), council="always")
    group((0, "tom", "Does anyone know when the museum opens?"), model=named_model("mock"))
    assert {request["max_tokens"] for request in server.requests} == {2048}
    forms = [request["response_format"]["json_schema"] for request in server.requests if "response_format" in request]
    assert {form["name"] for form in forms} == {"Scan", "Debate", "Offer"}
    for form in forms:
        assert form["strict"]
        for part in (form["schema"], *form["schema"].get("$defs", {}).values()):
            assert (part["required"], part["additionalProperties"]) == (list(part["properties"]), False)
            assert not any("default" in field for field in part["properties"].values())


async def test_no_more_calls_are_in_flight_than_the_limit(server, monkeypatch):
    monkeypatch.setenv("TACTFUL_MODEL_CONCURRENCY", "2")
    server.replies.extend([Reply(hangs=True)] * 2)
    setup, [event] = Setup.of(mira(), named_model("mock")), events([(0, "sam", ASK)], private=True)
    runs = asyncio.gather(*(adecide(setup, None, event) for _ in range(5)))
    while len(server.requests) < 2:
        await asyncio.sleep(0.01)
    await asyncio.sleep(0.2)
    in_flight = len(server.requests)
    server.closing.set()
    assert (in_flight, [run.decision["sent"]["text"] for run in await runs]) == (2, [REPLY] * 5)


def test_a_key_alone_names_no_model(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-test")
    assert named_model() is None
    assert named_model("some-model").chat.max_tokens == 2048


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({}, "needs OPENAI_API_KEY"),
        ({"OPENAI_BASE_URL": "localhost:11434"}, "must begin with http"),
        ({"OPENAI_API_KEY": "k", "TACTFUL_MODEL_TIMEOUT": "soon"}, "TACTFUL_MODEL_TIMEOUT"),
    ],
)
def test_bad_settings_are_named(monkeypatch, settings, message):
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    with pytest.raises(TactfulError, match=message):
        named_model("some-model")


@pytest.mark.skipif(
    "TACTFUL_TEST_BASE_URL" not in os.environ, reason="TACTFUL_TEST_BASE_URL names no real model server"
)
def test_scan_debate_and_generation_on_a_real_server(monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", os.environ["TACTFUL_TEST_BASE_URL"])
    monkeypatch.setenv("OPENAI_API_KEY", os.environ.get("TACTFUL_TEST_API_KEY", "none"))
    monkeypatch.setenv("TACTFUL_MODEL_MAX_TOKENS", "400")
    model = named_model(os.environ.get("TACTFUL_TEST_MODEL", "local"))
    rows = private(ASK, *["嗯"] * 8, model=model, council="always")
    assert rows[0].text
    assert rows[0]["tokens"]["output"] > 0
    assert any(row["scan"] for row in rows)
    assert any(row["debate"] for row in rows)
