"""Finds listed words and phrases in a message, in any of their grammatical forms.

A stemmer is too coarse for this: it makes one word of "polite" and "political", and of «выбор» and «выборы», yet two
of «сериал» and «сериала». So only inflection is undone, by the table of endings in `languages/<code>/forms.toml`.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache, reduce
from typing import Generic, NamedTuple, TypeVar

from tactful.reading.lexicon import by_language, merged
from tactful.reading.text import Text

EXACT = "="
"""Before a listed word: this form only."""
PREFIX = "*"
"""After a listed word: any word that starts so."""
EITHER = "|"
"""Between listed words: any of them."""
NUMBER = "<number>"
"""The one class of words that no language lists."""

_NO_ENDING = "-"
_SHORTEST_ROOT = 2
_LONGEST_ACRONYM = 3
_CACHED_WORDS = 10_000

Value = TypeVar("Value")
Pattern = Sequence[tuple[str, ...]]
"""For each word of a phrase, the keys that it answers to."""


class Match(NamedTuple, Generic[Value]):
    start: int
    end: int
    value: Value


class _Node(Generic[Value]):
    """The phrases that share a beginning."""

    __slots__ = ("by_key", "children", "values")

    def __init__(self) -> None:
        self.values: list[Value] = []
        self.children: dict[tuple[str, ...], _Node[Value]] = {}
        self.by_key: dict[str, list[_Node[Value]]] = {}

    def child(self, keys: tuple[str, ...]) -> "_Node[Value]":
        if keys not in self.children:
            self.children[keys] = _Node()
            for key in keys:
                self.by_key.setdefault(key, []).append(self.children[keys])
        return self.children[keys]


class Phrases(Generic[Value]):
    """Phrases, each with a value, found in time linear in the message."""

    def __init__(self, phrases: Iterable[tuple[Pattern, Value]]) -> None:
        _grammar()  # read now, so that a search opens no file
        self._root: _Node[Value] = _Node()
        used: set[str] = set()
        for pattern, value in phrases:
            reduce(_Node.child, pattern, self._root).values.append(value)
            used.update(*pattern)
        # Most words answer to no key of any phrase, and then cost one look-up.
        self._keys = lru_cache(_CACHED_WORDS)(lambda word: tuple(used.intersection(_keys(word))))

    def find(self, words: Iterable[str]) -> Iterator[Match[Value]]:
        """Every match among `words_of` a text, overlapping ones too."""
        begun: set[tuple[int, _Node[Value]]] = set()
        for place, word in enumerate(words):
            if not (keys := self._keys(word)):
                begun.clear()
                continue
            begun.add((place, self._root))
            begun = {(start, child) for start, node in begun for key in keys for child in node.by_key.get(key, ())}
            for start, node in begun:
                for value in node.values:
                    yield Match(start, place + 1, value)


def words_of(text: Text) -> list[str]:
    """Its words, and the marks that break a phrase (a comma) or belong to one ("C++")."""
    joiners = _grammar().joiners
    return [token for token in text.tokens if token not in joiners]


def listed(phrase: str) -> Pattern:
    """A phrase from a language file: folded, in its dictionary form, with any `<class>` from `word_classes.toml`."""
    return [tuple(word.split(EITHER)) for word in phrase.split()]


def typed(phrase: str) -> Pattern:
    """A phrase as an operator types it: in any case and form, with `=word` and `word*` as in the language files."""
    pattern: list[tuple[str, ...]] = []
    for chunk in phrase.split():
        words = words_of(Text(chunk.removeprefix(EXACT)))
        # An acronym has no forms: «СВО» is not in «свои».
        exact = chunk.startswith(EXACT) or (chunk.isupper() and len(chunk) <= _LONGEST_ACRONYM)
        keys = [(EXACT + word,) if exact else tuple(sorted(dictionary_forms(word))) for word in words]
        if words and chunk.endswith(PREFIX):
            keys[-1] = (words[-1] + PREFIX,)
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


def _keys(word: str) -> list[str]:
    forms, known = dictionary_forms(word), _grammar().classes
    classes = [NUMBER] if word.isdigit() else [name for form in forms for name in known.get(form, ())]
    prefixes = [word[:cut] + PREFIX for cut in range(_SHORTEST_ROOT, len(word) + 1)]
    return [EXACT + word, *forms, *prefixes, *classes]


class _Grammar(NamedTuple):
    endings: dict[str, list[str]]
    """By an inflected ending, the dictionary endings that it may stand for."""
    irregular: set[str]
    irregular_forms: dict[str, str]
    classes: dict[str, set[str]]
    """By word."""
    joiners: frozenset[str]


@cache
def _grammar() -> _Grammar:
    grammar = _Grammar(defaultdict(list), set(), {}, defaultdict(set), frozenset(merged("forms", "joiners")))
    for file in by_language("forms").values():
        for ending, inflected in file["endings"].items():
            for other in inflected.split():
                grammar.endings[other.strip(_NO_ENDING)].append(ending)
        for word, forms in file["irregular"].items():
            grammar.irregular.add(word)
            grammar.irregular_forms.update(dict.fromkeys(forms.split(), word))
    for file in by_language("word_classes").values():
        for name, words in file.items():
            for word in words.split():
                grammar.classes[word].add(f"<{name}>")
    return grammar
