"""Synthetic exports of any length in every format, and what reading one costs.

Run `python -m benchmarks.exports [MESSAGES]`. Other benchmarks use `FORMATS[name].write(path, count)`.
"""

import csv
import json
import random
import resource
import sys
import time
import zipfile
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from datetime import UTC, datetime, timedelta
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from tactful.logs import read_log

DEFAULT_MESSAGES = 100_000
# Past the 12th, so that even a short export settles day against month.
START = datetime(2025, 3, 14, 9, tzinfo=UTC)
MEAN_GAP_SECONDS = 90
REPLY_SHARE = 0.2
REACTION_SHARE = 0.05
MEDIA_SHARE = 0.05
EMOJI = "👍"

# Model-written.
NAMES = ("Anna Berg", "Ben", "Борис", "Chloe", "Дарья Лис", "Emil", "Farah", "Гриша", "Hana", "Ivo", "Юля", "Kofi")
OPENINGS = (
    "does anyone know when the north trail opens?",
    "I went up on Sunday and the path was still icy",
    "ok",
    "thanks, that helps!",
    "no, the bus is slower, take the train",
    "packing list:\nboots\nwater\na map",
    "кто-нибудь знает, где взять палатку?",
    "вчера дошли до озера, очень красиво",
    "да",
    "спасибо, разобрался",
    "Mira, what do you think?",
    "haha 😂",
)
ENDINGS = ("", "", "", " We were {} people last time.", " It takes about {} minutes.", " Осталось {} мест.")


class Message(NamedTuple):
    id: int
    member: int
    at: datetime
    text: str
    """Empty for a photo."""
    reply_to: int | None
    liked_by: int | None


def conversation(count: int, seed: int = 0) -> Iterator[Message]:
    """The same group chat for the same seed, whichever format it is written in."""
    chance = random.Random(seed)
    at = START
    for number in range(1, count + 1):
        at += timedelta(seconds=1 + int(chance.expovariate(1 / MEAN_GAP_SECONDS)))
        text = chance.choice(OPENINGS) + chance.choice(ENDINGS).format(chance.randrange(2, 1000))
        yield Message(
            id=number,
            member=chance.randrange(len(NAMES)),
            at=at,
            text="" if chance.random() < MEDIA_SHARE else text,
            reply_to=number - 1 if number > 1 and chance.random() < REPLY_SHARE else None,
            liked_by=chance.randrange(len(NAMES)) if chance.random() < REACTION_SHARE else None,
        )


def write_jsonl(path: Path, count: int) -> None:
    with path.open("w", encoding="utf-8") as file:
        for message in conversation(count):
            shared = {"chat": "Hikers", "at": message.at.isoformat()}
            writer = {"author": NAMES[message.member], "author_id": message.member}
            lines: list[dict[str, Any]] = [
                {"id": message.id, **writer, "text": message.text, "reply_to": message.reply_to}
            ]
            if message.liked_by is not None:
                fan = {"author": NAMES[message.liked_by], "author_id": message.liked_by}
                lines.append({"id": f"{message.id}+1", **fan, "reaction": EMOJI, "reply_to": message.id})
            file.writelines(f"{json.dumps(line | shared, ensure_ascii=False)}\n" for line in lines)


def write_telegram(path: Path, count: int) -> None:
    header = {"name": "Hikers", "type": "private_supergroup", "id": 500}
    _write_document(path, header, map(_telegram_message, conversation(count)))


def write_discord_json(path: Path, count: int) -> None:
    header = {
        "guild": {"id": "1", "name": "Outdoors"},
        "channel": {"id": "2", "type": "GuildTextChat", "name": "Hikers"},
    }
    _write_document(path, header, map(_discord_message, conversation(count)))


def write_discord_csv(path: Path, count: int) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write("AuthorID,Author,Date,Content,Attachments,Reactions\n")
        csv.writer(file, quoting=csv.QUOTE_ALL, lineterminator="\n").writerows(
            (
                message.member,
                NAMES[message.member],
                message.at.isoformat(),
                message.text,
                "" if message.text else "https://example.org/photo.png",
                "" if message.liked_by is None else f"{EMOJI} (1)",
            )
            for message in conversation(count)
        )


def write_whatsapp_android(path: Path, count: int) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(
            f"{message.at:%m/%d/%y, %I:%M\u202f%p} - {NAMES[message.member]}: {message.text or '<Media omitted>'}\n"
            for message in conversation(count)
        )


def write_whatsapp_ios(path: Path, count: int) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive, archive.open("_chat.txt", "w") as file:
        for message in conversation(count):
            mark, text = ("", message.text) if message.text else ("\u200e", "image omitted")
            file.write(f"{mark}[{message.at:%d.%m.%Y, %H:%M:%S}] {NAMES[message.member]}: {mark}{text}\r\n".encode())


class Format(NamedTuple):
    file_name: str
    write: Callable[[Path, int], None]


FORMATS = {
    "jsonl": Format("log.jsonl", write_jsonl),
    "telegram": Format("result.json", write_telegram),
    "whatsapp-android": Format("WhatsApp Chat with Hikers.txt", write_whatsapp_android),
    "whatsapp-ios": Format("WhatsApp Chat - Hikers.zip", write_whatsapp_ios),
    "discord-json": Format("hikers.json", write_discord_json),
    "discord-csv": Format("hikers.csv", write_discord_csv),
}


def _write_document(path: Path, header: dict[str, Any], messages: Iterable[dict[str, Any]]) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.write(json.dumps(header).removesuffix("}") + ', "messages": [')
        for index, message in enumerate(messages):
            file.write(("," if index else "") + "\n" + json.dumps(message, ensure_ascii=False))
        file.write("\n]}\n")


def _telegram_user(member: int) -> dict[str, Any]:
    return {"from": NAMES[member], "from_id": f"user{member}"}


def _telegram_message(message: Message) -> dict[str, Any]:
    record = {
        "id": message.id,
        "type": "message",
        "date": f"{message.at:%Y-%m-%dT%H:%M:%S}",
        "date_unixtime": str(int(message.at.timestamp())),
        **_telegram_user(message.member),
        "text": message.text,
        "text_entities": [{"type": "plain", "text": message.text}] if message.text else [],
    }
    if message.reply_to:
        record["reply_to_message_id"] = message.reply_to
    if message.liked_by is not None:
        recent = [_telegram_user(message.liked_by)]
        record["reactions"] = [{"type": "emoji", "count": 1, "emoji": EMOJI, "recent": recent}]
    return record


def _discord_user(member: int) -> dict[str, Any]:
    return {
        "id": str(member),
        "name": f"hiker{member}",
        "discriminator": "0000",
        "nickname": NAMES[member],
        "color": None,
        "isBot": False,
        "roles": [{"id": "7", "name": "Member", "color": None, "position": 1}],
        "avatarUrl": f"https://example.org/avatars/{member}.png",
    }


def _discord_message(message: Message) -> dict[str, Any]:
    fans = [] if message.liked_by is None else [_discord_user(message.liked_by)]
    return {
        "id": str(message.id),
        "type": "Reply" if message.reply_to else "Default",
        "timestamp": message.at.isoformat(),
        "timestampEdited": None,
        "callEndedTimestamp": None,
        "isPinned": False,
        "content": message.text,
        "author": _discord_user(message.member),
        "attachments": [],
        "embeds": [],
        "stickers": [],
        "reactions": [{"emoji": {"id": "", "name": EMOJI}, "count": 1, "users": fans}] if fans else [],
        "mentions": [],
        "reference": {"messageId": str(message.reply_to)} if message.reply_to else None,
    }


def _measure(path: Path) -> tuple[int, float, float]:
    """The events, the CPU seconds to read them, and the process's peak megabytes."""
    started = time.process_time()
    events = read_log(path)
    seconds = time.process_time() - started
    unit = 1 if sys.platform == "darwin" else 1024
    return len(events), seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def main(count: int) -> None:
    print("| format | file, MB | events | CPU seconds | peak MB |\n| --- | --- | --- | --- | --- |")
    with TemporaryDirectory() as folder:
        for name, (file_name, write) in FORMATS.items():
            path = Path(folder, file_name)
            write(path, count)
            # A fresh process for each, so that one format's peak does not hide another's.
            with ProcessPoolExecutor(1, get_context("spawn")) as pool:
                events, seconds, peak = pool.submit(_measure, path).result()
            print(f"| {name} | {path.stat().st_size / 1e6:.0f} | {events:,} | {seconds:.1f} | {peak:.0f} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else DEFAULT_MESSAGES)
