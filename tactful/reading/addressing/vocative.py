"""Whether a name, where it stands, calls someone ("Mira can you help") or speaks of them ("Mira can help")."""

import re
from collections.abc import Callable
from enum import IntEnum
from functools import cached_property
from itertools import takewhile

from tactful.reading.addressing.gist import Kinds, is_listed, kinds, ordinary_words, phrase
from tactful.reading.names import Form
from tactful.reading.text import fold

_LEFT_CHARS = 80
_RIGHT_CHARS = 160
_SHORTEST_CLAUSE = 3
_TOKEN = re.compile(r"\w+(?:['-]\w+)*|[.!?\n]|[,:;|>—–&]|(?<!\w)-|-(?!\w)|[^\w\s'\"«»*@\[<]")
_STOPS = frozenset(".!?\n")
_GLUED_LEFT = re.compile(r"(?:\w[-.']|[/\\#=~$])$")
_GLUED_RIGHT = re.compile(r"[-/\\=@]\w|\.(?:com|org|net|ru|io|py|txt)\b")
_QUOTED = re.compile(r"\w[\s:]+[\"«“`]$|(?:^|\n)>[^\n]*$")

_OPENERS = frozenset({"greeting", "thanks", "answer", "reaction", "laugh", "link", "aside", "opener"})
_TO_LISTENER = frozenset({"you", "request", "greeting", "thanks"})
_NEW_CLAUSE = _TO_LISTENER | {"question", "me", "it", "answer", "reaction", "laugh", "link", "aside", "room", "crowd"}
_NOTHING: Kinds = frozenset()


class Use(IntEnum):
    WORD = 0
    """Not the name at all: «чемпионат мира»."""
    ABOUT = 1
    UNCLEAR = 2
    """Only the conversation can tell: "Mira works now"."""
    CALL = 3


class Place:
    """A name and the words around it, within its sentence."""

    def __init__(self, text: str, start: int, end: int, form: Form) -> None:
        self.word = fold(text[start:end])
        self.form = form
        self.before = fold(text[max(0, start - _LEFT_CHARS) : start])
        self.after = fold(text[end : end + _RIGHT_CHARS])
        self.left = list(takewhile(lambda token: token not in _STOPS, reversed(_TOKEN.findall(self.before))))
        """Nearest first."""
        following = _TOKEN.findall(self.after)
        self.right = list(takewhile(lambda token: token not in _STOPS, following))
        self.asks = "?" in following[len(self.right) : len(self.right) + 2]
        self.previous = kinds(self.left[0]) if self.left else _NOTHING
        self.next = kinds(self.right[0]) if self.right else _NOTHING
        self.ends = not self.right or not _is_word(self.right[0])
        """No word follows it directly."""
        self.first = not any(map(_is_word, self.left))
        self.before_capital = not self.ends and text[end + 1 : end + 3].istitle()
        self.lookalike = self.word in ordinary_words() and (self.first or not text[start].isupper())
        """It may be an everyday word, and no capital in mid-sentence says otherwise."""

    @cached_property
    def opens(self) -> bool:
        """Only words such as "hey", "ok" and «слушай» come before it in its clause."""
        clause = list(takewhile(_is_word, self.left))
        return all(kinds(word) & _OPENERS for word in clause) or self.thanked

    @property
    def thanked(self) -> bool:
        """As in "thank you Mira" and "many thanks Mira"."""
        return "thanks" in self.previous or ("you" in self.previous and self.near("thanks", self.left[1:2]))

    @cached_property
    def verb(self) -> list[str]:
        """What follows it, from the first word that is no adverb."""
        for index, token in enumerate(self.right):
            if token != "," and "adverb" not in kinds(token):
                return self.right[index:]
        return []

    @cached_property
    def to_listener(self) -> bool:
        """The sentence asks, or has a word that is said to a listener."""
        return self.asks or any(kinds(token) & _TO_LISTENER for token in (*self.left, *self.right))

    @staticmethod
    def near(kind: str, tokens: list[str]) -> bool:
        return any(kind in kinds(token) for token in tokens)


def use(place: Place) -> Use:
    """The verdict of the first rule that fits."""
    verdict = next((verdict for fits, verdict in _RULES if fits(place)), Use.UNCLEAR)
    if not place.lookalike or (verdict is Use.CALL and _surely_a_name(place)):
        return verdict
    plausible = verdict >= Use.UNCLEAR and place.form >= Form.FIRST and place.opens and not is_listed(place.word)
    return Use.UNCLEAR if plausible else Use.WORD


def use_of_stranger(place: Place) -> Use:
    """A given name that no member bears is more often a topic or an answer, so it needs more to be a call."""
    verdict = use(place)
    if verdict is not Use.CALL:
        return Use.WORD
    heads = place.first and place.ends and any(map(_is_word, place.right))
    spoken_to = any(kinds(token) & _TO_LISTENER for token in (*place.left, *place.right))
    if not place.ends:
        return Use.CALL if place.next & (_TO_LISTENER | {"question", "auxiliary"}) else Use.WORD
    if (spoken_to and place.opens) or (heads and place.asks):
        return Use.CALL
    return Use.UNCLEAR if heads or (place.asks and place.opens) else Use.WORD


def _is_word(token: str) -> bool:
    return token[0].isalnum() or token[0] in "_&"


def _in_code_or_quotation(place: Place) -> bool:
    glued = _GLUED_LEFT.search(place.before[-2:]) or _GLUED_RIGHT.match(place.after)
    return bool(glued or _QUOTED.search(place.before))


def _hailed(place: Place) -> bool:
    """As in "question for Mira: ..." and «Мире привет», but not "anyone have a question for Mira?"."""
    greeted = place.first and place.next & {"greeting", "thanks"}
    if place.form is Form.CASE and (greeted or (place.thanked and place.ends)):
        return True
    return place.ends and any(map(_is_word, place.right)) and bool(phrase("hail", r" $").search(place.before))


def _governed(place: Place) -> bool:
    """The object of a preposition or a verb. "Did you try that Mira?" has its object already."""
    if "it" in place.previous and place.ends and place.near("you", place.left[1:]):
        return False
    return "governor" in place.previous and (place.lookalike or not (place.opens and place.ends))


def _described(place: Place) -> bool:
    """As in "Mira, who booked it, is away" and «Мира, кстати, говорила»."""
    if place.to_listener or place.right[:1] != [","]:
        return False
    has_aside = place.near("adverb", place.right[1:2]) and place.right[2:3] == [","]
    relative = place.near("relative", place.right[1:3]) and (place.form < Form.FIRST or "," in place.right[2:])
    return relative or (has_aside and place.near("predicate", place.verb[:1]))


def _inverted(place: Place) -> bool:
    """A question starts after it: "Mira can you", "Mira is the pool open?", «Мира будет ли»."""
    if place.near("particle", place.verb[1:2]):
        return True
    if "auxiliary" not in place.next or len(place.right) < 2:
        return False
    subject = kinds(place.right[1])
    pronoun = bool(subject & {"you", "me", "it", "they", "room"})
    possessive = "copula" in place.next and not place.asks and "it" not in subject
    return (pronoun and not possessive) or (place.asks and len(place.right) >= _SHORTEST_CLAUSE)


def _subject(place: Place) -> bool:
    return place.near("predicate", place.verb[:1]) or place.near("auxiliary", place.verb[:1])


def _paired(place: Place) -> bool:
    """One of a pair that is not spoken to: "Mira and I went"."""
    return "and" in place.next and not (place.to_listener or place.near("question", place.right[1:2]))


def _perhaps_subject(place: Place) -> bool:
    """Before what may be its verb. A whole question after it is more likely put to it."""
    return place.near("verb_like", place.verb[:1]) and not (place.asks and len(place.right) >= _SHORTEST_CLAUSE)


def _before_a_surname(place: Place) -> bool:
    return place.before_capital and not place.asks and place.right[0] not in ordinary_words()


def _closes_a_question(place: Place) -> bool:
    """As in "how old are you Mira" and «во сколько сбор Мира?», but not "who invited Mira?"."""
    if "and" in place.previous or "predicate" in place.previous:
        return False
    if "verb_like" in place.previous and not place.near("auxiliary", place.left):
        return False
    spoken_to = any(kinds(token) & _TO_LISTENER for token in (*place.left, *place.right[:_SHORTEST_CLAUSE]))
    return spoken_to or place.asks or place.near("question", place.left[-1:]) or bool(place.previous & _OPENERS)


def _interrupts(place: Place) -> bool:
    """A new clause for the listener starts right after it."""
    if place.next & {"and", "predicate"}:
        return False
    if "auxiliary" in place.next:
        return place.near("you", place.right[1:2]) and "copula" not in place.next
    asked = "question" in place.next and (place.asks or place.to_listener)
    urged = "request" in place.next and ("opener" in place.next or place.near("you", place.right))
    return asked or urged or bool(place.next & {"you", "thanks"})


def _surely_a_name(place: Place) -> bool:
    """What an everyday word needs besides standing where a call would."""
    if is_listed(place.word):
        return "verb" in kinds(place.word) and place.ends and place.opens
    return _set_off_as_a_name(place) if place.ends else _leads_as_a_name(place)


def _set_off_as_a_name(place: Place) -> bool:
    """«Мир, ты где?», but not «Мир, труд, май» or «как устроен мир?»."""
    listed = place.right[:1] == [","] and place.right[2:3] in ([","], []) and not any(map(kinds, place.right[1:2]))
    if listed and not place.asks and (len(place.right) > _SHORTEST_CLAUSE or not place.first):
        return False
    if place.form >= Form.FIRST:
        return place.opens or (place.to_listener and bool(place.previous & {"you", "opener", "it", "me"}))
    return place.first or (place.opens and place.to_listener)


def _leads_as_a_name(place: Place) -> bool:
    """«мира подскажи», but not «мира вам и добра» or «мир тесен»."""
    if place.near("adverb", place.right[:1]) and "you" in place.next and not place.asks:
        return False
    if place.form >= Form.FIRST:
        return place.asks or _inverted(place) or any(kinds(token) & _NEW_CLAUSE for token in place.right[:2])
    asked = place.asks and place.next & {"question", "link", "auxiliary"}
    return place.opens and bool(asked or place.next & _TO_LISTENER)


_RULES: list[tuple[Callable[[Place], bool], Use]] = [
    (_in_code_or_quotation, Use.WORD),
    (lambda place: place.after.startswith("'s"), Use.ABOUT),
    (_hailed, Use.CALL),
    (lambda place: place.form is Form.CASE, Use.ABOUT),
    (lambda place: place.ends and bool(phrase("complete", " $").search(place.before)), Use.CALL),
    (_governed, Use.ABOUT),
    (_described, Use.ABOUT),
    # No word follows it: "Mira, hi", "thanks Mira", "so, Mira, what now?"
    (lambda place: place.ends and (place.opens or _closes_a_question(place)), Use.CALL),
    (lambda place: place.ends, Use.UNCLEAR),
    # It has words on both sides: "tell me Mira what do I do", "the cafe Mira suggested".
    (lambda place: not place.opens and _interrupts(place), Use.CALL),
    (lambda place: not place.opens and (_subject(place) or _perhaps_subject(place) or _paired(place)), Use.ABOUT),
    (lambda place: not place.opens, Use.UNCLEAR),
    # It opens a clause, with no comma after it.
    (_inverted, Use.CALL),
    (lambda place: bool(phrase("own_matter").match(place.after, 1)), Use.CALL),
    (lambda place: _subject(place) or _paired(place), Use.ABOUT),
    (_perhaps_subject, Use.UNCLEAR),
    (_before_a_surname, Use.ABOUT),
    (lambda place: place.first or place.to_listener or bool(place.next & _NEW_CLAUSE), Use.CALL),
]
