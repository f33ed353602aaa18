"""What the runner asks of a database."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable
from typing import TypeVar

from tactful.errors import TactfulError
from tactful.runner.tables import Tables

T = TypeVar("T")
Work = Callable[[Tables], T]
Attend = Callable[[str], Awaitable[None]]
Clock = Callable[[], float]

LOCK_WAIT_SECONDS = 5
STOP_SECONDS = 8
"""How long a stop waits for turns and sends in flight. Docker kills a container 10 seconds after SIGTERM."""


class StorageError(TactfulError):
    """The database cannot be used just now: it is full, locked or out of reach. It is safe to try again."""


class Store(ABC):
    place: str
    """The database's name, fit for a log."""

    @abstractmethod
    async def read(self, work: Work[T]) -> T: ...

    @abstractmethod
    async def write(self, work: Work[T]) -> T:
        """Do all of `work` or none of it, and return once it is durable."""

    async def append(self, work: Work[None]) -> None:
        """A `write` that keeps its place among other appends that are under way."""
        await self.write(work)

    @abstractmethod
    async def serve(self, attend: Attend, clock: Clock) -> None:
        """From now on, call `attend` for each chat that has something to do: chats in parallel, one call a chat."""

    @abstractmethod
    async def settle(self) -> None:
        """Return once no chat has anything to do now."""

    @abstractmethod
    async def scrub(self) -> None:
        """Rid the files of what has been deleted."""

    @abstractmethod
    async def aclose(self) -> None: ...
