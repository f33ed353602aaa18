"""Who a message is meant for: by its tags, names and reply link, or else by the conversation that it carries on."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

from tactful.persona import Persona
from tactful.reading.addressing.gist import Gist, gist
from tactful.reading.addressing.exchanges import Exchanges, shipped_network
from tactful.reading.linear import sureness
from tactful.reading.addressing.mentions import Mention, Mentions, composed, without
from tactful.reading.addressing.vocative import Use
from tactful.state.event import Event
from tactful.state.history import OWN, Line

FOLLOW_UP_CHANCE = 0.4
"""A line that names nobody is addressed to the persona from this chance."""
TO_OTHER_CHANCE = 0.6
"""It is meant for another member from this chance. Higher, because a wrong yes silences the persona."""
CONTINUATION_SECONDS = 90
"""For this long after someone's call or question, their next line belongs to it."""
CONVERSATION_SECONDS = 3600
"""After this long, nothing that was said is still being answered."""

_CERTAIN = 1.0
_BY_NAME = 0.95
_BY_RULE = 0.8
_REPLIES = frozenset({"answer", "thanks", "reaction", "link"})


class Address(NamedTuple):
    addressed: bool
    named: bool
    to_other: bool
    addressee: str | None
    confidence: float
    body: str
    """The text with the vocative and tags removed."""


class Chances(Protocol):
    def chances(self, rows: dict[str, list[float]]) -> dict[str, float]: ...


class _Verdict(NamedTuple):
    person: str | None
    """`OWN`, a member's key, `_STRANGER`, or None for the room."""
    confidence: float
    explicit: bool = False


_STRANGER = "@stranger"
"""Someone other than the persona, whose key is not known."""


class Addressing:
    """Reads whom messages are meant for, in any number of chats."""

    def __init__(self, persona: Persona, network: Chances | None = None) -> None:
        self._mentions = Mentions(persona)
        self._network = network or shipped_network()

    def read(self, event: Event, history: Sequence[Line], members: Mapping[str, str], now: float) -> Address:
        """`history` holds the earlier lines, oldest first, and `members` the names of people by key."""
        text = composed(event.text)
        mentions = self._mentions.find(text, {} if event.private else members)
        if event.private:
            return Address(True, True, False, None, _CERTAIN, without(text, [m for m in mentions if _calls_own(m)]))
        message = _Message(event, text, mentions, history, Exchanges(history, event.person, now, self._mentions.own_forms))
        person, confidence, explicit = message.outright() or self._inferred(message, now)
        own, other = person == OWN, person not in (OWN, None)
        body = without(text, [mention for mention in mentions if mention.use is Use.CALL or _calls_own(mention)])
        return Address(own, own and explicit, other, person if other and person != _STRANGER else None, confidence, body)

    def whom(self, text: str, members: Mapping[str, str]) -> str | None:
        """The member that one of the persona's own lines names as its addressee."""
        for mention in sorted(self._mentions.find(composed(text), members), key=lambda mention: -mention.use):
            people = [person for person in mention.people if person != OWN]
            if len(people) == 1 and (mention.tag or mention.use >= Use.UNCLEAR):
                return people[0]
        return None

    def _inferred(self, message: "_Message", now: float) -> _Verdict:
        said, exchanges = gist(message.text), message.exchanges
        unclear = message.mentioned(Use.UNCLEAR)
        if said.to_room and not unclear:
            return _Verdict(None, _BY_RULE)
        about = message.mentioned(Use.ABOUT)
        if OWN not in about and not unclear - {OWN} and message.continues(now):
            return _Verdict(OWN, _BY_RULE)
        people = [person for person in exchanges.candidates() if message.may_answer(person, said, now)]
        by_person = self._network.chances(exchanges.features(said, people, unclear)) if people else {}
        own = by_person.pop(OWN, 0.0)
        other = max(by_person, key=by_person.__getitem__, default="")
        rival = by_person.get(other, 0.0)
        if own >= max(FOLLOW_UP_CHANCE, rival) and OWN not in about:
            return _Verdict(OWN, max(0.5, round(own, 2)))
        if hinted := message.hinted(said):
            return _Verdict(hinted, min(_BY_RULE, sureness(own)))
        if rival >= TO_OTHER_CHANCE and message.engages(other, said):
            return _Verdict(other, sureness(own))
        return _Verdict(message.carried_on(now), sureness(own))


def _calls_own(mention: Mention) -> bool:
    return OWN in mention.people and (mention.tag or mention.use is Use.CALL)


class _Message(NamedTuple):
    """A message in a group, with all that is known around it."""

    event: Event
    text: str
    mentions: list[Mention]
    history: Sequence[Line]
    exchanges: Exchanges

    def outright(self) -> _Verdict | None:
        """By a call, a tag or a reply link. A call to someone else outranks a link or a passing tag."""
        called = [(self._bearer(mention), mention.tag) for mention in self.mentions if mention.use is Use.CALL]
        called = [call for call in called if call[0] != self.event.person]
        if own := [tag for person, tag in called if person == OWN]:
            return _Verdict(OWN, _CERTAIN if any(own) else _BY_NAME, explicit=True)
        if called and not self._names_the_answer():
            return _Verdict(called[0][0], _BY_NAME)
        if self.event.reply_to_persona or any(map(_calls_own, (m for m in self.mentions if m.tag))):
            return _Verdict(OWN, _CERTAIN, explicit=True)
        if not self.event.reply_to:
            return None
        if not (parent := self._parent()):
            return _Verdict(_STRANGER, _BY_RULE)
        if parent["person"] != self.event.person:
            return _Verdict(parent["person"], _BY_NAME, explicit=True)
        return _Verdict(parent.get("to"), _BY_RULE)

    def mentioned(self, use: Use) -> set[str]:
        return {self._bearer(mention) for mention in self.mentions if mention.use is use} - {self.event.person}

    def continues(self, now: float) -> bool:
        """The writer has just called or asked the persona, and nobody has answered."""
        for line in reversed(self.history):
            mine = line["person"] == self.event.person
            if now - line["at"] > CONTINUATION_SECONDS or line.get("to") == self.event.person:
                return False
            if mine and line.get("to") != OWN:
                return False
            if mine and (_asks(line) or self.exchanges.names(line, OWN)):
                return True
            now = line["at"] if mine else now
        return False

    def may_answer(self, person: str, said: Gist, now: float) -> bool:
        """An unprompted reply opens no conversation, though a question in it may be answered."""
        last = self.exchanges.last_by(person)
        if not last or now - last["at"] > CONVERSATION_SECONDS:
            return False
        if person != OWN:
            return True
        to_writer = (line for line in reversed(self.history) if line["person"] == OWN and self._to_writer(line))
        line = next(to_writer, last)
        return not line.get("unprompted") or (line is self.history[-1] and _asks(line) and "answer" in said.opening)

    def hinted(self, said: Gist) -> str | None:
        """Someone tagged in passing, or perhaps called by a line that speaks to one listener."""
        for mention in self.mentions:
            unclear = mention.use is Use.UNCLEAR and "you" in said.kinds and not said.to_room
            if (mention.tag or unclear) and (person := self._bearer(mention)) not in (OWN, self.event.person):
                return person
        return None

    def engages(self, person: str, said: Gist) -> bool:
        """More than nearness ties the line to this member: they have spoken together, or it reads as a reply."""
        has_spoken_with, _ = self.exchanges.closeness(person)
        return has_spoken_with >= 0 or "you" in said.kinds or bool(said.opening & _REPLIES)

    def carried_on(self, now: float) -> str | None:
        """The member that the writer was speaking to a moment ago."""
        last = self.exchanges.last_by(self.event.person)
        fresh = last and now - last["at"] <= CONTINUATION_SECONDS
        return last.get("to") if last and fresh and last.get("to") != OWN else None

    def _to_writer(self, line: Line) -> bool:
        return line.get("to") == self.event.person

    def _parent(self) -> Line | None:
        return next((line for line in reversed(self.history) if line["id"] == self.event.reply_to), None)

    def _bearer(self, mention: Mention) -> str:
        """Of namesakes: not the writer, but the one replied to, or else the one closest in the conversation."""
        people = [person for person in mention.people if person != self.event.person] or mention.people
        if len(people) <= 1:
            return people[0] if people else _STRANGER
        parent = self._parent()
        replied_to = OWN if self.event.reply_to_persona else parent and parent["person"]
        return max(people, key=lambda person: (person == replied_to, self.exchanges.closeness(person)))

    def _names_the_answer(self) -> bool:
        """Nothing but a name, after the persona's question: "Whom shall I remind?" "Tom"."""
        last = self.history[-1] if self.history else None
        asked = bool(last and last["person"] == OWN and self._to_writer(last) and _asks(last))
        return (asked or self.event.reply_to_persona) and not without(self.text, self.mentions).strip(".")


def _asks(line: Line) -> bool:
    return line.get("asks") or gist(line["text"]).asks
