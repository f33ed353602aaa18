"""Getting at a log's text, whether the path is the file, a zip or folder that holds it, or a pipe."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePosixPath
from tempfile import TemporaryFile
from typing import IO, TextIO

from tactful.errors import TactfulError
from tactful.logs import limits, whatsapp

_USUAL_NAMES = ("_chat.txt", "result.json")
_SUFFIXES = (".txt", ".json", ".jsonl", ".csv")
_ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
_ENCRYPTED = 0x1
_MOST_LISTED = 5


@contextmanager
def opened(path: Path) -> Iterator[tuple[TextIO, str]]:
    """The log as seekable text, and the name that it was saved under."""
    try:
        with ExitStack() as stack:
            file, name = _bytes(path, stack)
            yield stack.enter_context(io.TextIOWrapper(file, encoding="utf-8-sig")), name
    except OSError as error:
        raise TactfulError(error.strerror or str(error)) from None
    except UnicodeDecodeError:
        raise TactfulError("not UTF-8 text; save it as UTF-8") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError):
        raise TactfulError("the zip is damaged or cut short; export it again") from None


def _bytes(path: Path, stack: ExitStack) -> tuple[IO[bytes], str]:
    name = path.name if path.is_dir() else path.stem
    if path.is_dir():
        path /= _choose([inner.name for inner in path.iterdir()], "folder")
    file: IO[bytes] = stack.enter_context(path.open("rb"))
    if not file.seekable():
        file = stack.enter_context(_copied(file))
    file.seek(0)
    if file.read(4) in _ZIP_SIGNATURES:
        archive = stack.enter_context(zipfile.ZipFile(file))
        member = _member(archive)
        file, path = stack.enter_context(archive.open(member)), Path(member.filename)
    else:
        limits.check_size(file.seek(0, io.SEEK_END), limits.MAX_FILE_BYTES, "the file")
    return file, name if path.name in _USUAL_NAMES else path.stem


@contextmanager
def _copied(pipe: IO[bytes]) -> Iterator[IO[bytes]]:
    with TemporaryFile() as file:
        while chunk := pipe.read(limits.MEGABYTE):
            file.write(chunk)
            limits.check_size(file.tell(), limits.MAX_FILE_BYTES, "the input")
        yield file


def _member(archive: zipfile.ZipFile) -> zipfile.ZipInfo:
    """The chat in a zip. Media beside it is never unpacked, and `zipfile` reads no further than the declared size."""
    if "[Content_Types].xml" in archive.namelist() or "mimetype" in archive.namelist():
        raise TactfulError("this is a spreadsheet or document; save it as CSV UTF-8 or plain text")
    member = archive.getinfo(_choose(archive.namelist(), "zip"))
    what = f"{member.filename!r}, unzipped,"
    limits.check_size(member.file_size, limits.MAX_UNZIPPED_BYTES, what)
    if member.file_size > max(limits.MAX_RECORD_CHARS, member.compress_size * limits.MAX_COMPRESSION):
        raise TactfulError(f"{what} is over the limit of {limits.MAX_COMPRESSION} times its zipped size")
    if member.flag_bits & _ENCRYPTED:
        raise TactfulError("the zip has a password; unzip it first")
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise TactfulError("the zip uses an unusual compression; unzip it first")
    return member


def _choose(names: list[str], holder: str) -> str:
    """The chat among the files that came with it, some of which may be documents that members sent."""
    files = {name: PurePosixPath(name) for name in sorted(names)}
    texts = [name for name, file in files.items() if file.suffix.lower() in _SUFFIXES and file.name[0] != "."]
    usual = [name for name in texts if files[name].name in _USUAL_NAMES or whatsapp.TITLE.fullmatch(files[name].stem)]
    match usual or texts:
        case [name]:
            return name
        case []:
            raise TactfulError(f"the {holder} has no {', '.join(_SUFFIXES[:-1])} or {_SUFFIXES[-1]} file in it")
        case several:
            listed = ", ".join(map(repr, several[:_MOST_LISTED]))
            raise TactfulError(f"the {holder} has several files that could be the chat ({listed}); give one by itself")
