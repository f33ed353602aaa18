"""What a message does: asks, greets, thanks, takes leave, reports success, takes a question back or just nods."""

import re
from itertools import combinations, pairwise
from typing import Literal, NamedTuple

from tactful.reading.formulas import BREAK, CONTENT, GLUE, LAUGHTER, Formulas, Tail
from tactful.reading.linear import chance, model, sureness
from tactful.reading.questions import question_chance
from tactful.reading.text import OTHER_LANGUAGE, Features, Text, hashed, joined
from tactful.state.history import Line
from tactful.state.signals import Intent

ACTS = {
    "greeting": {"greeting", "how_are_you"},
    "farewell": {"farewell", "parting", "enough"},
    "thanks": {"thanks"},
    "solved": {"thanks", "solved", "found"},
    "retracts": {"retracts", "found"},
    "quiet": {"quiet"},
}
"""Each act, and the kinds of formula that perform it in a message that holds nothing else."""
INTENTS: tuple[Intent, ...] = ("task", "deep", "narrative", "casual")

Asked = Literal["nothing", "more", "result", "open", "offer"]
_QUESTIONS: dict[Asked, set[str]] = {
    "more": {"offers_more"},  # "Anything else?"
    "result": {"checks_result", "solved"},  # "Did that help?"
    "open": {"open_question", "how_are_you"},  # "How was your day?"
}
"""The signs of each kind of question. Any other takes a yes or a no, as an offer does."""

_NODS = frozenset({"yes", "assent", "understood", "courtesy", LAUGHTER})
_CONSENT = frozenset({"yes", "go_ahead"})
_ANSWERS = _CONSENT | {"no", "assent", "parting"}
_NEGATIONS = frozenset({"no", "not"})
_SUCCESS = frozenset({"solved", "found"})
_SURE, _UNSURE, _SURELY_NOT = 0.98, 0.4, 0.02
_COURTESY_WORDS = 5
"""A goodbye or thanks with more words of its own than this is more than a pleasantry."""
_QUESTION_CHARS = 80
_TAIL_WORDS = 6
_GOES_ON_LOGIT = -0.5
"""Ending a talk wrongly is worse than missing its end, so a closing with more words after it needs more evidence."""
_SENTENCE_END = re.compile(r"[.!?]\s")
_CONTENT_BANDS = (0, 1, 2, 3, 3, 4, 4, 4, 5)


class Acts(NamedTuple):
    question: bool
    greeting: bool
    farewell: bool
    thanks: bool
    solved: bool
    filler: bool
    pleasantry: bool
    retracts: bool
    quiet: bool
    intent: Intent
    confidence: dict[str, float]


_YES_OR_NO = Acts._fields[: Acts._fields.index("intent")]


def read_acts(text: Text, answering: Line | None = None, addressed: bool = True) -> Acts:
    """Read `text`, which follows the persona's line `answering`, if any."""
    formulas = Formulas.of(text)
    question = question_chance(text, formulas, addressed)
    asked = asked_in(answering)
    chances = _by_model(text, formulas, asked) if formulas.content else _by_formulas(text, formulas, asked)
    if chances["quiet"] > 0.5 and len(text.raw_sentences()) == 1:  # "Could you be quiet?" wants no answer
        question = 1 - chances["quiet"]
    chances["question"] = question
    chances["farewell"] = min(chances["farewell"], 1 - chances["quiet"])  # «молчи до завтра»
    if BREAK not in formulas.shape and formulas.content:  # "write a goodbye note"
        chances["farewell"] = min(chances["farewell"], 1 - question)
    chances["solved"] = min(chances["solved"], 1 - question)
    chances["filler"] = min(chances["filler"], 1 - question)
    parting = max(chances["farewell"], chances["solved"]) if formulas.content <= _COURTESY_WORDS else 0
    chances["pleasantry"] = min(max(parting, chances["filler"]), 1 - question)
    intent, intent_chance = _intent(chances, formulas)
    confidence = {act: sureness(chances[act]) for act in _YES_OR_NO} | {"intent": sureness(max(intent_chance, 0.5))}
    return Acts._make([*[chances[act] > 0.5 for act in _YES_OR_NO], intent, confidence])


def asked_in(line: Line | None) -> Asked:
    """What kind of question the persona's line ends with."""
    if not line or not line.get("asks"):
        return "nothing"
    question = (line["text"].rpartition("?")[0] or line["text"])[-_QUESTION_CHARS:]
    shape = Formulas.of(Text(_SENTENCE_END.split(question)[-1])).shape
    return next((asked for asked, signs in _QUESTIONS.items() if not signs.isdisjoint(shape)), "offer")


def features(text: Text, formulas: Formulas, asked: Asked) -> Features:
    """The text's own features, with the order of its formulas, how much else it holds, and what it answers."""
    band = _CONTENT_BANDS[min(formulas.content, len(_CONTENT_BANDS) - 1)]
    shape = ["^", *(kind for before, kind in pairwise(["", *formulas.shape]) if kind != before), "$"]
    unbroken = [kind for kind in shape if kind != BREAK]
    names = [f"content {band}", f"asked {asked}", f"asked {asked} {shape[1]}", f"asked {asked} {band}"]
    kinds = sorted(set(formulas.shape) - {BREAK, CONTENT})
    for kind in kinds:
        names += f"kind {kind}", f"kind {kind} {band}", f"kind {kind} {asked}"
    names += [f"both {a} {b}" for a, b in combinations(kinds, 2)]
    names += [f"order {a} {b}" for a, b in pairwise(unbroken)]
    names += [f"order {a} {b} {c}" for a, b, c in zip(shape, shape[1:], shape[2:], strict=False)]
    if formulas.tail:
        names += _tail_features(formulas.tail)
    return joined(text.features, hashed(names))


def _tail_features(tail: Tail) -> list[str]:
    """A closing formula closes only if the message does not go on to something else."""
    after = f"after {tail.after}"
    joint = f"{after} {'runs on' if tail.runs_on else 'stops'}"
    kinds = [kind for kind in tail.shape if kind != BREAK][:_TAIL_WORDS]
    if not kinds:
        return [f"{after} nothing", "after nothing"]
    return [
        joint,
        f"{joint} {len(kinds)}",
        f"{joint} <{kinds[0]}",
        f"{joint} {tail.words[0]}",
        f"{after} {tail.words[0]}",
        f"{joint} {tail.last_word} then <{kinds[0]}",
        f"{joint} {tail.last_word} then {tail.words[0]}",
        *[f"{joint} has {kind}" for kind in kinds],
        *[f"tail has {kind}" for kind in kinds],
        *[f"tail {word}" for word in tail.words[:_TAIL_WORDS]],
    ]


def _by_formulas(text: Text, formulas: Formulas, asked: Asked) -> dict[str, float]:
    kinds = formulas.kinds
    answers = asked != "nothing" and bool(kinds & _ANSWERS or (text.tokens and not kinds))
    if answers:
        kinds -= {"parting"}
    chances = {act: _SURE if kinds & performing else _SURELY_NOT for act, performing in ACTS.items()}
    chances["filler"] = _SURE if kinds - {GLUE} <= _NODS and kinds != {GLUE} and not answers else _SURELY_NOT
    if answers and not kinds & _SUCCESS:
        chances |= _as_an_answer(kinds, asked)
    return chances


def _as_an_answer(kinds: frozenset[str], asked: Asked) -> dict[str, float]:
    """What changes when "yes", "no" or "ok", with or without thanks, answers the persona's question."""
    if asked == "more":
        return {"farewell": _SURE} if "no" in kinds else {"solved": _SURELY_NOT} if "yes" in kinds else {}
    if asked == "result":
        return {"solved": _SURELY_NOT} if "no" in kinds else {"solved": _SURE} if "yes" in kinds else {}
    if asked == "offer" and ("no" in kinds or ("understood" in kinds and not kinds & _CONSENT)):
        return {}
    # "Ok, thanks" may take the offer or leave it.
    return {"solved": _UNSURE if asked == "offer" and "thanks" in kinds and not kinds & _CONSENT else _SURELY_NOT}


def _by_model(text: Text, formulas: Formulas, asked: Asked) -> dict[str, float]:
    if text.language == OTHER_LANGUAGE:
        return dict.fromkeys([*ACTS, "filler", "casual"], _UNSURE)
    logits = model("acts").logits(features(text, formulas, asked))
    if formulas.tail and CONTENT in formulas.tail.shape:
        logits["solved"] += _GOES_ON_LOGIT
        logits["farewell"] += _GOES_ON_LOGIT if formulas.tail.runs_on else 0
    chances = {head: chance(logit) for head, logit in logits.items()}
    has_number = not all(map(str.isalpha, text.words))
    if asked != "nothing" or has_number or not _NEGATIONS.isdisjoint(formulas.shape):  # "ok 5pm", "not ok"
        chances["filler"] = _SURELY_NOT
    if asked == "open" and not formulas.kinds & _SUCCESS:  # "not bad, thanks"
        chances["solved"] = min(chances["solved"], _UNSURE)
    return chances


def _intent(chances: dict[str, float], formulas: Formulas) -> tuple[Intent, float]:
    if chances["pleasantry"] > 0.5:
        return "phatic", chances["pleasantry"]
    if not formulas.content:
        return ("phatic" if chances["greeting"] > 0.5 else "casual"), _SURE
    intent = max(INTENTS, key=lambda intent: chances.get(intent, 0))
    return intent, chances[intent]
