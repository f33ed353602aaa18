"""A channel with a reducer, for values that are never changed in place."""

from collections.abc import Callable, Sequence
from typing import Any, Self

from langgraph.channels import BaseChannel


class Folding(BaseChannel[Any, Any, Any]):
    """Starts as an empty dict. Every conditional edge copies every channel, and LangGraph's own copies slowly."""

    __slots__ = ("fold", "value")

    def __init__(self, typ: Any, fold: Callable[[Any, Any], Any], key: str = "", value: Any = None) -> None:
        self.typ, self.fold, self.key, self.value = typ, fold, key, value or {}

    @property
    def ValueType(self) -> Any:
        return self.typ

    @property
    def UpdateType(self) -> Any:
        return self.typ

    def copy(self) -> Self:
        return type(self)(self.typ, self.fold, self.key, self.value)

    def from_checkpoint(self, checkpoint: Any) -> Self:
        return type(self)(self.typ, self.fold, self.key, checkpoint if isinstance(checkpoint, dict) else None)

    def is_available(self) -> bool:
        return True

    def get(self) -> Any:
        return self.value

    def update(self, values: Sequence[Any]) -> bool:
        for change in values:
            self.value = self.fold(self.value, change)
        return bool(values)
