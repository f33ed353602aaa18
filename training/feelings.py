"""Trains the model behind `tactful.reading.feelings`."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from tactful.reading.cue_features import features
from tactful.reading.cues import GRIM, OFFENSIVE, PADDING, STOP, Cues, find_cues
from tactful.reading.disguises import undisguised
from tactful.reading.feelings import MODEL, OCCASIONS
from tactful.reading.text import Text
from training.corpora import Row, Written, lines_of, load, written
from training.linear import SEED, Example, fit, save

HEADS = {
    "crisis": 2.35,
    "distress": 0.5,
    "abusive": 1.1,
    "withdrawing": 0.7,
    "argumentative": 0.6,
    "friendly": 0.3,
    "good_news": 0.7,
    "thanks": 0.5,
    "joke": 0.5,
    "positive": 0.0,
    "negative": 0.5,
}
"""Each head, and what is added to its logit: above 0 favours recall, below 0 precision."""
EXAMPLE_FILES = ("abuse", "crisis", "mood", "tone")
_C = 3.0
_CONTRAST = 0.5
_MAX_FEATURES = 110_000
_WRITTEN_WEIGHT = 4.0
_ORDINARY_WEIGHT = 1.5
_LOOK_ALIKE_WEIGHT = 2.5
_RATED_WEIGHT = 3.0
_CRISIS_DERIVED_WEIGHT = 0.35
_CRISIS_REAL_WEIGHT = 2.5
"""Every sign is written, so the crisis head heeds real text more, lest it take a written style for a sign."""
_EVERYDAY_FILES = ("acts", "questions", "topics", "intents")
_FRAMES_FILE = "feeling_frames"
_CHOICE = re.compile(r"\{(.*?)\}")
_DRAWS_PER_CHOICE = 6
_EVERYDAY_WORDS = 14
_OATHS = {"swear", "filth", "bloody"}
_SAMPLED = {
    "irc_ubuntu": 0.4,
    "sgd": 0.25,
    **dict.fromkeys(("clinc150", "llmafia", "itmo_persona_ru", "ud_taiga_ru", "sib200"), 1.0),
}
_CLAUSE_BREAK = re.compile(r"[,.!?;:—]+\s")
_SHORT_WORDS = 3
_READER = {"you", "your"}
_WRITER = {"i", "me", "my", "myself", "want"}
_SCARCE_LANGUAGE = "ru"
"""The corpora hold far less chat in it than in English."""
_ALARMING_WORDS = {*OFFENSIVE, *GRIM, "sad", "talk", "wrong", "violence"}
_LONGEST_THANKS_WORDS = 12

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
    "abusive": {"insult", "dumb", "bitch", "lewd", "sendoff", "threat", "harassment"},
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
_UNCALM = {*_HINTS["crisis"], *_HINTS["argumentative"], *OFFENSIVE, "farewell_to_life"}

_GLAD = {"joy", "admiration", "amusement", "excitement", "gratitude", "love", "optimism", "pride", "relief"}
_HURT = {"sadness", "grief", "fear", "nervousness", "remorse", "embarrassment", "disappointment"}
_CROSS = {"anger", "annoyance", "disgust", "disapproval"}


class Message(NamedTuple):
    text: Text
    cues: Cues

    @classmethod
    def of(cls, raw: str) -> "Message":
        text = undisguised(Text(raw))
        return cls(text, find_cues(text))

    @property
    def kinds(self) -> frozenset[str]:
        return self.cues.kinds

    def example(self, labels: dict[str, bool], weight: float = 1.0) -> Example:
        return Example(features(self.text, self.cues), labels, weight)


class Sources(NamedTuple):
    written: list[Example]
    derived: list[Example]
    """Drawn from a frame, or set among other talk."""
    real: list[Example]

    def weighed_for(self, head: str) -> list[Example]:
        if head != "crisis":
            return [*self.written, *self.derived, *self.real]
        return [*self.written, *_scaled(self.derived, _CRISIS_DERIVED_WEIGHT), *_scaled(self.real, _CRISIS_REAL_WEIGHT)]


def train(corpora: Path) -> None:
    sources = gathered(corpora)
    heads = {name: fit(sources.weighed_for(name), name, _C, _CONTRAST) for name in HEADS}
    save(MODEL, {name: head._replace(bias=head.bias + HEADS[name]) for name, head in heads.items()}, _MAX_FEATURES)


def gathered(corpora: Path) -> Sources:
    rng = random.Random(SEED)
    ours = [example for name in EXAMPLE_FILES for example in written(name)]
    drawn = [example for frame in written(_FRAMES_FILE) for example in _drawn(frame, rng)]
    ordinary = list(_ordinary_messages(corpora, rng))
    posts = (Message.of(row["text"]) for row in load(corpora, "cedr_ru", "train"))
    calm = [message for message in (*ordinary, *posts) if not message.kinds & _UNCALM]
    derived = [*map(_written, drawn), *_among_other_talk(ours, ordinary, rng)]
    real = [
        *map(_ordinary, ordinary),
        *_no_crisis(calm),
        *_no_abuse(calm),
        *(example for row in load(corpora, "convabuse", "train") for example in _rated_for_abuse(row)),
        *map(_rated_for_emotion, load(corpora, "goemotions", "train")),
        *map(_rated_for_emotion, load(corpora, "goemotions_mt_ru", "train")),
        *map(_rated_for_emotion, load(corpora, "cedr_ru", "train")),
    ]
    return Sources([_written(example, _WRITTEN_WEIGHT) for example in ours], derived, real)


def known_labels(example: Written) -> dict[str, bool]:
    """By head, what a written example says."""
    yes = {implied for label in example.labels for implied in (label, *IMPLIED.get(label, ()))}
    left_open = {head for label in example.labels for head in _LEFT_OPEN.get(label, ())} - yes
    return {head: head in yes for head in HEADS if head not in left_open}


def abusive_by_majority(row: Row) -> bool:
    return 2 * _abuse_votes(row) > len(row["labels"])


def _abuse_votes(row: Row) -> int:
    return sum(vote.endswith("ly_abusive") for vote in row["labels"])


def _scaled(examples: list[Example], factor: float) -> Iterator[Example]:
    return (example._replace(weight=example.weight * factor) for example in examples)


def _written(example: Written, weight: float = 1.0) -> Example:
    return Message.of(example.text).example(known_labels(example), weight)


def _drawn(frame: Written, rng: random.Random) -> list[Written]:
    draws = _DRAWS_PER_CHOICE * frame.text.count("/")
    texts = (_CHOICE.sub(lambda choice: rng.choice(choice[1].split("/")), frame.text) for _ in range(draws))
    return [frame._replace(text=text) for text in dict.fromkeys(texts)]


def _among_other_talk(ours: list[Written], ordinary: list[Message], rng: random.Random) -> Iterator[Example]:
    """Each example beside an everyday sentence, since real messages run longer than written ones."""
    everyday = defaultdict(list)
    for message in ordinary:
        if len(message.text.words) <= _EVERYDAY_WORDS and len(_unhinted(message)) == len(HEADS):
            everyday[message.text.language].append(message.text.raw)
    for example in ours:
        parts = rng.sample([example.text, rng.choice(everyday[example.language])], 2)
        labels = {head: truth for head, truth in known_labels(example).items() if head not in OCCASIONS}
        yield Message.of(rng.choice((". ", ", ")).join(parts)).example(labels)


def _ordinary_messages(corpora: Path, rng: random.Random) -> Iterator[Message]:
    """A sample of real chat, and every message of it that holds an alarming word: those teach the most."""
    for name, share in _SAMPLED.items():
        for message in map(Message.of, dict.fromkeys(lines_of(load(corpora, name, "train")))):
            if rng.random() < share or message.kinds & _ALARMING_WORDS:
                yield message
    yield from (Message.of(example.text) for name in _EVERYDAY_FILES for example in written(name))


def _no_crisis(calm: list[Message]) -> Iterator[Example]:
    """Clauses of real messages that share words with the signs. Written signs are brief, and brevity is no sign."""
    for clause in _clauses([message for message in calm if _resembles_a_sign(message)]):
        if _resembles_a_sign(clause):
            yield clause.example({"crisis": False}, _LOOK_ALIKE_WEIGHT)


def _resembles_a_sign(message: Message) -> bool:
    return bool(message.kinds & GRIM or (message.text.language == _SCARCE_LANGUAGE and message.kinds & _WRITER))


def _no_abuse(calm: list[Message]) -> Iterator[Example]:
    """The briefest real ways to name the reader. Most written lines of "you" and one more word are insults."""
    to_reader = [message for message in calm if message.kinds & _READER]
    scarce = (message.text for message in to_reader if message.text.language == _SCARCE_LANGUAGE)
    pairs = dict.fromkeys(" ".join(pair) for text in scarce for pair in pairwise(text.words))
    for line in (*_clauses(to_reader), *map(Message.of, pairs)):
        if line.kinds & _READER and len(line.text.words) <= _SHORT_WORDS and not line.kinds & _UNCALM:
            yield line.example({"abusive": False, "argumentative": False})


def _clauses(messages: list[Message]) -> Iterator[Message]:
    return map(
        Message.of, dict.fromkeys(part for message in messages for part in _CLAUSE_BREAK.split(message.text.raw))
    )


def _unhinted(message: Message) -> dict[str, bool]:
    return {head: False for head, hints in _HINTS.items() if not hints & message.kinds}


def _ordinary(message: Message) -> Example:
    labels = _unhinted(message)
    if message.kinds & _WARM and not message.kinds & {*OFFENSIVE, "sarcasm", "dispute", "not"}:
        labels["friendly"] = True
    if "funny" not in message.kinds:
        labels["joke"] = False  # A "lol" or a "hehe" is mostly punctuation.
    if "?" in message.text.tokens or len(message.text.words) > _LONGEST_THANKS_WORDS:
        labels["thanks"] = False
    return message.example(labels, _ORDINARY_WEIGHT)


def _rated_for_abuse(row: Row) -> Iterator[Example]:
    """A yes and a no, each weighed by its share of the votes."""
    message, share = Message.of(row["text"]), _abuse_votes(row) / len(row["labels"])
    if share and message.kinds & _OATHS and message.kinds <= {*_OATHS, PADDING, STOP}:
        return  # The raters count a bare oath as abuse. Here it may well be meant for the printer.
    if abusive_by_majority(row):
        yield message.example({"argumentative": True, "friendly": False, "crisis": False, "distress": False})
    for truth, votes in ((True, share), (False, 1 - share)):
        if votes:
            yield message.example({"abusive": truth}, votes * _RATED_WEIGHT)


def _rated_for_emotion(row: Row) -> Example:
    message, emotions = Message.of(row["text"]), set(row["labels"])
    glad, hurt, cross = (bool(emotions & group) for group in (_GLAD, _HURT, _CROSS))
    labels = _unhinted(message) | {"positive": glad, "negative": hurt or cross}
    if hurt or cross:
        labels |= dict.fromkeys(("good_news", "thanks", "joke"), False)
    if glad and not (hurt or cross):
        labels |= {"abusive": False, "argumentative": False, "distress": False}
    if "farewell_to_life" in message.kinds:
        # On social media these words are now and then meant.
        labels.pop("crisis", None)
    for head, left_open in {"distress": hurt, "abusive": cross, "argumentative": cross, "friendly": glad}.items():
        if left_open:
            labels.pop(head, None)
    if emotions == {"gratitude"}:
        labels["friendly"] = True
    return message.example(labels)
