"""Which conversation a line that names nobody carries on: a small network over who said what to whom, and when."""

from collections.abc import Collection, Sequence
from functools import cache, lru_cache
from itertools import chain
from math import log1p
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tactful.reading.addressing.gist import Gist, Kinds, gist, ordinary_stems
from tactful.reading.linear import WEIGHTS, chance
from tactful.reading.names import forms
from tactful.state.history import OWN, Line

NETWORKS = WEIGHTS / "address.npz"
BUSY_PEOPLE = 6
LATELY_SECONDS = 600

_KINDS = ("you", "me", "they", "it", "question", "request", "answer", "thanks", "greeting", "reaction", "laugh")
_OPENINGS = (*_KINDS, "auxiliary", "link", "aside")
_CROWD_LINES = 10
_FEW = 4
"""Lines and shared words are counted, and looked through, up to this many."""
_FRESH_LINES, _FRESH_SECONDS, _RECENT_SECONDS = 8, 90, 900
_LOG_HOUR = log1p(3600)
_NEVER = -1
_CACHED_KINDS = 2_000


class Exchanges:
    """The history as one writer stands in it. Lines are known by their place in it."""

    def __init__(self, history: Sequence[Line], writer: str, now: float, own_forms: frozenset[str]) -> None:
        self._history, self._writer, self._now, self._own_forms = history, writer, now, own_forms
        self._by: dict[str, list[int]] = {}
        self._to_writer: list[int] = []
        for place, line in enumerate(history):
            self._by.setdefault(line["person"], []).append(place)
            if line.get("to") == writer:
                self._to_writer.append(place)
        self._written = self._by.get(writer, [])

    def last_by(self, person: str) -> Line | None:
        return self._history[self._by[person][-1]] if person in self._by else None

    def last_answer_by(self, person: str) -> Line | None:
        """Their last line to the writer."""
        answers = self._answers(person)
        return self._history[answers[-1]] if answers else None

    def last_exchange(self, person: str) -> int:
        """The place of the last line between them and the writer, or -1."""
        return max(self._answers(person) + self._asked(person), default=_NEVER)

    def closeness(self, person: str) -> tuple[int, int]:
        """Greater for whoever last spoke with the writer, and then for whoever last spoke."""
        return self.last_exchange(person), _last(self._by.get(person, []))

    def is_busy(self) -> bool:
        """So many people are talking that a line with no name is seldom for the same person as the last."""
        history, since = self._history, self._now - LATELY_SECONDS
        return len([places for places in self._by.values() if history[places[-1]]["at"] > since]) >= BUSY_PEOPLE

    def candidates(self) -> list[str]:
        """The persona, the last speaker and the writer's latest partners, if they have spoken."""
        history, writer = self._history, self._writer
        speaker = next((line["person"] for line in reversed(history) if line["person"] != writer), None)
        answerer = history[self._to_writer[-1]]["person"] if self._to_writer else None
        asked = next((history[place]["to"] for place in reversed(self._written) if "to" in history[place]), None)
        people = dict.fromkeys((OWN, speaker, answerer, asked))
        return [person for person in people if person and person != writer and person in self._by]

    def features(self, said: Gist, people: Sequence[str], unclear: set[str]) -> dict[str, list[float]]:
        """The network's row for each of `people`. `unclear` holds those whom the line may be calling."""
        called = self._last_call(self._written)
        shared = [*_of_text(said), *self._of_room(said), *self._of_writer(said)]
        return {
            person: [
                *shared,
                *self._of_turns(person, called),
                *self._of_words(person, said),
                person in unclear,
                bool(unclear - {person}),
            ]
            for person in people
        }

    def names(self, line: Line) -> bool:
        """Whether the line holds its addressee's name, so that its `to` is no guess."""
        to = line.get("to")
        if to == OWN:
            return not self._own_forms.isdisjoint(gist(line["text"]).words)
        theirs = self._by.get(to or "")
        return bool(theirs and forms(self._history[theirs[-1]]["author"]).keys() & gist(line["text"]).words)

    def _answers(self, person: str) -> list[int]:
        return [place for place in self._to_writer if self._history[place]["person"] == person]

    def _asked(self, person: str) -> list[int]:
        return [place for place in self._written if self._history[place].get("to") == person]

    def _last_call(self, places: list[int]) -> int:
        """The latest of the last few of these lines that names its addressee."""
        for place in reversed(places[-_FEW:]):
            if self.names(self._history[place]):
                return place
        return _NEVER

    def _to(self, place: int) -> str | None:
        return None if place == _NEVER else self._history[place].get("to")

    def _of_room(self, said: Gist) -> list[float]:
        recent = self._history[-_CROWD_LINES:]
        previous = gist(recent[-1]["text"])
        return [
            len({line["person"] for line in recent}) / _CROWD_LINES,
            len(recent) / _CROWD_LINES,
            log1p(max(0, self._now - recent[0]["at"]) / len(recent)) / _LOG_HOUR,
            "to" in recent[-1],
            previous.asks,
            _few(said.stems & previous.stems),
        ]

    def _of_writer(self, said: Gist) -> list[float]:
        wrote = _last(self._written)
        before = gist("" if wrote == _NEVER else self._history[wrote]["text"])
        return [
            *self._recency(wrote),
            *self._recency(self._last_call(self._to_writer)),
            _few(self._written),
            self._to(wrote) is not None,
            before.asks,
            before.to_room,
            before.opens_as_reply,
            before.size,
            "thanks" in before.kinds,
            _few(said.stems & before.stems),
        ]

    def _of_turns(self, person: str, writers_call: int) -> list[float]:
        """Who has spoken to whom, between this person, the writer and the rest."""
        writer, written, theirs = self._writer, self._written, self._by[person]
        answers, asked = self._answers(person), self._asked(person)
        rivals = [place for place in self._to_writer if place not in answers]
        spoke, wrote, answered, rival = map(_last, (theirs, written, answers, rivals))
        their_call, target = self._last_call(theirs), self._to(spoke)
        elsewhere = target not in (None, writer)
        calls_writer, is_called = self._to(their_call) == writer, self._to(writers_call) == person
        return [
            person == OWN,
            *self._recency(spoke),
            *self._recency(answered),
            *self._recency(self._last_call(answers)),
            *self._recency(_NEVER if calls_writer else their_call),
            *self._recency(_last(asked)),
            *self._recency(writers_call if is_called else _NEVER),
            *self._recency(_NEVER if is_called else writers_call),
            *self._recency(rival),
            *map(_few, (theirs, answers, asked, rivals)),
            len(theirs) / len(self._history),
            len(answers) / len(theirs),
            len(answers) / (len(self._to_writer) or 1),
            _few([place for place in written if place > spoke]),
            _few([place for place in written if place > answered]),
            _few([place for place in theirs if place > wrote]),
            answered > wrote,
            rival > answered,
            rival > wrote,
            calls_writer,
            calls_writer and their_call > wrote,
            their_call == spoke,
            self._to(wrote) == person,
            self._to(wrote) not in (None, person),
            target == writer,
            elsewhere,
            elsewhere and self._to(_last(self._by.get(target or "", []))) == person,
        ]

    def _of_words(self, person: str, said: Gist) -> list[float]:
        """What this person last said, to anyone and to the writer, and how much of it the line echoes."""
        latest = [gist(self._history[place]["text"]) for place in self._by[person][-_FEW:]]
        last, answer = latest[-1], self.last_answer_by(person)
        to_writer = gist(answer["text"]) if answer else last
        echoed = {stem for earlier in latest for stem in said.stems & earlier.stems}
        return [
            not last.words,
            last.asks,
            last.to_room,
            last.commands,
            last.opens_as_reply,
            last.size,
            "greeting" in last.kinds,
            "me" in last.kinds,
            to_writer.asks,
            to_writer.quotes,
            "you" in to_writer.kinds,
            "request" in to_writer.kinds,
            "thanks" in to_writer.kinds,
            _few(said.stems & last.stems),
            _few(said.stems & to_writer.stems),
            _few(echoed),
            _few(echoed - ordinary_stems()),
            len(echoed) / (len(said.stems) or 1),
        ]

    def _recency(self, place: int) -> tuple[float, float, float, float]:
        """How fresh a line is, in lines and in time, each on two scales: from 1 down to 0 for never."""
        if place == _NEVER:
            return 0.0, 0.0, 0.0, 0.0
        lines = len(self._history) - place
        seconds = abs(self._now - self._history[place]["at"])
        return (
            1 / lines,
            _FRESH_LINES / (_FRESH_LINES + lines),
            _FRESH_SECONDS / (_FRESH_SECONDS + seconds),
            _RECENT_SECONDS / (_RECENT_SECONDS + seconds),
        )


class Network(NamedTuple):
    """One hidden layer: from a row of `Exchanges.features` to the chance that the line answers that person."""

    hidden: NDArray[np.float32]
    hidden_bias: NDArray[np.float32]
    output: NDArray[np.float32]
    output_bias: NDArray[np.float32]

    def chances(self, rows: dict[str, list[float]]) -> dict[str, float]:
        inputs = np.fromiter(chain(*rows.values()), np.float32).reshape(len(rows), -1)
        active = np.maximum(inputs.dot(self.hidden) + self.hidden_bias, 0)
        return dict(zip(rows, map(chance, (active.dot(self.output) + self.output_bias).tolist()), strict=True))


class Networks(NamedTuple):
    """People in a crowd name whom they answer, and people in a quiet chat do not, so each has its own network."""

    quiet: Network
    busy: Network

    def chances(self, rows: dict[str, list[float]], busy: bool) -> dict[str, float]:
        return (self.busy if busy else self.quiet).chances(rows)


@cache
def shipped_networks() -> Networks:
    with np.load(NETWORKS, allow_pickle=False) as saved:
        layers = zip(*(saved[layer].astype(np.float32) for layer in Network._fields), strict=True)
        return Networks(*map(Network._make, layers))


def _of_text(said: Gist) -> list[float]:
    shortness = 1 / (len(said.words) or 1)
    return [*_flags(said.kinds, said.opening), said.asks, said.commands, said.quotes, said.size, shortness]


@lru_cache(_CACHED_KINDS)
def _flags(kinds: Kinds, opening: Kinds) -> list[float]:
    return [*(float(kind in kinds) for kind in _KINDS), *(float(kind in opening) for kind in _OPENINGS)]


def _last(places: list[int]) -> int:
    return places[-1] if places else _NEVER


def _few(things: Collection[object]) -> float:
    count = len(things)
    return count / _FEW if count < _FEW else 1.0
