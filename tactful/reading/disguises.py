"""Spells out disguised swearing: "f*ck", "b1tch", "пи3да", "д у р а"."""

import re
from functools import cache, lru_cache

from tactful.reading.cues import OFFENSIVE, entries, kind_of
from tactful.reading.lexicon import by_language
from tactful.reading.text import Text

_MASKS = "*#@$%!"
_LONGEST_WORD = 20
_SHORTEST_ROOT = 3
_CACHED_WORDS = 2_000
_LETTER = r"[^\W\d_]"
_SIGN = rf"[{_MASKS}\d]"
# A quick look first, since few messages hold a disguise.
_SUSPECT = re.compile(rf"[*#@$%\d]|!{_LETTER}|[ ._-]{_LETTER}[ ._-]{_LETTER}\b")
_MASKED = re.compile(rf"(?<![\w{_MASKS}])(?=\S{{0,{_LONGEST_WORD}}}{_SIGN})[\w{_MASKS}]{{2,{_LONGEST_WORD}}}[\w*#$]")
_SPACED = re.compile(rf"\b{_LETTER}(?:[ ._-]{_LETTER}\b){{2,{_LONGEST_WORD}}}")


def undisguised(text: Text) -> Text:
    """The same text if it hides no offensive word."""
    if not _SUSPECT.search(text.folded):
        return text
    spelled = _SPACED.sub(lambda run: _closed_up(run[0]), _MASKED.sub(lambda word: _unmasked(word[0]), text.folded))
    return text if spelled == text.folded else Text(spelled)


def _closed_up(spaced: str) -> str:
    letters = spaced[::2]
    # The first letter may be a word of its own: "u r a b i t c h".
    start = next((start for start in range(len(letters) - 2) if _offends(letters[start:])), None)
    return spaced if start is None else spaced[: 2 * start] + letters[start:]


@lru_cache(_CACHED_WORDS)
def _unmasked(word: str) -> str:
    if word.isalpha() or not any(map(str.isalpha, word)):
        return word
    respelled = (word.translate(stand_ins) for stand_ins in _stand_ins())
    return next(filter(_offends, respelled), None) or _filled_in(word) or word


def _filled_in(word: str) -> str | None:
    """The first offensive word that fits, where each mask hides one letter."""
    if not word[0].isalpha():
        return None
    for root in _roots().get(word[0], ()):
        start, rest = word[: len(root)], word[len(root) :]
        fits = len(start) == len(root) and all(a == b or a in _MASKS for a, b in zip(start, root, strict=True))
        if fits and _offends(root + rest):
            return root + rest
    return None


def _offends(word: str) -> bool:
    return word.isalpha() and kind_of(Text(word).plain) in OFFENSIVE


@cache
def _stand_ins() -> list[dict[int, str]]:
    return [str.maketrans(file["stand_ins"]) for file in by_language("feelings").values()]


@cache
def _roots() -> dict[str, list[str]]:
    """By first letter, the words that are most often masked first."""
    usual = [word for file in by_language("feelings").values() for word in file["often_masked"].split()]
    roots: dict[str, list[str]] = {}
    for root in [*usual, *(entry.strip("*~") for kind in OFFENSIVE for entry in entries(kind))]:
        if len(root) >= _SHORTEST_ROOT:
            roots.setdefault(root[0], []).append(root)
    return roots
