"""Finds the words and phrases that carry feeling, and names each by its kind: "insult", "misery", "withdrawal".

The lists are in `languages/<code>/feelings.toml`. A word has one kind, by the first of these that fits:

    word      exactly that word
    stem~     the stem, alone or with one of the language's endings
    root*     a word that starts so, the longest root first
    *root*    a word that holds it anywhere

A phrase is a row of slots. A slot is a word in any form, `@kind`, `_` for any word or `.` for the end of a sentence.
`a|b` is either, and `a?` may be missing.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from tactful.reading.lexicon import by_language
from tactful.reading.text import Text, Token

PLAIN = "plain"
STOP = "."
_ANY = "_"
_UNSEEN_BY_PHRASES = frozenset({"padding", "very", "bloody"})
_CANCELLED_BY = {"self_harm": "harmless", "farewell_to_life": "harmless"}
_CACHED_WORDS = 20_000
_DOUBLED = re.compile(r"(.)\1")

_MARKS = {
    STOP: ". ! ?",
    "smile": ")) 🙂 😊 ☺ 😀 😃 😄 😁 🤗 😇 😉 👋",
    "laugh": "😂 🤣 😆 😹 💀",
    "joy": "🎉 🥳 🎊 🍾 🥂 🏆",
    "love": "❤ ♥ 💕 💖 💗 💙 💚 💛 💜 🥰 😍 😘 🫶",
    "thanks": "🙏",
    "sad": "(( 😢 😭 😞 😔 😟 😥 😿 💔 ☹ 🙁 😩 😫",
    "annoyed": "😠 😡 🤬 😤 🙄 😒 🤦",
    "slight": "🤡 💩",
    "sendoff": "🖕",
}


class Cue(NamedTuple):
    start: int
    end: int
    """Places among the message's tokens; the end is one past its last."""
    kind: str


def find_cues(text: Text) -> list[Cue]:
    """The words of a known kind in the order they were written, and the phrases likewise: both, where they overlap."""
    cues: list[Cue] = []
    seen: list[tuple[int, tuple[str, ...]]] = []
    for place, token in enumerate(text.parsed):
        kind = kind_of(token.form)
        if kind != PLAIN:
            cues.append(Cue(place, place + 1, kind))
        if kind == STOP:
            seen.append((place, (STOP,)))
        elif token.is_word and kind not in _UNSEEN_BY_PHRASES:
            seen.append((place, (token.stem, f"@{kind}", _ANY)))
    seen.append((len(text.parsed), (STOP,)))
    phrases = list(_phrases_in(seen))
    return sorted({*cues, *_uncancelled(phrases)}) if phrases else cues


@lru_cache(_CACHED_WORDS)
def kind_of(word: str) -> str:
    return _words().kind(word) or _words().kind(_DOUBLED.sub(r"\1", word), loosely=False) or PLAIN


def entries(kind: str) -> list[str]:
    """The words of a kind as the lists write them, in every language."""
    return [entry for file in by_language("feelings").values() for entry in file["words"].get(kind, "").split()]


class _Words:
    def __init__(self) -> None:
        self._exact = {mark: kind for kind, marks in _MARKS.items() for mark in marks.split()}
        self._stems: dict[str, str] = {}
        self._starts: dict[str, str] = {}
        self._anywhere: dict[str, str] = {}
        self._endings = {""}
        for file in by_language("feelings").values():
            self._endings.update(file["endings"].split())
            for kind, listed in file["words"].items():
                for entry in listed.split():
                    self._table(entry).setdefault(entry.strip("*~"), kind)

    def kind(self, word: str, loosely: bool = True) -> str | None:
        cuts = range(len(word), 0, -1)
        found = (
            self._exact.get(word)
            or next(filter(None, (self._stems.get(word[:cut]) for cut in cuts if word[cut:] in self._endings)), None)
            or next(filter(None, (self._starts.get(word[:cut]) for cut in cuts)), None)
        )
        if loosely:
            return found or next((kind for root, kind in self._anywhere.items() if root in word), None)
        # Without its doubled letters a word is often another one ("good", "hell"), so only these are trusted.
        return found if found in OFFENSIVE else None

    def _table(self, entry: str) -> dict[str, str]:
        if entry.startswith("*"):
            return self._anywhere
        return {"*": self._starts, "~": self._stems}.get(entry[-1], self._exact)


OFFENSIVE = ("insult", "swear", "dumb", "bitch", "sendoff", "filth", "bloody", "sexual", "slight")


class _Step(NamedTuple):
    """A place inside a phrase: the slots still to match."""

    kind: str
    slots: tuple[str, ...]


class _Branch:
    """Where the words so far lead among all phrases. Its own branches are worked out when first followed."""

    def __init__(self, steps: list[_Step]) -> None:
        self._steps = [skipped for step in steps for skipped in _past_optional(step)]
        self.kinds = sorted({step.kind for step in self._steps if not step.slots})
        self._next: dict[str, _Branch] | None = None

    def branches(self) -> dict[str, "_Branch"]:
        if self._next is None:
            steps: dict[str, list[_Step]] = {}
            for kind, slots in self._steps:
                for key in _keys(slots[0]) if slots else ():
                    steps.setdefault(key, []).append(_Step(kind, slots[1:]))
            self._next = {key: _Branch(rest) for key, rest in steps.items()}
        return self._next


def _past_optional(step: _Step) -> Iterator[_Step]:
    yield step
    if step.slots and (step.slots[0].endswith("?") or "" in _keys(step.slots[0])):
        yield from _past_optional(_Step(step.kind, step.slots[1:]))


@cache
def _keys(slot: str) -> frozenset[str]:
    """What a slot accepts. A word that phrases do not see is "", which makes the slot optional."""
    return frozenset(map(_key, slot.removesuffix("?").split("|")))


def _key(choice: str) -> str:
    if choice in (_ANY, STOP) or choice.startswith("@"):
        return choice
    token: Token = Text(choice).parsed[0]
    return "" if kind_of(token.form) in _UNSEEN_BY_PHRASES else token.stem


def _phrases_in(seen: list[tuple[int, tuple[str, ...]]]) -> Iterator[Cue]:
    root = _phrases().branches()
    followed: list[tuple[int, dict[str, _Branch]]] = []
    for place, keys in seen:
        followed.append((place, root))
        reached = [(start, branches[key]) for start, branches in followed for key in keys if key in branches]
        followed = []
        for start, branch in reached:
            followed.append((start, branch.branches()))
            for kind in branch.kinds:
                yield Cue(start, place + 1, kind)


def _uncancelled(phrases: list[Cue]) -> Iterator[Cue]:
    cancelling = set(_CANCELLED_BY.values())
    covered = {(cue.kind, place) for cue in phrases if cue.kind in cancelling for place in range(cue.start, cue.end)}
    return (cue for cue in phrases if (_CANCELLED_BY.get(cue.kind), cue.end - 1) not in covered)


@cache
def _words() -> _Words:
    return _Words()


@cache
def _phrases() -> _Branch:
    files = by_language("feelings").values()
    listed = ((kind, phrase) for file in files for kind, phrases in file["phrases"].items() for phrase in phrases)
    return _Branch([_Step(kind, tuple(phrase.split())) for kind, phrase in listed])
