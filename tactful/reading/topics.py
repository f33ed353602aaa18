"""Which of the persona's interests and banned topics a message touches."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from tactful.persona import Persona
from tactful.reading import vocabulary
from tactful.reading.likeness import Likeness
from tactful.reading.phrases import Match, Pattern, Phrases, listed, typed, words_of
from tactful.reading.text import Text

if TYPE_CHECKING:
    from langchain_core.embeddings import Embeddings


class Bar(NamedTuple):
    """The evidence that a topic needs: points from its words, or else likeness by embeddings."""

    points: int
    likeness: float


INTEREST = Bar(points=4, likeness=3.0)
BAN = Bar(points=6, likeness=4.0)
"""A false ban silences an innocent question, so a ban takes more evidence than an interest."""

_NEARBY_WORDS = 40
"""Evidence adds up only within this distance, or any long message would touch every topic."""
_FEWEST_WORDS_TO_EMBED = 3
_HANDLE = re.compile(r"@\w+")


class _Evidence(NamedTuple):
    topic: str
    """As spelled in the persona."""
    points: int
    phrase: str
    built_in: bool


class Topics:
    """Reads messages for one persona. Built once, then safe to share between threads."""

    def __init__(self, persona: Persona, embeddings: "Embeddings | None" = None) -> None:
        self._bars = dict.fromkeys(persona.interests, INTEREST) | dict.fromkeys(persona.banned_topics, BAN)
        self._likeness = None
        if not self._bars:
            return
        self._phrases = Phrases(entry for topic in self._bars for entry in _evidence(topic, persona))
        if embeddings is not None:
            described = {topic: ", ".join([topic, *_keywords(topic, persona)]) for topic in self._bars}
            self._likeness = Likeness(embeddings, described, vocabulary.built_in())

    def find(self, text: Text, embed: bool = True) -> list[str]:
        """The topics that `text` touches, spelled and ordered as in the persona. Without `embed`, by words alone."""
        if not self._bars:
            return []
        text = _without_handles(text)
        found = {topic for topic, points in self._points(text).items() if points >= self._bars[topic].points}
        if embed and self._likeness and self._worth_embedding(text, found):
            likeness = self._likeness.of(text.raw)
            found |= {topic for topic in likeness if likeness[topic] >= self._bars[topic].likeness}
        return [topic for topic in self._bars if topic in found]

    def _points(self, text: Text) -> dict[str, int]:
        matches = defaultdict(list)
        for match in self._phrases.find(words_of(text)):
            matches[match.value.topic].append(match)
        return {topic: _most_points_nearby(_counted(found)) for topic, found in matches.items()}

    def _worth_embedding(self, text: Text, found: set[str]) -> bool:
        """Text on a banned topic goes to no model, and a call is wasted once every topic is found."""
        banned = any(self._bars[topic] is BAN for topic in found)
        return not banned and len(found) < len(self._bars) and len(text.words) >= _FEWEST_WORDS_TO_EMBED


def _evidence(topic: str, persona: Persona) -> Iterator[tuple[Pattern, _Evidence]]:
    built_in = vocabulary.named(topic)
    for key in built_in:
        for phrase, points in vocabulary.clues(key):
            yield listed(phrase), _Evidence(topic, points, phrase, built_in=True)
    for phrase in _keywords(topic, persona) + ([] if built_in else [topic]):
        yield typed(phrase), _Evidence(topic, vocabulary.POINTS["sure"], phrase, built_in=False)


def _keywords(topic: str, persona: Persona) -> list[str]:
    return [
        word for key, words in persona.topic_keywords.items() if key.casefold() == topic.casefold() for word in words
    ]


def _without_handles(text: Text) -> Text:
    """Tagging @travel_bot is no talk of travel."""
    return Text(_HANDLE.sub("@", text.raw)) if _HANDLE.search(text.raw) else text


def _counted(matches: list[Match[_Evidence]]) -> list[Match[_Evidence]]:
    """A word counts once, in its best phrase, and no phrase may end inside an unrelated one ("food for thought")."""
    unrelated = {place for match in matches if not match.value.points for place in range(match.start, match.end)}
    taken: set[int] = set()
    counted = []
    for match in sorted(matches, key=lambda match: (-match.value.points, match.start - match.end, match)):
        places = range(match.start, match.end)
        if taken.isdisjoint(places) and not (match.value.built_in and places[-1] in unrelated):
            taken.update(places)
            counted.append(match)
    return sorted(counted)


def _most_points_nearby(matches: list[Match[_Evidence]]) -> int:
    """The best sum over a stretch of the message. Saying a word twice adds nothing."""
    nearby: deque[Match[_Evidence]] = deque()
    most = 0
    for match in matches:
        nearby.append(match)
        while match.start - nearby[0].start > _NEARBY_WORDS:
            nearby.popleft()
        most = max(most, sum(evidence.points for evidence in {each.value for each in nearby}))
    return most
