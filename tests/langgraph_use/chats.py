"""Messages and hosts for these tests."""

import json
import re
from datetime import timedelta
from pathlib import Path

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessageChunk, HumanMessage, message_chunk_to_message
from langchain_core.outputs import ChatGeneration, ChatGenerationChunk, ChatResult
from langgraph.graph import END, START, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from pydantic import Field

import tactful
from tests.support.talk import NOON

ROOT = Path(__file__).parents[2]
THREAD = {"configurable": {"thread_id": "1"}}
FORECAST = "It will be sunny."


def at(seconds):
    return (NOON + timedelta(seconds=seconds)).isoformat()


def line(seconds, author, text, **fields):
    """A member's message; with no author, one in a private chat."""
    return HumanMessage(text, name=author, additional_kwargs={"tactful": {"at": at(seconds)} | fields})


def said(messages):
    return [message.text for message in messages if message.type == "ai" and message.text]


def memory_of(host):
    """What Tactful has stored inside a host's thread."""
    config = {"configurable": THREAD["configurable"] | {"checkpoint_ns": "tactful"}}
    return host.checkpointer.get(config)["channel_values"]["memory"]


def python_of(page):
    """A page's code, and what its comments say that it prints."""
    code = "\n".join(re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL))
    return code, re.findall(r"^print\(.*\)  # (.*)$", code, re.MULTILINE)


def forecast(day: str) -> str:
    """The weather."""
    return "sunny"


class Forecaster(BaseChatModel):
    """Calls its tool, then streams its answer word by word."""

    briefs: list[str] = Field(default_factory=list)

    @property
    def _llm_type(self):
        return "forecaster"

    def _stream(self, messages, *_, **__):
        if messages[-1].type == "tool":
            chunks = [AIMessageChunk(word) for word in re.findall(r"\S+ ?", FORECAST)]
        else:
            self.briefs.append(messages[0].text)
            call = {"name": "forecast", "args": json.dumps({"day": "Saturday"}), "id": f"call{len(messages)}"}
            chunks = [AIMessageChunk("Let me look.", tool_call_chunks=[call])]
        yield from (ChatGenerationChunk(message=chunk) for chunk in chunks)

    def _generate(self, messages, *_, **__):
        first, *rest = (chunk.message for chunk in self._stream(messages))
        return ChatResult(generations=[ChatGeneration(message=message_chunk_to_message(sum(rest, first)))])


def gate(persona, agent_model, checkpointer, model=None, state=tactful.GateState):
    def agent(state):
        return {"messages": [agent_model.invoke([("system", state["decision"]["brief"]), *state["messages"]])]}

    builder = StateGraph(state)
    builder.add_node("tactful", tactful.subgraph(persona, model, write=False))
    builder.add_node("agent", agent)
    builder.add_node("tools", ToolNode([forecast]))
    builder.add_edge(START, "tactful")
    builder.add_conditional_edges("tactful", tactful.route, {"agent": "agent", "done": END})
    builder.add_conditional_edges("agent", tools_condition)
    builder.add_edge("tools", "agent")
    return builder.compile(checkpointer)


def writer(persona, model, checkpointer, state=tactful.GateState, context=None):
    builder = StateGraph(state, context)
    builder.add_node("tactful", tactful.subgraph(persona, model))
    return builder.add_edge(START, "tactful").compile(checkpointer)
