import re

import pytest

from tactful.persona import Persona
from tactful.reading.address import Addressing
from tactful.reading.names import Directory
from tactful.state.event import Event

MIRA = Addressing(Persona(name="Mira", aliases=["Мира", "mira_bot"]))
MEMBERS = ("Tom", "Ann", "Олег")

CALLS = """
Mira Tom more help needed | thx Tom, Ann, & Mira
Mira what's the time | hey mira can u help | thanks Mira | thank you so much Mira! | what do you think, Mira?
what do you think Mira | Mira is the pool open today? | Mira is it far | mira does this work on windows
so Mira, any ideas? | good morning Mira | Mira? | Mira!!! | Miraaaa help | ok mira and what about sunday
I'm lost. Mira where do I go? | Tom and Mira, can you both come? | Tom, Mira: lunch? | where are you from Mira
how does it work Mira? | question for Mira: when do we start | Mira - any news? | Mira I need a recipe
Mira the link is broken | Mira my laptop won't boot | sorry Mira, I missed that | 🎉 Mira we did it
can you help me Mira please | and you Mira? | what about you Mira | you there mira | Mira weather in Paris?
Mira translate this | MIRA STOP | Mira, Tom said you know | that's wrong, Mira | is that true Mira?
you're the best Mira | Mira has the train left? | Mira will it rain | /start@mira_bot | hi @Mira
where do we meet @mira_bot | I wonder, Mira, whether it's open | Mira should we book | please Mira tell me
yo mira | Mira u up? | Mira trains run on sundays? | why are you so quiet Mira | nice one Mira | Mira 2+2?
mira_bot: ping | Mira... are you there | (Mira, you too) | Mira can someone bring a dog? | what time is it Mira
Mira just tell me | Mira never mind | love you Mira | shut up Mira | Mira was that a joke | мира подскажи рецепт
Мир, а ты что думаешь? | Мирочка, спасибо | спасибо, Мира | спасибо мира | а ты что скажешь, Мир?
мир подскажи где ключи | Мира сколько стоит билет | Мира погода какая завтра? | мира ты тут | Мира? | Мираааа
слушай Мира а когда сбор | привет Мира | Мира привет | во сколько сбор, Мира? | как дела мира?
вопрос к Мире: где встречаемся? | Мире привет | Мира работает ли метро | Мира мне нужна помощь
Мира у меня не работает принтер | Мируль, помоги | Мира, Олег сказал что ты знаешь | Олег и Мира, вы идете?
эй мира | Мира а можно короче | Я опоздаю. Мира, где вход? | скажи, Мира, это далеко | Мира это правда?
ты тут Мира? | доброе утро, Мира! | Мира хватит | Мира не надо так | Мира можешь перевести
ну Мира ну пожалуйста | Мира когда электричка | мира, что почитать | Мир, во сколько начало | Мирусь, ты где
Мира будет дождь завтра? | Мира нарисуй кота | мира посчитай 15% от 200 | Mира, привет | что посоветуешь мира
Мира я не понял | мира есть идеи? | Мира спишь?
"""
NOT_CALLS = """
that cafe Mira suggested was packed | Mira said it's at eight | Mira is right | I asked Mira yesterday
have you seen Mira? | where is Mira? | Mira's answer was wrong | Miranda, are you coming? | is Mira a bot?
Mira can help with that | I agree with Mira | ask Mira | who invited Mira? | Mira and I went there
Tom, Mira said you have the key | Tom, ask Mira | what do you think of Mira? | Mira doesn't know
Mira was down all day | Mira just told me the same | thanks to Mira we found it | @mira_bot2 hello
write to mira@example.com | see /home/mira/notes | admiral, hi | did Mira answer you? | I think Mira is broken
Mira Sorvino won an Oscar | he typed "Mira, help" and nothing happened | my sister Mira is visiting
why does Mira keep doing that | Mira, who booked it, is away | Mira knows everything lol | Mira will remind us
according to Mira, it's closed | Mira has been quiet today | maybe Mira knows | so Mira was right after all
does anyone know how Mira works? | Mira recommended it | @mira_fan hi | Tom, Mira and Ann are coming
we should kick Mira | Mira gives weird answers | Mira is so funny | can Mira read images? | a miracle, really
Mira is your friend | what did Mira say? | you should ask Mira | did you try Mira? | Mira can do it
I told you Mira was right | чемпионат мира начинается завтра | кто чемпион мира? | Мира сказала что в восемь
спроси у Миры | я Мире уже писал | мир тесен | Мир, труд, май! | мира вам и добра | весь мир сошел с ума
Мира вчера советовала это кафе | где Мира? | а что сказала Мира? | живу на проспекте Мира | Миранда, ты идешь?
Мира права | Мира опять тупит | Олег, спроси Миру | ты видел Миру? | миру мир | с Мирой веселее
Мира не отвечает | Мира, кстати, говорила то же самое | Война и мир, кто читал?
Мир, в котором мы живем, странный | хочу любви, мира, добра | какая самая высокая гора мира?
это Мира придумала | мир не без добрых людей | карта Мир не работает | Олег, Мира говорит ты опоздаешь
наша Мира все знает | Мира нам помогла | о дивный новый мир | Мира мне вчера ответила | почему Мира молчит?
мне кажется Мира сломалась | Мира и Олег уже там | как устроен этот мир? | Мира отправила ссылку
в мире животных | оплатить картой мир можно? | Мир дружба жвачка | ты объехал полмира? | ты видел весь мир?
а Мира знает? | пусть Мира ответит | Мира тебе ответила?
"""


def each(lines):
    return re.split(r" \| |\n", lines.strip())


def read(text, addressing=MIRA, members=MEMBERS):
    return addressing.read(Event(author="sam", text=text), [], {name: name for name in members}, 0)


@pytest.mark.parametrize("text", each(CALLS))
def test_its_name_as_a_call(text):
    assert read(text).named


@pytest.mark.parametrize("text", each(NOT_CALLS))
def test_being_talked_about_and_lookalikes(text):
    assert not read(text).addressed


@pytest.mark.parametrize(
    ("name", "calls", "others"),
    [
        ("Саша", "Саш, ты где? | Сашенька, привет | Александр, добрый день | sasha help", "спроси Сашу | Саша ушёл"),
        ("Татьяна", "Тань, глянь | Танюша подскажи | Танюш, а ты?", "у Тани спроси | Таня говорила"),
        ("Алёна", "Алена, привет | ален подскажи | АЛЁНА!", "с Алёной"),
        ("Вера", "Вер, ты тут? | вера подскажи", "вера в себя важна | Вера в людей пропала"),
        ("Света", "Свет, ты где? | Светик, привет", "свет отключили | конец света | включи свет, пожалуйста"),
        ("Zorana", "Зорана, привет | Зоран, ты тут?", "Zoran is here"),
        ("Hope", "Hope, are you there? | thanks Hope", "Hope you are well | I hope so | there is hope"),
        ("Will", "Will, help me | what do you say, Will?", "Will you come? | it will rain"),
        (
            "Winter",
            "winter what is that? | hi winter, you there? | winter?",
            "winter is coming | I hate winter",
        ),
        ("Dr. Ada Byron", "Ada, hello | Dr. Ada Byron, hello", "Dr. Who is on"),
        ("|trey|", "|trey|: does it work? | trey, does it work?", "ask |trey|"),
        ("R2-D2", "R2-D2 where are you? | @R2-D2 hi", "R2-D2 is a robot"),
        ("小美", "小美，几点见面？", "我很好"),
    ],
)
def test_any_persona_name(name, calls, others):
    addressing = Addressing(Persona(name=name))
    assert [text for text in each(calls) if not read(text, addressing).named] == []
    assert [text for text in each(others) if read(text, addressing).addressed] == []


@pytest.mark.parametrize(
    ("member", "text"),
    [
        ("Ivan Petrov", "Ivan, are you coming?"),
        ("Ivan Petrov", "Вань, ты идёшь?"),
        ("Ivan Petrov", "Ivan Petrov can you sign this"),
        ("Ольга 🌸", "olga thanks"),
        ("dmitry_k", "Дима, привет"),
        ("marcusdavidus", "marcus: try again"),
        ("[away]bob", "[away]bob: ping"),
        ("well", "well: did it work?"),
        ("Mira Petrova", "Mira Petrova, are you coming?"),
        ("Мирон", "Мирон, ты где?"),
        ("ь", "ь: ты где?"),
    ],
)
def test_a_members_name(member, text):
    assert read(text, members=[member]).addressee == member


@pytest.mark.parametrize(
    ("member", "text"),
    [
        ("well", "well, that worked"),
        ("help", "help me please"),
        ("Tom", "о том, что я занят"),
        ("Ann", "Ann left"),
    ],
)
def test_a_word_or_a_mention_calls_no_member(member, text):
    assert not read(text, members=[member]).to_other


def test_a_member_of_one_chat_is_unknown_in_another():
    assert read("zork42 can you look", members=["zork42"]).addressee == "zork42"
    assert not read("zork42 can you look", members=[]).to_other


def test_the_directory_forgets_other_chats_before_it_grows_large():
    directory = Directory()
    directory.covering([f"u{number}" for number in range(6000)])
    index = directory.covering(["Ann"])
    assert index["ann"] == ("Ann",)
    assert "u1" not in index
