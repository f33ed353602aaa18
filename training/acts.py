"""Trains the heads that tell what a message does: it greets, thanks, takes leave and so on, and its intent."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from random import Random
from typing import NamedTuple

from tactful.reading.acts import ACTS, INTENTS, Asked, asked_in, features
from tactful.reading.formulas import Formulas
from tactful.reading.text import Text
from tactful.state.history import OWN, Line
from training import questions
from training.corpora import CLOSING_TURNS, Row, Written, lines_of, load, written
from training.linear import SEED, Example, fit, save
from training.typing_styles import led_in, retyped

HEADS = (*ACTS, "filler")
MAX_FEATURES = 70_000
_C, _CONTRAST = 10.0, 0.5
_INTENT_C = 3.0
_WRITTEN_WEIGHT, _JOINED_WEIGHT, _UNLABELLED_WEIGHT, _GUESSED_INTENT_WEIGHT = 3.0, 0.7, 0.7, 0.1
_JOINED_PER_RECIPE, _GUESSED_PER_SOURCE = 300, 900
_CHAT_SAMPLE = 8000
_LONG_CONTENT = 9
"""With so many words of its own, a message is more than thanks or a report of success."""
_CLINC_ACTS = {"goodbye": {"farewell"}, "greeting": {"greeting"}, "thank_you": {"thanks", "solved"}}
_CLINC_UNCLEAR = {"cancel", "yes", "no", "maybe"}
_SGD_BARE = {"THANK_YOU", "NEGATE", "NEGATE_INTENT", "SELECT", "GOODBYE"}
_OPEN = {"farewell": False, "solved": False}
_ANY_JOINT, _NO_MARK = (", ", ", ", ", ", ". ", "! ", " "), (" ",)
_RUN_ONS = (
    ("thanks", _ANY_JOINT, "goes_on", _OPEN | {"thanks": True}),
    ("thanks", _ANY_JOINT, "appreciates", {"thanks": True, "solved": True}),
    ("thanks", _NO_MARK, "thanked_for", {"thanks": True, "solved": True}),
    ("solved", _ANY_JOINT, "setback", _OPEN),
    ("thanks", _ANY_JOINT, "setback", _OPEN | {"thanks": True}),
    ("phrase", _NO_MARK, "goes_on_it", _OPEN),
    ("must", _NO_MARK, "errand", _OPEN),
    ("leaving", _ANY_JOINT, "reason", {"farewell": True}),
    ("meeting", _NO_MARK, "when", {"farewell": True}),
)
"""The kind of the first part, what joins them, the kind of the second, and the labels of the whole."""
_RUN_ONS_PER_ENDING = 5


class Sample(NamedTuple):
    text: str
    labels: dict[str, bool]
    weight: float = 1.0
    asked: Asked = "nothing"


def train(corpora: Path) -> None:
    questions.train(corpora)
    random = Random(SEED)
    samples = [*_written(random), *_joined(random), *_clinc(corpora), *_sgd(corpora), *_last_words(corpora)]
    samples += [*_chat(corpora, random), *_run_on(random)]
    examples = [_example(sample) for sample in samples]
    guessed = [_example(sample) for sample in _guessed_intents(corpora, random)]
    heads = {head: fit(examples, head, _C, _CONTRAST) for head in HEADS}
    heads |= {intent: fit(examples + guessed, intent, _INTENT_C) for intent in INTENTS}
    save("acts", heads, MAX_FEATURES)


def _example(sample: Sample) -> Example:
    text = Text(sample.text)
    return Example(features(text, Formulas.of(text), sample.asked), sample.labels, sample.weight)


def _only(labels: frozenset[str] | set[str], among: tuple[str, ...] = HEADS) -> dict[str, bool]:
    return {head: head in labels for head in among}


def _written(random: Random) -> Iterator[Sample]:
    for text, labels, language in written("acts"):
        yield Sample(text, _only(labels), _WRITTEN_WEIGHT)
        yield Sample(retyped(text, random), _only(labels))
        yield Sample(retyped(led_in(text, language, random), random), _only(labels))
    for text, _, _ in written("questions") + written("intents"):
        yield Sample(retyped(text, random), _unless_in_formulas(text), _WRITTEN_WEIGHT / 2)
    for text, labels, _ in written("intents"):
        yield Sample(text, _only(labels, INTENTS), _WRITTEN_WEIGHT)
    for text, labels, _ in written("questions") + written("acts"):
        if labels & {"requests", "quiet"}:
            yield Sample(text, _only({"task"}, INTENTS))


def _joined(random: Random) -> Iterator[Sample]:
    """Two examples as one message. Talk before a goodbye leaves it a goodbye; talk after thanks keeps things open."""
    acts, talk = written("acts"), written("questions") + written("intents")
    for language in sorted({example.language for example in acts}):
        others = [e for e in talk if e.language == language and not Formulas.of(Text(e.text)).kinds & set(ACTS)]
        statements = [e.text for e in others if not e.labels & {"asks", "requests", "task"}]
        needs = [e.text for e in others if e.labels & {"asks", "requests", "task"}]
        farewells, thanks, solved, greetings, fillers = (
            _with(acts, language, labels) for labels in ("farewell", "thanks solved", "solved", "greeting", "filler")
        )
        spans = _with(written("spans"), language, "")
        recipes: tuple[tuple[list[str], list[str], set[str]], ...] = (
            (statements, farewells, {"farewell"}),
            (thanks, needs, {"thanks"}),
            (solved, needs, set()),
            (fillers, solved, {"solved"}),
            (solved, thanks, {"thanks", "solved"}),
            (thanks, farewells, {"thanks", "solved", "farewell"}),
            (greetings, needs + statements, {"greeting"}),
            (fillers, needs + statements, set()),
            (fillers, [text.split()[-1] for text in statements] + spans, set()),
            (_with(acts, language, "quiet"), spans, {"quiet"}),
            (needs + statements, spans, set()),
        )
        for firsts, seconds, labels in recipes:
            for _ in range(_JOINED_PER_RECIPE):
                text = random.choice(firsts) + random.choice((", ", ". ", "! ", ", ", " ")) + random.choice(seconds)
                yield Sample(retyped(text, random), _only(labels), _JOINED_WEIGHT)


def _run_on(random: Random) -> Iterator[Sample]:
    """The same closing words, with what ends a talk after them and with what carries it on."""
    parts = written("closing_parts")
    for language in sorted({part.language for part in parts}):
        for first, joints, second, labels in _RUN_ONS:
            firsts = _with(parts, language, first)
            for ending in _with(parts, language, second) * _RUN_ONS_PER_ENDING:
                text = random.choice(firsts) + random.choice(joints) + ending
                yield Sample(retyped(text, random), labels)


def _with(examples: list[Written], language: str, labels: str) -> list[str]:
    return [e.text for e in examples if e.language == language and e.labels == set(labels.split())]


def _clinc(corpora: Path) -> Iterator[Sample]:
    for row in load(corpora, "clinc150", "train"):
        intent = row["labels"][0]
        if intent in _CLINC_ACTS:
            labels = _only(_CLINC_ACTS[intent])
            if "thanks" in Formulas.of(Text(row["text"])).kinds:
                labels |= {"thanks": True, "solved": True}
            yield Sample(row["text"], labels)
        elif intent not in _CLINC_UNCLEAR:
            yield Sample(row["text"], _unless_in_formulas(row["text"]) | {"farewell": False, "solved": False})


def _sgd(corpora: Path) -> Iterator[Sample]:
    for dialogue in load(corpora, "sgd", "train"):
        turns: list[Row] = [{"text": ""}, *dialogue["turns"]]
        for (before, turn), after in zip(pairwise(turns), turns[2:], strict=False):
            if turn["role"] == "user":
                line = Line(id="", person=OWN, author="", text=before["text"], at=0, asks="?" in before["text"])
                yield Sample(turn["text"], _sgd_labels(turn, "GOODBYE" in after["acts"]), asked=asked_in(line))


def _sgd_labels(turn: Row, last: bool) -> dict[str, bool]:
    acts = set(turn["acts"])
    labels = _unless_in_formulas(turn["text"])
    thanks = "thanks" in Formulas.of(Text(turn["text"])).kinds
    labels["farewell"] = last
    if thanks:
        labels["thanks"] = True
    elif "THANK_YOU" in acts:
        labels = {head: label for head, label in labels.items() if head not in ("thanks", "solved")}
    if acts - _SGD_BARE:
        labels["solved"] = False
    elif thanks and (last or acts == {"THANK_YOU"}):
        labels["solved"] = True
    return labels


def _last_words(corpora: Path) -> Iterator[Sample]:
    """Real Russian goodbyes: the turns at the end of a dialogue that finish on a farewell formula."""
    for dialogue in load(corpora, "itmo_persona_ru", "train"):
        for turn in dialogue["turns"][-CLOSING_TURNS:]:
            if Formulas.of(Text(turn["text"])).shape[-1:] == ["farewell"]:
                yield Sample(turn["text"], {"farewell": True}, _WRITTEN_WEIGHT)


def _chat(corpora: Path, random: Random) -> Iterator[Sample]:
    """Real talk that has no such labels. Nearly all of it does none of these things."""
    texts = [m["text"] for log in load(corpora, "irc_ubuntu", "train") for m in log["messages"] if m["author"]]
    texts = random.sample(texts, _CHAT_SAMPLE)
    texts += random.sample([row["text"] for row in load(corpora, "goemotions", "train")], _CHAT_SAMPLE)
    for name in ("cedr_ru", "goemotions_mt_ru", "ud_taiga_ru"):
        texts += [row["text"] for row in load(corpora, name, "train")]
    for dialogue in load(corpora, "itmo_persona_ru", "train"):
        texts += [turn["text"] for turn in dialogue["turns"][:-CLOSING_TURNS]]
    return (Sample(text, _unless_in_formulas(text), _UNLABELLED_WEIGHT) for text in texts)


def _unless_in_formulas(raw: str) -> dict[str, bool]:
    """No to every act, but for those that a formula in the text hints at: of these it is no evidence."""
    formulas = Formulas.of(Text(raw))
    if not formulas.content:
        return {}
    labels = {act: False for act, kinds in ACTS.items() if not formulas.kinds & kinds}
    if formulas.content > 1:
        labels["filler"] = False
    if formulas.content >= _LONG_CONTENT:
        labels |= {"solved": False, "retracts": False, "quiet": False}
    if "thanks" in formulas.kinds:
        labels["thanks"] = True
    if formulas.shape[0] == "greeting":
        labels["greeting"] = True
    if formulas.shape[-1] not in ACTS["farewell"] and formulas.content >= _LONG_CONTENT:
        labels["farewell"] = False
    return labels


def _guessed_intents(corpora: Path, random: Random) -> Iterator[Sample]:
    """Where a text comes from is a weak sign of its intent."""
    clinc = [row["text"] for row in load(corpora, "clinc150", "train") if row["domain"] != "small_talk"]
    sources = (
        ("task", clinc),
        ("task", lines_of(load(corpora, "irc_ubuntu", "train"))),
        ("casual", [row["text"] for row in load(corpora, "goemotions", "train")]),
        ("casual", lines_of(load(corpora, "ud_taiga_ru", "train"))),
    )
    for intent, texts in sources:
        for text in random.sample(texts, _GUESSED_PER_SOURCE):
            yield Sample(text, _only({intent}, INTENTS), _GUESSED_INTENT_WEIGHT)
