"""`build_graph` with a checkpointer of its own."""

import json

import pytest
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage
from langgraph.checkpoint.memory import InMemorySaver

import tactful
from tactful.state.history import HISTORY_LINES
from tactful.state.memory import RECENT_IDS
from tests.langgraph_use.chats import THREAD, at, line, said
from tests.support.model import REPLY, ScriptedModel
from tests.support.talk import mira

QUESTION = "How do I boil an egg?"


@pytest.fixture
def model():
    return ScriptedModel()


@pytest.fixture
def graph(model):
    return tactful.build_graph(mira(), model, InMemorySaver())


def stored(graph):
    return graph.get_state(THREAD).values


def logged(seconds, text, author="ivan"):
    return {"message": {"author": author, "text": text, "at": at(seconds)}}


def test_only_the_text_of_content_blocks_is_read(graph):
    picture = {"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}
    graph.invoke({"messages": [{"type": "human", "content": [{"type": "text", "text": QUESTION}, picture]}]}, THREAD)
    assert [kept["text"] for kept in stored(graph)["memory"]["history"]] == [QUESTION, REPLY]


def test_system_messages_are_not_speech(graph, model):
    decision = graph.invoke({"messages": [SystemMessage("Who are you?")]}, THREAD)["decision"]
    assert (decision["action"], model.calls) == ("ignore", [])


@pytest.mark.parametrize("keeps", ["messages", "roles and texts", "its own lines"])
def test_a_client_that_resends_its_whole_list_is_answered_once_a_turn(graph, keeps):
    mine = []
    for turn in range(HISTORY_LINES):
        mine.append(("user", QUESTION) if keeps == "roles and texts" else HumanMessage(QUESTION))
        messages = graph.invoke({"messages": mine}, THREAD)["messages"]
        mine += {"messages": messages[-1:], "roles and texts": [("assistant", REPLY)], "its own lines": []}[keeps]
        assert [message.type for message in messages] == (["human", "ai"] * (turn + 1))[-HISTORY_LINES:]
    assert stored(graph)["memory"]["people"]["user"]["session"]["turns"] == HISTORY_LINES


def test_a_very_long_list_gets_one_reply_and_is_not_stored(graph):
    past = [message for i in range(2500) for message in (HumanMessage(f"Question {i}?"), AIMessage(f"Answer {i}."))]
    messages = graph.invoke({"messages": [*past, HumanMessage(QUESTION)]}, THREAD)["messages"]
    assert [message.text for message in messages[-3:]] == ["Answer 2499.", QUESTION, REPLY]
    assert len(messages) == HISTORY_LINES


def test_a_burst_longer_than_the_history_is_read_from_its_start(graph):
    graph.invoke({"messages": [line(0, "olga", "Mira, hello")]}, THREAD)
    chatter = [line(101 + i, "olga", f"@boris, point {i}") for i in range(HISTORY_LINES + 10)]
    decision = graph.invoke({"messages": [line(100, "ivan", f"Mira, {QUESTION}"), *chatter]}, THREAD)["decision"]
    assert (decision["person"], decision["sent"]["text"]) == ("ivan", REPLY)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"message": {"text": "hi"}}, "'author' is missing"),
        ({"message": {"author": "ivan", "text": "hi", "at": "noon"}}, "at: "),
        ({"message": "hi"}, "message: "),
        ({"wake": "soon"}, "wake: 'soon'"),
        ({"messages": [42]}, "messages: each must be"),
        ({"messages": [{"content": "hi"}]}, "messages: each must be"),
        ({"messages": [HumanMessage("hi", additional_kwargs={"tactful": "ivan"})]}, "must be a dict"),
        ({"messages": [line(0, "ivan", "hi", bot="perhaps")]}, "bot: "),
    ],
)
def test_bad_input_is_refused_and_leaves_the_memory_and_later_turns_alone(graph, given, cause):
    graph.invoke({"messages": [line(0, None, QUESTION)]}, THREAD)
    before = stored(graph)["memory"]
    with pytest.raises(tactful.TactfulError, match=cause):
        graph.invoke(given, THREAD)
    assert stored(graph)["memory"] == before
    assert graph.invoke({"wake": at(30)}, THREAD)["decision"]["reason"] == "Nothing is due."
    assert said(graph.invoke({"messages": [line(60, None, "And a potato?")]}, THREAD)["messages"]) == [REPLY, REPLY]


def test_an_empty_input_says_what_is_needed(graph):
    with pytest.raises(tactful.TactfulError, match='needs "message"'):
        graph.invoke({}, THREAD)


def test_nothing_of_the_last_turn_shows_in_the_next(graph):
    assert said(graph.invoke(logged(0, f"Mira, {QUESTION}"), THREAD)["messages"]) == [REPLY]
    for given in (logged(5, "@ivan, nice weather", "olga"), {"wake": at(10)}):
        output = graph.invoke(given, THREAD)
        decision = output["decision"]
        assert output["messages"] == []
        assert [decision[key] for key in ("sent", "brief", "bids", "score", "tec", "send_at")] == [None] * 6
        assert (decision["llm_calls"], decision["path"].count("parse")) == (0, 1)
    assert decision["signals"] is None, "the message was consumed once"


def test_a_wake_up_that_comes_with_a_repeated_message_still_wakes(graph):
    first = {"message": logged(0, f"Mira, {QUESTION}")["message"] | {"id": 1}}
    graph.invoke(first, THREAD)
    graph.invoke(logged(5, "Mira, and a potato?", "olga"), THREAD)
    assert graph.invoke(first | {"wake": at(30)}, THREAD)["decision"]["sent"]["text"] == REPLY


def test_the_stored_state_is_json_and_stops_growing(graph):
    sizes = []
    for i in range(2 * RECENT_IDS):
        graph.invoke({"messages": [line(i * 40, f"member{i % 5}", f"Mira, {QUESTION}")]}, THREAD, durability="exit")
        if i + 1 in (RECENT_IDS, 2 * RECENT_IDS):
            state = stored(graph)
            assert len(state.pop("messages")) == HISTORY_LINES
            assert json.loads(json.dumps(state)) == state
            sizes.append(len(json.dumps(state)))
    assert sizes[1] < sizes[0] * 1.02


def test_threads_stay_apart(graph):
    graph.invoke(logged(0, f"Mira, {QUESTION}"), THREAD)
    other = graph.invoke(logged(1, f"Mira, {QUESTION}"), {"configurable": {"thread_id": "2"}})
    assert other["decision"]["action"] == "respond"
