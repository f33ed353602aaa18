"""Trains the heads that find an unmarked question or a request. In real text, the writer's own "?" is the label."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from random import Random

from tactful.reading.questions import features
from tactful.reading.text import Text
from training.corpora import load, written
from training.linear import SEED, Example, fit, save

MAX_FEATURES = 120_000
_C = 3.0
_WRITTEN_WEIGHT = 2.0
_REAL_QUESTION_WEIGHT = 1.5
"""The corpora hold fewer questions than a chat does."""
_LONE_TEXTS = {
    "cedr_ru": 1.0,
    "goemotions_mt_ru": 1.0,
    "ud_taiga_ru": 1.5,
    "goemotions": 0.5,
    "tydip": 0.5,
    "sib200": 0.5,
}
_LOGS = {"irc_ubuntu": 1.0, "llmafia": 1.0}
_DIALOGUES = {"sgd": 0.3, "itmo_persona_ru": 2.0}


def train(corpora: Path) -> None:
    examples = [*_real(corpora), *_written(Random(SEED))]
    save("questions", {head: fit(examples, head, _C) for head in ("asks", "requests")}, MAX_FEATURES)


def led_in(text: str, language: str, random: Random) -> str:
    """The text after a word that changes nothing, such as "well"."""
    return random.choice(_lead_ins(language)) + random.choice((", ", " ")) + text


@cache
def _lead_ins(language: str) -> list[str]:
    return [example.text for example in written("lead_ins") if example.language == language]


def _texts(corpora: Path) -> Iterator[tuple[str, float]]:
    for name, weight in _LONE_TEXTS.items():
        yield from ((row["text"], weight) for row in load(corpora, name, "train"))
    for sources, key in ((_LOGS, "messages"), (_DIALOGUES, "turns")):
        for name, weight in sources.items():
            yield from ((line["text"], weight) for row in load(corpora, name, "train") for line in row[key])


def _real(corpora: Path) -> Iterator[Example]:
    for raw, weight in dict(_texts(corpora)).items():
        for sentence in Text(raw).sentences:
            marks = set(sentence.tokens[-2:])
            if sentence.words and marks & {"?", ".", "!"}:
                asks = "?" in sentence.tokens
                built = features(sentence)
                yield Example(built, {"asks": asks}, weight * (_REAL_QUESTION_WEIGHT if asks else 1))
                if not asks and not may_request(sentence):
                    yield Example(built, {"requests": False}, weight / 2)


def may_request(sentence: Text) -> bool:
    """Real requests have no label, so a sentence that opens like a written one teaches nothing about requests."""
    return not _request_verbs().isdisjoint(sentence.words[:3])


@cache
def _request_verbs() -> frozenset[str]:
    from tactful.reading.lexicon import by_language

    classes = [file["classes"] for file in by_language("grammar").values()]
    return frozenset(word for table in classes for kind in ("serve", "please") for word in table[kind].split())


def _written(random: Random) -> Iterator[Example]:
    examples = written("questions")
    statements = [
        e._replace(labels=frozenset())
        for e in written("acts")
        if e.labels <= {"farewell", "solved", "thanks", "retracts"} and e.labels
    ]
    statements += [e._replace(labels=frozenset()) for e in written("intents") if "narrative" in e.labels]
    for text, labels, language in examples + statements:
        heads = (
            {"requests": True}
            if "requests" in labels
            else {"asks": True}
            if labels
            else dict.fromkeys(("asks", "requests"), False)
        )
        for variant in (text, text.replace(",", ""), led_in(text, language, random)):
            yield Example(features(Text(variant)), heads, _WRITTEN_WEIGHT * (2 if "requests" in labels else 1))
