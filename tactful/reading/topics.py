"""Which of the persona's interests and banned topics a message touches."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from tactful.persona import Persona
from tactful.reading import vocabulary
from tactful.reading.phrases import Match, Pattern, Phrases, listed, typed, words_of
from tactful.reading.text import Text

if TYPE_CHECKING:
    from langchain_core.embeddings import Embeddings

POINTS = {"sure": 3, "likely": 2, "hints": 1, "unrelated": 0}
"""What an entry in each list of a topic's vocabulary is worth."""
INTEREST_POINTS = 2
BAN_POINTS = 3
"""A false ban silences an innocent question, so a ban takes more evidence than an interest."""

_NEARBY_WORDS = 40
"""Evidence adds up only within this distance, or any long message would touch every topic."""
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
        self._needed = dict.fromkeys(persona.interests, INTEREST_POINTS)
        self._needed |= dict.fromkeys(persona.banned_topics, BAN_POINTS)
        self._phrases = Phrases(entry for topic in self._needed for entry in _entries(topic, persona))

    def find(self, text: Text) -> list[str]:
        """The topics that `text` touches, spelled and ordered as in the persona."""
        if not self._needed:
            return []
        points = self._points(_without_handles(text))
        return [topic for topic, needed in self._needed.items() if points.get(topic, 0) >= needed]

    def _points(self, text: Text) -> dict[str, int]:
        matches = defaultdict(list)
        for match in self._phrases.find(words_of(text)):
            matches[match.value.topic].append(match)
        return {topic: _most_points_nearby(_counted(found)) for topic, found in matches.items()}


def _entries(topic: str, persona: Persona) -> Iterator[tuple[Pattern, _Evidence]]:
    sources = vocabulary.named(topic)
    for source in sources:
        for tier, points in POINTS.items():
            for phrase in vocabulary.listed(source, tier):
                yield listed(phrase), _Evidence(topic, points, phrase, built_in=True)
    own = [] if sources else [topic]
    for key, keywords in persona.topic_keywords.items():
        own += keywords if key.casefold() == topic.casefold() else []
    for phrase in own:
        yield typed(phrase), _Evidence(topic, POINTS["sure"], phrase, built_in=False)


def _without_handles(text: Text) -> Text:
    """Tagging @travel_bot is no talk of travel."""
    return Text(_HANDLE.sub("@", text.raw)) if "@" in text.raw else text


def _counted(matches: list[Match[_Evidence]]) -> list[Match[_Evidence]]:
    """A word counts once, in its best phrase, and not at all inside an unrelated one ("food for thought")."""
    unrelated = {place for match in matches if not match.value.points for place in range(match.start, match.end)}
    taken: set[int] = set()
    counted = []
    for match in sorted(matches, key=lambda match: (-match.value.points, match.start - match.end, match)):
        places = range(match.start, match.end)
        if taken.isdisjoint(places) and not (match.value.built_in and unrelated.issuperset(places)):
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
