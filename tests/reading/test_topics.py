from pathlib import Path

import pytest
from langchain_core.embeddings import Embeddings

from tactful.persona import Persona
from tactful.reading import likeness, vocabulary
from tactful.reading.lexicon import by_language
from tactful.reading.text import Text
from tactful.reading.topics import Topics
from training.topics import mistakes


def find(message, embeddings=None, **persona):
    return Topics(Persona(**persona), embeddings).find(Text(message))


def test_topics_come_back_as_the_persona_spells_and_orders_them():
    found = find("Senators argue about laptops", interests=["Технологии", "food"], banned_topics=["POLITICS"])
    assert found == ["Технологии", "POLITICS"]


def test_a_persona_without_topics_finds_none():
    assert find("who won the election?") == []


@pytest.mark.parametrize("name", ["sports", "Sport", "спорт", "СПОРТ", "music & sport", "кино и спорт"])
@pytest.mark.parametrize("message", ["who won wimbledon", "кто вчера забил гол"])
def test_any_name_selects_a_built_in_topic_in_both_languages(name, message):
    assert find(message, interests=[name]) == [name]


def test_a_narrow_topic_counts_for_the_broad_one_but_not_the_reverse():
    assert find("was that offside?", interests=["sports", "football"]) == ["sports", "football"]
    assert find("I love tennis", interests=["sports", "football"]) == ["sports"]


@pytest.mark.parametrize("topic", vocabulary.built_in())
def test_every_name_selects_its_topic_and_is_found_as_a_subject(topic):
    topics = Topics(Persona(banned_topics=[topic]))
    for name in (name.removeprefix("=") for name in vocabulary.entries(topic, "names")):
        assert vocabulary.named(name) == [topic]
        assert topics.find(Text(f"let's talk about {name}")) == ([] if name == "it" else [topic])


@pytest.mark.parametrize(
    ("topic", "touching", "innocent"),
    [
        ("politics", "за кого голосовать на выборах президента?", "какой у нас выбор пиццы на вечер?"),
        ("politics", "is the ruling party losing?", "is the party on friday?"),
        ("politics", "that's so political", "that's so polite"),
        ("politics", "надоела эта политика", "где политика конфиденциальности?"),
        ("politics", "что слышно про СВО", "расскажи о своей работе"),
        ("sports", "did you watch the match", "the colours don't match"),
        ("technology", "there's a bug in the app", "there's a bug in my soup"),
        ("technology", "I work in IT", "does it support that? tell me about it"),
        ("religion", "do you believe in god", "oh my god, thank god"),
        ("food", "any good food nearby?", "food for thought"),
        ("health", "my doctor says so", "Doctor Who says so"),
        ("health", "он впал в кому после инсульта", "кому позвонить?"),
        ("law", "what does the law say", "the law of averages"),
        ("violence", "how to kill someone", "kill the process"),
        ("cars", "my car is old", "nobody cared"),
        ("work", "how was work", "it doesn't work"),
        ("алкоголь", "какое вино взять", "это не моя вина"),
    ],
)
def test_a_word_counts_only_in_its_topical_sense(topic, touching, innocent):
    assert find(touching, banned_topics=[topic]) == [topic]
    assert find(innocent, interests=[topic]) == []


def test_a_ban_needs_more_evidence_than_an_interest():
    assert find("ask the mayor", interests=["politics"]) == ["politics"]
    assert find("ask the mayor", banned_topics=["politics"]) == []
    assert find("the mayor lost the vote", banned_topics=["politics"]) == ["politics"]


def test_hints_add_up_only_when_they_differ_and_are_near():
    assert find("our team will score", interests=["sports"]) == ["sports"]
    assert find("team team teams", interests=["sports"]) == []
    assert find("our team " + "and so on " * 20 + "will score", interests=["sports"]) == []


def test_a_handle_or_a_link_is_not_a_topic():
    assert find("@travel_bot see https://example.com/travel", interests=["travel"]) == []
    assert find("@travel_bot find me a hotel", interests=["travel"]) == ["travel"]


@pytest.mark.parametrize(
    ("phrase", "touching", "other"),
    [
        ("горные лыжи", "катались на горных лыжах", "горные реки и беговые лыжи"),
        ("ёжики", "видел ЕЖИКА", "ежедневно"),
        ("щенки", "взяли щенка", "щека болит"),
        ("вязание", "увлеклась вязанием", "связь плохая"),
        ("knitting", "she knitted a hat", "a kitten"),
        ("mechanical keyboards", "my mechanical keyboard's loud", "mechanical, keyboard"),
        ("anime", "any good anime?", "any good animals?"),
        ("sci-fi", "I like sci fi", "I like sci"),
        ("C++", "is c++ hard", "plan c is hard"),
        ("ЕГЭ", "сдаю егэ", "ег"),
        ("крипто*", "криптография", "скрипт"),
        ("=windows", "Windows 11", "open the window"),
        ("=school", "my school", "my exams"),
        ("Fußball", "FUSSBALL heute", "ball"),
        ("🍄", "found a 🍄!", "found a 🍕!"),
    ],
)
def test_any_other_phrase_is_found_by_its_word_forms(phrase, touching, other):
    assert find(touching, interests=[phrase]) == [phrase]
    assert find(other, interests=[phrase]) == []


def test_a_topic_without_words_matches_nothing():
    assert find('a "quoted" - word', interests=["-", '"', "*", "="]) == []


def test_the_operators_keywords_add_to_a_topic():
    persona = {
        "interests": ["Chess club"],
        "banned_topics": ["politics"],
        "topic_keywords": {"chess club": ["гамбиты"], "Politics": ["privacy policy"]},
    }
    assert find("сыграл гамбитом", **persona) == ["Chess club"]
    assert find("the chess club meets today", **persona) == ["Chess club"]
    assert find("who won the election", **persona) == ["politics"]
    assert find("read the privacy policy", **persona) == ["politics"]


def test_the_tuning_examples_are_read_rightly():
    assert mistakes() == []


def test_every_listed_word_can_occur_in_a_message():
    classes = {"<number>", *(f"<{name}>" for file in by_language("word_classes").values() for name in file)}
    words = {
        word.removeprefix("=").removesuffix("*")
        for topic in vocabulary.built_in()
        for phrase, _ in vocabulary.clues(topic)
        for word in phrase.replace("|", " ").split()
    }
    assert [word for word in words - classes if Text(word).tokens != [word]] == []


def test_every_language_has_every_topic_and_only_known_lists():
    for file in by_language("topics").values():
        assert list(file) == vocabulary.built_in()
        for lists in file.values():
            assert {"names", "sure"} <= set(lists) <= {"names", "includes", *vocabulary.POINTS}


class Angler(Embeddings):
    """Knows one thing: pike are to do with fishing."""

    def __init__(self):
        self.asked = []
        self.down = False

    def embed_documents(self, texts):
        return [[float(text == "fishing"), 1, len(text) / 100] for text in texts]

    def embed_query(self, text):
        self.asked.append(text)
        if self.down:
            raise ConnectionError("no route")
        return [float("pike" in text), 1, 1]


def test_embeddings_find_a_topic_that_has_none_of_its_words():
    assert find("caught a huge pike", interests=["fishing"]) == []
    assert find("caught a huge pike", Angler(), interests=["fishing"]) == ["fishing"]
    assert find("caught a huge cold", Angler(), interests=["fishing"]) == []


@pytest.mark.parametrize("message", ["the election was rigged", "ok thanks"])
def test_banned_or_very_short_text_is_not_embedded(message):
    angler = Angler()
    find(message, angler, interests=["fishing"], banned_topics=["politics"])
    assert angler.asked == []


def test_failing_embeddings_leave_the_words_working_and_are_retried_after_a_rest(monkeypatch, caplog):
    angler = Angler()
    topics = Topics(Persona(interests=["fishing", "food"]), angler)
    message = Text("pike soup for dinner")
    monkeypatch.setattr(likeness.time, "monotonic", lambda: 0)
    angler.down = True
    assert topics.find(message) == topics.find(message) == ["food"]
    assert len(angler.asked) == 1
    assert "no route" in caplog.text

    monkeypatch.setattr(likeness.time, "monotonic", lambda: 3600)
    angler.down = False
    assert topics.find(message) == ["fishing", "food"]


@pytest.mark.parametrize("vector", [[], [0.0, 0.0, 0.0], [float("nan")] * 3, None])
def test_a_malformed_vector_finds_nothing(vector):
    angler = Angler()
    angler.embed_query = lambda text: vector
    assert find("pike soup for dinner", angler, interests=["fishing", "food"]) == ["food"]


def test_the_docs_list_every_name():
    page = (Path(__file__).parents[2] / "docs" / "reading" / "topics.md").read_text(encoding="utf-8")
    for topic in vocabulary.built_in():
        row = next(line for line in page.splitlines() if line.startswith(f"| `{topic}` |"))
        names = vocabulary.entries(topic, "names")
        assert [name for name in names if name.removeprefix("=") not in " ".join(Text(row).tokens)] == []
