"""Tactful as a gate: it decides whether your tool-calling agent speaks, and briefs it. Needs TACTFUL_MODEL."""

import os

from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import END, START, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition

import tactful


def forecast(day: str) -> str:
    """The weather on a day of this week."""
    return f"Sunny on {day}."


def agent(state: tactful.GateState):
    model = ChatOpenAI(model=os.environ["TACTFUL_MODEL"], api_key=os.environ.get("OPENAI_API_KEY", "none"))
    prompt = [("system", state["decision"]["brief"]), *state["messages"]]
    return {"messages": [model.bind_tools([forecast]).invoke(prompt)]}


builder = StateGraph(tactful.GateState)
builder.add_node("tactful", tactful.subgraph(tactful.Persona(name="Mira"), write=False))
builder.add_node("agent", agent)
builder.add_node("tools", ToolNode([forecast]))
builder.add_edge(START, "tactful")
builder.add_conditional_edges("tactful", tactful.route, {"agent": "agent", "done": END})
builder.add_conditional_edges("agent", tools_condition)
builder.add_edge("tools", "agent")
graph = builder.compile(InMemorySaver())

for text in ("What's the weather on Saturday?", "Thanks, bye!", "you too"):
    last = graph.invoke({"messages": [("user", text)]}, {"configurable": {"thread_id": "sam"}})["messages"][-1]
    print(f"> {text}\n{last.text if last.type == 'ai' else '(silence)'}")
