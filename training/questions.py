"""Trains the heads that find an unmarked question or a request. In real text, the writer's own "?" is the label."""

from collections.abc import Iterator
from functools import cache
from itertools import starmap
from pathlib import Path
from random import Random

from tactful.reading.lexicon import by_language
from tactful.reading.questions import FEATURE_VALUE, features
from tactful.reading.text import Text, hashed
from training.corpora import lines_of, load, written
from training.linear import SEED, Example, fit, save
from training.typing_styles import led_in

MAX_FEATURES = 160_000
_C, _CONTRAST = 2.0, 0.5
_SOURCES = {
    "cedr_ru": 1.0,
    "goemotions_mt_ru": 1.0,
    "ud_taiga_ru": 1.5,
    "itmo_persona_ru": 1.5,
    "goemotions": 0.3,
    "tydip": 0.3,
    "sib200": 0.3,
    "irc_ubuntu": 1.2,
    "llmafia": 1.0,
    "sgd": 0.2,
}
"""The weight of a sentence from each corpus."""
_REAL_QUESTION_WEIGHTS = {"ru": 4.0}
_LEANINGS = {"en": 0.35, "ru": 0.25}
"""Added to the log-odds. More of what is said to a bot asks something than of what the corpora hold."""
_WRITTEN_WEIGHT, _REQUEST_WEIGHT, _GRAFTED_WEIGHT = 1.5, 3.0, 0.75
_GRAFTS = 1500
_GRAFTED_WORDS = range(3, 11)


def train(corpora: Path) -> None:
    random = Random(SEED)
    real = list(_real(corpora))
    examples = [*starmap(_labelled, real), *_written(random), *_grafted([sentence for sentence, _ in real], random)]
    heads = {head: fit(examples, head, _C, _CONTRAST) for head in ("asks", "requests")}
    for language, leaning in _LEANINGS.items():
        heads["asks"].weights[hashed([language])] += leaning / FEATURE_VALUE
    save("questions", heads, MAX_FEATURES)


def _real(corpora: Path) -> Iterator[tuple[Text, float]]:
    for name, weight in _SOURCES.items():
        for raw in dict.fromkeys(lines_of(load(corpora, name, "train"))):
            for sentence in Text(raw).sentences:
                if sentence.words and {"?", ".", "!"} & set(sentence.tokens[-2:]):
                    yield sentence, weight


def _labelled(sentence: Text, weight: float) -> Example:
    if "?" in sentence.tokens:
        weight *= _REAL_QUESTION_WEIGHTS.get(sentence.language, 1)
        return Example(features(sentence), {"asks": True}, weight, FEATURE_VALUE)
    # Real requests have no label, so a sentence that opens like one says nothing about requests.
    may_request = not _request_words().isdisjoint(sentence.words[:3])
    labels = {"asks": False} if may_request else {"asks": False, "requests": False}
    return Example(features(sentence), labels, weight, FEATURE_VALUE)


@cache
def _request_words() -> frozenset[str]:
    tables = [file["classes"] for file in by_language("grammar").values()]
    return frozenset(word for table in tables for kind in ("serve", "please") for word in table[kind].split())


def _written(random: Random) -> Iterator[Example]:
    closings = [e for e in written("acts") if e.labels & {"farewell", "solved", "retracts"}]
    stories = [e for e in written("intents") if "narrative" in e.labels]
    for text, labels, language in written("questions") + closings + stories:
        heads = dict.fromkeys(sorted(labels & {"asks", "requests"}), True) or {"asks": False, "requests": False}
        weight = _REQUEST_WEIGHT if "requests" in labels else _WRITTEN_WEIGHT
        for variant in (text, text.replace(",", ""), led_in(text, language, random)):
            yield Example(features(Text(variant)), heads, weight, FEATURE_VALUE)


def _grafted(real: list[Text], random: Random) -> Iterator[Example]:
    """Real statements after "how come", or before a written clause: the build decides, and not the subject."""
    for language in by_language("grammar"):
        statements = [
            sentence.raw.rstrip(".!) ")
            for sentence in real
            if sentence.language == language and "?" not in sentence.tokens and len(sentence.words) in _GRAFTED_WORDS
        ]
        asking, questions, others = (
            [e.text for e in written(name) if e.language == language and e.labels == labels]
            for name, labels in (("lead_ins", {"asks"}), ("questions", {"asks"}), ("questions", set()))
        )
        recipes = (
            (asking, " ", statements, True),
            (statements, ", ", questions, True),
            (statements, ", ", others, False),
        )
        for firsts, joint, seconds, asks in recipes:
            for _ in range(_GRAFTS):
                text = Text(random.choice(firsts) + joint + random.choice(seconds))
                yield Example(features(text), {"asks": asks}, _GRAFTED_WEIGHT, FEATURE_VALUE)
