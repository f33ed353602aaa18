"""A chat model that answers from a script, and remembers what it was asked."""

import json
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from pydantic import Field

REPLY = "Here is my answer."
CALM_SCAN = {"intent": "casual", "valence": 0, "state": "none", "exit_signal": {"should_exit": False}}


def purpose_of(instructions: str) -> str:
    """Which prompt this is: scan, debate, offer (an unprompted reply) or reply."""
    marks = {"volitional_pattern": "scan", "(winner)": "debate", "can_help": "offer"}
    return next((purpose for mark, purpose in marks.items() if mark in instructions), "reply")


def usual_answer(purpose: str) -> str:
    forms = {"scan": CALM_SCAN, "debate": {"winner": "analyst"}, "offer": {"can_help": True, "text": REPLY}}
    return json.dumps(forms[purpose]) if purpose in forms else REPLY


class ScriptedModel(BaseChatModel):
    """`script` maps a purpose to its answer (text, a dict or an exception), or to a list whose last answer repeats."""

    script: dict[str, Any] = Field(default_factory=dict)
    calls: list[tuple[str, list[BaseMessage]]] = Field(default_factory=list)

    @property
    def _llm_type(self) -> str:
        return "scripted"

    @property
    def purposes(self) -> list[str]:
        return [purpose for purpose, _ in self.calls]

    def prompts(self, purpose: str) -> list[str]:
        return ["\n".join(message.text for message in messages) for asked, messages in self.calls if asked == purpose]

    def _generate(self, messages: list[BaseMessage], *_: Any, **__: Any) -> ChatResult:
        purpose = purpose_of(messages[0].text)
        answer = self.script.get(purpose, usual_answer(purpose))
        if isinstance(answer, list):
            answer = answer[min(self.purposes.count(purpose), len(answer) - 1)]
        self.calls.append((purpose, messages))
        if isinstance(answer, Exception):
            raise answer
        text = answer if isinstance(answer, str) else json.dumps(answer)
        message = AIMessage(text, usage_metadata={"input_tokens": 100, "output_tokens": 10, "total_tokens": 110})
        return ChatResult(generations=[ChatGeneration(message=message)])
