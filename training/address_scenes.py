"""Slow chats of a few people, put together from model-written lines."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random

from training.address_chats import PERSONA, Chat, Said
from training.corpora import written

_SOON, _LATER, _MUCH_LATER = (3, 120), (120, 900), (1200, 3500)
_ASKED = ("a>M call", "M>a reply")
_CLOSED = (*_ASKED, "a>M closing", "M>a goodbye")
_HANDED_OVER = (*_ASKED, "b>M call later", "M>b reply")
_SCENES = [
    # Each step is "writer>addressee kind", with a pause where it is not _SOON. M is the persona.
    (*_ASKED, "a>M follow_up"),
    (*_ASKED, "a>M follow_up", "M>a reply", "a>M follow_up", "M>a query", "a>M answer"),
    (*_ASKED, "a>M follow_up later", "M>a reply", "b> aside"),
    (*_ASKED, "b> aside", "a>M follow_up", "M>a reply", "c> open_question"),
    (*_ASKED, "b> aside", "c> aside later"),
    (*_ASKED, "b> open_question", "c> aside"),
    (*_ASKED, "b> open_question later"),
    (*_ASKED, "a>M follow_up later", "M>a reply", "a>M follow_up later"),
    (*_ASKED, "b>M challenge"),
    (*_ASKED, "b> murmur", "c> murmur", "a>M follow_up"),
    (*_ASKED, "b> murmur later"),
    (*_CLOSED, "a> aside"),
    (*_CLOSED, "a> aside later", "b> murmur"),
    (*_CLOSED, "a> open_question later"),
    (*_CLOSED, "a>M follow_up"),
    (*_HANDED_OVER, "a> aside"),
    (*_HANDED_OVER, "a> open_question"),
    (*_HANDED_OVER, "a> murmur"),
    (*_ASKED, "a> open_question much_later"),
    ("a>M call", "M>a query", "b> murmur"),
    ("M> aside", "a> murmur"),
    ("M> query", "a> aside later"),
    ("a>b call", "b>a reply", "a>b closing", "a> aside later", "b> open_question"),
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
_CALLS = {"call": "request", "named_query": "query"}
"""Steps that start with a name, and the kind of line that follows it."""
_MOST_SCENES = 4
_MUTE, _LINKED, _NAMING = 0.3, 0.7, 0.3
"""The shares of the persona's replies that have no text, that have a reply link, and that name the asker."""
_BETWEEN_SCENES = (600, 20_000)


def staged(count: int, random: Random, folder: Path) -> Iterator[Chat]:
    """Chats of a few scenes each, in one language, from `<folder>/<language>/address-turns.txt`."""
    lines: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for example in written("address-turns", folder):
        for kind in example.labels:
            lines[example.language][kind].append(example.text)
    for _ in range(count):
        by_kind = lines[random.choice(sorted(lines))]
        mute, linked = random.random() < _MUTE, random.random() < _LINKED
        chat: Chat = []
        for scene in random.choices(_SCENES, k=random.randint(1, _MOST_SCENES)):
            start = chat[-1].at + random.uniform(*_BETWEEN_SCENES) if chat else 0
            chat += [_as_sent(said, mute, linked) for said in _played(scene, start, by_kind, random)]
        yield chat


def _played(scene: tuple[str, ...], at: float, by_kind: dict[str, list[str]], random: Random) -> Iterator[Said]:
    cast = dict(zip("abc", random.sample(_CAST, len("abc")), strict=True)) | {"M": PERSONA.name}
    for step in scene:
        who, kind, *pause = step.split()
        author, to = (cast.get(letter, "") for letter in who.split(">"))
        least, most = _PAUSES["".join(pause)]
        at += random.triangular(least, most, least)
        text = random.choice(by_kind[_CALLS.get(kind, kind)])
        if to and (kind in _CALLS or (author == PERSONA.name and random.random() < _NAMING)):
            text = f"{to}, {text}"
        yield Said(author, text, at, frozenset({to} - {""}))


def _as_sent(said: Said, mute: bool, linked: bool) -> Said:
    if said.author != PERSONA.name or not said.answers:
        return said
    return said._replace(text="" if mute else said.text, link=min(said.answers) if linked else None)
