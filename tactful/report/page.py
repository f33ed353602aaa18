"""The report: one page that holds its own style, script and data, and may load nothing."""

from base64 import b64encode
from collections.abc import Iterator
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined

from tactful.report import cost, wording
from tactful.report.summary import Summary
from tactful.report.transcript import Transcript

STYLES = ("page.css", "summary.css", "chat.css", "inspector.css")
SCRIPTS = ("elements.js", "wording.js", "transcript.js", "scroller.js", "chat.js", "inspector.js", "controls.js")
"""Joined in this order into one module, so each may use what those before it declare."""


def render_page(summary: Summary, transcript: Transcript) -> Iterator[str]:
    """The page in pieces, since a long chat's is large."""
    templates = Environment(
        loader=PackageLoader("tactful.report", "assets"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    script = _joined(SCRIPTS)
    return templates.get_template("page.html").generate(
        summary=summary,
        persona=summary.persona,
        say=wording,
        estimate=cost,
        style=_joined(STYLES),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        transcript=transcript.pieces(),
    )


def _joined(names: tuple[str, ...]) -> str:
    return "\n".join(files("tactful.report").joinpath("assets", name).read_text(encoding="utf-8") for name in names)
