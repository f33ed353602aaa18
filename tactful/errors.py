"""The one error that bad input raises, and how validation failures are put into words."""

from difflib import get_close_matches
from typing import TYPE_CHECKING, get_args

if TYPE_CHECKING:
    from pydantic import BaseModel, ValidationError
    from pydantic_core import ErrorDetails


class TactfulError(ValueError):
    """Bad input or set-up. The message names the place and the cause, and is fit to show to a person."""


def explain(error: "ValidationError", schema: "type[BaseModel]") -> str:
    """Name each bad key and its cause, with the nearest valid key or value where there is one."""
    # A default that depends on a bad key is an effect, not a cause.
    causes = (fault for fault in error.errors() if fault["type"] != "default_factory_not_called")
    return "; ".join(_explain_fault(fault, schema) for fault in causes)


def nearest(word: str, choices: list[str]) -> str:
    """A "did you mean" clause, or the choices when none is close."""
    if close := get_close_matches(word.casefold(), choices, n=1, cutoff=0.5):
        return f"did you mean {close[0]!r}?"
    return f"expected one of: {', '.join(choices)}"


def unknown_key(key: str, keys: list[str]) -> str:
    return f"unknown key {key!r} ({nearest(key.rpartition('.')[2], keys)})"


def _explain_fault(fault: "ErrorDetails", schema: "type[BaseModel]") -> str:
    key = ".".join(str(part) for part in fault["loc"] if part != "[key]")
    match fault["type"]:
        case "extra_forbidden" if fault["loc"][-1] in schema.model_fields:
            return f"{fault['loc'][-1]!r} does not belong in [{key.rpartition('.')[0]}]: move it above the first table"
        case "extra_forbidden":
            return unknown_key(key, _keys_at(schema, fault["loc"][:-1]))
        case "missing":
            return f"{key!r} is missing"
        case "literal_error":
            choices = str(fault["ctx"]["expected"]).split("'")[1::2]
            return f"{key}: {fault['input']!r} is not valid ({nearest(str(fault['input']), choices)})"
        case "value_error":
            cause = str(fault["ctx"]["error"])
        case _:
            cause = f"{fault['msg'][0].lower()}{fault['msg'][1:]}, not {repr(fault['input'])[:60]}"
    return f"{key}: {cause}" if key else cause


def _keys_at(schema: "type[BaseModel]", path: tuple[int | str, ...]) -> list[str]:
    for part in path:
        if field := schema.model_fields.get(str(part)):
            kinds = (field.annotation, *get_args(field.annotation))
            schema = next((kind for kind in kinds if kind and hasattr(kind, "model_fields")), schema)
    return list(schema.model_fields)
