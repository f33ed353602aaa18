"""What comes in: one line of a chat."""

from datetime import UTC, datetime
from typing import Annotated, Any
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator

from tactful.errors import TactfulError, explain
from tactful.persona import Persona, fold_name

MAX_TEXT_CHARS = 1_000_000
MAX_NAME_CHARS = 256
YEARS = range(1971, 3000)


def _plausible(at: datetime) -> datetime:
    if at.year not in YEARS:
        raise ValueError(f"the year {at.year} is not between {YEARS[0]} and {YEARS[-1]}")
    return at


Time = Annotated[datetime, AfterValidator(_plausible)]
Name = Annotated[str, Field(min_length=1, max_length=MAX_NAME_CHARS)]


class Event(BaseModel):
    """A message or a reaction. Only `author` and `text` (or `reaction`) are required."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    author: Name = Field(description="The writer's name.")
    text: str = Field("", max_length=MAX_TEXT_CHARS, description="Empty for a sticker or a photo with no caption.")
    id: Name | None = Field(None, description="Unique in its chat. An id seen before is ignored.")
    chat: Name = Field("chat", description="Which chat it belongs to.")
    author_id: Name | None = Field(None, description="Tells apart people who share a name.")
    handle: Name | None = Field(None, description="The writer's @username, if it differs from the name.")
    at: Time | None = Field(None, description="When it was written. With no offset, in the persona's zone.")
    reply_to: Name | None = Field(None, description="The id of the message that it answers or reacts to.")
    reply_to_persona: bool = Field(False, description="That message is the persona's, whatever its id.")
    reaction: Name | None = Field(None, description="An emoji put on the message `reply_to`.")
    private: bool = Field(False, description="A one-to-one chat.")
    bot: bool = Field(False, description="The writer is a bot.")
    edited: bool = Field(False, description="New text for the message with this id.")

    @model_validator(mode="before")
    @classmethod
    def _drop_nulls(cls, fields: Any) -> Any:
        if not isinstance(fields, dict):
            return fields
        return {key: value for key, value in fields.items() if key == "text" or value not in (None, "")} | (
            {"text": ""} if fields.get("text", "") is None else {}
        )

    @classmethod
    def of(cls, fields: Any, source: str = "message") -> "Event":
        """Check `fields`, or raise a `TactfulError` that names each bad one."""
        try:
            event = cls.model_validate(fields)
        except ValidationError as error:
            raise TactfulError(f"{source}: {explain(error, cls)}") from None
        if not event.model_fields_set & {"text", "reaction"}:
            raise TactfulError(f"{source}: 'text' is missing (it may be empty)")
        return event

    @property
    def person(self) -> str:
        """The key under which the writer is remembered."""
        return f"#{self.author_id}" if self.author_id else self.author

    def is_by(self, persona: Persona) -> bool:
        """Whether this is the persona's own speech. A namesake with an id of her own is someone else."""
        key = self.author_id or self.author
        return (self.author_id is not None and key == persona.id) or fold_name(key) in persona.names


def seconds(at: datetime, zone: str) -> float:
    """A time as seconds since the epoch; one with no offset is read in `zone`."""
    return (at if at.tzinfo else at.replace(tzinfo=ZoneInfo(zone))).timestamp()


def iso(moment: float) -> str:
    return datetime.fromtimestamp(moment, UTC).isoformat()
