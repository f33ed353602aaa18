"""Who the agent is: the operator's settings, from Python or a TOML file."""

import re
import tomllib
from contextlib import suppress
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self
from zoneinfo import ZoneInfo, available_timezones

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
    model_validator,
)

from tactful.errors import TactfulError, explain, unknown_key
from tactful.hours import is_within, parse_windows

RoleName = Literal["member", "assistant", "companion", "coach"]


class Role(NamedTuple):
    """The defaults that a role sets. Each is also a key of the persona."""

    delay_seconds: tuple[float, float]
    silent_retreat: bool
    discussion_tendency: float
    only_when_addressed: bool = False
    late_hour: bool = False
    long_session: bool = False
    max_minutes: float | None = None


ROLES: dict[RoleName, Role] = {
    "member": Role((30, 7200), silent_retreat=True, discussion_tendency=0.5),
    "assistant": Role((2, 2), silent_retreat=False, discussion_tendency=1.0, only_when_addressed=True),
    "companion": Role((2, 2), silent_retreat=True, discussion_tendency=1.0, late_hour=True, long_session=True),
    "coach": Role((2, 2), silent_retreat=False, discussion_tendency=1.0, late_hour=True, max_minutes=50),
}

_YEAR_MINUTES = 365 * 24 * 60


def _known_zone(name: str) -> str:
    with suppress(KeyError, ValueError, OSError):
        return ZoneInfo(name).key
    zones = {zone.casefold(): zone for zone in available_timezones()}
    if name.casefold() in zones:
        return zones[name.casefold()]
    # Only cities are suggested: the sign of "Etc/GMT+3" is the opposite of "UTC+3".
    cities = {key.rpartition("/")[2]: zone for key, zone in zones.items() if "/" in key and "etc/" not in key}
    close = get_close_matches(name.casefold().rpartition("/")[2], cities, n=1, cutoff=0.75)
    hint = f"did you mean {cities[close[0]]!r}?" if close else "name a city, such as 'Europe/Berlin'"
    raise ValueError(f"{name!r} is not an IANA time zone ({hint})")


def _language_code(code: str) -> str:
    if not (code.isascii() and code.isalpha() and len(code) in (2, 3)):
        raise ValueError(f"{code!r} is not a language code such as 'en' or 'ru'")
    return code.lower()


def _lowered(value: Any) -> Any:
    return value.lower() if isinstance(value, str) else value


def _split_at_commas(words: Any) -> Any:
    """`"tea, chess"` and `["tea, chess"]` both mean `["tea", "chess"]`."""
    items = [words] if isinstance(words, str) else words
    if not isinstance(items, list | tuple):
        return words
    parts = (part for item in items for part in (item.split(",") if isinstance(item, str) else [item]))
    return [part for part in parts if not isinstance(part, str) or part.strip()]


def _readable_hours(hours: str) -> str:
    parse_windows(hours)
    return hours


def _by_role(key: str, description: str, **bounds: Any) -> Any:
    return Field(
        default_factory=lambda given: getattr(ROLES[given.get("role", "member")], key),
        description=f"{description} The role sets the default.",
        **bounds,
    )


Word = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Words = Annotated[list[Word], BeforeValidator(_split_at_commas)]
Language = Annotated[Word, AfterValidator(_language_code)]
Zone = Annotated[Word, AfterValidator(_known_zone)]
Hours = Annotated[
    Word,
    BeforeValidator(lambda hours: ", ".join(map(str, hours)) if isinstance(hours, list) else hours),
    AfterValidator(_readable_hours),
]
Seconds = Annotated[float, Field(ge=0, le=86_400)]
Delay = Annotated[
    tuple[Seconds, Seconds], BeforeValidator(lambda delay: (delay, delay) if isinstance(delay, int | float) else delay)
]
Weight = Annotated[float, Field(ge=0, le=3)]


class _Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False)


class Style(_Settings):
    """How replies are written."""

    tone: str = Field("plain and friendly", description="How it writes, in your own words.")
    max_words: int = Field(80, ge=5, le=600, description="A reply is cut at a sentence's end past twice this length.")
    emoji: Literal["none", "rare", "free"] = Field("rare", description="Emoji in a reply: none, at most one, or any.")


class Weights(_Settings):
    """Multipliers on the bids of the council's voices."""

    guardian: Weight = Field(1.0, description="Boundaries.")
    analyst: Weight = Field(1.0, description="Facts and plans.")
    empath: Weight = Field(1.0, description="Warmth.")
    wit: Weight = Field(1.0, description="Play.")
    instinct: Weight = Field(1.0, description="The short, obvious answer.")


class Thresholds(_Settings):
    """The scores at which it acts."""

    respond: float = Field(0.5, ge=0, le=1, description="It responds at this score or above.")
    react: float = Field(0.3, ge=0, le=1, description="It may react with an emoji at this score or above.")

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.react > self.respond:
            raise ValueError(f"react ({self.react}) must not be above respond ({self.respond})")
        return self


class Lines(_Settings):
    """Fixed lines in one language, by the exit's reason. One left out keeps the built-in line."""

    farewell: Word | None = None
    task_completed: Word | None = None
    phatic_loop: Word | None = None
    emotional_saturation: Word | None = None
    late_hour: Word | None = None
    long_session: Word | None = None
    off_hours: Word | None = None
    limit: Word | None = None
    abuse: Word | None = None
    crisis: Word | None = None
    listening: Word | None = None


class Persona(_Settings):
    """Who the agent is and how it behaves."""

    name: Word = Field("Tactful", description="What people call it.")
    aliases: Words = Field([], description="Other names and tags that it answers to.")
    id: Word | None = Field(None, description="Its own author_id on the platform, if its messages carry one.")
    role: Annotated[RoleName, BeforeValidator(_lowered)] = Field(
        "member", description="Sets the defaults for delay, retreat and session length."
    )
    about: str = Field("", description="Who it is, in a sentence or two.")
    notes: str = Field("", description="The local facts that it knows. It invents no others.")
    language: Language = Field("en", description="The language of its fixed lines when the person's is not known.")

    timezone: Zone = Field("UTC", description="The IANA zone of its active hours.")
    active_hours: Hours | None = Field(None, description='Such as "09:00-23:00". None set means always awake.')
    strict_hours: bool = Field(False, description="End an open session with a fixed notice when the hours end.")
    user_timezone: Zone | None = Field(None, description="The person's IANA zone, for the late-hour goodbye.")

    interests: Words = Field([], description="Built-in topics by English or Russian name, or any words.")
    banned_topics: Words = Field([], description="Topics that it never answers and never shows to a model.")
    topic_keywords: dict[Word, Words] = Field({}, description="Your own words for an interest or banned topic.")
    banned_users: list[Word] = Field([], description="Names, handles or ids that it ignores.")

    autonomy: float = Field(0.8, ge=0, le=1, description="Under 0.1 it says nothing at all.")
    locked: bool = Field(False, description="It still talks, but its traits and relationships stay as they are.")
    activity_level: float = Field(0.5, ge=0, le=1, description="Scales the hourly budget of unprompted replies.")
    discussion_tendency: float = _by_role("discussion_tendency", "Its taste for an argument.", ge=0, le=1)
    only_when_addressed: bool = _by_role("only_when_addressed", "Never speak or react unprompted.")
    reactions: bool = Field(True, description="Whether the channel supports emoji reactions.")
    delay_seconds: Delay = _by_role("delay_seconds", "The least and most wait before a reply.")

    silent_retreat: bool = _by_role("silent_retreat", 'Leave a bare "ok" unanswered.')
    late_hour: bool = _by_role("late_hour", "Suggest sleep between 01:00 and 05:00 in user_timezone.")
    long_session: bool = _by_role("long_session", "Suggest a break after 90 minutes.")
    max_turns: int | None = Field(None, ge=1, description="The most messages from one person in a session.")
    max_minutes: float | None = _by_role("max_minutes", "The longest session.", gt=0)
    pause_minutes: float = Field(30, ge=0, le=_YEAR_MINUTES, description="How long a hard exit lasts.")
    crisis_message: Word | None = Field(None, description="Sent at once on signs of self-harm, in any language.")

    council: Literal["auto", "always", "never"] = Field("auto", description="When the voices debate in a model call.")
    style: Style = Style()
    weights: Weights = Weights()
    thresholds: Thresholds = Thresholds()
    lines: dict[Language, Lines] = Field({}, description="Its own fixed lines, by language code.")

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, keys: Any) -> Any:
        """Here and not only in `of`, so that `Persona(...)` names the nearest key too."""
        if isinstance(keys, dict) and (unknown := [str(key) for key in keys if key not in cls.model_fields]):
            raise ValueError("; ".join(unknown_key(key, list(cls.model_fields)) for key in unknown))
        return keys

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.delay_seconds[0] > self.delay_seconds[1]:
            raise ValueError("delay_seconds: the least wait comes first")
        topics = {topic.casefold() for topic in (*self.interests, *self.banned_topics)}
        if stray := [topic for topic in self.topic_keywords if topic.casefold() not in topics]:
            raise ValueError(f"topic_keywords: {stray[0]!r} is in neither interests nor banned_topics")
        return self

    @cached_property
    def names(self) -> frozenset[str]:
        """Its name and aliases, folded for comparison."""
        return frozenset(fold_name(name) for name in (self.name, *self.aliases))

    @cached_property
    def _banned(self) -> frozenset[str]:
        return frozenset(fold_name(user) for user in self.banned_users)

    def bans(self, *names: str | None) -> bool:
        """Whether any of a person's name, id and handle is banned."""
        return bool(self.banned_users) and any(name and fold_name(name) in self._banned for name in names)

    def is_awake(self, now: float) -> bool:
        return self.active_hours is None or is_within(self.active_hours, self.timezone, now)

    def but(self, **changes: Any) -> "Persona":
        """A checked copy with some keys changed. Keys that were never set follow the role."""
        return Persona.of(self.model_dump(exclude_unset=True) | changes)

    @classmethod
    def of(cls, keys: dict[str, Any], source: str = "persona") -> "Persona":
        """Check `keys`, or raise a `TactfulError` that names each bad one."""
        try:
            return cls.model_validate(keys)
        except ValidationError as error:
            raise TactfulError(f"{source}: {explain(error, cls)}") from None

    @classmethod
    def load(cls, path: str | Path) -> "Persona":
        """Read a TOML file."""
        try:
            text = Path(path).read_text(encoding="utf-8-sig")
            keys = tomllib.loads(text)
        except OSError as error:
            raise TactfulError(f"{path}: {error.strerror}") from None
        except UnicodeDecodeError:
            raise TactfulError(f"{path}: not UTF-8 text; save it as UTF-8") from None
        except tomllib.TOMLDecodeError as error:
            raise TactfulError(f"{path}: not valid TOML: {error}{_line_at_fault(text, error)}") from None
        if not keys:
            raise TactfulError(f"{path}: it sets nothing; `tactful init` writes a file to start from")
        return cls.of(keys, str(path))


def _line_at_fault(text: str, error: tomllib.TOMLDecodeError) -> str:
    if not (place := re.search(r"at line (\d+)", str(error))):
        return ""
    line = text.split("\n")[int(place[1]) - 1]
    return f': {line[:80]!r}. Text takes straight "quotes", and true and false are lower-case'


def fold_name(name: str) -> str:
    return name.strip().removeprefix("@").casefold()
