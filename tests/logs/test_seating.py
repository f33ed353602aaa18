import pytest

from tactful.errors import TactfulError
from tactful.logs import read_log, seat
from tactful.persona import Persona
from tactful.state.event import Event

MIRA = Persona(name="Mira", aliases=["Мира"], role="coach")


def said(*people):
    return [Event(id=str(n), author=name, author_id=id_, text="hi") for n, (name, id_) in enumerate(people)]


def own(events, persona):
    return [event.is_by(persona) for event in events]


@pytest.mark.parametrize("name", ["Anna Berg", "anna", "@anna_b", "311111111111111111"])
def test_the_persona_takes_a_members_names_lines_and_replies(samples, name):
    events, persona = seat(read_log(samples / "discord.json"), MIRA, name)
    assert (persona.name, persona.role) == ("Anna Berg", "coach")
    assert persona.names == {"anna berg", "anna", "anna_b", "mira", "мира"}
    assert [event.id for event in events if event.is_by(persona)] == ["902", "905"]
    assert [event.id for event in events if event.reply_to_persona] == ["902+1", "902+2", "903"]


def test_a_seated_bots_lines_are_not_another_bots(samples):
    events, persona = seat(read_log(samples / "discord.json"), MIRA, "trailbot")
    assert [event.bot for event in events if event.is_by(persona)] == [False]


def test_namesakes_are_told_apart_by_id():
    log = said(("Sasha", "1"), ("Sasha", "2"))
    with pytest.raises(TactfulError, match=r"could be 'Sasha' \(id '1'.*'Sasha' \(id '2'"):
        seat(log, MIRA, "sasha")
    assert own(*seat(log, MIRA, "2")) == [False, True]


def test_it_takes_no_name_that_another_member_goes_by():
    events, persona = seat(said(("John Doe", None), ("John", None), ("Mira", None)), MIRA, "John Doe")
    assert persona.names == {"john doe", "мира"}
    assert own(events, persona) == [True, False, False]


def test_a_member_who_changed_names_keeps_both():
    events, persona = seat(said(("kim", "1"), ("Kimberly", "1")), MIRA, "kim")
    assert (persona.name, own(events, persona)) == ("Kimberly", [True, True])
    assert "kim" in persona.names


def test_a_phone_number_has_no_first_name():
    assert seat(said(("+44 7700 900123", None)), MIRA, "+44 7700 900123")[1].aliases == ["Mira", "Мира"]


@pytest.mark.parametrize(("name", "hint"), [("borris", "nearest are 'boris'"), ("zzz", "busiest are 'Anna Berg'")])
def test_an_unknown_name_lists_who_there_is(samples, name, hint):
    with pytest.raises(TactfulError, match=hint) as caught:
        seat(read_log(samples / "discord.json"), MIRA, name)
    assert "Someone" not in str(caught.value)
