"""Trains the network that tells whom an unnamed line answers, and lists the everyday words."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from random import Random

import numpy as np
from numpy.typing import NDArray
from sklearn.neural_network import MLPClassifier

from tactful.reading.address import Addressing
from tactful.reading.addressing.exchanges import NETWORK, Network
from tactful.reading.addressing.gist import ORDINARY_WORDS
from tactful.reading.names import given_names
from tactful.reading.text import fold
from tactful.state.history import OWN
from training.address_chats import PERSONA, Chat, busiest, from_log, less_named, play, seated, small_groups, staged
from training.corpora import TRAINING_EXAMPLES, load

SEED = 0
_SEATS = 5
_LESS_NAMED_SEATS = 3
_CUTS = 2
_STAGED_CHATS = 1500
_HIDDEN = 32
_NETWORKS = 3
_EPOCHS = 20
_FIRST_BATCH = 256
_EPOCHS_A_BATCH = 4
_DECAY = 0.05
_PROSE = ("goemotions", "tydip", "convabuse", "sib200", "cedr_ru", "goemotions_mt_ru", "ud_taiga_ru")
_LEAST_USES = 4
_LEAST_LOGS = 8
_MID_SENTENCE = re.compile(r"(?<=[\w,] )[^\W\d_]{2,12}\b")


def train(corpora: Path) -> None:
    logs = [from_log(log) for log in load(corpora, "irc_ubuntu", "train")]
    ORDINARY_WORDS.write_text(json.dumps(" ".join(_ordinary(corpora, logs)), ensure_ascii=False), encoding="utf-8")
    chats = list(_chats(logs, Random(SEED)))
    # The history holds the network's own earlier verdicts, so the second round learns from the first one's.
    network = _fit(*_examples(chats[::3], None))
    network = _fit(*_examples(chats, network))
    np.savez_compressed(NETWORK, **{name: layer.astype(np.float16) for name, layer in network._asdict().items()})


def _ordinary(corpora: Path, logs: list[Chat]) -> list[str]:
    """Words that people write in mid-sentence without a capital more often than with one."""
    texts = [row["text"] for name in _PROSE for row in load(corpora, name, "train")]
    uses = Counter(word for text in texts for word in _MID_SENTENCE.findall(text))
    words = {word for word, count in uses.items() if word.islower() and count >= max(_LEAST_USES, uses[word.title()])}
    in_logs = Counter(word for log in logs for word in {w for said in log for w in _MID_SENTENCE.findall(said.text)})
    jargon = {word for word, count in in_logs.items() if word.islower() and count >= _LEAST_LOGS} - given_names()
    return sorted(set(map(fold, words | jargon)))


def _chats(logs: list[Chat], random: Random) -> Iterator[Chat]:
    for log in logs:
        yield from (seated(log, seat) for seat in busiest(log, _SEATS))
        yield from (seated(less_named(log, random), seat) for seat in busiest(log, _LESS_NAMED_SEATS))
        for _ in range(_CUTS):
            for group in small_groups(log, random):
                yield seated(group, random.choice(busiest(group, 3)))
    yield from staged(_STAGED_CHATS, random, TRAINING_EXAMPLES)


class _Recorder:
    """Stands in for the network, and keeps what it was last asked."""

    def __init__(self, network: Network | None) -> None:
        self._network = network
        self.asked: list[tuple[str, list[float]]] = []

    def chances(self, rows: dict[str, list[float]]) -> dict[str, float]:
        self.asked = list(rows.items())
        return self._network.chances(rows) if self._network else dict.fromkeys(rows, 0.0)


def _examples(chats: Iterable[Chat], network: Network | None) -> tuple[NDArray[np.float32], Sequence[bool]]:
    recorder = _Recorder(network)
    addressing = Addressing(PERSONA, recorder)
    rows, truths = [], []
    for chat in chats:
        for said, _ in play(chat, addressing):
            for person, row in recorder.asked if said.labelled else ():
                rows.append(np.array(row, np.float32))
                truths.append((PERSONA.name if person == OWN else person) in said.answers)
            recorder.asked = []
    return np.array(rows), truths


def _fit(rows: NDArray[np.float32], truths: Sequence[bool]) -> Network:
    """Several small networks side by side, which average their errors out and run as one."""
    models = []
    for seed in range(SEED, SEED + _NETWORKS):
        model = MLPClassifier((_HIDDEN,), alpha=_DECAY, learning_rate_init=0.002, random_state=seed)
        for epoch in range(_EPOCHS):
            # Larger batches make for smaller steps, so that it settles.
            model.batch_size = _FIRST_BATCH << (epoch // _EPOCHS_A_BATCH)
            model.partial_fit(rows, truths, classes=[False, True])
        models.append(model)
    return Network(
        np.hstack([model.coefs_[0] for model in models]),
        np.hstack([model.intercepts_[0] for model in models]),
        np.hstack([model.coefs_[1][:, 0] for model in models]) / _NETWORKS,
        np.mean([model.intercepts_[1] for model in models], axis=0),
    )
