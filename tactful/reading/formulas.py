"""Finds the set phrases in a message ("see you", «не за что»), and what is left when they are taken out."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import NamedTuple

from tactful.reading.lexicon import by_language
from tactful.reading.text import LINK, Text

CONTENT = "content"
"""The kind of a word that is in no formula."""
GLUE = "glue"
LAUGHTER = "laughter"
BREAK = ","

_CHOICE = re.compile(r"\{(.*?)\}")
_UNFINISHED = ""
_DENIABLE = frozenset({"solved", "found", "understood", "assent", "quiet", "retracts"})
_DENYING = frozenset({"no", "not", "farewell"})
"""Straight after these, a deniable formula is none: "nothing worked", «не открылось», «пока работает»."""
_PREDICATES = frozenset({"assent", "understood", "solved"})
"""Straight before these, "that's all" is only the subject: "that's all true", «у меня всё хорошо»."""
_CLOSING = frozenset({"farewell", "parting", "enough", "thanks", "solved", "found"})
_EMOTICONS = frozenset({":d", ":p", ":o", ":3", ";d", ";p", "=d", "=p", "<3", "+1", ":д", ":р"})


class Tail(NamedTuple):
    """What follows a message's last goodbye, thanks or report of success."""

    after: str
    """The kind of that formula."""
    last_word: str
    """Of that formula."""
    runs_on: bool
    """No mark sets it off."""
    words: list[str]
    shape: list[str]


class Formulas(NamedTuple):
    shape: list[str]
    """The kind of each phrase, or the hint in each other word, with `BREAK` for punctuation and without glue."""
    kinds: frozenset[str]
    """The kinds of formula in it."""
    content: int
    """How many of its words are in no formula."""
    tail: Tail | None

    @classmethod
    def of(cls, text: Text) -> "Formulas":
        words, stems, after_mark = _words(text)
        phrases, hints, laughs = _phrases(), _hints(), _laughter().fullmatch
        shape: list[str] = []
        kinds = set()
        start = content = 0
        closing = None
        while start < len(words):
            if start in after_mark and shape and shape[-1] != BREAK:
                shape.append(BREAK)
            kind, end = _longest(words, start, after_mark) if words[start] in phrases else (CONTENT, start + 1)
            if kind == CONTENT and laughs(words[start]):
                kind = LAUGHTER
            elif (kind in _DENIABLE and shape and shape[-1] in _DENYING) or (
                kind == "enough" and _starts_predicate(words, end, after_mark)
            ):
                kind, end = CONTENT, start + 1
            if kind == CONTENT:
                shape.append(hints.get(stems[start], CONTENT))
                content += 1
            else:
                kinds.add(kind)
                if kind != GLUE:
                    shape.append(kind)
                if kind in _CLOSING:
                    closing = kind, end, len(shape)
            start = end
        if shape and shape[-1] == BREAK:
            shape.pop()
        if not closing:
            return cls(shape, frozenset(kinds), content, None)
        kind, end, place = closing
        tail = Tail(kind, words[end - 1], end not in after_mark, words[end:], shape[place:])
        return cls(shape, frozenset(kinds), content, tail)


def spelled_out(pattern: str) -> Iterator[list[str]]:
    """The words of each phrase that a pattern such as "thanks {a lot|}" stands for."""
    for choice in product(*(part.split("|") for part in _CHOICE.split(pattern))):
        yield " ".join(choice).split()


def _words(text: Text) -> tuple[list[str], list[str], dict[int, str]]:
    """Its words and links, their stems, and by place the mark before any of them. The "D" of ":D" is no word."""
    words, stems, after_mark, before = [], [], {}, ""
    for token in text.parsed:
        form = token.form
        if (token.is_word and before + form not in _EMOTICONS) or form == LINK:
            words.append(form.replace("'", ""))
            stems.append(token.stem)
        else:
            after_mark[len(words)] = form
        before = form
    return words, stems, after_mark


def _starts_predicate(words: list[str], start: int, after_mark: dict[int, str]) -> bool:
    return start < len(words) and start not in after_mark and _longest(words, start, after_mark)[0] in _PREDICATES


def _longest(words: list[str], start: int, after_mark: dict[int, str]) -> tuple[str, int]:
    """The kind of the longest phrase that begins at `start`, and where it ends."""
    phrases = _phrases()
    found, end, phrase = (CONTENT, start + 1), start + 1, words[start]
    while (kind := phrases.get(phrase)) is not None:
        if kind == CONTENT and found[0] == "farewell" and after_mark.get(found[1]) == BREAK:
            break  # «пока я думаю» hides a goodbye, but «пока, я домой» does not
        if kind != _UNFINISHED:
            found = kind, end
        if end == len(words):
            break
        phrase, end = f"{phrase} {words[end]}", end + 1
    return found


@cache
def _phrases() -> dict[str, str]:
    """The kind of every phrase, and `_UNFINISHED` for the mere start of one."""
    phrases: dict[str, str] = {}
    for file in by_language("formulas").values():
        for kind, patterns in file["phrases"].items():
            for words in (words for pattern in patterns for words in spelled_out(pattern)):
                phrases[" ".join(words)] = kind
                while (words := words[:-1]) and (beginning := " ".join(words)) not in phrases:
                    phrases[beginning] = _UNFINISHED
    return phrases


@cache
def _hints() -> dict[str, str]:
    tables = (file["hints"] for file in by_language("formulas").values())
    return {stem: hint for table in tables for hint, words in table.items() for stem in Text(words).stems}


@cache
def _laughter() -> re.Pattern[str]:
    return re.compile("|".join(file["laughter"] for file in by_language("formulas").values()))
