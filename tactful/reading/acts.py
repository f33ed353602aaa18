"""What a message does: asks, greets, thanks, takes leave, reports success, takes a question back or just nods."""

from itertools import combinations, pairwise
from typing import NamedTuple

from tactful.reading.formulas import BREAK, CONTENT, LAUGHTER, Formulas
from tactful.reading.linear import model, sureness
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

_NODS = frozenset({"yes", "assent", "courtesy", LAUGHTER})
_ANSWERS = frozenset({"yes", "no", "assent", "parting"})
_BY_FORMULA = 0.98
_UNREADABLE = 0.4
_COURTESY_WORDS = 5
"""A goodbye or thanks with more words of its own than this is more than a pleasantry."""
_QUESTION_CHARS = 80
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


def read_acts(text: Text, answering: Line | None = None, addressed: bool = True) -> Acts:
    """Read `text`, which follows the persona's line `answering`, if any."""
    formulas = Formulas.of(text)
    asked = asked_in(answering)
    question = question_chance(text, formulas, addressed)
    chances = _by_model(text, formulas, asked) if formulas.content else _by_formulas(text, formulas, asked)
    for closing in ("solved", "filler"):
        chances[closing] = min(chances[closing], 1 - question)
    parting = max(chances["farewell"], chances["solved"]) if formulas.content <= _COURTESY_WORDS else 0
    chances["pleasantry"] = min(max(parting, chances["filler"]), 1 - question)
    chances["question"] = question
    intent, intent_chance = _intent(chances, formulas)
    acts = {act: chances[act] for act in Acts._fields if act in chances}
    confidence = {act: sureness(chance) for act, chance in acts.items()} | {"intent": sureness(max(intent_chance, 0.5))}
    return Acts(**{act: chance > 0.5 for act, chance in acts.items()}, intent=intent, confidence=confidence)


def asked_in(line: Line | None) -> str:
    """What the persona's line asked: "nothing", "more" (anything else?), "result" (did it help?) or "other"."""
    if not line or not line.get("asks"):
        return "nothing"
    last_question = line["text"].rpartition("?")[0] or line["text"]
    kinds = Formulas.of(Text(last_question[-_QUESTION_CHARS:]).sentences[-1]).kinds
    return "more" if "offers_more" in kinds else "result" if kinds & {"checks_result", "solved"} else "other"


def features(text: Text, formulas: Formulas, asked: str) -> Features:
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
    return joined(text.features, hashed(names))


def _by_formulas(text: Text, formulas: Formulas, asked: str) -> dict[str, float]:
    kinds = formulas.kinds
    answers = asked != "nothing" and bool(kinds & _ANSWERS or (text.tokens and not kinds))
    agrees = answers and "no" not in kinds and bool(kinds & {"yes", "assent"})
    if answers:
        kinds -= {"parting"}
    acts = {act: bool(kinds & performing) for act, performing in ACTS.items()}
    acts["filler"] = kinds <= _NODS and not answers
    if asked == "more" and "no" in kinds:
        acts["farewell"] = True
    elif asked == "result" and answers:
        acts["solved"] = agrees and ("yes" in kinds or acts["solved"])
    elif agrees and (asked == "other" or "yes" in kinds):
        acts["solved"] = bool(kinds & {"solved", "found"})
    return {act: _BY_FORMULA if done else 1 - _BY_FORMULA for act, done in acts.items()}


def _by_model(text: Text, formulas: Formulas, asked: str) -> dict[str, float]:
    if text.language == OTHER_LANGUAGE:
        return dict.fromkeys([*ACTS, "filler"], _UNREADABLE) | {"casual": _UNREADABLE}
    chances = model("acts").chances(features(text, formulas, asked))
    if asked != "nothing":
        chances["filler"] = 1 - _BY_FORMULA
    return chances


def _intent(chances: dict[str, float], formulas: Formulas) -> tuple[Intent, float]:
    if chances["pleasantry"] > 0.5:
        return "phatic", chances["pleasantry"]
    if not formulas.content:
        return ("phatic" if chances["greeting"] > 0.5 else "casual"), _BY_FORMULA
    intent = max(INTENTS, key=lambda intent: chances.get(intent, 0))
    return intent, chances[intent]
