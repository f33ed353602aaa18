"""The built-in topics, from `languages/<code>/topics.toml`: their names, and the words that point to each."""

from collections.abc import Iterator
from functools import cache
from itertools import groupby

from tactful.reading.lexicon import by_language, merged
from tactful.reading.phrases import Phrases, listed, words_of
from tactful.reading.text import Text

POINTS = {"sure": 6, "likely": 4, "hints": 2, "faint": 1, "unrelated": 0}
"""What an entry in each list of a topic is worth."""


def built_in() -> list[str]:
    """The keys of the built-in topics."""
    return list(dict.fromkeys(topic for file in by_language("topics").values() for topic in file))


def entries(topic: str, key: str) -> list[str]:
    """One list of a built-in topic, joined over all languages."""
    lists = (file.get(topic, {}).get(key, "") for file in by_language("topics").values())
    return [entry.strip() for text in lists for entry in text.split(",") if entry.strip()]


def clues(topic: str) -> Iterator[tuple[str, int]]:
    """Every phrase that bears on a built-in topic or on one that it includes, with its points."""
    for tier, points in POINTS.items():
        yield from ((phrase, points) for phrase in entries(topic, tier))
    yield from ((f"<about> {name}", POINTS["sure"]) for name in entries(topic, "names"))
    for narrower in entries(topic, "includes"):
        yield from clues(narrower)


def named(name: str) -> list[str]:
    """The built-in topics that a name stands for, such as "Sport" or «наука и техника». Empty for other words."""
    conjunctions = merged("forms", "conjunctions")
    parts = groupby(words_of(Text(name)), conjunctions.__contains__)
    called = [_called(list(words)) for is_conjunction, words in parts if not is_conjunction]
    return [topic for topics in called for topic in topics] if all(called) else []


def _called(words: list[str]) -> list[str]:
    return sorted({match.value for match in _names().find(words) if match.end - match.start == len(words)})


@cache
def _names() -> Phrases[str]:
    return Phrases((listed(name), topic) for topic in built_in() for name in entries(topic, "names"))
