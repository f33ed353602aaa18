"""The forms that a name takes: «Саша», «Саш», «Сашенька», «Саше», "Sasha", «Александр»."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from enum import IntEnum
from functools import cache, lru_cache
from typing import Any

from tactful.reading.lexicon import by_language
from tactful.reading.text import fold

_SHORTEST_FORM = 2
_SHORTEST_PART = 3
_CACHED_NAMES = 2_000
_INDEXED_NAMES = 5_000
_WORD = re.compile(r"\w+")
_NICK_PART = re.compile(r"[^\W\d_]+")


class Form(IntEnum):
    """How a word stands for a name. When two people fit, the greater form wins."""

    CASE = 0
    """An oblique case: «Мире»."""
    FAMILIAR = 1
    """A short vocative, a diminutive, a surname, or the name in another alphabet."""
    FIRST = 2
    """The first word of a longer name or nick."""
    WHOLE = 3


@lru_cache(_CACHED_NAMES)
def forms(name: str) -> dict[str, Form]:
    """The single folded words that can stand for this name."""
    titles = _titles()
    words = [word for word in _WORD.findall(fold(name)) if word not in titles] or _WORD.findall(fold(name))
    if not words:
        return {}
    parts = [part for part in _NICK_PART.findall(words[0]) if len(part) >= _SHORTEST_PART and part not in titles]
    first = parts[0] if parts else words[0]
    spellings = {first, *_respelled(first)}
    kin = spellings.union(*(_families().get(spelling, ()) for spelling in spellings))
    found = dict(sorted((pair for relative in kin for pair in _inflected(relative)), key=lambda pair: pair[1]))
    found |= dict.fromkeys((word for word in words[1:][-1:] if len(word) >= _SHORTEST_PART), Form.FAMILIAR)
    found = {word: form for word, form in found.items() if len(word) >= _SHORTEST_FORM}
    return found | {words[0]: Form.WHOLE if len(words) == 1 else Form.FIRST}


@cache
def given_names() -> frozenset[str]:
    """What someone who has not spoken yet is likely to be called: common names and their short vocatives."""
    names = {*_families(), *(short for name in _families() for short in _changed(name, "short"))}
    return frozenset(names.union(*map(_romanised, _families())))


class Directory:
    """Finds names by their forms. It learns each name once, so a look-up costs the same in a chat of any size."""

    def __init__(self) -> None:
        self._index: tuple[set[str], dict[str, tuple[str, ...]]] = (set(), {})

    def covering(self, names: Collection[str]) -> dict[str, tuple[str, ...]]:
        """By form, the names that it can stand for: these, and perhaps names from other chats."""
        known, index = self._index
        if known.issuperset(names):
            return index
        if len(known) > _INDEXED_NAMES:
            # Replaced, not cleared: another thread may be reading it.
            known, index = self._index = (set(), {})
        for name in set(names) - known:
            for word in forms(name):
                index[word] = (*index.get(word, ()), name)
            known.add(name)
        return index


def _inflected(name: str) -> Iterator[tuple[str, Form]]:
    for called in (name, *_changed(name, "fond")):
        yield from ((word, Form.FAMILIAR) for word in (called, *_changed(called, "short")))
    yield from ((word, Form.CASE) for word in _changed(name, "cases"))


def _changed(name: str, change: str) -> list[str]:
    for file in by_language("names").values():
        if name[-1:] in file.get("latin", ()):
            rule = next(rule for rule in file["forms"] if name.endswith(rule["ending"]))
            root = name.removesuffix(rule["ending"])
            return [root + ending for ending in rule[change].split(" ")] if change in rule else []
    return []


def _respelled(name: str) -> Iterator[str]:
    """The name in the other alphabets: as a known given name if there is one, or else letter by letter."""
    yield from _romanised(name)
    if name.isascii():
        for code, file in _alphabets().items():
            loose = _loosely(name, file)
            yield _by_spelling(code).get(loose) or _from_latin(loose, file["latin"])


def _romanised(name: str) -> list[str]:
    tables = (file["latin"] for file in _alphabets().values())
    return ["".join(map(table.get, name)) for table in tables if all(letter in table for letter in name)]


def _from_latin(name: str, table: dict[str, str]) -> str:
    letters = {latin: letter for letter, latin in reversed(table.items()) if latin}
    return re.sub("|".join(sorted(letters, key=len, reverse=True)), lambda match: letters[match[0]], name)


def _loosely(latin: str, file: dict[str, Any]) -> str:
    for spelling, plain in file["loose"].items():
        latin = latin.replace(spelling, plain)
    return latin


@cache
def _alphabets() -> dict[str, dict[str, Any]]:
    return {code: file for code, file in by_language("names").items() if "latin" in file}


@cache
def _by_spelling(code: str) -> dict[str, str]:
    file = _alphabets()[code]
    names = _WORD.findall(file["given"])
    return {_loosely(latin, file): name for name in names for latin in _romanised(name)}


@cache
def _families() -> dict[str, set[str]]:
    families = defaultdict(set)
    for file in by_language("names").values():
        for family in map(str.split, file["given"].split(",")):
            for name in family:
                families[name].update(family)
    return dict(families)


@cache
def _titles() -> frozenset[str]:
    return frozenset(title for file in by_language("names").values() for title in file["titles"].split())
