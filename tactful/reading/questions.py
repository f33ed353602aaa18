"""Tells a question or a request from a statement, with or without "?"."""

import re
from functools import cache, lru_cache
from itertools import combinations, pairwise
from typing import NamedTuple

from tactful.reading.formulas import Formulas
from tactful.reading.lexicon import by_language
from tactful.reading.linear import chance, model
from tactful.reading.text import OTHER_LANGUAGE, Features, Text, hashed, joined

FEATURE_VALUE = 0.15
"""Fixed, because «ли» says as much in a long sentence as in a short one."""

_MARKED, _SET_PHRASE, _UNREADABLE = 0.99, 0.02, 0.4
"""The chance of a question: with "?", in nothing but formulas, and with no "?" in a language that it cannot read."""
_FULL_STOP_LOGIT = -1.5
"""Someone who ends a sentence with "." or "!" would most likely have typed the "?" too."""
_ROOM_LOGIT = -1.0
"""Answering a statement that was made to the room is worse than missing a question there."""
_EDGE_SENTENCES = 3
"""Of a long message, so many sentences at each end are searched for an unmarked question."""
_EDGE_WORDS = 24
_CLAUSE_MARKS = frozenset({",", ":", ";", "...", "—", "–", ")", "))", "(", "((", "«", '"'})
_CALL = re.compile(r"(?:@\S+\s+|[^\s:]+:\s+)(?=\w)")
"""A tag or "nick:" in front says nothing about what follows."""
_LENGTH_BANDS = (0, 1, 2, 3, 4, 4, 5, 5, 5, 6, 6, 6, 6, 6, 7)
_LONGEST_ENDING, _SHORTEST_STEM = 5, 2
_CACHED_WORDS = 20_000
_GOVERNOR_REACH, _PAIRED_WORDS = 3, 5
_PLAIN, _EDGE = "word", "|"
_OPENERS = frozenset({"opener"})


def question_chance(text: Text, formulas: Formulas, addressed: bool) -> float:
    """The chance that some sentence asks or requests something."""
    greets = "how_are_you" in formulas.kinds
    if "?" in text.tokens and (not greets or _asks_beyond_greeting(text)):
        return _MARKED
    if not formulas.content:
        return _SET_PHRASE
    if text.language == OTHER_LANGUAGE:
        return _UNREADABLE
    parts = text.raw_sentences()
    edges = map(text.part, parts[:_EDGE_SENTENCES] + parts[_EDGE_SENTENCES:][-_EDGE_SENTENCES:])
    sentences = [sentence for sentence in edges if sentence.words and not (greets and _only_greets(sentence))]
    return max([_unmarked_chance(sentence, addressed) for sentence in sentences], default=_SET_PHRASE)


def _asks_beyond_greeting(text: Text) -> bool:
    sentences = map(text.part, text.raw_sentences())
    return any("?" in sentence.tokens and not _only_greets(sentence) for sentence in sentences)


def _only_greets(sentence: Text) -> bool:
    """ "How are you?", perhaps after a name; but not "how are you different?" or "where is it, and how are you?"."""
    formulas = Formulas.of(sentence)
    return formulas.shape[-1:] == ["how_are_you"] and formulas.content <= 1


def _unmarked_chance(sentence: Text, addressed: bool) -> float:
    logits = model("questions").logits(features(sentence), FEATURE_VALUE)
    full_stop = _FULL_STOP_LOGIT if sentence.tokens[-1] in (".", "!") else 0
    return chance(max(logits["asks"] + full_stop, logits["requests"]) + (0 if addressed else _ROOM_LOGIT))


def features(sentence: Text) -> Features:
    """The build of a sentence: its words and their classes, and above all how each clause begins and ends."""
    clauses = _clauses(sentence)
    names = [sentence.language, f"opens {clauses[0].words[0]}", f"closes {clauses[-1].words[-1]}"]
    for i, clause in enumerate(clauses):
        names += _clause_features(clause, _place(clauses, i))
    for before, after in pairwise(clauses):
        names += f"joint {before.words[-1]} {after.classes[0]}", f"starts {before.classes[0]} {after.classes[0]}"
    return joined(hashed(names))


class _Clause(NamedTuple):
    after_comma: bool
    words: list[str]
    classes: list[str]


def _clauses(sentence: Text) -> list[_Clause]:
    """Its clauses, without the middle of a very long sentence. An opener ("well,") belongs to what follows."""
    called = _CALL.match(sentence.raw)
    tokens = (Text(sentence.raw[called.end() :]) if called else sentence).parsed
    if len(tokens) > 2 * _EDGE_WORDS:
        tokens = [token for token in tokens if token.is_word or token.form in _CLAUSE_MARKS]
        tokens = tokens[:_EDGE_WORDS] + tokens[_EDGE_WORDS:][-_EDGE_WORDS:]
    clauses, listed = [_Clause(False, [], [])], _grammar("classes")
    _, words, classes = clauses[-1]
    for token in tokens:
        if token.is_word:
            word = token.form.replace("'", "")
            if words and (compound := f"{words[-1]}-{word}") in listed:
                word = compound  # «почему-то» is no question word, with or without its hyphen
                del words[-1], classes[-1]
            words.append(word)
            classes.append(_word_class(word))
        elif token.form in _CLAUSE_MARKS and not _OPENERS.issuperset(classes):
            words, classes = [], []
            clauses.append(_Clause(token.form == ",", words, classes))
    return [clause for clause in clauses if clause.words] or [_Clause(False, [_EDGE], [_EDGE])]


def _place(clauses: list[_Clause], i: int) -> str:
    """Where a clause stands. After "I know," or «не помню,» a question word asks nothing."""
    if i == 0:
        return "only" if len(clauses) == 1 else "first"
    if not clauses[i].after_comma or clauses[i].classes[0] in _OPENERS:
        return "fresh"
    if any(word.startswith(_governors()) for word in clauses[i - 1].words[-_GOVERNOR_REACH:]):
        return "governed"
    if clauses[i - 1].classes == [_PLAIN]:  # most likely a name
        return "fresh"
    return "last" if i == len(clauses) - 1 else "middle"


def _clause_features(clause: _Clause, place: str) -> list[str]:
    start = next((i for i, kind in enumerate(clause.classes) if kind not in _OPENERS), 0)
    opener = clause.words[start - 1] if start else ""
    words, classes = [*clause.words[start:], _EDGE], [*clause.classes[start:], _EDGE, _EDGE]
    word, kind, last_word, last_kind = words[0], classes[0], words[-2], classes[-3]
    length = _LENGTH_BANDS[min(len(words), len(_LENGTH_BANDS)) - 1]
    rank = "main" if place in ("only", "first", "fresh") else "dependent"
    kinds = set(clause.classes[start:])
    return [
        f"{place} {word}",
        f"{place} <{kind}",
        f"{place} opener {opener}",
        f"{place} opener {opener} {length}",
        f"opener {opener} <{kind}",
        f"begins {word}",
        f"begins {word} {words[1]}",
        f"begins {word} <{classes[1]}",
        f"begins <{kind}",
        f"begins <{kind} {words[1]}",
        f"begins <{kind} <{classes[1]}",
        f"begins <{kind} <{classes[1]} <{classes[2]}",
        f"{rank} {word}",
        f"{rank} -{word[-2:]}",
        f"{rank} -{word[-3:]}",
        f"{rank} <{kind} {length}",
        f"{rank} <{kind} <{classes[1]}",
        f"{rank} <{kind} to <{last_kind}",
        f"{place} ends {last_word} {length == 1}",
        f"{rank} ends <{last_kind}",
        f"ends {last_word}",
        f"{rank} <{kind} to {last_word}",
        f"{rank} <{kind} then <{next((k for k in classes[1:] if k != _PLAIN), _EDGE)}",
        *[f"{rank} has {other}" for other in kinds],
        *[f"{kind} with {other}" for other in kinds],
        *[f"both {a} {b}" for a, b in combinations(sorted(set(classes[:_PAIRED_WORDS])), 2)],
        *[f"<{a} {b}" for a, b in pairwise(classes)],
        *[f"<{a} {b} {c}" for a, b, c in zip(classes, classes[1:], classes[2:], strict=False)],
        *[f"{a} {b}" for a, b in pairwise(words)],
        *[f"-{word[-3:]}" for word in words],
        *words,
    ]


@cache
def _governors() -> tuple[str, ...]:
    return tuple(start for file in by_language("grammar").values() for start in file["governors"].split())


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
        entry: kind if kind in _OPENERS else f"{code}.{kind}"
        for code, file in by_language("grammar").items()
        for kind, entries in file[table].items()
        for entry in entries.split()
    }
