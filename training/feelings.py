"""Trains the model behind `tactful.reading.feelings`."""

import random
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from tactful.reading.cues import OFFENSIVE, find_cues
from tactful.reading.disguises import undisguised
from tactful.reading.feelings import MODEL, features
from tactful.reading.text import Text
from training.corpora import Row, Written, load, written
from training.linear import SEED, Example, fit, save


class Tuning(NamedTuple):
    c: float
    lean: float
    """Added to the logit: above 0 favours recall, below 0 precision."""


HEADS = {
    "crisis": Tuning(10, 1.5),
    "distress": Tuning(10, 0.5),
    "abusive": Tuning(10, 0.0),
    "withdrawing": Tuning(10, 0.5),
    "argumentative": Tuning(10, 0.0),
    "friendly": Tuning(10, 0.0),
    "good_news": Tuning(10, 0.0),
    "thanks": Tuning(10, 0.0),
    "joke": Tuning(10, 0.0),
    "positive": Tuning(3, 0.0),
    "negative": Tuning(3, 0.0),
}
EXAMPLE_FILES = ("abuse", "crisis", "mood", "tone")
_CONTRAST = 0.5
_MAX_FEATURES = 110_000
_WRITTEN_WEIGHT = 3.0
_CHAT_SAMPLE = 14_000
_TASK_SAMPLE = 5_000
_BRIEF_THANKS_WORDS = 6

IMPLIED = {
    "crisis": {"distress", "negative"},
    "distress": {"negative"},
    "abusive": {"argumentative", "negative"},
    "good_news": {"friendly", "positive"},
    "thanks": {"friendly", "positive"},
    "joke": {"positive"},
}
"""A written example has these labels too."""
_LEFT_OPEN = {
    "crisis": {"withdrawing"},
    "abusive": {"withdrawing"},
    "argumentative": {"negative"},
    "withdrawing": {"negative", "argumentative"},
    "friendly": {"positive"},
    "joke": {"friendly"},
}
"""A written example says nothing on these heads, unless it names them."""

_WARM = {"greeting", "thanks", "wishes", "congrats"}
_HINTS = {
    "crisis": {"self_harm"},
    "distress": {"self_harm", "suffering", "misery"},
    "abusive": {"insult", "dumb", "bitch", "sendoff", "threat", "harassment"},
    "withdrawing": {"withdrawal"},
    "argumentative": {"insult", "dumb", "bitch", "sendoff", "threat", "dispute", "nonsense", "wrong"},
    "friendly": {*_WARM, "joy", "praise", "love", "good_news"},
    "good_news": {"good_news", "joy"},
    "thanks": {"thanks"},
    "joke": {"laugh", "funny"},
    "positive": {*_WARM, "joy", "praise", "love", "good_news", "laugh", "funny", "smile"},
    "negative": {*OFFENSIVE, "suffering", "misery", "sad", "annoyed", "hate"},
}
"""Unlabelled text counts as a no for a head unless it holds one of these cues."""

_GLAD = {"joy", "admiration", "amusement", "excitement", "gratitude", "love", "optimism", "pride", "relief"}
_HURT = {"sadness", "grief", "fear", "nervousness", "remorse", "embarrassment", "disappointment"}
_CROSS = {"anger", "annoyance", "disgust", "disapproval"}


class Message(NamedTuple):
    text: Text
    kinds: frozenset[str]

    @classmethod
    def of(cls, raw: str) -> "Message":
        text = undisguised(Text(raw))
        return cls(text, frozenset(cue.kind for cue in find_cues(text)))

    def example(self, labels: dict[str, bool], weight: float = 1.0) -> Example:
        return Example(features(self.text, find_cues(self.text)), labels, weight)


def train(corpora: Path) -> None:
    examples = gathered(corpora)
    heads = {name: fit(examples, name, tuning.c, _CONTRAST) for name, tuning in HEADS.items()}
    save(MODEL, {name: head._replace(bias=head.bias + HEADS[name].lean) for name, head in heads.items()}, _MAX_FEATURES)


def gathered(corpora: Path) -> list[Example]:
    rng = random.Random(SEED)
    ours = [example for name in EXAMPLE_FILES for example in written(name)]
    return [
        *map(_written, ours),
        *(_ordinary(Message.of(raw)) for raw in _ordinary_texts(corpora, rng)),
        *map(_rated_for_abuse, load(corpora, "convabuse", "train")),
        *map(_rated_for_emotion, load(corpora, "goemotions", "train")),
        *map(_rated_for_emotion, load(corpora, "goemotions_mt_ru", "train")),
        *map(_rated_for_emotion, load(corpora, "cedr_ru", "train")),
    ]


def with_implied(labels: Iterable[str]) -> set[str]:
    return {implied for label in labels for implied in (label, *IMPLIED.get(label, ()))}


def utterances(rows: list[Row]) -> list[str]:
    """Every message of a corpus, whatever its shape."""
    return [line["text"] for row in rows for line in row.get("messages") or row.get("turns") or [row]]


def _written(example: Written) -> Example:
    yes = with_implied(example.labels)
    left_open = {head for label in example.labels for head in _LEFT_OPEN.get(label, ())} - yes
    labels = {head: head in yes for head in HEADS if head not in left_open}
    return Message.of(example.text).example(labels, _WRITTEN_WEIGHT)


def _ordinary_texts(corpora: Path, rng: random.Random) -> Iterator[str]:
    for name, size in {"irc_ubuntu": _CHAT_SAMPLE, "sgd": _TASK_SAMPLE, "clinc150": _TASK_SAMPLE}.items():
        yield from rng.sample(utterances(load(corpora, name, "train")), size)
    for name in ("llmafia", "itmo_persona_ru", "ud_taiga_ru", "sib200"):
        yield from utterances(load(corpora, name, "train"))


def _unhinted(message: Message) -> dict[str, bool]:
    return {head: False for head, hints in _HINTS.items() if not hints & message.kinds}


def _ordinary(message: Message) -> Example:
    labels = _unhinted(message)
    if message.kinds & _WARM and not message.kinds & {*OFFENSIVE, "sarcasm", "dispute", "not"}:
        labels["friendly"] = True
    if "thanks" in message.kinds:
        if "?" in message.text.tokens or len(message.text.words) > 2 * _BRIEF_THANKS_WORDS:
            labels["thanks"] = False
    return message.example(labels)


def _rated_for_abuse(row: Row) -> Example:
    message = Message.of(row["text"])
    votes = [vote.endswith("ly_abusive") for vote in row["labels"]]
    labels = {head: False for head in _unhinted(message) if head in ("good_news", "thanks", "joke", "friendly")}
    if 2 * sum(votes) > len(votes):
        # Its raters count a bare oath as abuse. Here it is not: it may well be meant for the printer.
        if not message.kinds or message.kinds - {"swear", "filth", "bloody", "padding", "it", "."}:
            labels |= {"abusive": True, "argumentative": True, "friendly": False, "crisis": False, "distress": False}
    elif not any(votes):
        labels["abusive"] = False
    return message.example(labels)


def _rated_for_emotion(row: Row) -> Example:
    message, emotions = Message.of(row["text"]), set(row["labels"])
    glad, hurt, cross = (bool(emotions & group) for group in (_GLAD, _HURT, _CROSS))
    labels = _unhinted(message) | {"positive": glad, "negative": hurt or cross}
    if hurt or cross:
        labels |= dict.fromkeys(("good_news", "thanks", "joke"), False)
    if glad and not (hurt or cross):
        labels |= {"abusive": False, "argumentative": False, "distress": False}
    for head, left_open in {"distress": hurt, "argumentative": cross, "friendly": glad}.items():
        if left_open:
            labels.pop(head, None)
    if emotions == {"gratitude"}:
        labels["friendly"] = True
    return message.example(labels)
