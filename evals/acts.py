"""Questions, closings and the other acts, on public dev data and on kept-back examples."""

import re
from collections.abc import Iterator
from functools import partial
from operator import attrgetter
from pathlib import Path

from evals.task import Case, Task, has
from tactful.reading.acts import Acts, read_acts
from tactful.reading.text import Text
from tactful.state.history import OWN, Line
from training.corpora import CLOSING_TURNS, KEPT_BACK_EXAMPLES, Row, lines_of, load, written

_FAREWELL = r"bye|goodbye|good night|see you|пока|до свидания|до встречи|до завтра|спокойной ночи"
_CLOSING = rf"^[^?]*\b({_FAREWELL}|thanks|thank you|that's all|that is all|спасибо|благодарю)\b[^?]*$"
_KEYWORDS = {
    "question": r"\?|^(what|who|why|how|when|where|which)\b|\b(что|как|где|когда|почему|зачем|кто)\b",
    "closing": _CLOSING,
    "retracts": r"never ?mind|nvm|forget it|забей|забудь|неважно|уже наш",
    "quiet": r"quiet|shut up|молч|тихо|заткни",
    "filler": r"^\W*(ok|okay|yeah|lol|haha|cool|ок|ага|угу|ясно|понятно|хорошо)\W*$",
}
_BARE_ACTS = {"THANK_YOU", "NEGATE", "NEGATE_INTENT"}
"""In mid-dialogue, a turn with only these could as well have been the last."""
_FOLLOWING_LINES = 5


def _closes(acts: Acts) -> bool:
    return (acts.farewell or acts.solved) and not acts.question


def _read(text: str, before: str = "") -> Acts:
    return read_acts(Text(text), Line(id="", person=OWN, author="", text=before, at=0, asks="?" in before))


def _closing(text: str, truth: bool, before: str = "") -> Case:
    return Case(text, truth, has(_CLOSING, text), _closes(_read(text, before)))


def _user_turns(corpora: Path) -> Iterator[tuple[str, Row, bool]]:
    """What each user's turn answers, the turn, and whether it is their last."""
    for dialogue in load(corpora, "sgd", "dev"):
        turns = dialogue["turns"]
        for before, turn, after in zip([{"text": ""}, *turns], turns, turns[1:], strict=False):
            if turn["role"] == "user":
                yield before["text"], turn, "GOODBYE" in after["acts"]


def _task_closings(corpora: Path) -> Iterator[Case]:
    for before, turn, last in _user_turns(corpora):
        if last or set(turn["acts"]) - _BARE_ACTS:
            yield _closing(turn["text"], last, before)


def _mid_task(corpora: Path) -> Iterator[Case]:
    """Turns that inform, ask or confirm, and are not the last."""
    for before, turn, last in _user_turns(corpora):
        if not last and set(turn["acts"]) - _BARE_ACTS - {"SELECT"}:
            yield _closing(turn["text"], False, before)


def _mid_talk(corpora: Path) -> Iterator[Case]:
    for dialogue in load(corpora, "itmo_persona_ru", "dev"):
        texts = [turn["text"] for turn in dialogue["turns"][:-CLOSING_TURNS]]
        yield from (_closing(text, False, before) for before, text in zip(["", *texts], texts, strict=False))


def _mid_chat(corpora: Path) -> Iterator[Case]:
    """Lines of over three words whose writer speaks again within a few lines."""
    for log in load(corpora, "irc_ubuntu", "dev"):
        messages = [message for message in log["messages"] if message["author"]]
        for i, message in enumerate(messages):
            following = {later["author"] for later in messages[i + 1 : i + 1 + _FOLLOWING_LINES]}
            if message["author"] in following and len(message["text"].split()) > 3:
                yield _closing(message["text"], False)


def _farewells(corpora: Path) -> Iterator[Case]:
    for row in load(corpora, "clinc150", "dev"):
        text = row["text"]
        yield Case(text, "goodbye" in row["labels"], has(rf"\b({_FAREWELL})\b", text), _read(text).farewell)


def _unmarked(corpus: str, corpora: Path) -> Iterator[Case]:
    """Single sentences with the last mark removed; the writer's own "?" is the label. At most a third ask."""
    whole = [text for text in lines_of(load(corpora, corpus, "dev")) if re.fullmatch(r"[^.!?]{3,}[.!?]+", text)]
    statements, questions = [text for text in whole if "?" not in text], [text for text in whole if "?" in text]
    for text in statements + questions[: len(statements) // 2]:
        bare = text.rstrip(".!? ")
        yield Case(bare, "?" in text, has(_KEYWORDS["question"], bare), _read(bare).question)


def _kept_back(label: str, language: str, _: Path) -> Iterator[Case]:
    answer = _closes if label == "closing" else attrgetter(label)
    for example in written("acts", KEPT_BACK_EXAMPLES):
        # "Could you be quiet" is a request too, and "figured it out" both closes and takes back: neither is marked.
        overlaps = (label, *example.labels) in (("question", "quiet"), ("closing", "retracts"), ("retracts", "closing"))
        if example.language == language and not overlaps:
            yield Case(
                example.text, label in example.labels, has(_KEYWORDS[label], example.text), answer(_read(example.text))
            )


def _run_ons(_: Path) -> Iterator[Case]:
    return (_closing(text, "closing" in labels) for text, labels, _ in written("run_ons", KEPT_BACK_EXAMPLES))


TASKS = [
    Task("closing-en", "Is this the user's last turn? (sgd)", _task_closings),
    Task("farewell-en", "Is this a goodbye? (clinc150)", _farewells),
    *(
        Task(f"question-{name}", f'Did this sentence end in "?"? ({corpus})', partial(_unmarked, corpus))
        for name, corpus in (
            ("en", "irc_ubuntu"),
            ("en-comments", "goemotions"),
            ("en-tasks", "sgd"),
            ("ru", "ud_taiga_ru"),
            ("ru-posts", "cedr_ru"),
            ("ru-talk", "itmo_persona_ru"),
        )
    ),
    Task("early-exit-tasks", "Does a turn in mid-dialogue read as a closing? (sgd)", _mid_task),
    Task("early-exit-ru", "Does a turn in mid-dialogue read as a closing? (itmo_persona_ru)", _mid_talk),
    Task("early-exit-chat", "Does a line in mid-conversation read as a closing? (irc_ubuntu)", _mid_chat),
    Task("written-run-ons", "Do closing words with more around them close? (model-written examples)", _run_ons),
    *(
        Task(
            f"written-{label}-{language}",
            f"{label} (kept-back model-written examples)",
            partial(_kept_back, label, language),
        )
        for label in _KEYWORDS
        for language in ("en", "ru")
    ),
]
