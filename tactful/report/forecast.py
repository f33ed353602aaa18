"""What a replay will cost with a model, from a dry run without one."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from tactful.replay import replay
from tactful.report.cost import Cost
from tactful.report.summary import Summary
from tactful.setup import Setup
from tactful.state.event import Event

STRETCHES, STRETCH_EVENTS = 10, 200


def forecast(events: Sequence[Event], setup: Setup) -> Cost:
    summary, dry = Summary(setup.persona), replace(setup, model=None)
    with _unlogged():
        for stretch in _sample(events):
            for event, row in replay(stretch, dry):
                summary.add(event, row)
    return summary.cost.times(len(events) / summary.verdicts.total())


def _sample(events: Sequence[Event]) -> list[Sequence[Event]]:
    """Unbroken stretches from all over the log, since what a line costs depends on the lines before it."""
    if len(events) <= STRETCHES * STRETCH_EVENTS:
        return [events]
    starts = (index * len(events) // STRETCHES for index in range(STRETCHES))
    return [events[start : start + STRETCH_EVENTS] for start in starts]


@contextmanager
def _unlogged() -> Iterator[None]:
    """The real run will give the same warnings."""
    log = logging.getLogger("tactful")
    disabled, log.disabled = log.disabled, True
    try:
        yield
    finally:
        log.disabled = disabled
