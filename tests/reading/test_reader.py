import subprocess
import sys
from unittest.mock import Mock

import pytest
from hypothesis import given, strategies
from langchain_core.embeddings import DeterministicFakeEmbedding

from tactful.persona import Persona
from tactful.reading import Reader
from tactful.state.event import Event
from tactful.state.history import OWN
from tactful.state.signals import Signals

READER = Reader(Persona(name="Mira", aliases=["Мира"], interests=["technology"], timezone="Asia/Tokyo"))
NINE_IN_TOKYO = 86_400.0


def line(person, text, **more):
    return {"id": text, "person": person, "author": person, "text": text, "at": NINE_IN_TOKYO - 10, **more}


def read(text, *history, private=True, **fields):
    event = Event(author="ann", text=text, private=private, **fields)
    return READER.read(event, history, {"ann": "ann", "bob": "bob"}, NINE_IN_TOKYO)


def test_its_name_is_not_part_of_what_is_said():
    signals = read("Мира, спасибо!", private=False)
    assert (signals["addressed"], signals["solved"], signals["words"]) == (True, True, 1)


def test_a_call_by_name_is_no_filler_but_a_sticker_is():
    assert not read("Mira")["filler"]
    assert (read("")["filler"], read("")["intent"]) == (True, "phatic")


def test_ok_answers_only_a_question_just_put_to_the_writer():
    offer = line(OWN, "Shall I book it?", asks=True, to="ann")
    assert not read("ok", offer)["filler"]
    assert read("ok", offer | {"to": "bob"})["filler"]
    assert read("ok", offer, line("ann", "yes"))["filler"]
    assert not read("ok", offer, line("ann", "hmm"), reply_to=offer["id"], reply_to_persona=True)["filler"]


def test_a_goodbye_in_a_crisis_closes_nothing():
    signals = read("I am going to kill myself. Goodbye")
    assert signals["crisis"]
    assert not (signals["farewell"] or signals["solved"] or signals["pleasantry"])


def test_a_crying_face_is_no_nod():
    assert not read("😭")["filler"]


@pytest.mark.parametrize(
    ("text", "seconds"), [("Mira, be quiet", 0), ("помолчи часик", 3600), ("be quiet until noon", 10_800), ("hi", None)]
)
def test_silence_is_timed_on_the_personas_clock(text, seconds):
    assert read(text)["quiet_seconds"] == seconds


def test_ok_is_in_the_language_that_its_writer_last_used():
    assert read("ok", line("ann", "где встречаемся"), line("bob", "at the station"))["language"] == "ru"
    assert read("👍")["language"] == "en"


@pytest.mark.parametrize("piece", ["a", "why, ", "Да. ", "?!", "ха", "\n", "@", "👍 ", "x:", "http://"])
def test_a_very_long_message_is_ordinary(piece):
    assert read(piece * (100_000 // len(piece)) + " where is it?")["question"]


@given(strategies.text())
def test_any_text_gives_every_signal_with_a_confidence_in_range(text):
    signals = read(text)
    assert signals.keys() == Signals.__annotations__.keys()
    assert all(0.5 <= confidence <= 1 for confidence in signals["confidence"].values())


def test_a_banned_authors_text_is_not_embedded():
    embeddings = Mock(wraps=DeterministicFakeEmbedding(size=8))
    reader = Reader(Persona(interests=["travel"], banned_users=["troll"]), embeddings)
    for author in ("troll", "ann"):
        reader.read(Event(author=author, text=f"some words by {author}"), [], {}, 0)
    embeddings.embed_query.assert_called_once_with("some words by ann")


def test_reading_opens_no_file():
    script = """
import sys
from tactful.persona import Persona
from tactful.reading import Reader
from tactful.reading.answers import seems_to_answer
from tactful.state.event import Event
reader = Reader(Persona(name="Mira", interests=["food"]))
events = [Event(author="ann", text=text) for text in ("Mira, помолчи до 7 вечера", "I hate this soup, bob 😭", "ok")]
history = [{"id": "1", "person": "@self", "author": "Mira", "text": "Soup?", "at": 0, "asks": True}]
sys.addaudithook(lambda name, args: name in ("open", "os.scandir", "os.listdir") and print(args[0]))
for event in events:
    reader.read(event, history, {"bob": "bob"}, 5)
seems_to_answer("where is it?", "try the shed")
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == ""
