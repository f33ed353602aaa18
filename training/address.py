"""Trains the network that tells whom an unnamed line answers, and lists the everyday words."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.neural_network import MLPClassifier

from tactful.reading.address import Addressing
from tactful.reading.addressing.exchanges import NETWORKS, Network, Networks
from tactful.reading.addressing.gist import ORDINARY_WORDS
from tactful.reading.names import given_names
from tactful.reading.text import fold
from tactful.state.history import OWN
from training.address_chats import PERSONA, Chat, busiest, from_log, less_named, play, seated, small_groups
from training.address_scenes import staged
from training.corpora import TRAINING_EXAMPLES, load

SEED = 0
_SEATS = 6
_CUTS = 3
_SMALL_GROUP_SEATS = 3
_STAGED_CHATS = 3000
_ROUGH_STEP = 5
_HIDDEN = 32
_NETWORKS = 5
_EPOCHS = 15
_FIRST_BATCH = 256
_EPOCHS_A_BATCH = 3
_STEP = 0.002
_DECAY = 0.05
_PROSE = ("goemotions", "tydip", "convabuse", "sib200", "cedr_ru", "goemotions_mt_ru", "ud_taiga_ru")
_LEAST_USES = 4
_LEAST_LOGS = 8
_MID_SENTENCE = re.compile(r"(?<=[\w,] )[^\W\d_]{2,12}\b")


def train(corpora: Path) -> None:
    logs = [from_log(log) for log in load(corpora, "irc_ubuntu", "train")]
    ORDINARY_WORDS.write_text(json.dumps(" ".join(_ordinary(corpora, logs)), ensure_ascii=False), encoding="utf-8")
    random = Random(SEED)
    real, written = list(_seatings(logs, random)), list(staged(_STAGED_CHATS, random, TRAINING_EXAMPLES))
    # The history holds the networks' own earlier verdicts, so the second round learns from the first one's.
    rough = _networks(real[::_ROUGH_STEP], written[::_ROUGH_STEP], None)
    layers = zip(Network._fields, zip(*_networks(real, written, rough), strict=True), strict=True)
    np.savez_compressed(NETWORKS, allow_pickle=False, **{name: np.array(pair, np.float16) for name, pair in layers})


def _ordinary(corpora: Path, logs: list[Chat]) -> list[str]:
    """Words that people write in mid-sentence without a capital more often than with one."""
    texts = [row["text"] for name in _PROSE for row in load(corpora, name, "train")]
    uses = Counter(word for text in texts for word in _MID_SENTENCE.findall(text))
    words = {word for word, count in uses.items() if word.islower() and count >= max(_LEAST_USES, uses[word.title()])}
    in_logs = Counter(word for log in logs for word in {w for said in log for w in _MID_SENTENCE.findall(said.text)})
    jargon = {word for word, count in in_logs.items() if word.islower() and count >= _LEAST_LOGS} - given_names()
    return sorted(set(map(fold, words | jargon)))


def _seatings(logs: list[Chat], random: Random) -> Iterator[Chat]:
    for log in logs:
        for seat in busiest(log, _SEATS):
            yield seated(log, seat)
            yield seated(less_named(log, random), seat)
        for _ in range(_CUTS):
            for group in small_groups(log, random):
                yield seated(group, random.choice(busiest(group, _SMALL_GROUP_SEATS)))


class _Example(NamedTuple):
    row: NDArray[np.float32]
    busy: bool
    truth: bool


class _Recorder:
    """Stands in for the networks, and keeps what it was last asked."""

    def __init__(self, networks: Networks | None) -> None:
        self._networks = networks
        self.rows: dict[str, list[float]] = {}
        self.busy = False

    def chances(self, rows: dict[str, list[float]], busy: bool) -> dict[str, float]:
        self.rows, self.busy = rows, busy
        return self._networks.chances(rows, busy) if self._networks else dict.fromkeys(rows, 0.0)


def _networks(real: list[Chat], written: list[Chat], earlier: Networks | None) -> Networks:
    examples = list(_examples(real, earlier))
    quiet = [*(example for example in examples if not example.busy), *_examples(written, earlier)]
    return Networks(quiet=_fit(quiet), busy=_fit(examples))


def _examples(chats: list[Chat], networks: Networks | None) -> Iterator[_Example]:
    recorder = _Recorder(networks)
    addressing = Addressing(PERSONA, recorder)
    for chat in chats:
        for said, _ in play(chat, addressing):
            for person, row in recorder.rows.items() if said.labelled else ():
                truth = (PERSONA.name if person == OWN else person) in said.answers
                yield _Example(np.array(row, np.float32), recorder.busy, truth)
            recorder.rows = {}


def _fit(examples: list[_Example]) -> Network:
    """Several small networks side by side, which average their errors out and run as one."""
    rows, truths = np.array([example.row for example in examples]), np.array([example.truth for example in examples])
    models = []
    for seed in range(SEED, SEED + _NETWORKS):
        model = MLPClassifier((_HIDDEN,), alpha=_DECAY, learning_rate_init=_STEP, random_state=seed)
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
