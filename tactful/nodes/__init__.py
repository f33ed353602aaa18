"""One file per node. A node takes the state and the set-up, and returns an update."""

from collections.abc import Callable

from tactful.model import Asking
from tactful.nodes import (
    constraints,
    cooldown,
    council,
    end_session,
    evolve,
    generation,
    importance,
    parse,
    perception,
    react,
    resume,
    time,
)
from tactful.setup import Setup
from tactful.state.schema import State

NODES: tuple[Callable[[State, Setup], State | Asking[State]], ...] = (
    parse.parse,
    resume.resume,
    constraints.constraints,
    time.time,
    cooldown.cooldown,
    importance.importance,
    perception.perception,
    council.council,
    generation.generation,
    end_session.end_session,
    react.react,
    evolve.evolve,
)
