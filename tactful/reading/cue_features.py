"""What the feelings model sees of a message: its n-grams, and how its cues stand to one another."""

from functools import cache, lru_cache
from itertools import combinations_with_replacement

import numpy as np

from tactful.reading.cues import PADDING, PLAIN, STOP, UNSEEN, Cues
from tactful.reading.text import Features, Text, hashed, joined

_COPIES = 2
"""A word has dozens of n-grams, so a cue counts more than once to be heard among them."""
_CACHED_MIXES = 5_000
_MOST_PLAIN_BITS = 4
_SAY_NOTHING_ALONE = frozenset({PADDING, PLAIN, STOP, "place"})


def features(text: Text, cues: Cues) -> Features:
    row = [STOP, *(kind for kind in cues.words if kind not in UNSEEN), STOP, STOP]
    groups = list(map(_in_a_row, row, row[1:], row[2:]))
    for start, end, kind in cues.phrases:
        before = cues.words[start - 1] if start else STOP
        after = next((kind for kind in cues.words[end : end + len(UNSEEN)] if kind not in UNSEEN), STOP)
        groups += [_copies(before, "then", kind), _copies(kind, "then", after)]
    plain = min(cues.words.count(PLAIN).bit_length(), _MOST_PLAIN_BITS)
    return joined(text.features, _together(cues.kinds - _SAY_NOTHING_ALONE, plain), *groups)


@lru_cache(_CACHED_MIXES)
def _in_a_row(first: str, second: str, third: str) -> Features:
    """What comes next matters: "I want to die" and "I want to die my hair" differ in a plain word."""
    return np.concatenate((_copies(first, "then", second), _copies(first, "soon", third)))


@lru_cache(_CACHED_MIXES)
def _together(kinds: frozenset[str], plain: int) -> Features:
    """Each kind, with each other one in any order (Russian word order is free), and with how much else is said."""
    pairs = combinations_with_replacement([*sorted(kinds), f"{PLAIN}:{plain}"], 2)
    return np.concatenate([_copies(one, "with", other) for one, other in pairs])


@cache
def _copies(one: str, relation: str, other: str) -> Features:
    return hashed(f"cue:{one} {relation} {other}:{copy}" for copy in range(_COPIES))
