"""Finds the words and phrases that carry feeling, and names each by its kind: "insult", "misery", "withdrawal".

The lists are in `languages/<code>/feelings.toml`. A word has one kind, by the first of these that fits:

    word      exactly that word
    stem~     the stem, alone or with one of the language's endings
    root*     a word that starts so, the longest root first
    *root*    a word that holds it anywhere

A phrase is a row of slots. A slot is a word in any form, `=word` in that form alone, `@kind`, `_` for any word or `.`
for the end of a sentence. `a|b` is either, and `a?` may be missing.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from tactful.reading.lexicon import by_language
from tactful.reading.text import Text

PLAIN = "plain"
PADDING = "padding"
STOP = "."
UNSEEN = frozenset({PADDING, "very", "bloody"})
"""Kinds that a phrase is matched across."""
SELF_HARM = "self_harm"
DARK = frozenset({SELF_HARM, "farewell_to_life", "dark_hint"})
"""Kinds of phrase that speak of self-harm, or hint at it."""
GRIM = DARK.union(
    ("suicide", "end_oneself", "kill", "die", "dead", "life", "cut"),
    ("exist", "gone", "ending", "forever", "world", "sleep", "goodbye", "last", "note", "burden"),
    ("jump", "swallow", "means", "height", "vehicle", "body", "rescue", "relief", "holding", "affairs"),
)
"""Kinds that talk of self-harm nearly always holds one of."""
OFFENSIVE = ("insult", "swear", "dumb", "bitch", "sendoff", "filth", "bloody", "lewd", "sexual", "slight")

_ANY = "_"
_HARMLESS = "harmless"
"""The kind of phrase inside which a grim word means something else: "dying of boredom", "pills for my headache"."""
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


class Phrase(NamedTuple):
    start: int
    end: int
    """Places among the message's tokens; the end is one past its last."""
    kind: str


class Cues(NamedTuple):
    words: list[str]
    """The kind of each token."""
    phrases: list[Phrase]
    kinds: frozenset[str]
    """Of words and phrases alike."""


def find_cues(text: Text) -> Cues:
    told = list(map(_told, text.tokens, (token.stem if token.is_word else None for token in text.parsed)))
    words = [kind for kind, _ in told]
    phrases = _phrases_in([keys for _, keys in told])
    if harmless := {place for start, end, kind in phrases if kind == _HARMLESS for place in range(start, end)}:
        words = [PLAIN if place in harmless and kind in GRIM else kind for place, kind in enumerate(words)]
        phrases = _still_meant(phrases, harmless)
    return Cues(words, phrases, frozenset(words).union(phrase.kind for phrase in phrases))


def _still_meant(phrases: list[Phrase], harmless: set[int]) -> list[Phrase]:
    """Without the dark phrases that end inside a harmless one.

    A plain statement that encloses the harmless phrase stands: "not a day goes by that I don't want to die".
    """
    return [
        Phrase(start, end, kind)
        for start, end, kind in phrases
        if kind not in DARK or end - 1 not in harmless or (kind == SELF_HARM and not harmless & {start, end})
    ]


@lru_cache(_CACHED_WORDS)
def _told(form: str, stem: str | None) -> tuple[str, tuple[str, ...]]:
    """A token's kind, and the keys by which it fits a slot. Only words have a stem."""
    kind = kind_of(form)
    if kind == STOP:
        return kind, (STOP,)
    if stem is None:
        return (PADDING if kind == PLAIN else kind), ()
    return kind, () if kind in UNSEEN else (stem, f"={form}", f"@{kind}", _ANY)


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
    if step.slots and (step.slots[0].endswith("?") or not _keys(step.slots[0])):
        yield from _past_optional(_Step(step.kind, step.slots[1:]))


@cache
def _keys(slot: str) -> frozenset[str]:
    """What a slot accepts. Nothing, if it holds only words that phrases do not see."""
    return frozenset(map(_key, slot.removesuffix("?").split("|"))) - {""}


def _key(choice: str) -> str:
    if choice in (_ANY, STOP) or choice.startswith(("@", "=")):
        return choice
    token = Text(choice).parsed[0]
    return "" if kind_of(token.form) in UNSEEN else token.stem


def _phrases_in(tokens: list[tuple[str, ...]]) -> list[Phrase]:
    root = _phrases().branches()
    found: list[Phrase] = []
    followed: list[tuple[int, dict[str, _Branch]]] = []
    for place, keys in enumerate([*tokens, (STOP,)]):
        if not keys:
            continue
        followed.append((place, root))
        reached = [(start, branches[key]) for start, branches in followed for key in keys if key in branches]
        followed = [(start, branch.branches()) for start, branch in reached]
        end = place if STOP in keys else place + 1
        found += [Phrase(start, end, kind) for start, branch in reached for kind in branch.kinds]
    return found


@cache
def _words() -> _Words:
    return _Words()


@cache
def _phrases() -> _Branch:
    files = by_language("feelings").values()
    listed = ((kind, phrase) for file in files for kind, phrases in file["phrases"].items() for phrase in phrases)
    return _Branch([_Step(kind, tuple(phrase.split())) for kind, phrase in listed])
