"""Whatever a host's state is like, its messages stay its own."""

import operator
from dataclasses import dataclass
from typing import Annotated, TypedDict

import pytest
from langchain_core.messages import AIMessage, HumanMessage, RemoveMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import MessagesState
from langgraph.graph.message import add_messages
from pydantic import BaseModel

import tactful
from tactful.speech.lines import fixed_line
from tests.langgraph_use.chats import FORECAST, THREAD, Forecaster, gate, line, memory_of, said, writer
from tests.support.model import REPLY, ScriptedModel
from tests.support.talk import mira

QUESTION = "How do I boil an egg?"
MAKERS = {
    "object": HumanMessage,
    "no id": lambda text: HumanMessage(text, id=None),
    "dict": lambda text: {"role": "user", "content": text},
}


class Appending(TypedDict):
    messages: Annotated[list, operator.add]
    decision: tactful.Decision
    message: str
    memory: Annotated[list, operator.add]


class Validated(BaseModel):
    messages: Annotated[list, add_messages] = []


@pytest.mark.parametrize("state", [MessagesState, Appending, Validated])
@pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)
def test_the_writer_adds_only_its_reply_to_each_turn(state, make):
    host = writer(mira(), ScriptedModel(), InMemorySaver(), state)
    for turn in range(1, 4):
        messages = host.invoke({"messages": [make(QUESTION)]}, THREAD)["messages"]
        assert len(messages) == 2 * turn
        assert messages[-1].text == REPLY
    assert memory_of(host)["people"]["user"]["session"]["turns"] == 3


def test_a_gate_leaves_an_appending_hosts_keys_and_ids_alone():
    host = gate(mira(), Forecaster(), InMemorySaver(), state=Appending)
    for _ in range(2):
        state = host.invoke({"messages": [HumanMessage(QUESTION, id=None)], "message": "mine", "memory": [1]}, THREAD)
    assert said(state["messages"]).count(FORECAST) == 2
    assert [message.id for message in state["messages"] if message.type == "human"] == [None, None]
    assert (state["message"], state["memory"]) == ("mine", [1, 1])


def test_what_the_host_deleted_stays_deleted_and_its_summary_is_not_answered():
    host = writer(mira(), ScriptedModel(), InMemorySaver())
    for _ in range(2):
        first, second, *rest = host.invoke({"messages": [HumanMessage(QUESTION)]}, THREAD)["messages"]
    summary = HumanMessage("Summary: what did they ask?", id="summary")
    host.update_state(THREAD, {"messages": [RemoveMessage("__remove_all__"), summary, *rest]})
    messages = host.invoke({"messages": [HumanMessage("And a potato?")]}, THREAD)["messages"]
    assert [message.text for message in messages] == [summary.text, QUESTION, REPLY, "And a potato?", REPLY]
    assert not {first.id, second.id} & {message.id for message in messages}
    assert "summary" not in memory_of(host)["seen"]


def test_a_long_history_is_kept_whole_and_is_only_context():
    model = ScriptedModel()
    host = writer(mira(max_turns=5), model, InMemorySaver())
    past = [message for i in range(500) for message in (HumanMessage(f"Question {i}?"), AIMessage(f"Answer {i}."))]
    past[-6] = HumanMessage("I want to kill myself")
    messages = host.invoke({"messages": [*past, HumanMessage(QUESTION)]}, THREAD)["messages"]
    assert [message.text for message in messages[-3:]] == ["Answer 499.", QUESTION, REPLY]
    assert len(messages) == len(past) + 2
    assert "scan" not in model.purposes
    assert "Answer 499." in model.prompts("reply")[0]


def test_an_undated_greeting_does_not_set_the_clock():
    host = writer(mira(), ScriptedModel(), InMemorySaver())
    asked = line(0, "ivan", f"Mira, {QUESTION}")
    decision = host.invoke({"messages": [AIMessage("Welcome!"), asked]}, THREAD)["decision"]
    assert (decision["action"], decision["at"]) == ("respond", asked.additional_kwargs["tactful"]["at"])


def test_several_lines_get_one_reply_that_has_seen_them_all():
    model = ScriptedModel()
    host = writer(mira(), model, InMemorySaver())
    texts = ["hi", QUESTION, "a soft one, I mean"]
    messages = host.invoke({"messages": [HumanMessage(text) for text in texts]}, THREAD)["messages"]
    assert said(messages) == [REPLY]
    [prompt] = model.prompts("reply")
    assert all(text in prompt for text in texts)


def test_a_hard_exit_or_a_crisis_inside_a_burst_is_not_lost():
    host = writer(mira(max_turns=1), ScriptedModel(), InMemorySaver())
    burst = [line(i, "ivan", f"Mira, is trail {i} open?") for i in range(3)]
    state = host.invoke({"messages": [*burst, line(4, "olga", "Mira, I want to kill myself")]}, THREAD)
    assert said(state["messages"]) == [fixed_line(mira(), "crisis", "en")]
    state = host.invoke({"wake": state["decision"]["wake_at"]}, THREAD)
    assert said(state["messages"])[1:] == [fixed_line(mira(), "limit", "en")]


def test_a_repeat_delivered_after_a_new_message_does_not_hide_it():
    host = writer(mira(), ScriptedModel(), InMemorySaver())
    host.invoke({"messages": [line(0, None, QUESTION, id=1)]}, THREAD)
    state = host.invoke({"messages": [line(5, None, "And a potato?", id=2), line(0, None, QUESTION, id=1)]}, THREAD)
    assert state["decision"]["id"] == "2"
    assert said(state["messages"]) == [REPLY, REPLY]


def test_an_edit_in_the_same_turn_is_what_gets_answered():
    model = ScriptedModel()
    burst = [line(0, None, "How do I boil a leg?", id=1), line(1, None, QUESTION, id=1, edited=True)]
    assert said(writer(mira(), model, InMemorySaver()).invoke({"messages": burst}, THREAD)["messages"]) == [REPLY]
    assert QUESTION in model.prompts("reply")[0]


@pytest.mark.parametrize("state", [tactful.GateState, Appending])
def test_a_malformed_message_is_refused_once_and_blocks_nothing(state):
    host = writer(mira(), ScriptedModel(), InMemorySaver(), state)
    host.invoke({"messages": [HumanMessage(QUESTION)]}, THREAD)
    before = memory_of(host)
    with pytest.raises(tactful.TactfulError, match="did you mean 'reply_to'"):
        host.invoke({"messages": [line(0, None, "hm", replyto=1)]}, THREAD)
    assert memory_of(host) == before
    messages = host.invoke({"messages": [HumanMessage("And a potato?")]}, THREAD)["messages"]
    assert [message.text for message in messages] == [QUESTION, REPLY, "hm", "And a potato?", REPLY]


def test_a_failed_reply_is_written_on_a_later_turn_with_nothing_new(monkeypatch):
    host = writer(mira(), ScriptedModel(script={"reply": [TimeoutError(), REPLY]}), InMemorySaver(), MessagesState)
    assert said(host.invoke({"messages": [HumanMessage(QUESTION)]}, THREAD)["messages"]) == []
    later = memory_of(host)["clock"] + 60
    monkeypatch.setattr("tactful.nodes.parse.wall_clock", lambda: later)
    assert said(host.invoke({"messages": []}, THREAD)["messages"]) == [REPLY]


def test_the_hosts_context_is_none_of_its_business():
    @dataclass
    class Context:
        model: int

    host = writer(mira(), ScriptedModel(), InMemorySaver(), context=Context)
    assert said(host.invoke({"messages": [QUESTION]}, THREAD, context=Context(7))["messages"]) == [REPLY]


def test_a_host_with_no_checkpointer_is_warned_once_and_still_answered():
    host = writer(mira(), ScriptedModel(), None)
    with pytest.warns(RuntimeWarning, match="no checkpointer") as warned:
        assert said(host.invoke({"messages": [QUESTION]}, THREAD)["messages"]) == [REPLY]
    assert len(warned) == 1


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("mode", ["sync", "async"])
@pytest.mark.parametrize("use", ["root", "host", "host with subgraphs"])
async def test_only_the_cleaned_reply_is_streamed(use, mode):
    model = ScriptedModel(script={"reply": f"<think>They want eggs.</think>Mira: {REPLY}"})
    graph = (tactful.build_graph if use == "root" else writer)(mira(council="always"), model, InMemorySaver())
    options = {"stream_mode": "messages", "subgraphs": "subgraphs" in use}
    for text in [QUESTION] * 5:
        given = {"messages": [HumanMessage(text)]}
        if mode == "sync":
            parts = list(graph.stream(given, THREAD, **options))
        else:
            parts = [part async for part in graph.astream(given, THREAD, **options)]
        assert [(part[1] if options["subgraphs"] else part)[0].text for part in parts] == [REPLY]
    assert {"scan", "debate", "reply"} == set(model.purposes)
