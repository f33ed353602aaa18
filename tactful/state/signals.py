"""What the local reading finds in a message."""

from typing import Literal

from typing_extensions import TypedDict

Tone = Literal["friendly", "neutral", "argumentative"]
Intent = Literal["task", "deep", "narrative", "casual", "phatic"]
Occasion = Literal["good_news", "joke", "thanks"]


class Signals(TypedDict):
    addressed: bool
    """Meant for the persona: a private chat, a tag, its name as an address, a reply or an untagged follow-up."""
    named: bool
    """Addressed beyond doubt: by a private chat, a tag, its name or a reply link, not by inference."""
    to_other: bool
    """Meant for another member."""
    addressee: str | None
    """The key of that member, where known."""

    question: bool
    """A question or a request, with or without "?". A greeting formula is not one."""
    greeting: bool
    farewell: bool
    """A goodbye, or a word that they are leaving or need nothing more."""
    thanks: bool
    solved: bool
    """The task is done: "it works", or thanks with nothing more asked. Mere assent is not."""
    filler: bool
    """"ok", "ага", "lol". Not when it answers a question that the persona has just asked."""
    pleasantry: bool
    """Nothing but courtesy or assent: a goodbye, thanks, "you too", a filler, a lone emoji."""
    retracts: bool
    """Takes their own question back: "never mind", "уже нашёл"."""
    quiet_seconds: int | None
    """Asks for silence ("be quiet for an hour"): for how long, or 0 if no time is given."""

    tone: Tone
    abusive: bool
    """Insults or threatens the person spoken to, or a group. Swearing at a thing or at oneself is not abuse."""
    distress: bool
    crisis: bool
    withdrawing: bool
    """Does not want to go on talking: "leave me alone", "не хочу об этом"."""
    valence: float
    """The writer's mood, from -1 to 1."""
    occasion: Occasion | None
    """What an emoji could answer, if anything."""

    topics: list[str]
    """The persona's interests and banned topics that it touches, spelled as in the persona."""
    intent: Intent
    language: Literal["en", "ru", "other"]
    words: int
    confidence: dict[str, float]
    """By signal, how sure the reading is of the value that it gave: from 0.5 (a guess) to 1."""
