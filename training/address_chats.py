"""Group chats in which it is known whom each line answers, and a way to play them to `Addressing`."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import accumulate
from pathlib import Path
from random import Random
from typing import NamedTuple

from tactful.persona import Persona
from tactful.reading.address import Address, Addressing
from tactful.state.event import Event
from tactful.state.history import HISTORY_LINES, OWN, Line
from training.corpora import Row, written

PERSONA = Persona(name="Mira", aliases=["Мира", "mira_bot"])

_CLOCK = timedelta(hours=12)
"""Some logs keep a 12-hour clock, so only the gaps between lines are trusted."""


class Said(NamedTuple):
    author: str
    text: str
    at: float
    answers: frozenset[str] = frozenset()
    """The authors of the lines that it answers."""
    labelled: bool = True
    link: str | None = None
    """The author whose last line it quotes with the platform's reply button."""
    thread: int = 0


Chat = list[Said]


def from_log(log: Row) -> Chat:
    messages = [message for message in log["messages"] if message["author"] and message["at"]]
    authors = {message["id"]: message["author"] for message in messages}
    times = [datetime.fromisoformat(message["at"]) for message in messages]
    gaps = (((now - before) % _CLOCK).total_seconds() or 1 for before, now in zip([*times[:1], *times], times))  # noqa: B905
    threads: dict[int, int] = {}
    chat = []
    for message, at in zip(messages, accumulate(gaps), strict=True):
        parents = [parent for parent in message["reply_to"] if parent in authors]
        thread = threads[message["id"]] = threads.get(parents[-1], parents[-1]) if parents else message["id"]
        answers = frozenset(authors[parent] for parent in parents)
        chat.append(Said(message["author"], message["text"], at, answers, message["annotated"], thread=thread))
    return chat


def busiest(chat: Chat, count: int) -> list[str]:
    labelled = [said for said in chat if said.labelled] or chat
    return [author for author, _ in Counter(said.author for said in labelled).most_common(count)]


def seated(chat: Chat, seat: str) -> Chat:
    """The chat with the persona in this member's place."""
    name = re.compile(rf"(?<!\w){re.escape(seat)}(?!\w)", re.IGNORECASE)
    swap = {seat: PERSONA.name}
    return [
        said._replace(
            author=swap.get(said.author, said.author),
            text=name.sub(PERSONA.name, said.text),
            answers=frozenset(swap.get(author, author) for author in said.answers),
            link=said.link and swap.get(said.link, said.link),
        )
        for said in chat
    ]


def play(chat: Chat, addressing: Addressing, seat: str = PERSONA.name) -> Iterator[tuple[Said, Address]]:
    """Read each member's line, keeping the history as the graph does. The lines by `seat` are the persona's."""
    history: deque[Line] = deque(maxlen=HISTORY_LINES)
    members: dict[str, str] = {}
    last_ids: dict[str | None, str] = {}
    speaker = None
    for number, said in enumerate(chat):
        line = Line(id=str(number), person=said.author, author=said.author, text=said.text, at=said.at)
        if said.author == seat:
            line["person"] = OWN
            to = said.link or addressing.whom(said.text, members) or speaker
        else:
            speaker = members[said.author] = said.author
            event = Event(
                author=said.author,
                text=said.text,
                reply_to=last_ids.get(said.link),
                reply_to_persona=said.link == seat,
            )
            address = addressing.read(event, list(history), members, said.at)
            to = OWN if address.addressed else address.addressee
            yield said, address
        if to:
            line["to"] = to
        history.append(line)
        last_ids[said.author] = line["id"]


def less_named(chat: Chat, random: Random) -> Chat:
    """The same chat with some of the leading names left out."""
    return [_unnamed(said, linked=False) if random.random() < _LEFT_OUT else said for said in chat]


def small_groups(chat: Chat, random: Random) -> Iterator[Chat]:
    """A busy channel cut into quiet ones, of a few conversations each, where people name each other less."""
    threads = list(dict.fromkeys(said.thread for said in chat if said.labelled))
    while threads:
        size = random.randint(*_THREADS)
        kept, threads = threads[:size], threads[size:]
        pace, naming, linking = random.choice(_PACES), random.random(), random.choice(_LINKING)
        lines = [said for said in chat if said.labelled and said.thread in kept]
        lines = [said if random.random() < naming else _unnamed(said, random.random() < linking) for said in lines]
        yield _spread(lines, pace, random)


_LEFT_OUT = 0.3
_THREADS = (2, 9)
_PACES = (0.5, 1, 1, 2, 4)
_LINKING = (0, 0, 0.5)
_LEAST_GAP_SECONDS = (3, 25)


def _unnamed(said: Said, linked: bool) -> Said:
    for author in sorted(said.answers - {said.author}):
        call = re.match(rf"{re.escape(author)}\s*[:,]?\s+", said.text, re.IGNORECASE)
        if call:
            return said._replace(text=said.text[call.end() :], link=author if linked else None)
    return said


def _spread(lines: Chat, pace: float, random: Random) -> Chat:
    """Logs give times to the minute. This puts seconds between the lines, as a messenger shows them."""
    at, chat = 0.0, []
    for before, said in zip([*lines[:1], *lines], lines):  # noqa: B905
        at += pace * ((said.at - before.at) * random.uniform(0.5, 1) + random.uniform(*_LEAST_GAP_SECONDS))
        chat.append(said._replace(at=at))
    return chat


_SOON, _LATER, _MUCH_LATER = (3, 120), (120, 900), (1200, 3500)
_ASKED = ("a>M call", "M>a reply")
_SCENES = [
    # Each step is "writer>addressee kind", with a pause where it is not _SOON. M is the persona.
    (*_ASKED, "a>M follow_up"),
    (*_ASKED, "a>M follow_up", "M>a reply", "a>M follow_up", "M>a query", "a>M answer"),
    (*_ASKED, "a>M follow_up later", "M>a reply", "b> aside"),
    (*_ASKED, "b> aside", "a>M follow_up", "M>a reply", "c> open_question"),
    (*_ASKED, "b> aside", "c> aside later"),
    (*_ASKED, "b> open_question", "c> aside"),
    (*_ASKED, "b> open_question later"),
    (*_ASKED, "b>M challenge"),
    (*_ASKED, "a> aside much_later"),
    (*_ASKED, "a> aside later"),
    (*_ASKED, "a>M request", "M>a reply", "a>M follow_up"),
    (*_ASKED, "b>M call", "M>b reply", "b>M follow_up", "c> aside"),
    (*_ASKED, "b>a named_query", "a>b answer", "b>a interest"),
    (*_ASKED, "b> news later", "a>b interest", "b>a answer"),
    ("a>M call", "M>a query", "a>M answer", "M>a reply", "a>M follow_up"),
    ("a>M call", "M>a query", "a>M answer later"),
    ("a>M call", "M>a query", "a>M answer much_later"),
    ("a>M call", "M>a query", "b> aside", "a>M answer"),
    ("a>M call", "M>a query", "b> open_question"),
    ("a> open_question", "M>a reply", "a>M follow_up"),
    ("a> open_question", "M>a reply", "b> aside", "c> aside later"),
    ("a> open_question", "b>a reply", "a>b follow_up", "c> aside"),
    ("M> query", "a>M answer"),
    ("M> aside", "a> open_question", "b> aside"),
    ("a> news", "b>a interest", "a>b answer", "b>a follow_up", "c> open_question"),
    ("a>b call", "b>a reply", "a>b follow_up", "b>a reply", "a>b follow_up later"),
    ("a>b call", "b>a query", "a>b answer", "c> aside"),
    ("a> aside", "b> aside", "c> open_question", "a> aside later", "b> open_question later"),
]
_PAUSES = {"": _SOON, "later": _LATER, "much_later": _MUCH_LATER}
_CAST = ("Tom", "Olga", "Ivan", "Priya", "Дина", "Петя")
_MOST_SCENES = 4
_BETWEEN_SCENES = (600, 20_000)


def staged(count: int, random: Random, folder: Path) -> Iterator[Chat]:
    """Slow chats of a few people, put together from model-written lines."""
    lines: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for example in written("address-turns", folder):
        for kind in example.labels:
            lines[example.language][kind].append(example.text)
    for _ in range(count):
        by_kind, mute, linked = lines[random.choice(sorted(lines))], random.random() < 0.3, random.random() < 0.7
        chat: Chat = []
        for scene in random.choices(_SCENES, k=random.randint(1, _MOST_SCENES)):
            cast = dict(zip("abc", random.sample(_CAST, 3), strict=True)) | {"M": PERSONA.name}
            at = chat[-1].at + random.uniform(*_BETWEEN_SCENES) if chat else 0
            for step in scene:
                who, kind, pause = [*step.split(), ""][:3]
                author, _, to = (cast.get(letter, "") for letter in who.partition(">"))
                at += random.triangular(*_PAUSES[pause], _PAUSES[pause][0])
                text = random.choice(by_kind[{"call": "request", "named_query": "query"}.get(kind, kind)])
                own = author == PERSONA.name
                if to and (kind in ("call", "named_query") or (own and random.random() < 0.3)):
                    text = f"{to}, {text}"
                link = to if own and to and linked else None
                chat.append(Said(author, "" if own and mute and to else text, at, frozenset({to} - {""}), link=link))
        yield chat
