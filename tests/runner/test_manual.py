import inspect
import re
from dataclasses import fields
from pathlib import Path
from types import SimpleNamespace

from tactful import Outgoing, Runner
from tests.runner.world import QUESTION, until
from tests.support.model import REPLY, ScriptedModel

PAGE = (Path(__file__).parents[2] / "docs" / "runner.md").read_text(encoding="utf-8")


class Platform:
    def __init__(self):
        self.posts = []

    async def messages(self):
        yield SimpleNamespace(id=7, chat="club", by="ivan", text=QUESTION)
        await until(lambda: self.posts)

    async def post(self, chat, text, reply_to):
        self.posts.append((chat, text, reply_to))


async def test_the_example_answers():
    [example] = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
    names, platform = {}, Platform()
    exec(example, names)
    await names["serve"](platform, ScriptedModel())
    assert platform.posts == [("club", REPLY, "7")]


def test_every_argument_and_field_is_in_the_reference():
    names = [*inspect.signature(Runner).parameters, *(field.name for field in fields(Outgoing))]
    assert [name for name in names if f"`{name}`" not in PAGE] == []
