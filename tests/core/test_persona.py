import re

import pytest

from tactful import Persona, TactfulError, build_graph


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ('intrests = ["tea"]', "unknown key 'intrests' (did you mean 'interests'?)"),
        ('role = "asistant"', "role: 'asistant' is not valid (did you mean 'assistant'?)"),
        ("[style]\nemojy = 1", "unknown key 'style.emojy' (did you mean 'emoji'?)"),
        ('[lines.en]\nfarwell = "x"', "did you mean 'farewell'?"),
        ('timezone = "moscow"', "did you mean 'Europe/Moscow'?"),
        ('active_hours = "9am-5pm"', "active_hours: '9am-5pm' is not a window"),
        ('active_hours = "09:00-25:00"', "is not a window"),
        ("autonomy = 80", "autonomy: input should be less than or equal to 1, not 80"),
        ("delay_seconds = [60, 5]", "delay_seconds: the least wait comes first"),
        ("thresholds = { respond = 0.2 }", "react (0.3) must not be above respond (0.2)"),
        ('topic_keywords = { tea = ["oolong"] }', "'tea' is in neither interests nor banned_topics"),
        ('name = "Mira"\nrole = member', "(at line 2, column 8): 'role = member'"),
        ('timezone = "UTC+3"', "name a city"),
        ('language = "Russian"', "not a language code"),
        ("[style]\nautonomy = 1", "'autonomy' does not belong in [style]"),
        ("# nothing yet", "it sets nothing"),
    ],
)
def test_a_bad_persona_names_the_file_the_key_and_the_cause(tmp_path, toml, message):
    file = tmp_path / "p.toml"
    file.write_text(toml)
    with pytest.raises(TactfulError, match=rf"^{re.escape(str(file))}: .*{re.escape(message)}"):
        Persona.load(file)


def test_in_python_too_a_mistake_is_named():
    with pytest.raises(ValueError, match="did you mean 'interests'"):
        Persona(intrests=["tea"])
    with pytest.raises(TactfulError, match=r"Persona\.load"):
        build_graph("persona.toml")
    with pytest.raises(TactfulError, match="LangChain chat model"):
        build_graph(model="some-model")


def test_a_file_saved_on_windows_reads_like_a_clean_one(tmp_path):
    file = tmp_path / "p.toml"
    file.write_bytes('name = "Мира"\r\nrole = "coach"\r\n'.encode("utf-8-sig"))
    assert Persona.load(file) == Persona(name="Мира", role="coach")


def test_settings_as_people_type_them_mean_what_they_seem_to():
    typed = Persona(
        role="Coach", timezone="europe/berlin", aliases="Мира", interests=["tea, chess"], delay_seconds=5, language="RU"
    )
    assert typed == Persona(
        role="coach",
        timezone="Europe/Berlin",
        aliases=["Мира"],
        interests=["tea", "chess"],
        delay_seconds=(5, 5),
        language="ru",
    )


@pytest.mark.parametrize(
    ("role", "defaults"),
    [
        ("member", ((30, 7200), True, 0.5, None)),
        ("assistant", ((2, 2), False, 1, None)),
        ("companion", ((2, 2), True, 1, None)),
        ("coach", ((2, 2), False, 1, 50)),
    ],
)
def test_the_role_sets_the_defaults(role, defaults):
    for persona in (Persona(role=role), Persona().but(role=role), Persona.load(f"examples/personas/{role}.toml")):
        assert (
            persona.delay_seconds,
            persona.silent_retreat,
            persona.discussion_tendency,
            persona.max_minutes,
        ) == defaults
