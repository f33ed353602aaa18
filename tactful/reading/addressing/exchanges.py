"""Which conversation a line that names nobody carries on: a small network over who said what to whom, and when."""

from collections.abc import Collection, Sequence
from functools import cache, lru_cache
from math import log1p
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tactful.reading.addressing.gist import Gist, Kinds, gist
from tactful.reading.linear import WEIGHTS, chance
from tactful.reading.names import forms
from tactful.state.history import OWN, Line

NETWORK = WEIGHTS / "address.npz"

_KINDS = ("you", "me", "they", "it", "question", "request", "answer", "thanks", "greeting", "reaction", "laugh")
_OPENINGS = (*_KINDS, "auxiliary", "link", "aside")
_CROWD_LINES = 10
_MOST_COUNTED = 4
_LOG_HOUR = log1p(3600)
_ABSENT = (0.0, 0.0, 0.0, 0.0)
_NEVER = -1
_CACHED_OPENINGS = 2_000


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

    def since(self, person: str) -> Sequence[Line]:
        """The lines after this person's last."""
        return self._history[self._by[person][-1] + 1 :] if person in self._by else self._history

    def closeness(self, person: str) -> tuple[int, int]:
        """Greater for whoever last spoke with the writer, and then for whoever last spoke."""
        return max(self._answers(person) + self._asked(person), default=_NEVER), self._by.get(person, [_NEVER])[-1]

    def candidates(self) -> list[str]:
        """The persona, the last speaker and the writer's latest partners, if they have spoken."""
        history, writer = self._history, self._writer
        speaker = next((line["person"] for line in reversed(history) if line["person"] != writer), None)
        answerer = history[self._to_writer[-1]]["person"] if self._to_writer else None
        asked = next((history[place]["to"] for place in reversed(self._written) if "to" in history[place]), None)
        people = dict.fromkeys((OWN, speaker, answerer, asked))
        return [person for person in people if person and person != writer and person in self._by]

    def features(self, said: Gist, people: Sequence[str], unclear: set[str]) -> dict[str, list[float]]:
        """A row for each of `people`. `unclear` holds those whom the line may name."""
        shared = self._of_message(said)
        return {
            person: [*shared, *self._of_pair(said, person), person in unclear, bool(unclear - {person})]
            for person in people
        }

    def names(self, line: Line, person: str) -> bool:
        """Whether the line has this person's name in it, so that its `to` is no guess."""
        if person == OWN:
            return not self._own_forms.isdisjoint(gist(line["text"]).words)
        theirs = self.last_by(person)
        return bool(theirs and not gist(line["text"]).words.isdisjoint(forms(theirs["author"])))

    def _answers(self, person: str) -> list[int]:
        return [place for place in self._to_writer if self._history[place]["person"] == person]

    def _asked(self, person: str) -> list[int]:
        return [place for place in self._written if self._history[place].get("to") == person]

    def _of_message(self, said: Gist) -> list[float]:
        history, written = self._history, self._written
        recent = history[-_CROWD_LINES:]
        own = history[written[-1]] if written else None
        before = gist(own["text"] if own else "")
        return [
            *_flags(said.kinds, _KINDS),
            *_flags(said.opening, _OPENINGS),
            said.asks,
            said.to_room,
            1 / (said.length or 1),
            log1p(said.length) / _MOST_COUNTED,
            len({line["person"] for line in recent}) / _CROWD_LINES,
            len(recent) / _CROWD_LINES,
            log1p(max(0, self._now - recent[0]["at"]) / len(recent)) / _LOG_HOUR,
            *self._recency(written),
            _counted(written),
            bool(own and "to" in own),
            bool(own and "to" in own and self.names(own, own["to"])),
            before.asks,
            before.to_room,
            log1p(before.length) / _MOST_COUNTED,
            _counted(said.stems & before.stems),
        ]

    def _of_pair(self, said: Gist, person: str) -> list[float]:
        history, writer, written = self._history, self._writer, self._written
        theirs, answers, asked = self._by[person], self._answers(person), self._asked(person)
        last = history[theirs[-1]]
        answer = history[answers[-1]] if answers else last
        their_words, their_answer = gist(last["text"]), gist(answer["text"])
        target = last.get("to")
        elsewhere = target not in (None, writer)
        rivals = [place for place in self._to_writer if place not in answers]
        others_asked = [place for place in written if history[place].get("to", person) != person]
        answered_at, wrote_at = answers[-1] if answers else _NEVER, written[-1] if written else _NEVER
        return [
            person == OWN,
            *self._recency(theirs),
            *self._recency(answers),
            *self._recency(self._naming(answers, writer)),
            *self._recency(asked),
            *self._recency(self._naming(asked, person)),
            *self._recency(rivals),
            *self._recency(others_asked),
            *map(_counted, (theirs, answers, asked, rivals)),
            _counted([place for place in written if place > theirs[-1]]),
            _counted([place for place in written if place > answered_at]),
            _counted([place for place in theirs if place > answered_at]),
            theirs[-1] > wrote_at,
            answered_at > wrote_at,
            bool(rivals) and rivals[-1] > answered_at,
            bool(rivals) and rivals[-1] > wrote_at,
            bool(asked) and asked[-1] == wrote_at,
            target == writer,
            elsewhere,
            bool(target and elsewhere and self.names(last, target)),
            bool(target and elsewhere and any(history[place].get("to") == person for place in self._by.get(target, ()))),
            not last["text"],
            their_words.asks,
            their_answer.asks,
            their_words.to_room,
            "you" in their_answer.kinds,
            "request" in their_answer.kinds,
            "greeting" in their_words.kinds,
            "thanks" in their_answer.kinds,
            log1p(their_words.length) / _MOST_COUNTED,
            _counted(said.stems & their_words.stems),
            _counted(said.stems & their_answer.stems),
            len(said.stems & their_answer.stems) / (len(said.stems) or 1),
        ]

    def _naming(self, places: list[int], person: str) -> list[int]:
        """The latest of the last few of these lines that names the person."""
        latest = (place for place in reversed(places[-_MOST_COUNTED:]) if self.names(self._history[place], person))
        return [] if (place := next(latest, None)) is None else [place]

    def _recency(self, places: list[int]) -> tuple[float, float, float, float]:
        """How fresh the last of these lines is, in lines and in time, each on two scales."""
        if not places:
            return _ABSENT
        lines = len(self._history) - places[-1]
        seconds = max(0, self._now - self._history[places[-1]]["at"])
        return 1 / lines, 8 / (8 + lines), 90 / (90 + seconds), 900 / (900 + seconds)


class Network(NamedTuple):
    """One hidden layer: from a row of `Exchanges.features` to the chance that the line answers that person."""

    hidden: NDArray[np.float32]
    hidden_bias: NDArray[np.float32]
    output: NDArray[np.float32]
    output_bias: NDArray[np.float32]

    def chances(self, rows: dict[str, list[float]]) -> dict[str, float]:
        active = np.maximum(np.array(list(rows.values()), np.float32) @ self.hidden + self.hidden_bias, 0)
        return dict(zip(rows, map(chance, (active @ self.output + self.output_bias).tolist()), strict=True))


@cache
def shipped_network() -> Network:
    with np.load(NETWORK, allow_pickle=False) as saved:
        return Network(*(saved[layer].astype(np.float32) for layer in Network._fields))


@lru_cache(_CACHED_OPENINGS)
def _flags(found: Kinds, wanted: tuple[str, ...]) -> list[float]:
    return [float(kind in found) for kind in wanted]


def _counted(things: Collection[object]) -> float:
    return min(len(things), _MOST_COUNTED) / _MOST_COUNTED
