"""The word lists of each language: `languages/<code>/<part>.toml`."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

LANGUAGES = Path(__file__).parent / "languages"


@cache
def by_language(part: str) -> dict[str, dict[str, Any]]:
    """The file `<part>.toml` of every language that has one, by language code."""
    files = sorted(LANGUAGES.glob(f"*/{part}.toml"))
    return {file.parent.name: tomllib.loads(file.read_text(encoding="utf-8")) for file in files}


def merged(part: str, key: str) -> list[Any]:
    """One list of `<part>.toml`, joined over all languages, because people mix them."""
    return [entry for lists in by_language(part).values() for entry in lists.get(key, [])]
