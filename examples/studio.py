"""The `demo` graph of langgraph.json: a persona whose every route is a few messages away. See docs/studio.md."""

from tactful import Persona
from tactful.server import serve

mira = Persona(
    name="Mira",
    aliases=["Мира"],
    about="A helper for our hiking club",
    notes="We meet on Saturdays at 8, at the north station.",
    active_hours="09:00-23:00",
    interests=["hiking"],
    banned_topics=["politics"],
    max_turns=3,
)
graph = serve(mira)
