"""The small words that show who a line is for: "you", "anyone", «подскажи», «а»."""

import json
import re
from collections import defaultdict
from functools import cache, lru_cache
from math import log1p
from typing import NamedTuple

from tactful.reading.lexicon import by_language
from tactful.reading.linear import WEIGHTS
from tactful.reading.text import fold

ORDINARY_WORDS = WEIGHTS / "address.json"

Kinds = frozenset[str]
"""Keys of the `words` and `endings` tables in `languages/<code>/address.toml`."""

_WORD = re.compile(r"\w+(?:'\w+)?")
_COMMAND = re.compile(r"[!/]\w")
_CODE = re.compile(r"[/`=]\w| --?\w")
_REPLIES = frozenset({"answer", "thanks", "reaction"})
_LOG_LONG_LINE = log1p(50)
_GIST_CHARS = 400
_STEM_CHARS = 5
_SHORTEST_ROOT = 3
_CACHED_WORDS = 20_000
_CACHED_LINES = 2_000


class Gist(NamedTuple):
    """As much of a line as it takes to tell which conversation it is in."""

    words: frozenset[str]
    stems: frozenset[str]
    """Of the words that carry its content."""
    kinds: Kinds
    opening: Kinds
    """The kinds of its first word."""
    opens_as_reply: bool
    size: float
    """Its length in words on a log scale, where a long line is 1."""
    asks: bool
    to_room: bool
    commands: bool
    """It starts as a command to a bot does: "/roll", "!help"."""
    quotes: bool
    """It holds a link, a path or code."""


def gist(text: str) -> Gist:
    """Read from both ends of a long text, where people say who it is for."""
    return _gist(text if len(text) <= 2 * _GIST_CHARS else f"{text[:_GIST_CHARS]} {text[-_GIST_CHARS:]}")


@lru_cache(_CACHED_LINES)
def _gist(text: str) -> Gist:
    folded = fold(text)
    words = _WORD.findall(folded)
    distinct = frozenset(words)
    found: Kinds = frozenset().union(*map(kinds, distinct))
    stems = frozenset([word[:_STEM_CHARS] for word in distinct.difference(_listed()) if len(word) >= _SHORTEST_ROOT])
    to_room = "room" in found or "crowd" in found or bool(phrase("room").search(" ".join(words)))
    opening = kinds(words[0] if words else "")
    return Gist(
        words=distinct,
        stems=stems,
        kinds=found,
        opening=opening,
        opens_as_reply=not opening.isdisjoint(_REPLIES),
        size=log1p(len(words)) / _LOG_LONG_LINE,
        asks="?" in folded,
        to_room=to_room,
        commands=bool(_COMMAND.match(text)),
        quotes=bool(_CODE.search(text)),
    )


@lru_cache(_CACHED_WORDS)
def kinds(word: str) -> Kinds:
    """What a folded word can be: by the lists, or else by its ending."""
    return _listed().get(word) or frozenset(
        kind for kind, endings in _endings() if word[_SHORTEST_ROOT - 1 :].endswith(endings)
    )


def is_listed(word: str) -> bool:
    return word in _listed()


@cache
def phrase(kind: str, tail: str = r"\b") -> re.Pattern[str]:
    """Finds any phrase of this kind, in any language."""
    phrases = [text for file in by_language("address").values() for text in file["phrases"].get(kind, [])]
    return re.compile(rf"\b(?:{'|'.join(map(re.escape, phrases))}){tail}")


@cache
def ordinary_words() -> frozenset[str]:
    """Everyday words, which are a name only where the line shows it: «мир», "winter"."""
    names = " ".join(f"{file['also_words']} {file['headings']}" for file in by_language("names").values())
    return frozenset([*json.loads(ORDINARY_WORDS.read_text(encoding="utf-8")).split(), *names.split(), *_listed()])


@cache
def ordinary_stems() -> frozenset[str]:
    return frozenset(word[:_STEM_CHARS] for word in ordinary_words())


@cache
def _listed() -> dict[str, Kinds]:
    found = defaultdict(set)
    for file in by_language("address").values():
        for kind, words in file["words"].items():
            for word in words.split():
                found[word].add(kind)
    return {word: frozenset(known) for word, known in found.items()}


@cache
def _endings() -> list[tuple[str, tuple[str, ...]]]:
    files = by_language("address").values()
    return [(kind, tuple(endings.split())) for file in files for kind, endings in file["endings"].items()]
