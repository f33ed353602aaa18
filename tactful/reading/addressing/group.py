"""The rules that say whom a line in a group is meant for."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple, Protocol

from tactful.reading.addressing.exchanges import LATELY_SECONDS, Exchanges
from tactful.reading.addressing.gist import Gist, gist
from tactful.reading.addressing.mentions import Mention, composed, without
from tactful.reading.addressing.vocative import Use
from tactful.reading.linear import sureness
from tactful.state.event import Event
from tactful.state.history import OWN, Line

FOLLOW_UP_CHANCE = 0.4
"""A line that names nobody is for the persona from this chance. It is under a half because the training logs
link a person's second line to their own first, though it is meant for the same listener."""
RIVAL_LEAD = 0.3
"""Unless another member is likelier by this much. One line can answer two people."""
TO_OTHER_CHANCE = 0.6
"""It is for another member from this chance. A wrong yes here silences the persona."""
CONTINUATION_SECONDS = 90
"""For this long, a person's next line goes to whomever their last one went to."""
CONVERSATION_SECONDS = 3600
"""After this long, nothing that was said is still being answered."""

STRANGER = "@stranger"
"""Someone other than the persona, whose key is not known."""
CERTAIN = 1.0

_BY_NAME = 0.95
_BY_RULE = 0.8
_GUESS = 0.5
_HAIL_WORDS = 3


class Chances(Protocol):
    def chances(self, rows: dict[str, list[float]], busy: bool) -> dict[str, float]: ...


class Verdict(NamedTuple):
    person: str | None
    """`OWN`, a member's key, `STRANGER`, or None for the room."""
    confidence: float
    outright: bool = False


class GroupMessage:
    """A message in a group, with all that is known around it."""

    def __init__(
        self, event: Event, mentions: list[Mention], history: Sequence[Line], now: float, own_forms: frozenset[str]
    ) -> None:
        self._event, self._mentions, self._history, self._now = event, mentions, history, now
        self._own_forms = own_forms
        self._writer = event.person

    def outright(self) -> Verdict | None:
        """By a call, a tag or a reply link. A call to someone else outranks a link or a passing tag."""
        called = self._mentioned(Use.CALL)
        if OWN in called:
            return Verdict(OWN, CERTAIN if called[OWN].tag else _BY_NAME, outright=True)
        if called and not self._answers_with_a_name():
            return Verdict(next(iter(called)), _BY_NAME)
        if self._event.reply_to_persona or any(mention.summons and mention.tag for mention in self._mentions):
            return Verdict(OWN, CERTAIN, outright=True)
        if not self._event.reply_to:
            return None
        if not (parent := self._parent()):
            return Verdict(STRANGER, _BY_RULE)
        if parent["person"] == self._writer:
            return Verdict(parent.get("to"), _BY_RULE)
        return Verdict(parent["person"], _BY_NAME, outright=True)

    def inferred(self, networks: Chances) -> Verdict:
        """By the conversation that the line carries on."""
        said, unclear = gist(self._event.text), set(self._mentioned(Use.UNCLEAR))
        if said.to_room and OWN not in unclear and not self._takes_its_turn(said):
            return Verdict(None, _BY_RULE)
        if self._heads_for_stranger():
            return Verdict(STRANGER, _BY_RULE)
        may_be_own = OWN not in self._mentioned(Use.ABOUT)
        hinted = self._hinted(said)
        if may_be_own and not hinted and self._continues():
            return Verdict(OWN, _BY_RULE)
        exchanges = self._exchanges
        people = [person for person in exchanges.candidates() if self._may_answer(person, said)]
        chances = networks.chances(exchanges.features(said, people, unclear), exchanges.is_busy()) if people else {}
        own = chances.pop(OWN, 0.0)
        other, rival = max(chances.items(), key=lambda pair: pair[1], default=(None, 0.0))
        if may_be_own and own >= FOLLOW_UP_CHANCE and rival - own < RIVAL_LEAD:
            return Verdict(OWN, max(_GUESS, round(own, 2)))
        return Verdict(hinted or (other if rival >= TO_OTHER_CHANCE else self._carried_on(said)), sureness(own))

    @cached_property
    def _exchanges(self) -> Exchanges:
        return Exchanges(self._history, self._writer, self._now, self._own_forms)

    def _mentioned(self, use: Use) -> dict[str, Mention]:
        """The people, other than the writer, whose names are used in this way."""
        people = {self._bearer(mention): mention for mention in self._mentions if mention.use is use}
        people.pop(self._writer, None)
        return people

    def _bearer(self, mention: Mention) -> str:
        """Of namesakes: not the writer, but the one replied to, or else the one closest in the conversation."""
        people = [person for person in mention.people if person != self._writer] or mention.people
        if len(people) <= 1:
            return people[0] if people else STRANGER
        parent = self._parent()
        replied_to = OWN if self._event.reply_to_persona else parent and parent["person"]
        return max(people, key=lambda person: (person == replied_to, self._exchanges.closeness(person)))

    def _parent(self) -> Line | None:
        return next((line for line in reversed(self._history) if line["id"] == self._event.reply_to), None)

    def _just_told(self) -> Line | None:
        """The line before this one, if it is the persona's and to the writer."""
        last = self._history[-1] if self._history else None
        return last if last and last["person"] == OWN and last.get("to") == self._writer else None

    def _answers_with_a_name(self) -> bool:
        """Nothing but a name, after the persona's question: "Whom shall I remind?" "Tom"."""
        told = self._just_told()
        return bool(told and _asks(told)) and not without(composed(self._event.text), self._mentions).strip(".")

    def _heads_for_stranger(self) -> bool:
        """It opens with "Nick:". In a talk with the persona, that is as likely pasted output: "fdisk: no such file"."""
        if not any(mention.heads_for_stranger for mention in self._mentions):
            return False
        exchange = self._exchanges.last_exchange(OWN)
        return exchange < 0 or self._now - self._history[exchange]["at"] > LATELY_SECONDS

    def _takes_its_turn(self, said: Gist) -> bool:
        """A word for the room in a plain follow-up: "and can anyone join?", "no, someone took it"."""
        return bool(self._just_told()) and bool(said.opening & {"link", "answer"}) and "crowd" not in said.kinds

    def _continues(self) -> bool:
        """The writer has just called or asked the persona, and nobody has answered."""
        since = self._now
        for line in reversed(self._history):
            if since - line["at"] > CONTINUATION_SECONDS or line.get("to") == self._writer:
                return False
            if line["person"] != self._writer:
                continue
            if line.get("to") != OWN:
                return False
            if _asks(line) or self._exchanges.names(line):
                return not self._exchanges.is_busy() or self._opens_a_conversation(line)
            since = line["at"]
        return False

    def _opens_a_conversation(self, line: Line) -> bool:
        answer = self._exchanges.last_answer_by(OWN)
        under_way = answer and self._now - answer["at"] < LATELY_SECONDS
        return not under_way and (_asks(line) or len(gist(line["text"]).words) <= _HAIL_WORDS)

    def _may_answer(self, person: str, said: Gist) -> bool:
        last = self._exchanges.last_by(person)
        if not last or self._now - last["at"] > CONVERSATION_SECONDS:
            return False
        if person != OWN:
            # Nearness alone does not tie a line to a member.
            return "you" in said.kinds or said.opens_as_reply or self._exchanges.last_exchange(person) >= 0
        # An unprompted reply opens no conversation, though a question in it may be answered.
        line = self._exchanges.last_answer_by(OWN) or last
        return not line.get("unprompted") or (line is self._just_told() and _asks(line) and "answer" in said.opening)

    def _hinted(self, said: Gist) -> str | None:
        """Someone tagged in passing, or perhaps called by a line that speaks to one listener."""
        for mention in self._mentions:
            unclear = mention.use is Use.UNCLEAR and "you" in said.kinds
            if (mention.tag or unclear) and (person := self._bearer(mention)) not in (OWN, self._writer):
                return person
        return None

    def _carried_on(self, said: Gist) -> str | None:
        """The member to whom the writer was speaking a moment ago."""
        last = self._exchanges.last_by(self._writer)
        if not last or self._now - last["at"] > CONTINUATION_SECONDS or "aside" in said.opening:
            return None
        return None if last.get("to") == OWN else last.get("to")


def _asks(line: Line) -> bool:
    return line.get("asks") or gist(line["text"]).asks
