"""Runs the graph live: keeps the time, stores every turn and delivers what is said."""

from tactful.runner.runner import Runner
from tactful.runner.sending import Outgoing, RetryLater, Undeliverable
from tactful.runner.store import StorageError

__all__ = ["Outgoing", "RetryLater", "Runner", "StorageError", "Undeliverable"]
