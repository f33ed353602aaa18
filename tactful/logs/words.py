"""The words that apps and spreadsheets put into an export, in every language that has a file."""

import tomllib
from importlib.resources import files

_LANGUAGES = [
    tomllib.loads(file.read_text(encoding="utf-8"))
    for file in sorted((files("tactful.logs") / "languages").iterdir(), key=lambda file: file.name)
    if file.name.endswith(".toml")
]


def by_language(section: str, key: str) -> list[list[str]]:
    return [language[section][key] for language in _LANGUAGES]


def words(section: str, key: str) -> list[str]:
    return [word for listed in by_language(section, key) for word in listed]


def any_of(section: str, key: str) -> str:
    """A regular expression that matches any of the listed ones, in any case."""
    return f"(?i:{'|'.join(words(section, key))})"
