"""Topics: on encyclopaedic sentences, on requests to an assistant, on chat lines, and as false bans in real chat."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from evals.task import Case, Task, has
from tactful.persona import Persona
from tactful.reading import vocabulary
from tactful.reading.text import Text
from tactful.reading.topics import Topics
from training.corpora import KEPT_BACK_EXAMPLES, load, written

Labelled = Iterable[tuple[str, Iterable[str]]]

_KEYWORDS = {
    "politics": r"politic|government|election|полити|правительств|выбор",
    "sports": r"sport|football|match|спорт|футбол|матч",
    "health": r"health|doctor|disease|здоров|врач|болезн",
    "travel": r"travel|trip|touris|путешеств|поездк|турист",
}
"""The baseline for SIB-200's topics. For any other topic it is the topic's names."""

_TOPIC_OF_DOMAIN = {"banking": "money", "credit_cards": "money", "kitchen_and_dining": "food"}
_INTENTS = {
    "cars": "gas gas_type jump_start last_maintenance mpg oil_change_how oil_change_when schedule_maintenance "
    "tire_change tire_pressure",
    "music": "next_song play_music update_playlist what_song",
    "travel": "book_flight book_hotel carry_on flight_status international_visa lost_luggage travel_alert "
    "travel_suggestion",
    "weather": "weather",
}
_DOMAINS_OF_NO_TOPIC = ("meta", "small_talk", "utility")

_OFTEN_BANNED = ("politics", "religion", "adult", "drugs")
_CHATS = ("irc_ubuntu", "llmafia", "sgd", "clinc150", "itmo_persona_ru", "ud_taiga_ru")


def _cases(examples: Labelled, topics: list[str], role: str = "interests") -> Iterator[Case]:
    """One question for each message and topic."""
    finder = Topics(Persona.of({role: topics}))
    for text, labels in examples:
        found = finder.find(Text(text))
        for topic in topics:
            yield Case(f"{topic}: {text}", topic in labels, _by_keywords(topic, text), topic in found)


def _by_keywords(topic: str, text: str) -> bool:
    names = (name.removeprefix("=") for name in vocabulary.entries(topic, "names"))
    return has(_KEYWORDS.get(topic) or rf"\b({'|'.join(name for name in names if len(name) > 2)})", text)


def _sentences(language: str, corpora: Path) -> Iterator[Case]:
    rows = load(corpora, "sib200", "dev")
    return _cases(((row["text"], row["labels"]) for row in rows if row["lang"] == language), list(_KEYWORDS))


def _requests(corpora: Path) -> Iterator[Case]:
    """Intents that may or may not touch a topic, such as a shopping list, are left out."""
    topic_of_intent = {intent: topic for topic, intents in _INTENTS.items() for intent in intents.split()}
    examples = []
    for row in load(corpora, "clinc150", "dev"):
        topic = _TOPIC_OF_DOMAIN.get(row["domain"]) or topic_of_intent.get(row["labels"][0])
        if topic or row["domain"] in _DOMAINS_OF_NO_TOPIC:
            examples.append((row["text"], [topic] if topic else []))
    return _cases(examples, sorted({*_TOPIC_OF_DOMAIN.values(), *_INTENTS}))


def _chat_lines(language: str, role: str, _: Path) -> Iterator[Case]:
    examples = [example for example in written("topics", KEPT_BACK_EXAMPLES) if example.language == language]
    topics = sorted({label for example in examples for label in example.labels})
    return _cases(((example.text, example.labels) for example in examples), topics, role)


def _bans(corpus: str, corpora: Path) -> Iterator[Case]:
    """These corpora have no topic labels, so every ban counts as false: an upper bound."""
    finder = Topics(Persona(banned_topics=list(_OFTEN_BANNED)))
    for row in load(corpora, corpus, "dev"):
        for message in row.get("messages") or row.get("turns") or [row]:
            text = message["text"]
            keywords = any(_by_keywords(topic, text) for topic in _OFTEN_BANNED)
            yield Case(text, False, keywords, bool(finder.find(Text(text))))


def _by_language(name: str, about: str, cases: Callable[..., Iterator[Case]], *args: str) -> list[Task]:
    return [Task(f"{name}-{language}", about, partial(cases, language, *args)) for language in ("en", "ru")]


TASKS = [
    *_by_language("topics", "Is this SIB-200 sentence on politics, sports, health or travel?", _sentences),
    Task("topics-requests", "Which of six topics is this CLINC150 request on?", _requests),
    *_by_language("topics-chat", "Which interests does this model-written line touch?", _chat_lines, "interests"),
    *_by_language("topics-ban", "Which bans does this model-written line touch?", _chat_lines, "banned_topics"),
    *(
        Task(f"false-ban-{corpus}", f"Would a ban on {', '.join(_OFTEN_BANNED)} silence it?", partial(_bans, corpus))
        for corpus in _CHATS
    ),
]
