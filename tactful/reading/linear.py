"""Linear models over hashed features: several yes-or-no heads that share one look-up."""

from functools import cache
from math import sqrt, tanh
from pathlib import Path

import numpy as np

from tactful.reading.text import FEATURE_SPACE, Features

WEIGHTS = Path(__file__).parent / "weights"


class Linear:
    """Logistic heads with 8-bit weights. Each of a message's n features has the value 1/√n."""

    def __init__(self, path: Path) -> None:
        with np.load(path, allow_pickle=False) as saved:
            self.heads: list[str] = saved["heads"].tolist()
            self._biases: list[float] = saved["biases"].tolist()
            known, weights = np.cumsum(saved["gaps"]), saved["weights"].T * saved["scales"].astype(np.float32)
        # Row 0 is all zeros, and stands for every feature that the model does not know.
        self._weights = np.ascontiguousarray(np.pad(weights, ((1, 0), (0, 0))))
        self._rows = np.zeros(FEATURE_SPACE, np.int32)
        self._rows[known] = np.arange(1, len(known) + 1)

    def logits(self, features: Features, value: float | None = None) -> dict[str, float]:
        """By head, the log-odds of yes. Give `value` if the model was trained with one for every feature."""
        values = np.empty(len(features), np.float32)
        values.fill(value or feature_value(features))
        sums = values.dot(self._weights.take(self._rows.take(features), axis=0)).tolist()
        return {head: total + bias for head, total, bias in zip(self.heads, sums, self._biases, strict=True)}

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
    return 0.5 + tanh(logit / 2) / 2


def sureness(probability: float) -> float:
    """The confidence in whichever answer a probability gives: from 0.5 to 1."""
    return round(100 * (0.5 + abs(probability - 0.5))) / 100
