"""`tactful init`."""

import json
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Annotated

import typer

from tactful.errors import TactfulError


def init(
    file: Annotated[Path, typer.Argument(metavar="[FILE]", help="Where to write it.")] = Path("persona.toml"),
    name: Annotated[str, typer.Option(help="What people call it.")] = "Mira",
    role: Annotated[str, typer.Option(help="member, assistant, companion or coach.")] = "member",
) -> None:
    """Write a commented persona file."""
    from tactful.persona import Persona

    persona = Persona.of({"name": name, "role": role})
    values = {key: json.dumps(value, ensure_ascii=False) for key, value in persona.model_dump().items()}
    template = Template((files("tactful.cli") / "persona.toml").read_text(encoding="utf-8"))
    try:
        with file.open("x", encoding="utf-8") as out:
            out.write(template.substitute(values))
    except OSError as error:
        raise TactfulError(f"{file}: {error.strerror}; nothing was written") from None
    typer.echo(f"Wrote {file}. Try it: tactful chat --persona {file}")
