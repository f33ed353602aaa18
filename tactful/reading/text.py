"""One normalised, tokenised view of a message, computed once and shared by every part of the reading."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from Stemmer import Stemmer

from tactful.reading.lexicon import by_language

Features = NDArray[np.int32]

FEATURE_SPACE = 1 << 20
OTHER_LANGUAGE = "other"
LINK = "<link>"
"""The token that stands for a web address."""

_GRAM_SIZES = (3, 4, 5)
_WORD_CHARS = 32
"""A longer run of letters is no word, and only its start is read."""
_CACHED_WORDS = 20_000
_TELLTALE_VOTES = 4
_PAIR_MIXER = 1_000_003
_START, _END = crc32(b"<start>"), crc32(b"<end>")

_MARKS = {
    "'": "’‘ʼ",
    "?": "？؟¿⁇⁈⁉‽❓❔՞፧\u037e",
    "!": "！❗❕‼",
    ".": "。",
    "": "\u00ad\u200b\u200c\u200d\u2060\ufe0f\ufeff",
}
_TOKEN = re.compile(r"(?:https?://|www\.)\S*[^\s?!.,)]|[^\W_]+(?:'[^\W_]+)*|\.\.+|\)\)+|\(\(+|([^\w\s])\1*")
_SENTENCE_BREAK = re.compile(r"(?<=[.!?])\s+|\n")
_STRETCH = re.compile(r"([^\W\d])\1{2,}")


class Token(NamedTuple):
    form: str
    stem: str
    language: str | None
    """None for a number, a mark, an emoji or a link."""
    votes: float
    """How strongly it speaks for that language."""
    is_word: bool
    key: int
    """The hash of its stem."""
    features: Features


class Text:
    """A message as the reading sees it. The costlier views are worked out on first use."""

    def __init__(self, raw: str) -> None:
        self.raw = raw
        self.folded = fold(raw)
        self.parsed = _tokens(self.folded)
        self.tokens = [token.form for token in self.parsed]
        """Words, marks and emoji. A run of one mark is one token: "?", "...", "))"."""
        self.words = [token.form for token in self.parsed if token.is_word]
        """Words and numbers, with stretched letters and mixed scripts put right."""
        self.stems = [token.stem for token in self.parsed if token.is_word]

    @cached_property
    def plain(self) -> str:
        """The words alone, a space apart."""
        return " ".join(self.words)

    @cached_property
    def language(self) -> str:
        """The code of the language that its words vote for."""
        votes: dict[str, float] = {}
        for token in self.parsed:
            if token.language:
                votes[token.language] = votes.get(token.language, 0) + token.votes
        return max(votes, key=votes.__getitem__, default=OTHER_LANGUAGE)

    @property
    def shows_language(self) -> bool:
        """False for emoji, numbers, and words that every language borrows, such as "ok"."""
        return any(token.votes for token in self.parsed)

    @cached_property
    def sentences(self) -> list["Text"]:
        return list(map(self.part, self.raw_sentences()))

    def raw_sentences(self) -> list[str]:
        parts = [part for part in _SENTENCE_BREAK.split(self.raw) if part.strip()]
        return parts if len(parts) > 1 else [self.raw]

    def part(self, raw: str) -> "Text":
        """A piece of it as a text of its own. The whole is not read twice."""
        return self if raw == self.raw else Text(raw)

    @cached_property
    def features(self) -> Features:
        """Distinct hashes of its tokens, stems, character n-grams and pairs of neighbouring stems."""
        keys = pairwise([_START, *[token.key for token in self.parsed], _END])
        pairs = np.array([(left * _PAIR_MIXER + right) % FEATURE_SPACE for left, right in keys], np.int32)
        return joined(pairs, *{token.form: token.features for token in self.parsed}.values())


def fold(raw: str) -> str:
    """Lower case, with one spelling for letters and marks that have several."""
    if raw.isascii():
        return raw.lower()
    spellings, pattern = _spellings()
    respelled = pattern.sub(lambda match: spellings[match[0]], unicodedata.normalize("NFC", raw).casefold())
    return unicodedata.normalize("NFKC", respelled).casefold()


@lru_cache(_CACHED_WORDS)
def spelled(word: str) -> str:
    """One word, folded, with stretched letters («Мирааа») and letters of the wrong alphabet put right."""
    folded = fold(word)
    return _token(folded[:_WORD_CHARS]).form if word.isalpha() and folded.isalnum() else folded


def hashed(names: Iterable[str]) -> Features:
    """Features of a model's own, such as "first:how", in the same space as `Text.features`."""
    # Encoding all the names at once halves the time.
    encoded = "\n".join(["", *names]).encode(errors="replace").split(b"\n")[1:]
    return np.fromiter(map(crc32, encoded), np.uint32, len(encoded)).view(np.int32) & (FEATURE_SPACE - 1)


def joined(*groups: Features) -> Features:
    """The distinct features of several groups."""
    features = np.concatenate(groups)
    features.sort()
    first = np.empty(len(features), bool)
    first[:1] = True
    np.not_equal(features[1:], features[:-1], out=first[1:])
    return features[first]


def _hash(name: str) -> int:
    return crc32(name.encode(errors="replace"))


class _Alphabet(NamedTuple):
    language: str
    letters: frozenset[str]
    doubled: str
    lookalikes: dict[int, str]
    stemmer: str
    votes: float
    telltales: dict[str, tuple[str, float]]
    """The words in this alphabet that say more, or less, about the language than their letters do."""


@cache
def _alphabets() -> list[_Alphabet]:
    return [
        _Alphabet(
            code,
            frozenset(file["letters"]),
            file["doubled"],
            str.maketrans(file["lookalikes"]),
            file["stemmer"],
            file["votes"],
            dict.fromkeys(file["common"].split(), (code, _TELLTALE_VOTES))
            | dict.fromkeys(file["foreign"].split(), (OTHER_LANGUAGE, _TELLTALE_VOTES))
            | dict.fromkeys(file["borrowed"].split(), (code, 0)),
        )
        for code, file in by_language("text").items()
    ]


@cache
def _spellings() -> tuple[dict[str, str], re.Pattern[str]]:
    spellings = {variant: mark for mark, variants in _MARKS.items() for variant in variants}
    for file in by_language("text").values():
        spellings |= file.get("folds", {})
    return spellings, re.compile(f"[{re.escape(''.join(spellings))}]")


def _tokens(folded: str) -> list[Token]:
    tokens = []
    for chunk in folded.split():
        if chunk.isalnum():  # most are, and this is several times quicker than the pattern
            tokens.append(_token(chunk[:_WORD_CHARS]))
        else:
            tokens += [_token(match[0][:_WORD_CHARS]) for match in _TOKEN.finditer(chunk)]
    return tokens


@lru_cache(_CACHED_WORDS)
def _token(typed: str) -> Token:
    if typed.startswith(("http://", "https://", "www.")):
        return _mark(LINK)
    if not typed[0].isalnum():
        return _mark("..." if typed.startswith("..") else typed[:2] if typed[0] in "()" else typed[0])
    form, alphabet = _in_one_alphabet(typed)
    form = _unstretched(form, alphabet.doubled if alphabet else "")
    # A stemmer must not be shared between threads, and a new one costs a microsecond.
    stem = Stemmer(alphabet.stemmer, 0).stemWord(form) if alphabet else form
    padded = f" {form} "
    grams = [padded[start : start + size] for size in _GRAM_SIZES for start in range(len(padded) - size + 1)]
    features = hashed([f"word:{form}", f"stem:{stem}", *grams])
    return Token(form, stem, *_vote(form, alphabet), True, _hash(stem), features)


def _vote(word: str, alphabet: _Alphabet | None) -> tuple[str | None, float]:
    if alphabet:
        return alphabet.telltales.get(word, (alphabet.language, alphabet.votes))
    return (OTHER_LANGUAGE, _TELLTALE_VOTES) if word.isalpha() else (None, 0)


def _mark(form: str) -> Token:
    return Token(form, form, None, 0, False, _hash(form), hashed([f"mark:{form}"]))


def _in_one_alphabet(word: str) -> tuple[str, _Alphabet | None]:
    """The word with look-alike letters of another script replaced ("cпacибo"), and the alphabet that it is then in."""
    for alphabet in _alphabets():
        if alphabet.letters.issuperset(word):
            return word, alphabet
    letters = _letters(word)
    for alphabet in sorted(_alphabets(), key=lambda alphabet: len(letters - alphabet.letters)):
        respelled = word.translate(alphabet.lookalikes)
        if letters & alphabet.letters and alphabet.letters.issuperset(_letters(respelled)):
            return respelled, alphabet
    return word, None


def _letters(word: str) -> set[str]:
    return set(filter(str.isalpha, word))


def _unstretched(word: str, doubled: str) -> str:
    return _STRETCH.sub(lambda run: run[1] * (2 if run[1] in doubled and run.end() < len(word) else 1), word)
