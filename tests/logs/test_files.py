import io
import json
import os
import random
import zipfile
from pathlib import Path

import pytest

from benchmarks.exports import FORMATS, NAMES, conversation
from tactful.errors import TactfulError
from tactful.logs import events, limits, read_log
from tactful.state.event import MAX_TEXT_CHARS

SAMPLES = sorted(path.name for path in (Path(__file__).parent / "samples").iterdir() if path.suffix != ".md")
CHAT = "14/03/2026, 09:00 - Ann: hi\n"
RESAVED = {
    "byte-order mark": lambda text: f"\ufeff{text}",
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "blank lines": lambda text: f"\n\n{text}\n\n",
    "no last newline": str.rstrip,
}


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


@pytest.mark.parametrize("change", RESAVED)
@pytest.mark.parametrize("name", SAMPLES)
def test_a_file_saved_again_reads_the_same(read, sample_text, name, change):
    assert read(RESAVED[change](sample_text(name))) == read(sample_text(name))


@pytest.mark.parametrize("name", ["telegram_group.json", "discord.json"])
def test_json_on_one_line_with_sorted_keys_reads_the_same(read, sample_text, name):
    assert read(json.dumps(json.loads(sample_text(name)), sort_keys=True)) == read(sample_text(name))


@pytest.mark.parametrize("name", FORMATS)
def test_one_conversation_reads_the_same_in_every_format(tmp_path, name):
    path = tmp_path / FORMATS[name].file_name
    FORMATS[name].write(path, 200)
    read = [(event.author, event.text, f"{event.at:%F %R}") for event in read_log(path) if not event.reaction]
    assert read == [(NAMES[sent.member], sent.text, f"{sent.at:%F %R}") for sent in conversation(200)]


def test_a_message_that_quotes_another_format_does_not_change_the_files(read):
    assert read(f"{CHAT}Author,Date,Content")[0].text == "hi\nAuthor,Date,Content"
    assert read(f'Author,Date,Content\nbob,2026-03-14 09:00,"look:\n{CHAT}"')[0].author == "bob"


def test_a_number_too_big_to_work_with_is_refused(refusal):
    assert "overflow" in refusal('{"messages": [{"reactions": [{"count": 1e999999999}]}]}')


def test_the_chat_is_found_among_a_zips_other_files(read):
    files = {"notes.txt": "milk", "__MACOSX/._chat.txt": "\0", "1.jpg": b"\xff", "_chat.txt": CHAT}
    assert [(event.chat, event.text) for event in read(zipped(files), "WhatsApp Chat - Hikers.zip")] == [
        ("Hikers", "hi")
    ]


def test_an_exports_folder_serves_as_well_as_its_file(tmp_path, samples, sample_text):
    (tmp_path / "result.json").write_text(sample_text("telegram_group.json"), encoding="utf-8")
    assert list(read_log(tmp_path)) == list(read_log(samples / "telegram_group.json"))


@pytest.mark.skipif(os.name != "posix", reason="needs /dev/fd")
def test_so_does_a_pipe():
    reader, writer = os.pipe()
    with os.fdopen(reader, "rb"):
        os.write(writer, CHAT.encode())
        os.close(writer)
        assert read_log(Path(f"/dev/fd/{reader}"))[0].text == "hi"


REFUSED = {
    "no messages": b" \n",
    "save it as UTF-8": CHAT.encode("utf-16"),
    "not UTF-8": CHAT.encode("utf-16-le"),
    "export the chat again as JSON": b"<!DOCTYPE html>",
    "it starts with 'Dear diary'": b"Dear diary\n",
    "no 'messages' or 'chats'": b'{\n "a": 1\n}',
    "the zip has no .txt": zipped({"1.jpg": "x"}),
    "several files that could be the chat ('a.txt', 'b.txt')": zipped({"a.txt": CHAT, "b.txt": CHAT}),
    "the zip is damaged": zipped({"_chat.txt": CHAT})[:-30],
    "save it as CSV": zipped({"[Content_Types].xml": ""}),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_what_is_not_a_log_is_refused_with_the_cause(refusal, cause):
    assert cause in refusal(REFUSED[cause])


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(TactfulError, match=r"nothing\.json: No such file"):
        read_log(tmp_path / "nothing.json")


def test_the_limits_on_size(refusal, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", limits.MEGABYTE)
    monkeypatch.setattr(limits, "MAX_UNZIPPED_BYTES", limits.MEGABYTE)
    assert "the file is over the limit of 1 MB" in refusal(CHAT * 50_000)
    assert "'_chat.txt', unzipped, is over the limit of 1 MB" in refusal(zipped({"_chat.txt": CHAT * 50_000}))


def test_a_zip_bomb_is_not_unpacked(refusal):
    assert "times its zipped size" in refusal(zipped({"_chat.txt": "\n" * (limits.MAX_RECORD_CHARS + 1)}))


def test_the_limit_on_events(refusal, read, monkeypatch):
    monkeypatch.setattr(events, "MAX_EVENTS", 3)
    assert len(read(CHAT * 3)) == 3
    assert "over the limit of 3 messages" in refusal(CHAT * 4)


@pytest.mark.parametrize("depth", [limits.MAX_NESTING + 1, 200_000])
@pytest.mark.parametrize("frame", ['{"author": "ann", "text": "hi", "x": %s}', '{"messages": [{"x": %s}]}'])
def test_the_limit_on_nesting(refusal, frame, depth):
    assert "nested more than 100 levels" in refusal(frame % ("[" * depth + "]" * depth))


@pytest.mark.parametrize(
    "frame",
    [
        '{"author": "ann", "text": "%s"}',
        '{"messages": [{"from": "ann", "date_unixtime": 1773489900, "text": "%s"}]}',
        "14/03/2026, 09:00 - Ann: %s",
        "Author,Date,Content\nann,2026-03-14 09:00,%s",
    ],
)
def test_the_limits_on_a_messages_length(read, refusal, frame):
    assert len(read(frame % ("a" * MAX_TEXT_CHARS))[0].text) == MAX_TEXT_CHARS
    assert "limit of 1,000,000 characters" in refusal(frame % ("a" * (MAX_TEXT_CHARS + 1)))
    assert "limit of 16,000,000 characters" in refusal(frame % ("a" * (limits.MAX_RECORD_CHARS + 1_000_000)))


@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_file_is_read_or_refused_on_one_line(read, sample_text, name):
    chance, text = random.Random(name), sample_text(name)
    for _ in range(60):
        at = chance.randrange(len(text))
        try:
            found = read(text[:at] + chance.choice(["", '"', "\n", "9", ":", "[", "\x1b", "null"]) + text[at + 1 :])
        except TactfulError as error:
            assert str(error).isprintable()
        else:
            assert all(event.id and event.at.tzinfo for event in found)
