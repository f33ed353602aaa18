"""A memory that strangers and long uptimes cannot grow without bound."""

from collections import OrderedDict
from typing import TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")
KEPT = 10_000


class Recent(OrderedDict[Key, Value]):
    def put(self, key: Key, value: Value) -> None:
        """Add an entry, and forget the oldest if there are too many."""
        self[key] = value
        self.move_to_end(key)
        if len(self) > KEPT:
            self.popitem(last=False)
