"""Tactful as the writer of a group chat's replies, inside your graph. Needs TACTFUL_MODEL."""

import os

from langchain_core.messages import HumanMessage
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph

import tactful

key = os.environ.get("OPENAI_API_KEY", "none")
model = ChatOpenAI(model=os.environ["TACTFUL_MODEL"], api_key=key, disable_streaming=True)
mira = tactful.Persona(name="Mira", notes="We meet on Saturdays at 8, at the north station.")

builder = StateGraph(MessagesState)
builder.add_node("tactful", tactful.subgraph(mira, model))
builder.add_edge(START, "tactful")
graph = builder.compile(InMemorySaver())

chat = [
    ("12:00", "ivan", "@olga, do you have a spare map?"),
    ("12:01", "olga", "Mira, when do we meet?"),
    ("12:02", "ivan", "olga, I'll bring the tea"),
]
for time, author, text in chat:
    print(f"{author}: {text}")
    message = HumanMessage(text, name=author, additional_kwargs={"tactful": {"at": f"2026-03-02T{time}Z"}})
    config = {"configurable": {"thread_id": "hikers"}}
    for reply, _ in graph.stream({"messages": [message]}, config, stream_mode="messages"):
        print(f"Mira: {reply.text}")
