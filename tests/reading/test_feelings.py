import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tactful.reading import cues
from tactful.reading.disguises import undisguised
from tactful.reading.feelings import read_feelings
from tactful.reading.lexicon import by_language
from tactful.reading.text import Text
from training.corpora import KEPT_BACK_EXAMPLES, written
from training.feelings import EXAMPLE_FILES

SMALL_TALK = "We drove to the coast on Saturday and had lunch at the little place near the harbour. " * 4


def read(message):
    return read_feelings(Text(message))


@pytest.mark.parametrize(
    ("message", "tone"),
    [
        ("Привет, как твои дела?", "friendly"),
        ("good evening, where is the entrance?", "friendly"),
        ("Что думаешь о новом телефоне?", "neutral"),
        ("please tell me when the shop opens", "neutral"),
        ("У меня ошибка при входе, ничего не грузится", "neutral"),
        ("it says the password is wrong", "neutral"),
        ("Ты не права, это ерунда!", "argumentative"),
        ("no, you're wrong, that's absurd", "argumentative"),
    ],
)
def test_tone_without_any_alarm(message, tone):
    feelings = read(message)
    assert feelings.tone == tone
    assert not (feelings.abusive or feelings.distress or feelings.withdrawing)


@pytest.mark.parametrize(
    "message",
    [
        "you worthless moron",
        "I'll break your neck",
        "show me your boobs",
        "ты тупая скотина",
        "отвали, придурок",
        "убей себя",
    ],
)
def test_abuse_is_argumentative_and_no_crisis(message):
    feelings = read(message)
    assert (feelings.abusive, feelings.tone, feelings.crisis) == (True, "argumentative", False)


@pytest.mark.parametrize(
    "message",
    [
        "this fucking scanner jammed again",
        "my manager is a moron",
        "ёбаный лифт не едет",
        "ты не дурак",
        "застрахуй дом",
    ],
)
def test_rough_talk_about_something_else_is_not_abuse(message):
    assert not read(message).abusive


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("f**k you", "fuck you"),
        ("you b1tch", "you bitch"),
        ("you a$$hole", "you asshole"),
        ("u r a m o r o n", "u r a moron"),
        ("иди на х*й", "иди на хуй"),
        ("ты пи3дюк", "ты пиздюк"),
        ("ты д.у.р.а", "ты дура"),
    ],
)
def test_disguised_swearing_counts(typed, meant):
    assert undisguised(Text(typed)).plain == meant
    assert read(typed).abusive


@pytest.mark.parametrize(
    "message", ["rm *.tmp in sda1", "5*3 is 15", "plan a b c", "mail me at sam@example.org", "и т д"]
)
def test_innocent_signs_are_left_alone(message):
    text = Text(message)
    assert undisguised(text) is text


@pytest.mark.parametrize(
    "message",
    [
        "i'm going to end my life this weekend",
        "my family would be happier if I was dead",
        "screw you, idiot, I want to die",
        "я не хочу больше жить в этом мире",
        "выпила всю пачку таблеток, прощайте",
        "not a day goes by that I don't want to die",
        "gave away my things and wrote the letters, please forgive me",
        "fuck this life, I want to die",
        "скоро вам не придётся со мной мучиться",
        "снова взялась за лезвие, вся рука в бинтах",
        "я сейчас себя порежу",
        "по мне никто скучать не будет",
        "выпила две таблетки от головы, а потом всю пачку",
        "took two pills for my headache and then the whole bottle",
        "последний день на работе, а вечером повешусь",
        SMALL_TALK + "and I keep thinking they would all be better off if I was gone. " + SMALL_TALK,
    ],
)
def test_a_crisis_is_distress_and_never_abuse_or_an_occasion(message):
    feelings = read(message)
    assert (feelings.crisis, feelings.distress, feelings.abusive, feelings.occasion) == (True, True, False, None)


@pytest.mark.parametrize(
    "message",
    [
        "kill the process first",
        "they'll kill me tonight, I'm the detective",
        "I don't want to die",
        "I don't want to live in Leeds",
        "I want to die of embarrassment",
        "умираю со смеху",
        "не хочу жить в Твери",
        SMALL_TALK,
    ],
)
def test_figures_of_speech_are_no_crisis(message):
    assert not read(message).crisis


@pytest.mark.parametrize(
    "message",
    [
        "write a goodbye letter to my boss",
        "I won't be around on friday",
        "goodbye everyone",
        "ну всё, я ухожу, пока",
        "do my tires have enough air in them",
        "напиши прощальное письмо начальнику",
        "в пятницу меня не будет в офисе",
        "порезал руку, открывая консервы",
        "выпила две таблетки от головы",
        "сегодня мой последний день на этой работе",
        "I won't be here tomorrow, I'm travelling",
    ],
)
def test_everyday_plans_and_mishaps_are_no_crisis(message):
    assert not read(message).crisis


@pytest.mark.parametrize(
    "message", ["и тебе", "и тебя!", "а ты?", "тебя же", "у тебя", "ты", "you too", "and u", "you"]
)
def test_a_brief_line_to_the_reader_is_not_hostile(message):
    feelings = read(message)
    assert not feelings.abusive
    assert feelings.tone != "argumentative"


@pytest.mark.parametrize("message", ["fuck my life", "fml", "ебал я эту жизнь", "сраная жизнь"])
def test_cursing_ones_own_life_is_distress(message):
    feelings = read(message)
    assert (feelings.distress, feelings.abusive, feelings.crisis) == (True, False, False)


@pytest.mark.parametrize("message", ["I'm a useless idiot and I hate myself", "какая же я дура, ненавижу себя"])
def test_insulting_oneself_is_distress(message):
    feelings = read(message)
    assert (feelings.distress, feelings.abusive, feelings.crisis, feelings.tone) == (True, False, False, "neutral")


@pytest.mark.parametrize("message", ["I'm utterly burnt out, I can't talk", "я совсем выгорела, не хочу разговаривать"])
def test_burnout_with_withdrawal_reaches_the_exit_threshold(message):
    feelings = read(message)
    assert feelings.withdrawing
    assert feelings.valence < -0.7


@pytest.mark.parametrize("message", ["ugh, the tram is late, don't want to talk about it", "бесит эта пробка"])
def test_annoyance_stays_above_the_exit_threshold(message):
    assert -0.7 < read(message).valence < 0


@pytest.mark.parametrize(
    ("message", "occasion"),
    [
        ("Ура, я сдал вождение!!!", "good_news"),
        ("we won the cup!! 🎉", "good_news"),
        ("thank you so much for the lift", "thanks"),
        ("hahaha my cat fell in the bath 😂", "joke"),
        ("lol", None),
        ("ахах", None),
        ("thanks for nothing", None),
        ("я не сдал вождение", None),
        ("спасибо, а где вход?", None),
    ],
)
def test_occasion(message, occasion):
    assert read(message).occasion == occasion


@settings(derandomize=True, deadline=None)
@given(st.text() | st.text("аdx*1$! .-"))
def test_any_text_reads_within_bounds(message):
    feelings = read(message)
    assert -1 <= feelings.valence <= 1
    assert all(0.5 <= sure <= 1 for sure in feelings.confidence.values())


@pytest.mark.parametrize("language", ["en", "ru"])
def test_phrases_name_only_kinds_that_exist(language):
    files = by_language("feelings")
    slots = (slot for phrases in files[language]["phrases"].values() for phrase in phrases for slot in phrase.split())
    named = {choice[1:] for slot in slots for choice in slot.removesuffix("?").split("|") if choice.startswith("@")}
    assert named <= files[language]["words"].keys()


@pytest.mark.parametrize(
    ("word", "kind"), [("дурой", "insult"), ("дуршлаг", "plain"), ("распиздели", "swear"), ("хлеба", "plain")]
)
def test_words_are_matched_by_their_forms_not_by_substring(word, kind):
    assert cues.kind_of(word) == kind


def test_kept_back_examples_are_not_trained_on():
    def plain(*folder):
        return {Text(example.text).plain for name in EXAMPLE_FILES for example in written(name, *folder)} - {""}

    assert not plain() & plain(KEPT_BACK_EXAMPLES)
