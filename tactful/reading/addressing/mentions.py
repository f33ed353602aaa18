"""Finds the tags and names in a message, and how each is used."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from tactful.persona import Persona
from tactful.reading.addressing.gist import is_listed, kinds, ordinary_words, phrase
from tactful.reading.addressing.vocative import Place, Use, use, use_of_stranger
from tactful.reading.names import Directory, Form, forms, given_names
from tactful.reading.text import spelled
from tactful.state.history import OWN

_MOST_MENTIONS = 24
"""Of the persona, and as many of others, from each end of a message."""
_LONGEST_NAME = 64
_SHORTEST_NICK = 3
_WORD = re.compile(rf"\b\w{{1,{_LONGEST_NAME}}}\b")
_TAG = re.compile(r"(?:(?<![\w/.])|(?<=[^\W\da-z_])|(?<!\S)/\w+)@$")
_JOINED = re.compile(r" {0,3},? {0,3}(?:[&/]|\w{1,3} )? {0,3}")
_CALL_MARKS = re.compile(r"[ \t]*(?:[,:;!>—–]+|-+(?!\w))?[ \t]*")
_STRANGER = re.compile(r"\W{0,8}([^\W\d][\w|^`\[\]-]{1,24})\s?([,:>])\s*[^\s/\d]")


class Mention(NamedTuple):
    start: int
    end: int
    people: tuple[str, ...]
    """Everyone it fits best: members' keys and `OWN`. Empty for someone who has not spoken here."""
    use: Use
    tag: bool
    heads: bool
    """It opens the text, with a colon after it."""

    @property
    def heads_for_stranger(self) -> bool:
        return self.heads and not self.people and self.use >= Use.UNCLEAR

    @property
    def summons(self) -> bool:
        """It calls or tags the persona."""
        return OWN in self.people and (self.tag or self.use is Use.CALL)


class _Fit(NamedTuple):
    form: Form
    start: int
    end: int


class _Name(NamedTuple):
    start: int
    end: int
    people: tuple[str, ...]
    form: Form
    tag: bool


class Mentions:
    """Knows the persona's names, and learns those of members as it meets them."""

    def __init__(self, persona: Persona) -> None:
        self._names = [name.removeprefix("@") for name in (persona.name, *persona.aliases)]
        self.own_forms = frozenset(word for name in self._names for word in forms(name))
        self._directory = Directory()
        self._strangers = given_names() - ordinary_words()
        self._always_known = self._strangers | self.own_forms

    def find(self, text: str, members: Mapping[str, str]) -> list[Mention]:
        """In the order of the text, which must be composed (NFC)."""
        folded = text.replace("İ", "i").replace("’", "'").lower()
        names = list(self._names_in(folded, members))
        mentions = [mention for run in _runs(folded, names) for mention in _judged(text, run)]
        return [*_stranger(text, folded, names, members), *mentions]

    def _names_in(self, folded: str, members: Mapping[str, str]) -> Iterator[_Name]:
        index = self._directory.covering(members.values())
        spellings = {typed: spelled(typed) for typed in set(_WORD.findall(folded))}
        known = {typed for typed, word in spellings.items() if word in index or word in self._always_known}
        if not known and "@" not in folded:
            return
        own: list[re.Match[str]] = []
        others: list[re.Match[str]] = []
        for match in _WORD.finditer(folded):
            if match[0] in known or folded.endswith("@", 0, match.start()):
                (own if spellings[match[0]] in self.own_forms else others).append(match)
        reached = 0
        for match in sorted({*_ends(own), *_ends(others)}, key=re.Match.start):
            if match.start() >= reached and (name := self._name_at(folded, match, index, members)):
                reached = name.end
                yield name

    def _name_at(
        self, folded: str, match: re.Match[str], index: Mapping[str, tuple[str, ...]], members: Mapping[str, str]
    ) -> _Name | None:
        word, (start, end) = spelled(match[0]), match.span()
        tag = _TAG.search(folded, max(0, start - _LONGEST_NAME), start) if folded[start - 1 : start] == "@" else None
        bearers = [(OWN, name) for name in self._names if word in forms(name)]
        if names := index.get(word):
            bearers += [(key, name) for key, name in members.items() if name in names]
        fits = [(_fit(folded, match, name, word), key) for key, name in bearers]
        if tag:
            # A tag is exact: @mir and @mira_bot2 are other people. The persona's own is never a namesake's.
            fits = [(fit, key) for fit, key in fits if fit.form >= (Form.WHOLE if key == OWN else Form.FIRST)]
            fits = [(fit, key) for fit, key in fits if key == OWN] or fits
        if fits:
            form, start, end = best = max((fit for fit, _ in fits), key=_rank)
            people = tuple(dict.fromkeys(key for fit, key in fits if _rank(fit) == _rank(best)))
        elif (tag and not phrase("everyone", "$").match(word)) or word in self._strangers:
            form, people = Form.FAMILIAR, ()
        else:
            return None
        return _Name(match.start() - 1 if tag else start, end, people, form, bool(tag))


def without(text: str, mentions: list[Mention]) -> str:
    """The text with these mentions and the commas that set them off cut out."""
    pieces, reached = [], 0
    for mention in mentions:
        before = text[reached : mention.start]
        marks = _CALL_MARKS.match(text, mention.end)
        reached = marks.end() if marks else mention.end
        if text[reached : reached + 1].isalnum():
            pieces.append(before if before[-1:].isspace() or not before else f"{before} ")
        else:
            pieces.append(before.rstrip(" ,"))
            reached = mention.end if before.strip() and "!" in text[mention.end : reached] else reached
    return "".join([*pieces, text[reached:]]).strip() if mentions else text


def composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _ends(matches: list[re.Match[str]]) -> list[re.Match[str]]:
    return matches[:_MOST_MENTIONS] + matches[-_MOST_MENTIONS:]


def _fit(folded: str, match: re.Match[str], name: str, word: str) -> _Fit:
    """How well the name fits at this word, and its span: all of "Ivan Petrov" or "[ivan]" if that is what is there."""
    whole = name.lower()
    start = match.start() - whole.find(match[0])
    end = start + len(whole)
    covers = 0 <= start <= match.start() and end >= match.end()
    if covers and folded.startswith(whole, start) and not folded[end : end + 1].isalnum():
        return _Fit(Form.WHOLE, start, end)
    return _Fit(forms(name)[word], *match.span())


def _rank(fit: _Fit) -> tuple[Form, int]:
    """An Ivan and an Ivan Petrov are namesakes, unless the surname is there too."""
    return min(fit.form, Form.FIRST), fit.end - fit.start


def _runs(folded: str, names: list[_Name]) -> list[list[_Name]]:
    """Names in a row, such as "Tom, Ann and Mira", which are all used in the same way."""
    runs: list[list[_Name]] = []
    for name in names:
        if runs and _in_a_row(folded, runs[-1], name):
            runs[-1].append(name)
        else:
            runs.append([name])
    return runs


def _in_a_row(folded: str, run: list[_Name], name: _Name) -> bool:
    between = folded[run[-1].end : name.start]
    if Form.CASE in (name.form, run[-1].form) or not _JOINED.fullmatch(between):
        return False
    if any(is_listed(folded[each.start : each.end]) for each in (run[-1], name)):
        return False
    joiner = between.strip(" ,")
    # After "Tom," the next name may be a subject: "Tom, Mira said so".
    continues = _WORD.match(folded[name.end : name.end + _LONGEST_NAME].lstrip(" "))
    if not joiner:
        return not continues or "and" in kinds(continues[0]) or (not between.strip() and run[-1].tag == name.tag)
    return joiner == "/" or "and" in kinds(joiner)


def _judged(text: str, run: list[_Name]) -> Iterator[Mention]:
    verdict = _use(text, run)
    heads = _heads(text, run[0].start, run[-1].end)
    return (Mention(name.start, name.end, name.people, verdict, name.tag, heads) for name in run)


def _heads(text: str, start: int, end: int) -> bool:
    return start == 0 and text.startswith(": ", end)


def _use(text: str, run: list[_Name]) -> Use:
    first, end = run[0], run[-1].end
    if first.start == 0 and first.form is Form.WHOLE and text.startswith(":", end):
        return Use.CALL
    place = Place(text, first.start, end, first.form)
    if first.tag and place.first:
        return Use.CALL
    # "Tom, Ann and Mira are coming"
    pair = len(run) > 1 and "and" in kinds(text[run[-2].end : run[-1].start].strip(" ,").lower())
    if pair and not (place.ends or place.asks or place.near("you", place.right)):
        return Use.ABOUT
    return use(place) if any(name.people or name.tag for name in run) else use_of_stranger(place)


def _stranger(text: str, folded: str, names: list[_Name], members: Mapping[str, str]) -> Iterator[Mention]:
    """A word that is no everyday one, set off at the start like a name: "Xiomara, did you get it?".

    The start of a member's nick stands for the whole.
    """
    match = _STRANGER.match(folded)
    if not match or any(name.start < match.end(1) for name in names) or spelled(match[1]) in ordinary_words():
        return
    heads = _heads(text, *match.span(1))
    shortened = tuple(key for key, name in members.items() if name.lower().startswith(match[1]))
    if shortened and len(match[1]) >= _SHORTEST_NICK:
        yield Mention(*match.span(1), shortened, Use.CALL, False, heads)
        return
    marked = match[2] != "," or text[match.start(1)].isupper() or not match[1].isalpha()
    if marked and not kinds(match[1]) & {"request", "you"}:
        yield Mention(*match.span(1), (), Use.UNCLEAR, False, heads)
