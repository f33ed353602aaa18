import pytest

from tactful.reading.acts import read_acts
from tactful.reading.formulas import spelled_out
from tactful.reading.lexicon import by_language
from tactful.reading.text import Text
from tactful.state.history import OWN


def read(text, after=None, addressed=True):
    line = after and {"id": "1", "person": OWN, "author": "Mira", "text": after, "at": 0, "asks": "?" in after}
    return read_acts(Text(text), line, addressed)


def closes(acts):
    return (acts.farewell or acts.solved) and not acts.question


@pytest.mark.parametrize(
    "text",
    [
        "does the museum open on mondays",
        "anyone got a spare tent",
        "my bike has a flat, where can i get it fixed",
        "recommend a quiet hotel in Lisbon",
        "а во сколько завтра отправление",
        "можно ли туда с велосипедом",
        "купил фильтр, как его поставить",
        "посоветуй хорошую палатку",
        "how are you? and where is the map?",
        "как дела с ремонтом?",
        "几点？",
        "متى؟",
        "?",
    ],
)
def test_a_question_or_request(text):
    assert read(text).question


@pytest.mark.parametrize(
    "text",
    [
        "what a lovely view",
        "i don't remember where we parked",
        "the tram is packed today",
        "see https://example.org/?page=2",
        "какой чудесный вид",
        "не помню, где мы парковались",
        "когда доеду, позвоню",
        "зачем-то взял два зонта",
        "в трамвае опять давка",
    ],
)
def test_a_statement(text):
    assert not read(text).question


@pytest.mark.parametrize("text", ["hey, how's it going?", "Hi Anna! How are you?", "здравствуйте, как настроение?"])
def test_a_greeting_formula_asks_nothing(text):
    acts = read(text)
    assert (acts.greeting, acts.question, acts.pleasantry) == (True, False, False)


@pytest.mark.parametrize(
    "text",
    [
        "good night mode is not turning on",
        "thanks, and the password",
        "thanks, it crashed again",
        "gotta run the migration before lunch",
        "see you have a typo in line 3",
        "that's all true",
        "пока что всё так же",
        "до встречи ещё два часа",
        "до встречи нужно распечатать договор",
        "напиши пожелание спокойной ночи",
        "у меня всё хорошо",
        "спасибо, ошибка та же",
        "спасибо, теперь про визу",
    ],
)
def test_closing_words_that_go_on_close_nothing(text):
    acts = read(text)
    assert not (acts.farewell or acts.solved or acts.pleasantry)


@pytest.mark.parametrize(
    "text", ["gotta go, pizza's here", "thanks for the help with my taxes", "пока, я домой", "это всё, отлично"]
)
def test_a_reason_or_a_time_leaves_a_closing_one(text):
    assert closes(read(text))


@pytest.mark.parametrize("text", ["no need, got it", "got it, no need", "не нужно, я уже понял"])
def test_no_need_and_understood_takes_the_question_back(text):
    assert read(text).retracts


def test_it_takes_more_to_hear_a_question_put_to_the_room():
    assert read("the tram is packed", addressed=False).confidence["question"] >= 0.9
    assert read("is the tram packed", addressed=False).question


@pytest.mark.parametrize(
    "text",
    ["gotta run, see you!", "byeee", "The soup was great. Good night", "ладно, мне пора", "пoкa))", "на этом всё"],
)
def test_a_farewell(text):
    assert read(text).farewell and closes(read(text))


@pytest.mark.parametrize("text", ["thanks a lot!", "it works now", "thanks for the map", "ура, помогло", "спс"])
def test_a_task_done(text):
    assert read(text).solved and read(text).pleasantry


@pytest.mark.parametrize(
    "text",
    [
        "Thanks! And where do I sign?",
        "thanks, reserve it for three",
        "thanks but it still crashes",
        "it works, but only in one browser",
        "i have to go to the bank on tuesday",
        "пока не пробовала",
        "покажи карту",
        "спасибо, но опять вылетает",
        "не помогло",
        "не открылось",
        "ничего не работает",
        "nothing worked",
        "it has never worked",
        "пока работает",
        "нет пока",
        "я тоже пойду",
        "молчи до завтра",
        "ok",
    ],
)
def test_no_closing(text):
    assert not closes(read(text))


@pytest.mark.parametrize("text", ["", "ok", "ну ясно", "ахахах", "lol", "👍", ":D", "+1", "...", "okaaay"])
def test_a_filler(text):
    acts = read(text)
    assert (acts.filler, acts.pleasantry, acts.intent, closes(acts)) == (True, True, "phatic", False)


@pytest.mark.parametrize(
    "text", ["no", "not ok", "ok 5pm", "давай", "go ahead", "guys", "42", "https://example.org", "привет"]
)
def test_a_short_message_that_is_no_filler(text):
    assert not read(text).filler and not read(text).pleasantry


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Shall I book it?", "ok"),
        ("Shall I book it?", "👍"),
        ("Shall I book it?", "yes, thanks"),
        ("Забронировать?", "да"),
        ("Ты придёшь?", "да, я пойду"),
        ("Where are you?", "I'm out"),
        ("When should I remind you?", "later"),
        ("How are you?", "I'm fine, thank you"),
        ("Как прошёл день?", "неплохо, спасибо"),
        ("Anything else?", "yes"),
        ("Did that help?", "no, thanks anyway"),
    ],
)
def test_an_answer_to_its_question_keeps_the_talk_open(question, answer):
    acts = read(answer, after=question)
    assert (acts.filler, acts.pleasantry, closes(acts)) == (False, False, False)


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Booked. Anything else?", "no"),
        ("Готово. Что-нибудь ещё?", "нет, спасибо"),
        ("Помогло?", "да"),
        ("Here it is. Want more detail?", "got it, thanks"),
    ],
)
def test_an_answer_that_closes(question, answer):
    assert closes(read(answer, after=question))


def test_ok_thanks_to_an_offer_is_left_in_doubt():
    acts = read("ok thanks", after="Shall I book it?")
    assert not acts.solved and acts.confidence["solved"] < 0.7


@pytest.mark.parametrize(
    ("text", "retracts"),
    [("oh, never mind", True), ("отбой, уже нашла", True), ("i found a strange bug", False), ("не забудь хлеб", False)],
)
def test_taking_a_question_back(text, retracts):
    assert read(text).retracts == retracts


@pytest.mark.parametrize(
    ("text", "quiet"),
    [
        ("could you be quiet for 20 minutes?", True),
        ("не пиши до 18:30", True),
        ("the street is quiet tonight", False),
        ("I'll be quiet for an hour", False),
        ("почему ты молчишь?", False),
    ],
)
def test_asking_for_silence(text, quiet):
    assert read(text).quiet == quiet
    assert not (quiet and read(text).question)


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("the installer fails with an error", "task"),
        ("я не понимаю, в чём смысл моей жизни", "deep"),
        ("last winter we drove north and got stuck in the snow", "narrative"),
        ("обожаю пиццу", "casual"),
    ],
)
def test_intent(text, intent):
    assert read(text).intent == intent


def test_a_language_it_cannot_read_is_left_in_doubt():
    acts = read("ich muss jetzt los und habe keine Zeit")
    assert not acts.farewell and acts.confidence["farewell"] < 0.7


def test_every_formula_is_spelled_as_messages_are_read():
    patterns = [p for file in by_language("formulas").values() for kind in file["phrases"].values() for p in kind]
    words = {word for pattern in patterns for phrase in spelled_out(pattern) for word in phrase}
    assert [word for word in words if Text(word).words != [word]] == []
