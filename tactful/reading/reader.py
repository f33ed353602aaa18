"""Puts the parts of the reading together."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Literal
from zoneinfo import ZoneInfo

from tactful.persona import Persona
from tactful.reading.acts import read_acts
from tactful.reading.address import Addressing
from tactful.reading.answers import seems_to_answer
from tactful.reading.durations import seconds_asked
from tactful.reading.feelings import read_feelings
from tactful.reading.lexicon import LANGUAGES, by_language
from tactful.reading.text import Text
from tactful.reading.topics import Topics
from tactful.state.event import Event
from tactful.state.history import OWN, Line
from tactful.state.signals import Signals

if TYPE_CHECKING:
    from langchain_core.embeddings import Embeddings

_LANGUAGE_LINES = 3
"""How many of the writer's earlier lines are searched for their language."""
_LANGUAGE_CHARS = 200
_SAD_VALENCE = -0.3
"""A lone emoji sadder than this is no nod."""
_NAMED_LANGUAGES: dict[str, Literal["en", "ru"]] = {"en": "en", "ru": "ru"}


class Reader:
    """Reads messages for one persona. Making one loads the weights and word lists, so `read` opens no file."""

    def __init__(self, persona: Persona, embeddings: "Embeddings | None" = None) -> None:
        self._persona = persona
        self._zone = ZoneInfo(persona.user_timezone or persona.timezone)
        self._addressing = Addressing(persona)
        self._topics = Topics(persona, embeddings)
        _load()

    def read(self, event: Event, history: Sequence[Line], members: Mapping[str, str], now: float) -> Signals:
        """The signals of `event`, given the earlier lines (oldest first) and the members' names by key."""
        address = self._addressing.read(event, history, members, now)
        text = Text(address.body)
        feelings = read_feelings(text)
        acts = read_acts(text, None if address.to_other else _answered(event, history), address.addressed)
        # Calling someone by name alone is no nod, and a goodbye in a crisis must never close the talk.
        called = not text.tokens and bool(event.text.strip())
        may_close = not (feelings.crisis or called)
        hurt = feelings.distress or (not text.words and feelings.valence < _SAD_VALENCE)
        may_pass = may_close and not hurt
        return Signals(
            addressed=address.addressed,
            named=address.named,
            to_other=address.to_other,
            addressee=address.addressee,
            question=acts.question,
            greeting=acts.greeting,
            farewell=acts.farewell and may_close,
            thanks=acts.thanks,
            solved=acts.solved and may_pass and feelings.tone != "argumentative",
            filler=acts.filler and may_pass,
            pleasantry=acts.pleasantry and may_pass,
            retracts=acts.retracts and may_close,
            quiet_seconds=seconds_asked(text, datetime.fromtimestamp(now, self._zone)) if acts.quiet else None,
            tone=feelings.tone,
            abusive=feelings.abusive,
            distress=feelings.distress,
            crisis=feelings.crisis,
            withdrawing=feelings.withdrawing,
            valence=feelings.valence,
            occasion=feelings.occasion,
            topics=self._topics.find(text, embed=not self._persona.bans(event.author, event.author_id, event.handle)),
            intent="deep" if feelings.distress or feelings.crisis else acts.intent,
            language=_NAMED_LANGUAGES.get(self._language(text, event, history), "other"),
            words=len(text.words),
            confidence={"addressed": address.confidence, **acts.confidence, **feelings.confidence},
        )

    def whom(self, text: str, members: Mapping[str, str]) -> str | None:
        """The key of the member whom one of the persona's own lines names. A stranger's key matches nobody."""
        return self._addressing.whom(text, members)

    def _language(self, text: Text, event: Event, history: Sequence[Line]) -> str:
        """An "ok" or an emoji is in the language that its writer last used."""
        if text.shows_language:
            return text.language
        earlier = [line["text"] for line in history if line["person"] == event.person][-_LANGUAGE_LINES:]
        texts = (Text(raw[:_LANGUAGE_CHARS]) for raw in reversed(earlier))
        return next((text.language for text in texts if text.shows_language), self._persona.language)


def _answered(event: Event, history: Sequence[Line]) -> Line | None:
    """The persona's line that `event` replies to, or else its last to this writer, unless they have spoken since."""
    if event.reply_to and (parent := next((line for line in history if line["id"] == event.reply_to), None)):
        return parent if parent["person"] == OWN else None
    for line in reversed(history):
        if line["person"] == event.person:
            return None
        if line["person"] == OWN and line.get("to", event.person) == event.person:
            return line
    return None


def _load() -> None:
    """Leave every word list and model in its cache."""
    for part in {file.stem for file in LANGUAGES.glob("*/*.toml")}:
        by_language(part)
    sample = Text("one sample")
    read_acts(sample)
    read_feelings(sample)
    seems_to_answer("", "")
