"""What the reader of each format produces, and the steps that they share."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Any, NamedTuple, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError, model_validator

from tactful.errors import TactfulError, explain

Fields = dict[str, Any]
"""The keys of an `Event`, with `at` as it was written."""

UNNAMED: Fields = {"author": "Someone", "author_id": "unnamed"}
"""Stands for the people behind a reaction that the export counts but does not name."""


class Entry(NamedTuple):
    """A message or reaction, not yet checked."""

    place: str
    """Where a person would find it, such as "line 7"."""
    number: int
    """Its id, if it has none of its own."""
    fields: Fields


Id = Annotated[str, AfterValidator(lambda written: written.strip().removesuffix(".0"))]
Kind = Annotated[str, AfterValidator(lambda written: written.strip().casefold())]


class Shape(BaseModel):
    """The part of an app's JSON that is read. Other keys are ignored, and a null is the same as no key."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _drop_nulls(cls, record: Any) -> Any:
        if not isinstance(record, dict):
            return record
        return {key: value for key, value in record.items() if value is not None}


SomeShape = TypeVar("SomeShape", bound=Shape)


def shaped(shape: type[SomeShape], record: Any, place: str) -> SomeShape:
    if not isinstance(record, dict):
        raise TactfulError(f"{place}: expected an object, not {repr(record)[:60]}")
    try:
        return shape.model_validate(record)
    except ValidationError as error:
        raise TactfulError(f"{place}: {explain(error, shape)}") from None


def with_reactions(message: Entry, reactions: Iterable[tuple[str, Fields]]) -> Iterator[Entry]:
    """The message, then each emoji with who put it there. They take its time, so that time still runs forwards."""
    place, number, fields = message
    entries = [message]
    for count, (emoji, person) in enumerate(reactions, start=1):
        target = fields["id"] = fields.get("id") or f"message-{number}"
        shared = {key: fields.get(key) for key in ("chat", "private", "at")}
        reaction = {"id": f"{target}+{count}", "reaction": emoji, "reply_to": target}
        entries.append(Entry(place, number, shared | person | reaction))
    return iter(entries)


def join_text(text: Any) -> Any:
    """Text that came as a list of pieces, each a string or an entity with its own `text`, as one string."""
    if not isinstance(text, list):
        return text
    pieces = [piece.get("text") if isinstance(piece, dict) else piece for piece in text]
    return "".join(map(str, pieces)) if all(isinstance(piece, str | int) for piece in pieces) else text


def bare_key(key: str) -> str:
    """A key or a column's name without case, spaces or punctuation."""
    return "".join(filter(str.isalnum, key.casefold()))
