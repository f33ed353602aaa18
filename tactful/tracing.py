"""Labels a traced run with its decision, so that LangSmith can filter by it."""

from langchain_core.callbacks import BaseCallbackManager
from langchain_core.runnables import RunnableConfig
from langchain_core.tracers.base import BaseTracer
from langchain_core.tracers.schemas import Run

from tactful.state.decision import Decision

LABELS = ("action", "score", "termination_triggered")


def label_run(config: RunnableConfig, decision: Decision) -> None:
    """Label the graph's run, given the config of one of its nodes, and the root of the trace if that is a host's."""
    callbacks = config.get("callbacks")
    if not isinstance(callbacks, BaseCallbackManager):
        return
    for tracer in callbacks.handlers:
        if isinstance(tracer, BaseTracer) and (node := tracer.run_map.get(str(callbacks.parent_run_id))):
            for id_ in {node.parent_run_id, node.trace_id}:
                if run := tracer.run_map.get(str(id_)):
                    _label(run, decision)


def _label(run: Run, decision: Decision) -> None:
    """An input of several messages decides several times, and the last decision replaces the others."""
    values = {label: decision[label] for label in LABELS}  # type: ignore[literal-required]
    ours = tuple(f"{label}:" for label in LABELS)
    others = [tag for tag in run.tags or [] if not tag.startswith(ours)]
    run.tags = others + [f"{label}:{str(value).lower()}" for label, value in values.items() if value is not None]
    run.add_metadata(values)
