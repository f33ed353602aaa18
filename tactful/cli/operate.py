"""`tactful status`, `why`, `forget` and `unpause`. They work while the bot is running."""

import json
import time
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from tactful.cli.options import PersonaFile, load_persona
from tactful.cli.serving import DatabaseUrl
from tactful.cli.terminal import printable
from tactful.errors import TactfulError

if TYPE_CHECKING:
    from tactful.runner.store import Store

T = TypeVar("T")

ChatName = Annotated[str | None, typer.Option("--chat", metavar="CHAT", help="A chat, as `tactful status` names it.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
_PERSON_HELP = "A name, or an id such as '#17'."


def status(
    chat: ChatName = None, database: DatabaseUrl = None, persona_file: PersonaFile = None, as_json: AsJson = False
) -> None:
    """Show the chats, what is held and until when, pauses, traits, model calls and tokens."""
    from tactful.cli.operate_view import show_status
    from tactful.runner import operating

    persona = load_persona(persona_file)
    report = _ask(database, chat, lambda store: operating.status(store, persona, time.time(), chat))
    if as_json:
        print(json.dumps(report))
    else:
        show_status(report)


def why(
    chat: ChatName = None,
    limit: Annotated[int, typer.Option("--limit", "-n", min=1, help="How many decisions.")] = 20,
    database: DatabaseUrl = None,
    as_json: AsJson = False,
) -> None:
    """Show a chat's recent decisions, with their factors."""
    from tactful.cli.operate_view import show_records
    from tactful.runner import operating

    records = _ask(database, chat, lambda store: operating.why(store, chat, limit))
    if as_json:
        print(*map(json.dumps, records), sep="\n")
    else:
        show_records(records)


def forget(
    chat: ChatName = None,
    person: Annotated[str | None, typer.Option("--person", metavar="PERSON", help=_PERSON_HELP)] = None,
    database: DatabaseUrl = None,
) -> None:
    """Erase a chat, or a person from one chat or from all, for good."""
    from tactful.runner import operating

    if person is not None:
        chats = _ask(database, chat, lambda store: operating.forget_person(store, person, chat))
        print(printable(f"Erased {person} from: {', '.join(chats)}"))
    elif chat is not None:
        _ask(database, chat, lambda store: operating.forget_chat(store, chat))
        print(printable(f"Erased the chat {chat}"))
    else:
        raise TactfulError("say what to erase: --chat, --person, or both for one person in one chat")


def unpause(
    person: Annotated[str, typer.Argument(metavar="PERSON", help=_PERSON_HELP)],
    chat: ChatName = None,
    database: DatabaseUrl = None,
) -> None:
    """Lift the pause that a hard exit put on a person."""
    from tactful.runner import operating

    chats = _ask(database, chat, lambda store: operating.unpause(store, person, time.time(), chat))
    print(printable(f"Lifted the pause on {person} in: {', '.join(chats)}" if chats else f"{person} is not paused"))


def _ask(database: str | None, chat: str | None, question: "Callable[[Store], Awaitable[T]]") -> T:
    import asyncio
    from contextlib import aclosing

    from tactful.cli.chat import TERMINAL
    from tactful.runner.opening import BOT, data_file, open_store

    # With no database named, the terminal's own is meant when its chat is, or when no bot has run here.
    terminal = chat == TERMINAL or not data_file(BOT).exists()
    default = data_file(TERMINAL) if terminal and data_file(TERMINAL).exists() else None

    async def ask() -> T:
        async with aclosing(await open_store(database or default, create=False)) as store:
            return await question(store)

    return asyncio.run(ask())


COMMANDS = (status, why, forget, unpause)
