"""The structured answers that the model gives.

Docstrings and titles would be sent with every call, so the prompts explain the fields. Ranges are checked here and
left out of the schema, because servers differ in which keywords a strict schema may hold.
"""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict

from tactful.state.decision import ExitType, Impulse, Voice
from tactful.state.signals import Intent

NOTE_CHARS = 200


def _between(least: float, most: float) -> AfterValidator:
    def check(value: float) -> float:
        if not least <= value <= most:
            raise ValueError(f"must be between {least} and {most}")
        return value

    return AfterValidator(check)


def _shorten(schema: dict[str, Any]) -> None:
    for field in schema["properties"].values():
        field.pop("title", None)
        field.pop("default", None)
        if "anyOf" in field and all(choice.keys() == {"type"} for choice in field["anyOf"]):
            field["type"] = [choice["type"] for choice in field.pop("anyOf")]


Share = Annotated[float, _between(0, 1)]
Note = Annotated[str, AfterValidator(lambda text: text[:NOTE_CHARS].encode(errors="replace").decode())]


class _Form(BaseModel):
    model_config = ConfigDict(json_schema_extra=_shorten)


class Pattern(_Form):
    trigger: Note | None = None
    impulse: Impulse | None = None
    target: Note | None = None
    resolution_strategy: Note | None = None
    intensity: Share | None = None
    fuel: Share | None = None


class ExitSignal(_Form):
    should_exit: bool
    exit_type: ExitType | None = None
    reason: Note | None = None
    suggested_message: Note | None = None


class Scan(_Form):
    intent: Intent
    valence: Annotated[float, _between(-1, 1)]
    state: Annotated[Literal["burnout", "shame", "none"], BeforeValidator(lambda state: state or "none")] = "none"
    volitional_pattern: Pattern | None = None
    exit_signal: ExitSignal


class Debate(_Form):
    argument: Note | None = None
    winner: Voice


class Offer(_Form):
    can_help: bool
    text: str | None = None
