"""An operator's reports, in the terminal. Times are the machine's own."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any

from rich.console import Console
from rich.text import Text

from tactful.cli.describe import describe
from tactful.cli.layout import indented
from tactful.cli.terminal import printable

_WAITS = {"morning": "the active hours", "cooldown": "the cooldown", "delay": "its delay", "retry": "the model"}


def show_status(report: Mapping[str, Any]) -> None:
    console = Console(soft_wrap=True)
    console.print(Text(printable(f"{report['database']}: {_count(len(report['chats']), 'chat')}")))
    console.print(Text(f"Today (UTC): {_spent(report['today'])}\nEver: {_spent(report['ever'])}"))
    for chat in report["chats"]:
        facts = "".join(f"\n  {_one_line(fact)}" for fact in _facts(chat))
        console.print(Text.assemble("\n", (_one_line(chat["chat"]), "bold"), facts))


def show_records(records: Sequence[Mapping[str, Any]]) -> None:
    console = Console(soft_wrap=True)
    for record in records:
        about = [_when(record["at"]), record["id"] and f"message {record['id']}", record["author"] and _who(record)]
        console.print(Text(_one_line(", ".join(filter(None, about))), style="bold"))
        console.print(indented(Text("\n").join([describe(record), *map(Text, _sequel(record))])))


def _facts(chat: Mapping[str, Any]) -> Iterator[str]:
    traits = ", ".join(f"{name} {value:.2f}" for name, value in chat["traits"].items())
    yield "private" if chat["private"] else f"group, {_count(chat['people'], 'member')} remembered"
    yield traits
    yield _spent(chat["spent"])
    if chat["unread"] or chat["unsent"]:
        yield f"{chat['unread']} unread, {chat['unsent']} unsent"
    for held in chat["held"]:
        yield f"held: a reply to {_who(held)} waits for {_WAITS[held['for']]}, until {_when(held['until'])}"
    for pause in chat["paused"]:
        yield f"paused: {_who(pause)}, until {_when(pause['until'])}"
    if chat["quiet_until"]:
        yield f"asked to be quiet until {_when(chat['quiet_until'])}"


def _sequel(record: Mapping[str, Any]) -> Iterator[str]:
    if sent := record["sent"]:
        yield f"Handed over for sending: a {sent['kind']} {sent['emoji'] or ''}".rstrip()
    elif record["send_at"]:
        yield f"Due at {_when(record['send_at'])}"
    for dropped in record["dropped"]:
        yield _one_line(f"Dropped the reply to message {dropped['id']}. {dropped['reason']}")


def _spent(spent: Mapping[str, int]) -> str:
    return (
        f"{_count(spent['calls'], 'model call')}, {spent['input_tokens']:,} tokens in, {spent['output_tokens']:,} out"
    )


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _who(entry: Mapping[str, Any]) -> str:
    return str(entry["author"]) if entry["author"] == entry["person"] else f"{entry['author']} ({entry['person']})"


def _when(moment: str) -> str:
    return f"{datetime.fromisoformat(moment).astimezone():%Y-%m-%d %H:%M:%S %Z}"


def _one_line(text: str) -> str:
    """A name with a line break in it must not pass for a line of the report."""
    return printable(text).replace("\n", " ")
