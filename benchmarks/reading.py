"""Times the local reading: `python -m benchmarks.reading [CORPORA]`. All figures are CPU time on one core."""

import argparse
import subprocess
import sys
from itertools import cycle, islice
from pathlib import Path
from statistics import median, quantiles
from time import process_time

from tactful.errors import TactfulError
from tactful.persona import Persona
from tactful.reading import Reader
from tactful.state.event import Event
from tactful.state.history import HISTORY_LINES, OWN, Line
from training.corpora import KEPT_BACK_EXAMPLES, lines_of, load, written

PERSONA = Persona(name="Mira", aliases=["Мира", "mira_bot"], interests=["technology"], banned_topics=["politics"])
MEMBERS = {name: name for name in ("anna", "boris", "Вера", "Глеб", "dana", "Егор", "fred", "Женя")}
LONG_CHARS = (1_000, 10_000, 100_000)
_REAL_CHAT, _LINES_EACH = ("irc_ubuntu", "llmafia", "ud_taiga_ru"), 600
_LOADS = 5
_GAP_SECONDS = 20
_LOAD_SCRIPT = """
import time
from tactful.persona import Persona
import tactful.reading
start = time.process_time()
tactful.reading.Reader(Persona.model_validate_json({persona!r}))
print(time.process_time() - start)
"""


def load_seconds() -> float:
    """Making the first `Reader` in a new process."""
    command = [sys.executable, "-c", _LOAD_SCRIPT.format(persona=PERSONA.model_dump_json())]
    return median(float(subprocess.check_output(command)) for _ in range(_LOADS))


def chat_seconds(reader: Reader, texts: list[str], private: bool) -> list[float]:
    """Reading each text in turn, as a chat in which the persona has every fifth line."""
    history: list[Line] = []
    spent = []
    for i, (text, author) in enumerate(zip(texts, cycle(["anna"] if private else MEMBERS))):
        event, now = Event(author=author, text=text, private=private), float(i * _GAP_SECONDS)
        start = process_time()
        signals = reader.read(event, history, MEMBERS, now)
        spent.append(process_time() - start)
        person, name = (author, author) if i % 5 else (OWN, PERSONA.name)
        line = Line(id=str(i), person=person, author=name, text=text, at=now, asks=signals["question"])
        history = [*history, line][-HISTORY_LINES:]
    return spent


def messages(corpora: Path | None) -> list[str]:
    if not corpora:
        return [example.text for example in written("acts", KEPT_BACK_EXAMPLES)]
    return [text for name in _REAL_CHAT for text in lines_of(load(corpora, name, "dev"))[:_LINES_EACH]]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.reading", description=__doc__)
    parser.add_argument("corpora", type=Path, nargs="?", help="time real chat from here, not the shorter examples")
    try:
        texts = messages(parser.parse_args().corpora)
    except TactfulError as error:
        raise SystemExit(str(error)) from None
    print(f"load: {load_seconds() * 1000:.0f} ms")
    reader = Reader(PERSONA)
    print(f"{len(texts)} messages of {median(len(text.split()) for text in texts):.0f} words (median)")
    for name, private in (("group, new words", False), ("group", False), ("private", True)):
        spent = chat_seconds(reader, texts, private)
        print(f"{name}: median {median(spent) * 1000:.3f} ms, 95% within {quantiles(spent, n=20)[-1] * 1000:.3f} ms")
    for chars in LONG_CHARS:
        text = "".join(islice(cycle(". ".join(texts)), chars))
        print(f"{chars:,} characters: {median(chat_seconds(reader, [text] * 3, private=False)) * 1000:.1f} ms")


if __name__ == "__main__":
    main()
