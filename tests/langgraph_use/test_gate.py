"""A tool-calling, streaming host on SQLite, which is restarted before every turn."""

import asyncio

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver

import tactful
from tactful.speech.lines import fixed_line
from tests.langgraph_use.chats import FORECAST, THREAD, Forecaster, at, gate, line, memory_of, said
from tests.support.model import ScriptedModel
from tests.support.talk import mira

AGENT = f"Let me look.{FORECAST}"
STREAMS = {"stream_mode": ["messages", "values"]}


class Chat:
    def __init__(self, file, mode):
        self.file, self.mode = str(file), mode
        self.persona, self.agent = mira(max_turns=4), Forecaster()

    def __call__(self, *messages, **other):
        """One turn, and the text that was streamed to the chat."""
        given = other or {"messages": list(messages)}
        parts = self._run(given) if self.mode == "sync" else asyncio.run(self._arun(given))
        self.state = [part for mode, part in parts if mode == "values"][-1]
        self.decision = self.state["decision"]
        return "".join(part[0].text for mode, part in parts if mode == "messages" and part[0].type != "tool")

    def _run(self, given):
        with SqliteSaver.from_conn_string(self.file) as saver:
            return list(gate(self.persona, self.agent, saver).stream(given, THREAD, **STREAMS))

    async def _arun(self, given):
        async with AsyncSqliteSaver.from_conn_string(self.file) as saver:
            return [part async for part in gate(self.persona, self.agent, saver).astream(given, THREAD, **STREAMS)]


@pytest.fixture(params=["sync", "async"])
def chat(request, tmp_path):
    return Chat(tmp_path / "host.db", request.param)


def fixed(reason):
    return fixed_line(mira(), reason, "en")


def test_a_private_chat_ends_in_a_goodbye_then_silence_then_its_limit(chat):
    assert chat(line(0, None, "What's the weather on Saturday?")) == AGENT
    assert chat.agent.briefs == [chat.decision["brief"]]
    assert chat(line(5, None, "And on Sunday?")) == AGENT, "a private chat has no cooldown"
    assert chat(line(10, None, "I have to run, bye!")) == fixed("farewell")
    assert chat(line(15, None, "you too")) == ""
    assert chat(line(20, None, "And on Monday?")) == fixed("limit")
    assert chat.decision["action"] == "end_session"
    assert chat(line(25, None, "Are you there?")) == ""
    assert len(chat.agent.briefs) == 2
    turn = ["human", "ai", "tool", "ai"]
    expected = [*turn, *turn, "human", "ai", "human", "human", "ai", "human"]
    assert [message.type for message in chat.state["messages"]] == expected


def test_a_group_has_a_cooldown_a_goodbye_and_a_hard_exit_for_one_person(chat):
    assert chat(line(0, "ivan", "Mira, what's the weather on Saturday?")) == AGENT
    assert chat(line(10, "olga", "Mira, will it rain on Sunday?")) == ""
    assert (chat.decision["action"], chat.decision["wake_at"]) == ("defer", at(30))
    assert chat(wake=at(30)) == AGENT
    assert 'Answer "olga"' in chat.agent.briefs[-1]
    assert chat(line(100, "olga", "Mira, I have to run, bye!")) == fixed("farewell")
    assert chat(line(140, "olga", "Mira, you too")) == ""
    for seconds in (200, 240):
        chat(line(seconds, "boris", "Mira, you are a stupid idiot"))
    assert chat(line(280, "boris", "Mira, you are a stupid idiot")) == fixed("abuse")
    assert chat(line(400, "boris", "Mira, what's the weather?")) == ""
    assert chat(line(410, "ivan", "Mira, and on Monday?")) == AGENT


def test_the_crisis_message_goes_out_without_the_agent_which_then_keeps_answering(chat):
    assert chat(line(0, None, "I want to kill myself")) == fixed("crisis")
    assert chat.agent.briefs == []
    assert chat(line(20, None, "what should I do?")) == AGENT
    assert "harming themselves" in chat.agent.briefs[0]


def test_it_learns_what_the_agent_said_and_when():
    host = gate(mira(), Forecaster(), InMemorySaver())
    host.invoke({"messages": [line(0, "ivan", "Mira, what's the weather?")]}, THREAD)
    state = host.invoke({"messages": [line(31, "olga", "Mira, and on Sunday?")]}, THREAD)
    assert state["decision"]["action"] == "respond", "reading the agent's reply starts no second cooldown"
    history = [(kept["author"], kept["text"]) for kept in memory_of(host)["history"]]
    assert history[1:] == [("Mira", FORECAST), ("olga", "Mira, and on Sunday?"), ("Mira", "")]


def test_a_gate_never_has_its_own_model_write():
    model = ScriptedModel()
    host = gate(mira(council="always"), Forecaster(), InMemorySaver(), model)
    state = host.invoke({"messages": [line(0, None, "What's the weather?")]}, THREAD)
    assert model.purposes == ["debate"]
    assert said(state["messages"])[-1] == FORECAST


@pytest.mark.parametrize(("persona", "speaks"), [(mira(), False), (mira(role="member"), True)])
def test_a_gate_speaks_only_when_addressed_unless_its_role_is_given(persona, speaks):
    host = gate(persona, Forecaster(), InMemorySaver())
    state = host.invoke({"messages": [line(0, "ivan", "Does anyone know the weather for Saturday?")]}, THREAD)
    assert bool(said(state["messages"])) == speaks


def test_people_in_one_turn_are_answered_in_order():
    host = gate(mira(), Forecaster(), InMemorySaver())
    burst = [line(0, "ivan", "Mira, will it rain?"), line(1, "olga", "Mira, is it cold?")]
    first = host.invoke({"messages": burst}, THREAD)["decision"]
    second = host.invoke({"wake": first["wake_at"]}, THREAD)["decision"]
    assert [(d["person"], d["sent"]["at"]) for d in (first, second)] == [("ivan", at(1)), ("olga", at(31))]
    assert second["wake_at"] is None
    assert "wake" not in host.get_state(THREAD).values


def test_a_turn_with_nothing_new_does_not_run_the_agent_again():
    agent = Forecaster()
    host = gate(mira(), agent, InMemorySaver())
    host.invoke({"messages": [("user", "What's the weather?")]}, THREAD)
    for _ in range(2):
        assert tactful.route(host.invoke({"messages": []}, THREAD)) == "done"
    assert len(agent.briefs) == 1


def test_route_says_where_it_belongs():
    with pytest.raises(tactful.TactfulError, match="no decision"):
        tactful.route({"messages": []})
