"""Who a message is meant for: by its tags, names and reply link, or else by the conversation that it carries on."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tactful.persona import Persona
from tactful.reading.addressing.exchanges import shipped_networks
from tactful.reading.addressing.group import CERTAIN, STRANGER, Chances, GroupMessage
from tactful.reading.addressing.mentions import Mentions, composed, without
from tactful.reading.addressing.vocative import Use
from tactful.state.event import Event
from tactful.state.history import OWN, Line


class Address(NamedTuple):
    addressed: bool
    named: bool
    """Addressed outright, not by inference."""
    to_other: bool
    addressee: str | None
    """The key of that other member, where known."""
    confidence: float
    """In the value of `addressed`: from 0.5 to 1."""
    body: str
    """The text with the vocative and tags removed."""


class Addressing:
    """Reads whom messages are meant for, in any number of chats."""

    def __init__(self, persona: Persona, networks: Chances | None = None) -> None:
        self._mentions = Mentions(persona)
        self._networks = networks or shipped_networks()

    def read(self, event: Event, history: Sequence[Line], members: Mapping[str, str], now: float) -> Address:
        """`history` holds the earlier lines, oldest first, and `members` the names of people by key."""
        text = composed(event.text)
        if event.private:
            calls = [mention for mention in self._mentions.find(text, {}) if mention.summons]
            return Address(True, True, False, None, CERTAIN, without(text, calls))
        mentions = self._mentions.find(text, members)
        message = GroupMessage(event, mentions, history, now, self._mentions.own_forms)
        person, confidence, outright = message.outright() or message.inferred(self._networks)
        own, other = person == OWN, person not in (OWN, None)
        addressee = person if other and person != STRANGER else None
        calls = [mention for mention in mentions if mention.use is Use.CALL or mention.summons]
        return Address(own, own and outright, other, addressee, confidence, without(text, calls))

    def whom(self, text: str, members: Mapping[str, str]) -> str | None:
        """The member to whom one of the persona's own lines is said, if it names one and no namesake.

        `STRANGER` if it calls someone who has not spoken.
        """
        mentions = self._mentions.find(composed(text), members)
        for mention in sorted(mentions, key=lambda mention: -mention.use):
            if mention.heads_for_stranger or (mention.use is Use.CALL and not mention.people):
                return STRANGER
            people = [person for person in mention.people if person != OWN]
            if len(people) == 1 and (mention.tag or mention.use >= Use.UNCLEAR):
                return people[0]
        return None
