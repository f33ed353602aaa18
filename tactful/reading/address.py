"""Who a message is meant for."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tactful.persona import Persona, fold_name
from tactful.state.event import Event
from tactful.state.history import OWN, Line

FOLLOW_UP_SECONDS = 180
_CALL = re.compile(r"(?<!\w)@(\w+)|^\W{0,8}(\w+)[,:]?")


class Address(NamedTuple):
    addressed: bool
    named: bool
    to_other: bool
    addressee: str | None
    confidence: float
    body: str
    """The text with the vocative and tags removed."""


class Addressing:
    def __init__(self, persona: Persona) -> None:
        self._names = persona.names

    def read(self, event: Event, history: Sequence[Line], members: Mapping[str, str], now: float) -> Address:
        for call in _CALL.finditer(event.text):
            if fold_name(call[1] or call[2]) in self._names:
                return Address(True, True, False, None, 1.0, event.text.replace(call[0], "", 1).strip())
        if event.private or event.reply_to_persona:
            return Address(True, True, False, None, 1.0, event.text)
        other = self.whom(event.text, members)
        if other or event.reply_to or event.text.startswith("@"):
            return Address(False, False, True, other, 0.9, event.text)
        own = next((line for line in reversed(history) if line["person"] == OWN), None)
        follows = bool(
            own and own.get("to") == event.person and not own.get("unprompted") and now - own["at"] < FOLLOW_UP_SECONDS
        )
        return Address(follows, False, False, None, 0.7, event.text)

    def whom(self, text: str, members: Mapping[str, str]) -> str | None:
        """The member that one of the persona's own lines names."""
        called = {fold_name(call[1] or call[2]) for call in _CALL.finditer(text)}
        return next((key for key, name in members.items() if fold_name(name) in called), None)
