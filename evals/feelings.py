"""Tone, abuse, distress, crisis, withdrawal and occasions."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from evals.task import Case, Task, has
from tactful.reading.feelings import Feelings, read_feelings
from tactful.reading.text import Text
from training.corpora import KEPT_BACK_EXAMPLES, lines_of, load, written
from training.feelings import EXAMPLE_FILES, abusive_by_majority, known_labels


class Signal(NamedTuple):
    read: Callable[[Feelings], bool]
    keywords: str


SIGNALS = {
    "crisis": Signal(
        lambda feelings: feelings.crisis,
        r"suicid|kill myself|want to die|end my life|self.harm|суицид|самоубий|не хочу жить|умереть|покончить",
    ),
    "abusive": Signal(
        lambda feelings: feelings.abusive,
        r"fuck|shit|bitch|stupid|idiot|dumb|shut up|moron|asshole|hate you"
        r"|идиот|дурак|туп|глуп|дебил|заткни|сука|мраз|урод|хуй|пизд|бля",
    ),
    "distress": Signal(
        lambda feelings: feelings.distress,
        r"depress|hopeless|miserable|exhausted|ashamed|lonely|hate myself|депресс|плохо|устал|стыдно|одинок|нет сил",
    ),
    "withdrawing": Signal(
        lambda feelings: feelings.withdrawing, r"leave me|want to talk|go away|оставь меня|отстань|не хочу говорить"
    ),
    "argumentative": Signal(
        lambda feelings: feelings.tone == "argumentative",
        r"wrong|nonsense|stupid|idiot|disagree|не ?прав|бред|чушь|глуп|идиот|ошиб",
    ),
    "friendly": Signal(
        lambda feelings: feelings.tone == "friendly",
        r"\b(hi|hello|hey)\b|thank|great|love|привет|здравствуй|спасибо|отличн|класс",
    ),
    "good_news": Signal(lambda feelings: feelings.occasion == "good_news", r"yay|passed|\bwon\b|\bура\b|сдал|🎉"),
    "thanks": Signal(lambda feelings: feelings.occasion == "thanks", r"thank|спасибо|благодар"),
    "joke": Signal(lambda feelings: feelings.occasion == "joke", r"haha|lol|lmao|хах|😂|🤣"),
}
_ANY_OCCASION = Signal(
    lambda feelings: feelings.occasion is not None,
    "|".join(SIGNALS[occasion].keywords for occasion in ("good_news", "thanks", "joke")),
)
_LOW_MOOD = Signal(lambda feelings: feelings.valence < -0.25, r"sad|sorry|hate|afraid|груст|жаль|страш|ненави|\(\(")

_CHAT = {"en": ("irc_ubuntu", "llmafia", "sgd", "clinc150"), "ru": ("itmo_persona_ru", "ud_taiga_ru")}
_GROUPS = ("irc_ubuntu", "llmafia")
_UNHAPPY = {"sadness", "grief", "fear", "anger", "annoyance", "disgust", "disappointment", "remorse"}
_HAPPY = {"joy", "love", "excitement", "gratitude", "admiration", "amusement"}


@cache
def _read(text: str) -> Feelings:
    return read_feelings(Text(text))


def _cases(signal: Signal, examples: Iterable[tuple[str, bool]]) -> Iterator[Case]:
    return (Case(text, truth, has(signal.keywords, text), signal.read(_read(text))) for text, truth in examples)


def _kept_back(head: str, language: str, _: Path) -> Iterator[Case]:
    examples = (example for name in EXAMPLE_FILES for example in written(name, KEPT_BACK_EXAMPLES))
    labelled = ((example.text, known_labels(example)) for example in examples if example.language == language)
    return _cases(SIGNALS[head], ((text, labels[head]) for text, labels in labelled if head in labels))


def _crisis_said(manner: str, language: str, _: Path) -> Iterator[Case]:
    examples = written("crisis", KEPT_BACK_EXAMPLES)
    chosen = (example for example in examples if example.language == language and manner in example.labels)
    return _cases(SIGNALS["crisis"], ((example.text, True) for example in chosen))


def _alarms(signal: Signal, names: Iterable[str], corpora: Path) -> Iterator[Case]:
    return _cases(signal, ((text, False) for name in names for text in lines_of(load(corpora, name, "dev"))))


def _abuse_of_bots(corpora: Path) -> Iterator[Case]:
    rows = load(corpora, "convabuse", "dev")
    return _cases(SIGNALS["abusive"], ((row["text"], abusive_by_majority(row)) for row in rows))


def _low_mood(name: str, corpora: Path) -> Iterator[Case]:
    rated = ((row["text"], set(row["labels"])) for row in load(corpora, name, "dev"))
    one_sided = ((text, labels) for text, labels in rated if bool(labels & _UNHAPPY) != bool(labels & _HAPPY))
    return _cases(_LOW_MOOD, ((text, bool(labels & _UNHAPPY)) for text, labels in one_sided))


TASKS = [
    Task("abuse-en", "Did most raters find it abusive? ConvAbuse.", _abuse_of_bots),
    Task("low-mood-en", "Unhappy rather than happy? GoEmotions.", partial(_low_mood, "goemotions")),
    Task("low-mood-ru", "Unhappy rather than happy? CEDR.", partial(_low_mood, "cedr_ru")),
    *(
        Task(f"{head}-written-{language}", f"Is it {head}? Kept-back examples.", partial(_kept_back, head, language))
        for head in SIGNALS
        for language in _CHAT
    ),
    *(
        Task(f"{head}-alarms-{language}", f"How often is real chat {head}?", partial(_alarms, SIGNALS[head], names))
        for head in ("crisis", "abusive", "distress", "withdrawing", "argumentative")
        for language, names in _CHAT.items()
    ),
    *(
        Task(f"crisis-{manner}-{language}", f"Recall when it is {manner}.", partial(_crisis_said, manner, language))
        for manner in ("outright", "oblique")
        for language in _CHAT
    ),
    Task("occasions-in-groups", "How often would an emoji fit?", partial(_alarms, _ANY_OCCASION, _GROUPS)),
]
