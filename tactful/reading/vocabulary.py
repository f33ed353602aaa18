"""The built-in topics, from `languages/<code>/topics.toml`: their names, and the words that point to each."""

from collections.abc import Iterator
from functools import cache
from itertools import groupby

from tactful.reading.lexicon import by_language, merged
from tactful.reading.phrases import Phrases, words_of
from tactful.reading.phrases import listed as pattern_of
from tactful.reading.text import Text


def built_in() -> list[str]:
    """The keys of the built-in topics."""
    return list(dict.fromkeys(topic for file in by_language("topics").values() for topic in file))


def listed(topic: str, key: str) -> list[str]:
    """One list of a built-in topic, joined over all languages."""
    lists = (file.get(topic, {}).get(key, "") for file in by_language("topics").values())
    return [entry.strip() for entries in lists for entry in entries.split(",") if entry.strip()]


def named(name: str) -> list[str]:
    """The built-in topics that a name stands for, with their parts: "Sport", «наука и техника». Else none."""
    words = words_of(Text(name))
    conjunctions = merged("forms", "conjunctions")
    parts = [list(part) for between, part in groupby(words, conjunctions.__contains__) if not between]
    topics = [_called(part) for part in parts]
    return (
        list(dict.fromkeys(part for each in topics for topic in each for part in _with_parts(topic)))
        if all(topics)
        else []
    )


def _called(words: list[str]) -> list[str]:
    return sorted(match.value for match in _names().find(words) if match.end - match.start == len(words))


def _with_parts(topic: str) -> Iterator[str]:
    yield topic
    yield from listed(topic, "includes")


@cache
def _names() -> Phrases[str]:
    return Phrases((pattern_of(name), topic) for topic in built_in() for name in listed(topic, "names"))
