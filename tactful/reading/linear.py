"""Linear models over hashed features: several yes-or-no heads that share one look-up."""

from functools import cache
from math import exp, sqrt
from pathlib import Path

import numpy as np

from tactful.reading.text import FEATURE_SPACE, Features

WEIGHTS = Path(__file__).parent / "weights"
_SUREST_LOGIT = 30.0


class Linear:
    """Logistic heads with 8-bit weights. Each of a message's n features has the value 1/√n."""

    def __init__(self, path: Path) -> None:
        with np.load(path, allow_pickle=False) as saved:
            self.heads: list[str] = saved["heads"].tolist()
            self._scales: list[float] = saved["scales"].tolist()
            self._biases: list[float] = saved["biases"].tolist()
            known, weights = np.cumsum(saved["gaps"]), saved["weights"].T
        # Row 0 is all zeros, and stands for every feature that the model does not know.
        self._weights = np.ascontiguousarray(np.pad(weights, ((1, 0), (0, 0))))
        self._rows = np.zeros(FEATURE_SPACE, np.int32)
        self._rows[known] = np.arange(1, len(known) + 1)

    def logits(self, features: Features, value: float | None = None) -> dict[str, float]:
        """By head, the log-odds of yes. Give `value` if the model was trained with one for every feature."""
        sums = self._weights.take(self._rows.take(features), axis=0).sum(axis=0).tolist()
        value = value or feature_value(features)
        heads = zip(self.heads, sums, self._scales, self._biases, strict=True)
        return {head: total * scale * value + bias for head, total, scale, bias in heads}

    def chances(self, features: Features) -> dict[str, float]:
        """By head, the probability of yes."""
        return {head: chance(logit) for head, logit in self.logits(features).items()}


@cache
def model(name: str) -> Linear:
    """The shipped model `weights/<name>.npz`, read on first use."""
    return Linear(WEIGHTS / f"{name}.npz")


def feature_value(features: Features) -> float:
    return 1 / sqrt(len(features) or 1)


def chance(logit: float) -> float:
    return 1 / (1 + exp(min(-logit, _SUREST_LOGIT)))


def sureness(probability: float) -> float:
    """The confidence in whichever answer a probability gives: from 0.5 to 1."""
    return round(max(probability, 1 - probability), 2)
