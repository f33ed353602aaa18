"""Model calls that never raise, written once for `invoke` and `ainvoke`.

A node that needs the model is a generator: it yields a `Call`, and whoever runs the node sends back the `Answer`.
"""

import asyncio
import json
import threading
from collections.abc import Generator, Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass
from typing import Any, Generic, TypeVar
from weakref import WeakKeyDictionary

from langchain_core import exceptions
from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, SystemMessage
from langchain_core.output_parsers import PydanticOutputParser
from langchain_core.outputs import LLMResult
from langchain_core.runnables import Runnable, RunnableConfig
from langchain_core.runnables.config import merge_configs
from pydantic import BaseModel, ValidationError

from tactful.state.turn import Turn

T = TypeVar("T")
Form = TypeVar("Form", bound=BaseModel)

CUT_OFF = "cut off by the limit on output tokens"
# An error's own text can quote the chat or the key, so the operator gets its kind and status instead.
_FAILURES: dict[type[Exception] | tuple[type[Exception], ...], str] = {
    (exceptions.ModelTimeoutError, TimeoutError): "timed out",
    exceptions.ModelConnectionError: "could not reach the server",
    exceptions.ModelAuthenticationError: "the server refused the API key",
    exceptions.ModelNotFoundError: "the server has no such model",
    exceptions.ModelRateLimitError: "rate limit or quota reached",
    exceptions.ContextOverflowError: "the prompt is too long for the model",
    exceptions.ModelRefusalError: "the model refused",
    (ValidationError, exceptions.OutputParserException, json.JSONDecodeError): "malformed answer",
}


@dataclass(frozen=True)
class Answer(Generic[T]):
    value: T | None
    """None if the call failed."""
    notes: Turn
    """The call's cost and error, for the turn."""


@dataclass(frozen=True)
class Call:
    model: "Model"
    purpose: str
    messages: Sequence[BaseMessage]
    form: type[BaseModel] | None

    def run(self, config: RunnableConfig) -> Answer[Any]:
        meter = _Meter()
        try:
            with self.model.slot:
                result = self.model.runnable(self.form).invoke(self.messages, self._config(config, meter))
            return Answer(self._checked(result), meter.notes)
        except Exception as error:
            return self._failed(error, meter)

    async def arun(self, config: RunnableConfig) -> Answer[Any]:
        meter = _Meter()
        try:
            async with self.model.async_slot():
                result = await self.model.runnable(self.form).ainvoke(self.messages, self._config(config, meter))
            return Answer(self._checked(result), meter.notes)
        except Exception as error:
            return self._failed(error, meter)

    def _config(self, config: RunnableConfig, meter: "_Meter") -> RunnableConfig:
        # Without `nostream`, stream_mode="messages" would show the scan's JSON and the uncleaned reply.
        return merge_configs(config, {"tags": ["nostream"], "callbacks": [meter], "run_name": self.purpose})

    def _checked(self, result: Any) -> Any:
        if self.form:
            return self.form.model_validate(result)
        if result.additional_kwargs.get("refusal") or result.response_metadata.get("finish_reason") == "content_filter":
            raise exceptions.ModelRefusalError
        return result

    def _failed(self, error: Exception, meter: "_Meter") -> Answer[Any]:
        cause = next((words for kind, words in _FAILURES.items() if isinstance(error, kind)), type(error).__name__)
        if type(error).__name__ == "LengthFinishReasonError":  # from `openai`, which is slow to import
            cause = CUT_OFF
        status = f" (HTTP {code})" if (code := getattr(error, "status_code", None)) else ""
        return Answer(None, meter.notes | {"errors": [f"{self.purpose} failed: {cause}{status}"]})


Asking = Generator[Call, Answer[Any], T]


class Model:
    """Any LangChain chat model, with an optional limit on calls in flight."""

    def __init__(self, chat: BaseChatModel, concurrency: int | None = None) -> None:
        self.chat = chat
        self.slot = threading.Semaphore(concurrency) if concurrency else nullcontext()
        self._concurrency = concurrency
        self._async_slots: WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Semaphore] = WeakKeyDictionary()
        self._runnables: dict[type[BaseModel] | None, Runnable[Any, Any]] = {None: chat}

    def write(self, purpose: str, messages: Sequence[BaseMessage]) -> Asking[Answer[AIMessage]]:
        return (yield Call(self, purpose, messages, None))

    def fill(self, purpose: str, messages: Sequence[BaseMessage], form: type[Form]) -> Asking[Answer[Form]]:
        return (yield Call(self, purpose, messages, form))

    def async_slot(self) -> AbstractAsyncContextManager[None]:
        if not self._concurrency:
            return nullcontext()
        return self._async_slots.setdefault(asyncio.get_running_loop(), asyncio.Semaphore(self._concurrency))

    def runnable(self, form: type[BaseModel] | None) -> Runnable[Any, Any]:
        if form and form not in self._runnables:
            try:
                self._runnables[form] = self.chat.with_structured_output(form)
            except NotImplementedError:
                self._runnables[form] = _asked_in_words(self.chat, form)
        return self._runnables[form]


def _asked_in_words(chat: BaseChatModel, form: type[BaseModel]) -> Runnable[Any, Any]:
    """Structured output from a model that has no support for it."""
    demand = f"\n\nAnswer with one JSON object of this schema: {json.dumps(form.model_json_schema())}"

    def with_schema(messages: Sequence[BaseMessage]) -> list[BaseMessage]:
        return [SystemMessage(messages[0].text + demand), *messages[1:]]

    return with_schema | chat | PydanticOutputParser(pydantic_object=form)


class _Meter(BaseCallbackHandler):
    """Counts the tokens of one call, even when its answer then fails to parse."""

    run_inline = True

    def __init__(self) -> None:
        self.notes: Turn = {"llm_calls": 1}

    def on_llm_end(self, response: LLMResult, **_: Any) -> None:
        message = getattr(response.generations[0][0], "message", None)
        if usage := getattr(message, "usage_metadata", None):
            self.notes |= {"input_tokens": usage["input_tokens"], "output_tokens": usage["output_tokens"]}
