"""What the commands that run a bot share."""

from collections.abc import Callable, Coroutine
from typing import Annotated, Any

import typer

DatabaseUrl = Annotated[
    str | None,
    typer.Option(
        "--database",
        envvar="TACTFUL_DATABASE",
        metavar="FILE|URL",
        help="A SQLite file or postgresql://…; by default, a file in your data folder.",
    ),
]
CallsPerPerson = Annotated[
    int | None,
    typer.Option(
        envvar="TACTFUL_CALLS_PER_PERSON", min=0, metavar="N", help="Change one person's daily cap on model calls."
    ),
]
CallsInAll = Annotated[
    int | None,
    typer.Option(envvar="TACTFUL_CALLS_IN_ALL", min=0, metavar="N", help="Change the daily cap on all model calls."),
]


def caps(per_person: int | None, in_all: int | None) -> tuple[int, int]:
    """The caps that were given, or else the runner's own."""
    from tactful.runner.allowance import CALLS_IN_ALL, CALLS_PER_PERSON

    return CALLS_PER_PERSON if per_person is None else per_person, CALLS_IN_ALL if in_all is None else in_all


def run_until_stopped(serve: Callable[[], Coroutine[Any, Any, object]]) -> None:
    """Run `serve()`. SIGTERM or Ctrl-C cancels it, so that its `async with` blocks close; a second one ends at once."""
    import asyncio
    import signal
    from contextlib import suppress

    stops = (signal.SIGTERM, signal.SIGINT)

    async def main() -> None:
        loop, serving = asyncio.get_running_loop(), asyncio.create_task(serve())

        def stop(*_: object) -> None:
            for number in stops:
                signal.signal(number, signal.SIG_DFL)
            loop.call_soon_threadsafe(serving.cancel)

        for number in stops:
            signal.signal(number, stop)
        with suppress(asyncio.CancelledError):
            await serving

    handlers = {number: signal.getsignal(number) for number in stops}
    try:
        asyncio.run(main())
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
