"""A log that is one JSON document: finding its chats, and whose export each is."""

import pickle
from collections.abc import Iterator
from itertools import chain
from typing import Any, TextIO

import ijson

from tactful.errors import TactfulError
from tactful.logs import discord, jsonl, telegram
from tactful.logs.entry import Entry, bare_key
from tactful.logs.jsonstream import JsonStream

_CHAT_LISTS = ("chats", "left_chats")
_EVENT_KEYS = ("author", "text", "reaction")


def is_export(text: TextIO) -> bool:
    """Whether the first object holds messages, or is one. Broken JSON counts as an export if it spans lines."""
    try:
        stream = JsonStream(text)
        for key in stream.members():
            if bare_key(key) in _EVENT_KEYS:
                return False
            if key == "messages" or key in _CHAT_LISTS:
                return True
            stream.value()
    except (ijson.JSONError, ValueError):
        pass
    text.seek(0)
    return text.readline(80).strip() == "{"


def read(text: TextIO) -> Iterator[Entry]:
    place = ""
    try:
        stream = JsonStream(text)
        for entry in _chat({}, _messages(stream), telegram.Account()) if stream.at_array else _export(stream):
            place = f" after {entry.place}"
            yield entry
        stream.finish()
    except ijson.JSONError as error:
        raise TactfulError(f"not valid JSON{place}: {_cause(error)}") from None


def _cause(error: Exception) -> str:
    """The parser's complaint and the text around it, on one line."""
    report = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else str(error)
    cause, *around = report.splitlines()
    if "premature EOF" in cause:
        return "the file is cut short; export it again"
    excerpt = " ".join("".join(around[:1]).split())
    return f"{cause.rstrip('.')}, near {excerpt!r}" if excerpt else cause


def _export(stream: JsonStream, account: telegram.Account | None = None) -> Iterator[Entry]:
    """An object with `messages`, or a whole Telegram account with lists of such objects."""
    outermost = account is None
    account = account or telegram.Account()
    header: dict[str, Any] = {}
    waiting: list[bytes] = []
    found = False
    for key in stream.members():
        found = found or key == "messages" or key in _CHAT_LISTS
        if key == "messages" and ("channel" in header or {"name", "type", "id"} <= header.keys()):
            yield from _chat(header, _messages(stream), account)
        elif key == "messages":
            # A tool that sorts keys leaves the chat's name and kind until after its messages, which wait packed.
            waiting += map(pickle.dumps, _messages(stream))
        elif key in _CHAT_LISTS and outermost:
            yield from _chat_list(stream, account)
        elif key == "personal_information":
            account.set_owner(stream.value())
        else:
            header[key] = stream.value()
    if outermost and not found:
        raise TactfulError("this JSON has no 'messages' or 'chats', so it is not a Telegram or Discord export")
    yield from _chat(header, map(pickle.loads, waiting), account)


def _chat_list(stream: JsonStream, account: telegram.Account) -> Iterator[Entry]:
    for key in stream.members():
        if key == "list":
            for _ in stream.items():
                yield from _export(stream, account)
        else:
            stream.value()


def _messages(stream: JsonStream) -> Iterator[tuple[int, Any]]:
    return ((number, stream.value()) for number in stream.items())


def _chat(header: dict[str, Any], messages: Iterator[tuple[int, Any]], account: telegram.Account) -> Iterator[Entry]:
    """The first message shows whose format it is."""
    first = next(messages, None)
    if first is None:
        return iter(())
    record = first[1] if isinstance(first[1], dict) else {}
    messages = chain([first], messages)
    if isinstance(record.get("author"), dict):
        return discord.read(header, messages)
    if "author" in map(bare_key, record) and record.keys().isdisjoint(("from", "from_id", "date_unixtime")):
        return jsonl.read_records(messages, "message")
    return account.read_chat(header, messages)
