"""Tells a question or a request from a statement, with or without "?"."""

from functools import cache, lru_cache
from itertools import combinations, pairwise

from tactful.reading.formulas import BREAK, CONTENT, Formulas
from tactful.reading.lexicon import by_language
from tactful.reading.linear import chance, model
from tactful.reading.text import OTHER_LANGUAGE, Features, Text, hashed, joined

_MARKED, _SET_PHRASE, _UNREADABLE = 0.99, 0.02, 0.4
"""The chance of a question: with "?", in nothing but formulas, and with no "?" in a language that it cannot read."""
_FULL_STOP_LOGIT = -1.5
"""Someone who ends a sentence with "." or "!" would most likely have typed the "?" too."""
_EDGE_SENTENCES = 3
"""Of a long message, so many sentences at each end are searched for an unmarked question."""
_EDGE_WORDS = 24
_CLAUSE_MARKS = frozenset({",", ":", ";", "...", "—", "–", ")", "))", "("})
_LENGTH_BANDS = (0, 1, 2, 3, 4, 4, 5, 5, 5, 6, 6, 6, 6, 6, 7)
_LONGEST_ENDING, _SHORTEST_STEM = 5, 2
_CACHED_WORDS = 20_000
_OPENER, _PLAIN, _EDGE = "opener", "word", "|"


def question_chance(text: Text, formulas: Formulas) -> float:
    """The chance that some sentence asks or requests something."""
    sentences = text.sentences
    if "?" in text.tokens:
        if "how_are_you" not in formulas.kinds:
            return _MARKED
        sentences = [sentence for sentence in sentences if not _only_greets(sentence)]
        if any("?" in sentence.tokens for sentence in sentences):
            return _MARKED
    if not formulas.content:
        return _SET_PHRASE
    if text.language == OTHER_LANGUAGE:
        return _UNREADABLE
    if len(sentences) > 2 * _EDGE_SENTENCES:
        sentences = sentences[:_EDGE_SENTENCES] + sentences[-_EDGE_SENTENCES:]
    if "how_are_you" in formulas.kinds:
        sentences = [sentence for sentence in sentences if not _only_greets(sentence)]
    return max((_unmarked_chance(sentence) for sentence in sentences if sentence.words), default=_SET_PHRASE)


def _only_greets(sentence: Text) -> bool:
    """ "How are you?", perhaps after a name; but not "how are you different?" or "where is it, and how are you?"."""
    shape = [kind for kind in Formulas.of(sentence).shape if kind != BREAK]
    return shape[-1:] == ["how_are_you"] and shape.count(CONTENT) <= 1


def _unmarked_chance(sentence: Text) -> float:
    logits = model("questions").logits(features(sentence))
    full_stop = _FULL_STOP_LOGIT if sentence.tokens[-1] in (".", "!") else 0
    return chance(max(logits["asks"] + full_stop, logits["requests"]))


def features(sentence: Text) -> Features:
    """The build of a sentence: its words and their classes, and above all how it and its clauses begin and end."""
    words, clause_starts = _words(sentence)
    classes = [_word_class(word) for word in words]
    start = next((i for i, kind in enumerate(classes) if kind != _OPENER), 0)
    length = _LENGTH_BANDS[min(len(words) - start, len(_LENGTH_BANDS) - 1)]
    words += [_EDGE] * 3
    classes += [_EDGE] * 3
    first, last = classes[start], len(words) - 4
    names = [
        sentence.language,
        f"opens {words[0]}",
        f"opens {words[0]} {first}",
        f"length {length} {first}",
        f"length {length} word {words[start]}",
        f"frame {first} {classes[last]}",
        f"ends {words[last - 1]} {words[last]}",
        f"ends {classes[last - 1]} {classes[last]}",
        f"ends {words[last]}",
        f"suffix {words[start][-2:]}",
        f"long suffix {words[start][-3:]}",
        f"second {words[start + 1]}",
        *_beginning("first", words, classes, start),
        *(f"then {first} {kind}" for kind in set(classes[start + 1 :])),
        *(f"{a} {b}" for a, b in pairwise(words)),
        *(f"<{a} {b}" for a, b in pairwise(classes)),
        *(f"<{a} {b} {c}" for a, b, c in zip(classes, classes[1:], classes[2:], strict=False)),
        *(f"both {a} {b}" for a, b in combinations(sorted(set(classes[: start + 5])), 2)),
        *words,
    ]
    for clause in clause_starts:
        names += _beginning("clause", words, classes, clause + (classes[clause] == _OPENER))
    return joined(hashed(names))


def _beginning(place: str, words: list[str], classes: list[str], start: int) -> list[str]:
    (word, second_word), (kind, second, third) = words[start : start + 2], classes[start : start + 3]
    return [
        f"{place} {word}",
        f"{place} {word} {second_word}",
        f"{place} {word} <{second}",
        f"{place} <{kind}",
        f"{place} <{kind} {second_word}",
        f"{place} <{kind} <{second}",
        f"{place} <{kind} <{second} <{third}",
    ]


def _words(sentence: Text) -> tuple[list[str], list[int]]:
    """Its words, without the middle of a very long one, and where its later clauses start."""
    tokens = sentence.parsed
    if len(tokens) > 2 * _EDGE_WORDS:
        tokens = tokens[:_EDGE_WORDS] + tokens[-_EDGE_WORDS:]
    words: list[str] = []
    clause_starts = []
    for token in tokens:
        if token.is_word:
            words.append(token.form.replace("'", ""))
        elif token.form in _CLAUSE_MARKS and words:
            clause_starts.append(len(words))
    return words, [start for start in clause_starts if start < len(words)]


@lru_cache(_CACHED_WORDS)
def _word_class(word: str) -> str:
    endings = _grammar("endings")
    sizes = range(min(_LONGEST_ENDING, len(word) - _SHORTEST_STEM), 0, -1)
    by_ending = (endings[word[-size:]] for size in sizes if word[-size:] in endings)
    return _grammar("classes").get(word) or next(by_ending, "number" if word.isdigit() else _PLAIN)


@cache
def _grammar(table: str) -> dict[str, str]:
    """The class of each word or ending. Classes belong to one language; only openers are shared."""
    return {
        entry: kind if kind == _OPENER else f"{code}.{kind}"
        for code, file in by_language("grammar").items()
        for kind, entries in file[table].items()
        for entry in entries.split()
    }
