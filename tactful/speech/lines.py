"""The fixed lines, and the other words of each language that speech needs."""

import tomllib
from importlib.resources import files
from typing import Any

from tactful.persona import Persona

FALLBACK_LANGUAGE = "en"
LANGUAGES: dict[str, dict[str, Any]] = {
    file.name.removesuffix(".toml"): tomllib.loads(file.read_text(encoding="utf-8"))
    for file in (files("tactful.speech") / "languages").iterdir()
}


def fixed_line(persona: Persona, reason: str, language: str) -> str:
    """The persona's own line for `reason` in the person's language, or else the built-in one."""
    spoken = next(
        code for code in (language, persona.language, FALLBACK_LANGUAGE) if code in LANGUAGES or code in persona.lines
    )
    own: str | None = getattr(persona.lines.get(spoken), reason, None)
    if reason == "crisis":
        own = own or persona.crisis_message
    built_in: str = LANGUAGES.get(spoken, LANGUAGES[FALLBACK_LANGUAGE])["lines"][reason]
    return own or built_in
