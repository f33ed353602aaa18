"""A model that takes as long as the test likes."""

import asyncio

from pydantic import Field

from tests.support.model import ScriptedModel


class SlowModel(ScriptedModel):
    """A prompt with the word "slowly" in it is not answered until `go` is set."""

    model_config = ScriptedModel.model_config | {"arbitrary_types_allowed": True}

    asked: asyncio.Event = Field(default_factory=asyncio.Event)
    go: asyncio.Event = Field(default_factory=asyncio.Event)

    async def _agenerate(self, messages, *_, **__):
        if "slowly" in messages[-1].text:
            self.asked.set()
            await self.go.wait()
        return self._generate(messages)


SLOW_QUESTION = "@Mira how do I slowly reset the router?"
