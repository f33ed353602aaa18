"""Topics have no weights to fit. Their vocabularies are tuned by editing, against the examples in this package."""

from pathlib import Path

from tactful.persona import Persona
from tactful.reading import vocabulary
from tactful.reading.text import Text
from tactful.reading.topics import Topics
from training.corpora import written


def train(corpora: Path) -> None:
    """Print the examples that the vocabularies get wrong."""
    for mistake in mistakes():
        print(mistake)


def mistakes() -> list[str]:
    """The labelled examples that miss their topic, and the unlabelled ones that get any."""
    topics = Topics(Persona(interests=vocabulary.built_in()))
    readings = ((example, set(topics.find(Text(example.text)))) for example in written("topics"))
    return [
        f"{example.text!r}: expected {sorted(example.labels)}, found {sorted(found)}"
        for example, found in readings
        if (example.labels - found if example.labels else found)
    ]
