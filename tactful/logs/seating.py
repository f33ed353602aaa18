"""Putting the persona in a member's place."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches

from tactful.errors import TactfulError
from tactful.logs.entry import UNNAMED
from tactful.logs.events import Events
from tactful.persona import Persona, fold_name
from tactful.state.event import Event

_MOST_LISTED = 8


@dataclass
class _Member:
    id: str | None
    name: str = ""
    names: set[str] = field(default_factory=set)
    """Every name and handle that they have written under."""
    messages: set[tuple[str, str | None]] = field(default_factory=set)

    @property
    def first_name(self) -> str:
        """Empty for a phone number, an emoji or an initial."""
        first = "".join(self.name.split()[:1]).rstrip(",")
        return first if len(first) > 1 and first[0].isalpha() and not first.endswith(".") else ""

    @property
    def folded(self) -> set[str]:
        return {fold_name(name) for name in self.names}

    def __str__(self) -> str:
        known_by = f"id {self.id!r}, " if self.id else ""
        return f"{self.name!r} ({known_by}{len(self.messages)} written)"


def seat(events: Sequence[Event], persona: Persona, name: str) -> tuple[Sequence[Event], Persona]:
    """Seat the persona in the place of the member or bot with this id, name, handle or first name.

    Their lines become its own speech, and replies to those lines are replies to it. It answers to their names, and
    still to its own, except a first name or an old name of its own that another member also goes by.
    """
    members = _members(events)
    member = _find(members, name)
    others = (other for other in members if other is not member)
    taken = {known for other in others for known in (*other.folded, fold_name(other.first_name))}
    spare = (member.first_name, persona.name, *persona.aliases)
    aliases = [*sorted(member.names), *(alias for alias in spare if fold_name(alias) not in taken)]
    aliases = [alias for alias in dict.fromkeys(aliases) if alias.strip() and alias != member.name]
    seated = persona.but(name=member.name, aliases=aliases, id=member.id)

    def recast(event: Event) -> Event:
        changes = {}
        if event.bot and event.is_by(seated):
            changes["bot"] = False
        if (event.chat, event.reply_to) in member.messages and event.reply_to:
            changes["reply_to_persona"] = True
        return event.model_copy(update=changes) if changes else event

    return Events(events, recast), seated


def _members(events: Iterable[Event]) -> list[_Member]:
    """Everyone in the log, the busiest first."""
    members: dict[str, _Member] = {}
    for event in events:
        if event.author_id == UNNAMED["author_id"]:
            continue
        key = event.person if event.author_id else fold_name(event.author)
        member = members.get(key) or members.setdefault(key, _Member(event.author_id))
        member.names.update(filter(None, (event.author, event.handle)))
        if not event.reaction:
            member.messages.add((event.chat, event.id))
        if not (event.reaction and member.name):
            member.name = event.author
    return sorted(members.values(), key=lambda member: -len(member.messages))


def _find(members: list[_Member], name: str) -> _Member:
    wanted = fold_name(name)
    found = (
        [member for member in members if member.id and fold_name(member.id) == wanted]
        or [member for member in members if wanted in member.folded]
        or [member for member in members if wanted and fold_name(member.first_name) == wanted]
    )
    if len(found) == 1:
        return found[0]
    if found:
        raise TactfulError(f"--as: {name!r} could be {_listed(found)}; give the full name or the id")

    if close := get_close_matches(wanted, {known for member in members for known in member.folded}):
        near = [member for member in members if member.folded.intersection(close)]
        raise TactfulError(f"--as: nobody in the log is called {name!r}; the nearest are {_listed(near)}")
    raise TactfulError(f"--as: nobody in the log is called {name!r}; the busiest are {_listed(members)}")


def _listed(members: list[_Member]) -> str:
    return ", ".join(map(str, members[:_MOST_LISTED]))
