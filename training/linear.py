"""Fits the heads of a `tactful.reading.linear.Linear`, quantises them and saves them."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from tactful.reading.linear import WEIGHTS, feature_value, model
from tactful.reading.text import FEATURE_SPACE, Features

SEED = 7
_LARGEST_WEIGHT = np.iinfo(np.int8).max
_RATIO_SMOOTHING = 1.0


class Example(NamedTuple):
    features: Features
    labels: Mapping[str, bool]
    """By head. A head that is not named here does not learn from this example."""
    weight: float = 1.0
    value: float | None = None
    """The value of each feature, where a cue must count the same in a text of any length."""


class Head(NamedTuple):
    """The weights of one head, over the whole feature space. Add to `bias` to move its threshold."""

    weights: NDArray[np.float64]
    bias: float


def fit(examples: Sequence[Example], head: str, c: float = 10.0, contrast: float = 0.0, min_count: int = 2) -> Head:
    """Logistic regression on the examples that label `head`.

    A larger `c` regularises less. Features seen in fewer than `min_count` examples are left out. A `contrast` above 0
    (try 0.5) regularises a feature less the more one-sided it is, as NBSVM does (Wang and Manning, 2012).
    """
    labelled = [example for example in examples if head in example.labels]
    truth = np.array([example.labels[head] for example in labelled])
    matrix = _matrix(labelled)
    used = np.flatnonzero(matrix.getnnz(axis=0) >= min_count)
    matrix = matrix[:, used]
    stretch = np.abs(np.log(_shares(matrix[truth]) / _shares(matrix[~truth]))) ** contrast
    regression = LogisticRegression(C=c, solver="liblinear", dual=True, max_iter=1000, tol=1e-2, random_state=SEED)
    regression.fit(matrix.multiply(stretch).tocsr(), truth, sample_weight=[example.weight for example in labelled])
    weights = np.zeros(FEATURE_SPACE)
    weights[used] = regression.coef_[0] * stretch
    return Head(weights, float(regression.intercept_[0]))


def save(name: str, heads: Mapping[str, Head], max_features: int = 100_000, folder: Path = WEIGHTS) -> Path:
    """Write `<folder>/<name>.npz` with the features that weigh most. Each costs at most a byte a head, and one more."""
    weights = np.array([head.weights for head in heads.values()])
    scales = np.abs(weights).max(axis=1) / _LARGEST_WEIGHT
    quantised = np.rint(weights / scales[:, None]).astype(np.int8)
    heaviest = np.argsort(-np.abs(weights).max(axis=0), kind="stable")[:max_features]
    kept = np.sort(heaviest[quantised[:, heaviest].any(axis=0)])
    path = folder / f"{name}.npz"
    unfinished = path.with_suffix(".part.npz")
    np.savez_compressed(
        unfinished,
        heads=list(heads),
        gaps=np.diff(kept, prepend=0).astype(np.int32),
        weights=quantised[:, kept],
        scales=scales,
        biases=[head.bias for head in heads.values()],
    )
    model.cache_clear()
    return unfinished.replace(path)


def _matrix(examples: Sequence[Example]) -> csr_matrix:
    rows = [example.features for example in examples]
    sizes = [len(row) for row in rows]
    values = np.repeat([example.value or feature_value(example.features) for example in examples], sizes)
    return csr_matrix((values, np.concatenate(rows), np.cumsum([0, *sizes])), shape=(len(rows), FEATURE_SPACE))


def _shares(matrix: csr_matrix) -> NDArray[np.float64]:
    counts: NDArray[np.float64] = matrix.getnnz(axis=0) + _RATIO_SMOOTHING
    return counts / float(counts.sum())
