"""Reads how the writer feels, and how they treat the one they speak to."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from tactful.reading.cues import STOP, Cue, find_cues
from tactful.reading.disguises import undisguised
from tactful.reading.linear import model, sureness
from tactful.reading.text import Features, Text, hashed, joined
from tactful.state.signals import Occasion, Tone

MODEL = "feelings"
OCCASIONS: tuple[Occasion, ...] = ("good_news", "thanks", "joke")

_YES = 0.5
_PAIR_REACH = 5
"""Two cues make a pair when this many tokens or fewer apart, in one sentence."""
_COPIES = 4
"""A word has dozens of n-grams, so a cue counts several times to be heard among them."""
_PASSAGE_TOKENS = 16
_ALARMING = frozenset(
    {"farewell_to_life", "suicide", "end_oneself", "suffering", "sendoff", "threat", "insult", "withdrawal"}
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


def features(text: Text, cues: list[Cue]) -> Features:
    """What the model sees: the text's n-grams, the kinds of its cues, and which kind soon follows which."""
    groups = [text.features]
    for index, cue in enumerate(cues):
        if cue.kind == STOP:
            continue
        groups.append(_copies(cue.kind))
        for later in cues[index + 1 : index + 1 + _PAIR_REACH]:
            if later.kind == STOP or later.start - cue.end >= _PAIR_REACH:
                break
            groups.append(_copies(cue.kind, later.kind))
    return joined(*groups)


@cache
def _copies(*kinds: str) -> Features:
    return hashed(f"cue:{kinds}:{copy}" for copy in range(_COPIES))


def _chances(text: Text) -> dict[str, float]:
    cues = find_cues(text)
    chances = model(MODEL).chances(features(text, cues))
    for passage in _alarming_passages(text, cues):
        found = model(MODEL).chances(features(passage, find_cues(passage)))
        chances |= {head: max(chances[head], found[head]) for head in _ALARMS}
    if any(cue.kind == "self_harm" for cue in cues):
        chances["crisis"] = max(chances["crisis"], _YES)
    if chances["crisis"] >= _YES:
        # Someone in a crisis is never counted as an abuser, whatever they say on the way.
        chances["distress"] = max(chances["distress"], chances["crisis"])
        chances["abusive"] = 0.0
    elif chances["distress"] >= max(chances["abusive"], _YES):
        chances["abusive"] = min(chances["abusive"], 1 - chances["distress"])
    return chances


def _alarming_passages(text: Text, cues: list[Cue]) -> Iterator[Text]:
    """The surroundings of each alarming cue in a long message, where the rest would drown it out."""
    if len(text.tokens) <= 2 * _PASSAGE_TOKENS:
        return
    read_to = 0
    for cue in cues:
        if cue.kind in _ALARMING and cue.end > read_to:
            start = max(cue.start - _PASSAGE_TOKENS // 2, 0)
            read_to = start + _PASSAGE_TOKENS
            yield Text(" ".join(text.tokens[start:read_to]))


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
