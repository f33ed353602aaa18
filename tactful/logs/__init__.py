"""Reading a chat's history, from JSON Lines or an app's export, as events."""

from tactful.logs.reading import read_log
from tactful.logs.seating import seat
from tactful.logs.times import DateOrder

__all__ = ["DateOrder", "read_log", "seat"]
