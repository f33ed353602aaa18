"""Who a message is meant for."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from random import Random

from evals.task import Case, Task, has
from tactful.persona import Persona
from tactful.reading.address import Addressing
from tactful.state.event import Event
from training.address_chats import PERSONA, Chat, busiest, from_log, play, seated, small_groups
from training.address_scenes import staged
from training.corpora import KEPT_BACK_EXAMPLES, load, written

_SEED = 1
_STAGED_CHATS = 400
_NAME = r"\b(mira|мира)\b"
_MEMBERS = {name: name for name in ("Tom", "Ann", "Олег")}
_RUSSIAN_PROSE = ("cedr_ru", "ud_taiga_ru")


def _logs(corpora: Path, name: str = "irc_ubuntu") -> list[Chat]:
    return [from_log(log) for log in load(corpora, name, "dev")]


def _addressed(chats: Iterable[Chat]) -> Iterator[Case]:
    """The keyword rule: its name, or the line after its own unless that names another member."""
    addressing = Addressing(PERSONA)
    for chat in chats:
        names = {said.author.lower() for said in chat}
        before = [previous for previous, said in zip([None, *chat], chat, strict=False) if said.author != PERSONA.name]
        for previous, (said, address) in zip(before, play(chat, addressing), strict=True):
            named = names.intersection(re.findall(r"[\w\[\]|^`-]+", said.text.lower())) - {said.author.lower()}
            follows = previous is not None and previous.author == PERSONA.name and not named
            keywords = has(_NAME, said.text) or follows or said.link == PERSONA.name
            if said.labelled:
                yield Case(said.text, PERSONA.name in said.answers, keywords, address.addressed)


def _in_seats(ranks: slice, corpora: Path) -> Iterator[Case]:
    return _addressed(seated(log, seat) for log in _logs(corpora) for seat in busiest(log, ranks.stop)[ranks])


def _in_small_groups(corpora: Path) -> Iterator[Case]:
    groups = (group for log in _logs(corpora) for group in small_groups(log, Random(_SEED)))
    return _addressed(seated(group, busiest(group, 1)[0]) for group in groups)


def _staged_chats() -> Iterator[Chat]:
    return staged(_STAGED_CHATS, Random(_SEED), KEPT_BACK_EXAMPLES)


def _to_other(chats: Iterable[Chat]) -> Iterator[Case]:
    """Lines that only carry on their writer's own are left out: their links do not say whom they are for."""
    addressing = Addressing(PERSONA)
    for chat in chats:
        names = {said.author.lower() for said in chat} - {PERSONA.name.lower()}
        for said, address in play(chat, addressing):
            if said.labelled and said.answers != {said.author}:
                keywords = re.split(r"[\s,:]", said.text.lower(), maxsplit=1)[0] in names
                yield Case(said.text, bool(said.answers - {PERSONA.name}), keywords, address.to_other)


def _names(language: str, _: Path) -> Iterator[Case]:
    addressing = Addressing(PERSONA)
    for example in written("address-names", KEPT_BACK_EXAMPLES):
        if example.language == language:
            address = addressing.read(Event(author="Sam", text=example.text), [], _MEMBERS, 0)
            yield Case(example.text, "call" in example.labels, has(_NAME, example.text), address.addressed)


def _named_questions(corpora: Path) -> Iterator[Case]:
    """Under each member's real nick. A question counts if the nick is set off at one end, or it says "you"."""
    for log in (*_logs(corpora), *_logs(corpora, "llmafia")):
        for seat in busiest(log, 5):
            nick = rf"(?<!\w){re.escape(seat)}(?!\w)"
            put_to_it = rf"^@?{nick}\s*[,:]|, {nick}\W*$|^@?{nick}.*\byou\b|\byou {nick}\W*$"
            for said, address in play(log, Addressing(Persona(name=seat)), seat):
                if "?" in said.text and has(put_to_it, said.text):
                    yield Case(said.text, True, True, address.addressed)


def _lookalikes(corpora: Path) -> Iterator[Case]:
    addressing = Addressing(PERSONA)
    for name in _RUSSIAN_PROSE:
        for row in load(corpora, name, "dev"):
            if has("мир", row["text"]):
                address = addressing.read(Event(author="Sam", text=row["text"]), [], {}, 0)
                yield Case(row["text"], False, has(_NAME, row["text"]), address.addressed)


TASKS = [
    Task("addressed", "Is it a reply to the busiest member of an IRC log?", partial(_in_seats, slice(0, 1))),
    Task("addressed-other-seats", "The same, for the next four members.", partial(_in_seats, slice(1, 5))),
    Task("addressed-small-groups", "The same logs, cut into quiet groups with fewer names.", _in_small_groups),
    Task("addressed-staged", "Slow chats of kept-back model-written lines.", lambda _: _addressed(_staged_chats())),
    Task(
        "to-other",
        "Is it a reply to another member of an IRC log?",
        lambda corpora: _to_other(seated(log, busiest(log, 1)[0]) for log in _logs(corpora)),
    ),
    Task("to-other-staged", "The same, in the slow chats.", lambda _: _to_other(_staged_chats())),
    Task("names-en", "Called, or only spoken of? Kept-back model-written lines.", partial(_names, "en")),
    Task("names-ru", "The same, in Russian.", partial(_names, "ru")),
    Task("named-questions", "Questions put to a member by nick, in IRC and game chats.", _named_questions),
    Task("lookalikes-ru", "Russian posts that hold «мир» and call nobody.", _lookalikes),
]
