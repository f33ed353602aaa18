"""The report's file: checked before the work, and replaced only by a finished page."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from tactful.errors import TactfulError


def check_destination(path: Path, inputs: dict[str, Path | None]) -> None:
    """Refuse a path that cannot be written, or that is one of the named `inputs`."""
    with _drafted(path) as (draft, target):
        if fault := _fault(target, inputs):
            raise TactfulError(f"--report: {path} {fault}")
        draft.touch()


def save(path: Path, pieces: Iterable[str]) -> None:
    with _drafted(path) as (draft, target):
        with draft.open("w", encoding="utf-8", errors="replace") as file:
            file.writelines(pieces)
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)


def _fault(target: Path, inputs: dict[str, Path | None]) -> str | None:
    if not target.exists():
        return None
    if not target.is_file():
        return "is not a file; name one, such as report.html"
    for name, source in inputs.items():
        if source and source.exists() and _is_part_of(target, source):
            return f"would overwrite the {name}; name another file, such as report.html"
    return None if os.access(target, os.W_OK) else "is read-only"


def _is_part_of(target: Path, source: Path) -> bool:
    if source.is_dir():
        return target.is_relative_to(source.resolve()) and target.suffix != ".html"
    return target.samefile(source)


@contextmanager
def _drafted(path: Path) -> Iterator[tuple[Path, Path]]:
    """A spare name that is cleared afterwards, beside the file that `path` leads to."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".{uuid4().hex}.part"
    try:
        yield draft, target
    except OSError as error:
        raise TactfulError(f"--report: cannot write {path}: {error.strerror}") from None
    finally:
        with suppress(OSError):
            draft.unlink()
