"""A model by name, on OpenAI or any server that speaks its protocol."""

import os
from typing import Any
from urllib.parse import urlsplit

from pydantic import BaseModel, Field, SecretStr, ValidationError

from tactful.errors import TactfulError, explain
from tactful.model.calls import Model

HOW_TO_NAME = (
    "Name one with --model or TACTFUL_MODEL, and set OPENAI_API_KEY, "
    "or OPENAI_BASE_URL for a local server such as Ollama (http://localhost:11434/v1)."
)
_OPENAI_HOSTS = (".openai.com", ".azure.com")


class Limits(BaseModel):
    """Read from the environment. The defaults suit a local model that has yet to load."""

    TACTFUL_MODEL_TIMEOUT: float = Field(120, gt=0)
    TACTFUL_MODEL_RETRIES: int = Field(1, ge=0, le=10)
    TACTFUL_MODEL_MAX_TOKENS: int = Field(2048, ge=16)
    TACTFUL_MODEL_CONCURRENCY: int = Field(4, ge=1)


def named_model(name: str | None = None) -> Model | None:
    """The model called `name`, or else `TACTFUL_MODEL`. A key alone names nothing, so it sends nothing anywhere."""
    if not (name := name or os.environ.get("TACTFUL_MODEL")):
        return None
    from langchain_openai import ChatOpenAI  # slow to import, and most runs need no model

    base_url, key = os.environ.get("OPENAI_BASE_URL") or None, os.environ.get("OPENAI_API_KEY")
    if not (base_url or key):
        raise TactfulError(f"the model {name!r} needs OPENAI_API_KEY, or OPENAI_BASE_URL for a local server")
    if base_url and urlsplit(base_url).scheme not in ("http", "https"):
        raise TactfulError("OPENAI_BASE_URL must begin with http:// or https://")
    limits = _limits()
    chat = ChatOpenAI(
        model=name,
        base_url=base_url,
        api_key=SecretStr(key or "none"),
        timeout=limits.TACTFUL_MODEL_TIMEOUT,
        max_retries=limits.TACTFUL_MODEL_RETRIES,
        disable_streaming=True,
        **_output_cap(base_url, limits.TACTFUL_MODEL_MAX_TOKENS),
    )
    return Model(chat, limits.TACTFUL_MODEL_CONCURRENCY)


def _limits() -> Limits:
    try:
        return Limits.model_validate({key: value for key in Limits.model_fields if (value := os.environ.get(key))})
    except ValidationError as error:
        raise TactfulError(explain(error, Limits)) from None


def _output_cap(base_url: str | None, tokens: int) -> dict[str, Any]:
    """OpenAI's reasoning models refuse `max_tokens`, and Ollama silently ignores `max_completion_tokens`."""
    if not base_url or (urlsplit(base_url).hostname or "").endswith(_OPENAI_HOSTS):
        return {"max_completion_tokens": tokens}
    return {"extra_body": {"max_tokens": tokens}, "use_responses_api": False}
