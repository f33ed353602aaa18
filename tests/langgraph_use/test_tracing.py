import os
import subprocess
import sys

from langchain_core.tracers.run_collector import RunCollectorCallbackHandler
from langgraph.checkpoint.memory import InMemorySaver

import tactful
from tests.langgraph_use.chats import THREAD, line, writer
from tests.langgraph_use.collector import Collector
from tests.support.talk import mira

GOODBYE = """
import tactful
from langchain_core.tracers.langchain import wait_for_all_tracers

tactful.build_graph().invoke({"messages": ["I have to run, bye"]})
wait_for_all_tracers()
"""


def test_the_usual_variables_send_tagged_runs():
    with Collector() as langsmith:
        variables = os.environ | langsmith.variables | {"LANGSMITH_TRACING": "true"}
        subprocess.run([sys.executable, "-c", GOODBYE], env=variables, check=True, timeout=120)
    for tag in ('"action:respond"', '"score:0.', '"termination_triggered:true"'):
        assert tag in langsmith.traces


async def test_a_hosts_trace_and_the_subgraphs_run_carry_the_last_decision():
    tracer = RunCollectorCallbackHandler()
    given = {"messages": [line(0, "ivan", "@olga, hi"), line(1, "ivan", "Mira, when do we meet?")]}
    config = THREAD | {"callbacks": [tracer], "tags": ["mine"]}
    score = (await writer(mira(), None, InMemorySaver()).ainvoke(given, config))["decision"]["score"]
    [root] = tracer.traced_runs
    for run in (root, root.child_runs[0].child_runs[0]):
        assert {"mine", "action:respond", f"score:{score}", "termination_triggered:false"} <= set(run.tags)
        assert "action:ignore" not in run.tags
        assert (run.metadata["action"], run.metadata["score"]) == ("respond", score)


def test_a_run_that_was_not_scored_has_no_score_tag():
    tracer = RunCollectorCallbackHandler()
    tactful.build_graph().invoke({"wake": "now"}, {"callbacks": [tracer]})
    assert tracer.traced_runs[0].tags == ["action:ignore", "termination_triggered:false"]
