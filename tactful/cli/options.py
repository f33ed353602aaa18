"""The options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from tactful.persona import Persona

PersonaFile = Annotated[
    Path | None,
    typer.Option("--persona", envvar="TACTFUL_PERSONA", metavar="FILE", help="A TOML file; `tactful init` writes one."),
]
ModelName = Annotated[
    str | None,
    typer.Option("--model", envvar="TACTFUL_MODEL", metavar="NAME", help="With none, no text leaves this machine."),
]


def load_persona(file: Path | None) -> "Persona":
    from tactful.persona import Persona

    return Persona.load(file) if file else Persona()
