"""Finds topics by meaning, with any LangChain `Embeddings`, where their words were not found."""

import logging
import time
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from langchain_core.embeddings import Embeddings

_REST_SECONDS = 60
"""After a failure, so that a service that is down does not hold up every message."""
_READ_CHARS = 1000

_log = logging.getLogger(__name__)


class Likeness:
    """Tells how far a message stands out as being like each topic.

    Raw cosines mean different things from one model to the next. So a topic's cosine is measured against the cosines
    of the `others`, in their standard deviations, and one threshold fits all models.
    """

    def __init__(self, embeddings: "Embeddings", topics: Mapping[str, str], others: Sequence[str]) -> None:
        """`topics` holds a few words that describe each topic; `others` describe subjects of every kind."""
        self._embeddings = embeddings
        self._topics = list(topics)
        self._descriptions = [*topics.values(), *others]
        self._vectors: NDArray[np.float64] | None = None
        self._resting_until = float("-inf")

    def of(self, message: str) -> dict[str, float]:
        """By topic. Empty while the embeddings fail."""
        if time.monotonic() < self._resting_until:
            return {}
        try:
            return self._measured(message[:_READ_CHARS])
        except Exception as error:  # each provider raises errors of its own
            self._resting_until = time.monotonic() + _REST_SECONDS
            _log.warning("Embeddings failed (%r); topics are found by words alone for %d s.", error, _REST_SECONDS)
            return {}

    def _measured(self, message: str) -> dict[str, float]:
        with np.errstate(divide="raise", invalid="raise"):
            vectors = self._vectors
            if vectors is None:
                vectors = np.array(self._embeddings.embed_documents(self._descriptions), float)
                vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
            ours, others = np.split(vectors @ self._embeddings.embed_query(message), [len(self._topics)])
            likeness = (ours - others.mean()) / others.std()
        self._vectors = vectors
        return dict(zip(self._topics, likeness.tolist(), strict=True))
