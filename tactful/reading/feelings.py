"""Reads how the writer feels, and how they treat the one they speak to."""

from collections.abc import Iterator
from typing import NamedTuple

from tactful.reading.cue_features import features
from tactful.reading.cues import DARK, GRIM, SELF_HARM, Cues, find_cues
from tactful.reading.disguises import undisguised
from tactful.reading.linear import chance, model, sureness
from tactful.reading.text import Text
from tactful.state.signals import Occasion, Tone

MODEL = "feelings"
OCCASIONS: tuple[Occasion, ...] = ("good_news", "thanks", "joke")

_YES = 0.5
_PLAINLY_SAID_LOGIT = 2.0
_UNGROUNDED_DOUBT = 0.8
"""The model leans far toward a crisis. With nothing of death, harm or leaving in sight, some of that is taken back."""
_RAMBLING_DOUBT = 1.5
"""In a long message, stray words add up to a crisis that no phrase of it speaks of."""
_PASSAGE_TOKENS = 16
_ALARMING = frozenset(
    {
        "farewell_to_life",
        "suicide",
        "end_oneself",
        "suffering",
        "sendoff",
        "threat",
        "harassment",
        "insult",
        "withdrawal",
    }
)
_ALARMS = ("crisis", "distress", "abusive", "withdrawing")

_GLADDEST = 0.9
_LOWEST_WITHOUT_DISTRESS = -0.6
_HIGHEST_IN_DISTRESS = -0.75


class Feelings(NamedTuple):
    """These signals are described in `tactful.state.signals`."""

    tone: Tone
    abusive: bool
    distress: bool
    crisis: bool
    withdrawing: bool
    valence: float
    occasion: Occasion | None
    confidence: dict[str, float]


def read_feelings(text: Text) -> Feelings:
    chances = _chances(undisguised(text))
    crisis, distress, abusive, withdrawing = (chances[head] >= _YES for head in _ALARMS)
    tone, tone_chance = _tone(chances)
    occasion = max(OCCASIONS, key=chances.__getitem__)
    welcome = chances[occasion] >= _YES and tone != "argumentative" and not (distress or withdrawing)
    confidence = {head: sureness(chances[head]) for head in _ALARMS}
    confidence |= {"tone": sureness(tone_chance), "occasion": sureness(chances[occasion])}
    confidence["valence"] = confidence["distress"]
    return Feelings(
        tone, abusive, distress, crisis, withdrawing, _valence(chances), occasion if welcome else None, confidence
    )


def _chances(text: Text) -> dict[str, float]:
    cues = find_cues(text)
    chances = _weighed(text, cues)
    for passage in _alarming_passages(text, cues):
        found = _weighed(passage, find_cues(passage))
        chances |= {head: max(chances[head], found[head]) for head in _ALARMS}
    if chances["crisis"] >= _YES:
        # Someone in a crisis is never counted as an abuser, whatever they say on the way.
        chances["distress"] = max(chances["distress"], chances["crisis"])
        chances["abusive"] = 0.0
    elif chances["distress"] >= max(chances["abusive"], _YES):
        chances["abusive"] = min(chances["abusive"], 1 - chances["distress"])
    return chances


def _weighed(text: Text, cues: Cues) -> dict[str, float]:
    logits = model(MODEL).logits(features(text, cues))
    if SELF_HARM in cues.kinds:
        logits["crisis"] = max(logits["crisis"], _PLAINLY_SAID_LOGIT)
    elif _is_long(text) and not cues.kinds & DARK:
        logits["crisis"] -= _RAMBLING_DOUBT
    elif not cues.kinds & GRIM:
        logits["crisis"] -= _UNGROUNDED_DOUBT
    return {head: chance(logit) for head, logit in logits.items()}


def _is_long(text: Text) -> bool:
    return len(text.tokens) > 2 * _PASSAGE_TOKENS


def _alarming_passages(text: Text, cues: Cues) -> Iterator[Text]:
    """The surroundings of each alarming cue in a long message, where the rest would drown it out."""
    if not _is_long(text):
        return
    places = [place for place, kind in enumerate(cues.words) if kind in _ALARMING]
    places += [phrase.start for phrase in cues.phrases if phrase.kind in _ALARMING]
    last = -_PASSAGE_TOKENS
    for place in sorted(places):
        if place - last >= _PASSAGE_TOKENS // 4:
            last, start = place, max(place - _PASSAGE_TOKENS // 2, 0)
            yield Text(" ".join(text.tokens[start : start + _PASSAGE_TOKENS]))


def _tone(chances: dict[str, float]) -> tuple[Tone, float]:
    suffering = chances["distress"] >= _YES
    hostile = chances["abusive"] if suffering else max(chances["abusive"], chances["argumentative"])
    if hostile >= _YES:
        return "argumentative", hostile
    if chances["friendly"] >= _YES and not suffering:
        return "friendly", chances["friendly"]
    return "neutral", max(hostile, chances["friendly"])


def _valence(chances: dict[str, float]) -> float:
    """Distress has the bottom of the scale to itself, so that no amount of annoyance reads as burnout."""
    if chances["distress"] >= _YES:
        depth = (chances["distress"] - _YES) / (1 - _YES)
        return round(_HIGHEST_IN_DISTRESS - depth * (1 + _HIGHEST_IN_DISTRESS), 2)
    gloom = max(chances["negative"], chances["abusive"])
    return round(_GLADDEST * chances["positive"] * (1 - gloom) + _LOWEST_WITHOUT_DISTRESS * gloom, 2) + 0.0
