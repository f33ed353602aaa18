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
