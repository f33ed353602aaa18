"""Group chats in which it is known whom each line answers, and a way to play them to `Addressing`."""

import re
from collections import Counter, deque
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import accumulate, pairwise
from random import Random
from typing import NamedTuple

from tactful.persona import Persona
from tactful.reading.address import Address, Addressing
from tactful.state.event import Event
from tactful.state.history import HISTORY_LINES, OWN, Line
from training.corpora import Row

PERSONA = Persona(name="Mira", aliases=["Мира", "mira_bot"])

_CLOCK = timedelta(hours=12)
"""Some logs keep a 12-hour clock, so only the gaps between lines are trusted."""
_LEFT_OUT = 0.3
_THREADS = (2, 9)
_PACES = (0.5, 1, 1, 2, 4)
_LINKING = (0, 0, 0.5)
_LEAST_GAP_SECONDS = (3, 25)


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
    gaps = (((now - before) % _CLOCK).total_seconds() or 1 for before, now in pairwise([*times[:1], *times]))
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


def _unnamed(said: Said, linked: bool) -> Said:
    for author in sorted(said.answers - {said.author}):
        call = re.match(rf"{re.escape(author)}\s*[:,]?\s+", said.text, re.IGNORECASE)
        if call:
            return said._replace(text=said.text[call.end() :], link=author if linked else None)
    return said


def _spread(lines: Chat, pace: float, random: Random) -> Chat:
    """Logs give times to the minute. This puts seconds between the lines, as a messenger shows them."""
    at, chat = 0.0, []
    for before, said in pairwise([*lines[:1], *lines]):
        at += pace * ((said.at - before.at) * random.uniform(0.5, 1) + random.uniform(*_LEAST_GAP_SECONDS))
        chat.append(said._replace(at=at))
    return chat
