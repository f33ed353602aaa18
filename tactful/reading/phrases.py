"""Finds listed words and phrases in a message, in any of their grammatical forms.

A stemmer is too coarse for this: it makes one word of "polite" and "political", and of «выбор» and «выборы», yet two
of «сериал» and «сериала». So only inflection is undone, by the table of endings in `languages/<code>/forms.toml`.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from typing import Generic, NamedTuple, TypeVar

from tactful.reading.lexicon import by_language, merged
from tactful.reading.text import Text

EXACT = "="
"""Before a listed word: this form only."""
PREFIX = "*"
"""After a listed word: any word that starts so."""

_NO_ENDING = "-"
_SHORTEST_ROOT = 2
_CACHED_WORDS = 10_000

Value = TypeVar("Value")
Pattern = Sequence[Iterable[str]]
"""For each word of a phrase, the keys that it answers to."""


class Match(NamedTuple, Generic[Value]):
    start: int
    end: int
    value: Value


class Phrases(Generic[Value]):
    """Phrases, each with a value, found in time linear in the message."""

    def __init__(self, phrases: Iterable[tuple[Pattern, Value]]) -> None:
        _grammar()  # read now, so that a search opens no file
        self._by_first_key: dict[str, list[tuple[Pattern, Value]]] = {}
        for pattern, value in phrases:
            for key in pattern[0] if pattern else ():
                self._by_first_key.setdefault(key, []).append((pattern[1:], value))
        self._first_keys = frozenset(self._by_first_key)

    def find(self, words: Sequence[str]) -> Iterator[Match[Value]]:
        """Every match among `words_of` a text, overlapping ones too, from left to right."""
        keys = [_keys(word) for word in words]
        for start, first in enumerate(keys):
            for key in first & self._first_keys:
                for rest, value in self._by_first_key[key]:
                    end = start + 1 + len(rest)
                    if end <= len(keys) and not any(map(frozenset.isdisjoint, keys[start + 1 : end], rest)):
                        yield Match(start, end, value)


def words_of(text: Text) -> list[str]:
    """Its words, and the marks that break a phrase (a comma) or belong to one ("C++")."""
    joiners = _grammar().joiners
    return [token for token in text.tokens if token not in joiners]


def listed(phrase: str) -> Pattern:
    """A phrase from a language file: folded, and in its dictionary form."""
    return [(word,) for word in phrase.split()]


def typed(phrase: str) -> Pattern:
    """A phrase as an operator types it: in any case and form, with `=word` and `word*` as in the language files."""
    pattern: list[Iterable[str]] = []
    for chunk in phrase.split():
        words = words_of(Text(chunk.removeprefix(EXACT)))
        keys = [{EXACT + word} if chunk.startswith(EXACT) else dictionary_forms(word) for word in words]
        if words and chunk.endswith(PREFIX):
            keys[-1] = {words[-1] + PREFIX}
        pattern += keys
    return pattern


def dictionary_forms(word: str) -> set[str]:
    """The word, and all that it could be a form of. Most guesses are no words, and so match nothing."""
    grammar = _grammar()
    if word in grammar.irregular:
        return {word}
    guesses = {
        word[:cut] + ending
        for cut in range(_SHORTEST_ROOT, len(word) + 1)
        for ending in grammar.endings.get(word[cut:], ())
    }
    return {word, grammar.irregular_forms.get(word, word), *(guesses - grammar.irregular)}


@lru_cache(_CACHED_WORDS)
def _keys(word: str) -> frozenset[str]:
    prefixes = (word[:cut] + PREFIX for cut in range(_SHORTEST_ROOT, len(word) + 1))
    return frozenset((EXACT + word, *dictionary_forms(word), *prefixes))


class _Grammar(NamedTuple):
    endings: dict[str, list[str]]
    """By an inflected ending, the dictionary endings that it may stand for."""
    irregular: set[str]
    irregular_forms: dict[str, str]
    joiners: frozenset[str]


@cache
def _grammar() -> _Grammar:
    grammar = _Grammar(defaultdict(list), set(), {}, frozenset(merged("forms", "joiners")))
    for file in by_language("forms").values():
        for ending, inflected in file["endings"].items():
            for other in inflected.split():
                grammar.endings[other.strip(_NO_ENDING)].append(ending)
        for word, forms in file["irregular"].items():
            grammar.irregular.add(word)
            grammar.irregular_forms.update(dict.fromkeys(forms.split(), word))
    return grammar
