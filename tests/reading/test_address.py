import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tactful.persona import Persona
from tactful.reading.address import Addressing
from tactful.state.event import Event
from tactful.state.history import OWN

MIRA = Addressing(Persona(name="Mira", aliases=["Мира", "mira_bot"]))


class Chat:
    """Keeps the history as the graph does."""

    def __init__(self):
        self.history, self.members, self.now = [], {}, 0

    def say(self, author, text, after=20, **fields):
        self.now += after
        event = Event(author=author, text=text, **fields)
        self.members[event.person] = author
        address = MIRA.read(event, self.history[-40:], self.members, self.now)
        to = OWN if address.addressed else address.addressee
        self._add(event.person, author, text, **({"to": to} if to else {}))
        return address

    def own(self, text, to, after=20, **fields):
        self.now += after
        self._add(OWN, "Mira", text, to=to, asks="?" in text, **fields)

    def _add(self, person, author, text, **fields):
        line = {"id": str(len(self.history)), "person": person, "author": author, "text": text, "at": self.now}
        self.history.append(line | fields)


@pytest.fixture
def chat():
    return Chat()


@pytest.fixture(params=["The train is faster.", ""], ids=["written", "no model"])
def answered(chat, request):
    chat.say("lena", "@mira_bot train or bus to Tver?")
    chat.own(request.param, to="lena")
    return chat


def to_room(address):
    return not address.addressed and not address.to_other


def test_everything_in_a_private_chat_is_addressed(chat):
    address = chat.say("tom", "Ann, are you there?", private=True)
    assert (address.addressed, address.named, address.to_other) == (True, True, False)
    assert address.body == "Ann, are you there?"


@pytest.mark.parametrize(
    ("text", "body"),
    [
        ("🎉 @Mira_Bot во сколько сбор?", "🎉 во сколько сбор?"),
        ("Mira, where do we meet?", "where do we meet?"),
        ("where do we meet, Mira?", "where do we meet?"),
        ("thanks Mira!", "thanks!"),
        ("скажи, Мира, это далеко", "скажи, это далеко"),
        ("/help@mira_bot", "/help"),
        ("请问@mira_bot 几点见面？", "请问 几点见面？"),
        ("@mira_bot", ""),
    ],
)
def test_a_call_is_cut_out_of_the_body(chat, text, body):
    address = chat.say("tom", text)
    assert (address.named, address.body) == (True, body)


@pytest.mark.parametrize("text", ["@mira_bot2 покажи погоду", "@priya when is your train?", "Дина, ты забрала ключи?"])
def test_a_call_to_someone_who_has_not_spoken_is_for_another(answered, text):
    address = answered.say("lena", text)
    assert (address.addressed, address.to_other, address.addressee) == (False, True, None)


def test_an_unknown_name_before_a_question_to_one_listener_is_for_another(chat):
    assert chat.say("tom", "Xiomara, did you get the keys?").to_other


@pytest.mark.parametrize(
    "text", ["Народ, кто идёт?", "Блин, ты видел это?", "@everyone lunch?", "Tom Hanks was great", "Update: it rains"]
)
def test_other_openings_call_nobody(chat, text):
    assert to_room(chat.say("ann", text))


def test_reply_links(chat):
    chat.say("bob", "the tickets are in your mail")
    assert chat.say("tom", "got them", reply_to="0").addressee == "bob"
    assert chat.say("tom", "both of them", reply_to="1", after=500).addressee == "bob"
    assert chat.say("ann", "what?", reply_to="long ago").to_other
    assert chat.say("ann", "why?", reply_to="x", reply_to_persona=True).named
    assert chat.say("ann", "Mira, is this true?", reply_to="0").named
    assert chat.say("ann", "bob, look at this", reply_to="x", reply_to_persona=True).addressee == "bob"


def test_a_tag_in_passing_yields_to_a_call(chat):
    chat.say("bob", "hi")
    assert chat.say("tom", "bob, you could ask @mira_bot").addressee == "bob"
    assert chat.say("ann", "a job for @mira_bot I think").named


def test_of_namesakes_the_writers_partner_is_meant(chat):
    chat.say("ann", "I need a lift")
    chat.say("Саша", "могу подвезти", author_id="1", reply_to="0")
    chat.say("Саша", "у нас дождь", author_id="2")
    assert chat.say("ann", "Саш, а во сколько?").addressee == "#1"


def test_a_member_who_shares_its_name(chat):
    assert chat.say("Mira", "Mira, what time is it?", author_id="7").addressed
    assert chat.say("tom", "Mira, are you coming?", reply_to="0").addressee == "#7"
    assert chat.say("tom", "@mira_bot are you coming?").addressed


FOLLOW_UPS = ["and on Sunday?", "а в воскресенье", "сколько стоит билет?", "thanks", "I can't find the timetable", "ок"]


@pytest.mark.parametrize("after", [5, 60, 400])
@pytest.mark.parametrize("text", [*FOLLOW_UPS, "and can anyone get a discount?", "can you tell @bob too?"])
def test_a_follow_up_is_addressed(answered, text, after):
    address = answered.say("lena", text, after=after)
    assert (address.addressed, address.named) == (True, False)


def test_a_follow_up_survives_a_bystanders_line(answered):
    answered.say("petr", "Я завтра буду в центре")
    assert answered.say("lena", "а обратно?").addressed


@pytest.mark.parametrize("text", ["yes", "в субботу", "Tom", "two adults and a child"])
def test_an_answer_to_its_question_is_addressed(chat, text):
    chat.say("Tom", "hello")
    chat.say("lena", "Mira, book the train")
    chat.own("For whom, and when?", to="lena")
    assert chat.say("lena", text, after=200).addressed


@pytest.mark.parametrize("after", [5, 50, 290])
@pytest.mark.parametrize(
    "text",
    [
        "Я завтра буду в центре",
        "Еще один вопрос",
        "the parcel is at the desk",
        "Does anyone know when the pool opens?",
        "Во сколько закрывается библиотека?",
        "where can I buy stamps?",
        "Ура, я сдала на права!!!",
        "Привет!",
        "lol",
        "ок",
    ],
)
def test_a_bystanders_line_is_for_the_room(answered, text, after):
    assert to_room(answered.say("petr", text, after=after))


@pytest.mark.parametrize("text", ["guys, I'm running late", "Кто-нибудь едет в Тверь?", "Mira says take the train"])
def test_the_asker_may_turn_to_the_room(answered, text):
    assert to_room(answered.say("lena", text))


@pytest.mark.parametrize("text", ["I'm on the bus", "Ура, я сдала на права!!!"])
def test_a_conversation_ends_with_thanks(answered, text):
    answered.say("lena", "thanks")
    answered.own("Have a good trip!", to="lena")
    assert to_room(answered.say("lena", text, after=200))


def test_a_conversation_lapses(answered):
    assert not answered.say("lena", "and on Sunday?", after=2 * 3600).addressed


@pytest.mark.parametrize("text", FOLLOW_UPS)
def test_an_unprompted_reply_opens_no_conversation(chat, text):
    chat.say("tom", "Does anyone know when the pool opens?")
    chat.own("At seven.", to="tom", unprompted=True)
    assert not chat.say("tom", text).addressed


def test_a_question_in_an_unprompted_reply_may_be_answered(chat):
    chat.say("tom", "Does anyone know when the pool opens?")
    chat.own("The one by the station?", to="tom", unprompted=True)
    assert chat.say("tom", "yes").addressed


def test_a_call_carries_on_until_it_is_answered(chat):
    chat.say("bob", "hi")
    chat.say("tom", "@mira_bot where is the key?")
    assert chat.say("tom", "the spare one", after=5).addressed
    assert chat.say("tom", "nvm, found it", after=10).addressed
    assert chat.say("tom", "bob, thanks").addressee == "bob"
    assert not chat.say("tom", "that was quick").addressed


def test_a_second_line_to_the_room_stays_for_the_room(chat):
    chat.say("tom", "Does anyone know when the pool opens?")
    assert to_room(chat.say("tom", "the one by the station", after=10))


def test_an_exchange_between_two_members_is_theirs(chat):
    chat.say("Дина", "я уже выехала")
    chat.say("oleg", "Дина, ты забрала ключи?")
    assert chat.say("Дина", "да, а что?").addressee == "oleg"
    assert chat.say("oleg", "а во сколько будешь?").addressee == "Дина"
    assert to_room(chat.say("oleg", "Народ, кто знает хороший сервис?"))
    assert to_room(chat.say("ivan", "Какой ноутбук сейчас лучше взять?"))


@pytest.mark.parametrize("text", ["Nafallo: only some of them do", "Marcus: only some of them do"])
def test_a_line_headed_by_a_strangers_nick_is_for_them(chat, text):
    chat.say("lena", "hello")
    chat.own("They all show up in the menu.", to="lena")
    address = chat.say("tom", text)
    assert (address.addressed, address.to_other, address.addressee) == (False, True, None)


def test_pasted_output_and_headings_call_no_stranger(chat):
    assert not chat.say("tom", "Напоминание: сбор в восемь").to_other
    chat.say("lena", "Mira, how do I list my disks?")
    chat.own("Run fdisk -l. What does it say?", to="lena")
    assert chat.say("lena", "fdisk: cannot open it").addressed


def test_its_own_line_to_a_stranger_is_for_no_member():
    assert MIRA.whom("Nafallo: yes, the same", {"tom": "tom"}) not in (None, "tom")
    assert MIRA.whom("Tip: use the menu", {"tom": "tom"}) is None


def test_whom_its_own_line_names():
    members = {"#1": "Ivan Petrov", "olga": "olga", "#3": "Саша", "#4": "Саша"}
    assert MIRA.whom("Ольга, в восемь вечера.", members) == "olga"
    assert MIRA.whom("Olga said eight, Ivan.", members) == "#1"
    assert MIRA.whom("Ask Olga.", members) is None
    assert MIRA.whom("Саша, в восемь.", members) is None


@pytest.mark.parametrize("filler", ["word ", "Mira's ", "@a ", "x", "İ", "и\u0306 ", ", ", "\ud83d "])
def test_a_call_at_the_end_of_a_huge_message_is_found(chat, filler):
    event = Event.model_construct(author="tom", text=filler * (100_000 // len(filler)) + ". Mira, what is this?")
    address = MIRA.read(event, [], {}, 0)
    assert address.named
    assert address.body.endswith(". what is this?")


def test_a_sticker_in_an_empty_chat(chat):
    assert to_room(chat.say("tom", ""))


PIECES = st.sampled_from(["Mira", "мир", "Tom", "ь", "İ", "ß", "ﬁ", "_", "7", "🌸", "and", "\u200b", *"@ ,:?.-'/|\n"])
SCRAPS = st.lists(PIECES, min_size=1, max_size=8).map("".join)


@settings(derandomize=True, deadline=None, max_examples=300, database=None)
@given(st.lists(st.tuples(SCRAPS, SCRAPS), min_size=1, max_size=4))
def test_odd_names_and_texts_get_one_verdict(lines):
    chat = Chat()
    for author, text in lines:
        address = chat.say(f"{author}.", text)
        assert not (address.addressed and address.to_other)
        assert address.addressee in (None, *chat.members)
        assert 0.5 <= address.confidence <= 1
