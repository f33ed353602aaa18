import pytest

from tactful.logs import read_log

SAMPLES = {
    "whatsapp_android_en.txt": [
        ("14 09:02:00", "Anna Berg", "The plan:\n\n14.03.2026 10:00 - meet at the station\nbring water"),
        ("14 12:05:00", "+1 (555) 010-0199", "@Anna Berg which one?"),
        ("14 12:06:00", "Anna Berg", ""),
        ("14 23:59:00", "Ben :)", "the view"),
        ("15 00:01:00", "Ben :)", ""),
        ("15 00:02:00", "Anna Berg", ""),
    ],
    "whatsapp_android_ru.txt": [
        ("14 09:02:00", "Анна", "Кто идёт?\nВыходим в 8:00"),
        ("14 13:05:00", "Борис", ""),
        ("14 13:06:00", "Борис", "я иду"),
        ("15 00:01:00", "Анна", ""),
    ],
    "whatsapp_ios_en.txt": [
        ("14 09:02:10", "Anna Berg", "Who is in?\nWe leave at 8."),
        ("14 13:05:20", "Ben", "me"),
        ("14 13:06:00", "+44 7700 900123", ""),
        ("14 13:07:00", "Anna Berg", "@Ben the view"),
        ("14 13:08:00", "Anna Berg", ""),
        ("15 00:01:00", "Ben", ""),
    ],
    "whatsapp_ios_ru.txt": [
        ("14 09:02:10", "Анна", "Ты идёшь?"),
        ("14 13:05:20", "Борис", ""),
        ("15 00:01:00", "Борис", "да"),
    ],
}
TWO = "14/03/2026, 09:00 - Ann: hi\n14/03/2026, 09:01 - Bob: hello\n"


@pytest.mark.parametrize("name", SAMPLES)
def test_members_messages_are_read_without_the_apps_notices_and_labels(samples, name):
    events = read_log(samples / name, zone="Europe/Moscow")
    assert [(f"{event.at:%d %X}", event.author, event.text) for event in events] == SAMPLES[name]
    assert {f"{event.at:%Y-%m %z}" for event in events} == {"2026-03 +0300"}


@pytest.mark.parametrize(
    "start",
    [
        "14/03/2026, 21:05 - ",
        "14/3/26 9:05 p.\u00a0m. - ",
        "14/03/26, 9:05 at night - ",
        "2026-03-14, 9:05 p.m. - ",
        "14.03.26, 21.05 – ",
        "14.03.2026 г., 9:05 ПП - ",
        "14 Mar 2026, 21:05 - ",
        "[3/14/26, 9:05:00\u202fPM] ",
        "[03/14/26 21:05] ",
        "3/14/26, 9:05:00 PM: ",
        "[21:05, 14/03/2026] ",
    ],
)
def test_each_phones_way_of_starting_a_line(read, start):
    (event,) = read(f"Chat with Ann\n\n{start}Ann: meet at 10:30 - ok: yes\n")
    assert (event.at.isoformat(), event.author) == ("2026-03-14T21:05:00+00:00", "Ann")
    assert event.text == "meet at 10:30 - ok: yes"


@pytest.mark.parametrize(
    ("rest", "said"),
    [
        ("Ann:.", [("Ann", ".")]),
        ("Ann:", [("Ann", "")]),
        ("Ann: <Media omitted> <This message was edited>", [("Ann", "")]),
        ("Ann: Bob left", [("Ann", "Bob left")]),
        ("Ann: the image omitted the summit", [("Ann", "the image omitted the summit")]),
        ('Kim "K" Lee: hi', [('Kim "K" Lee', "hi")]),
        ('Ann hat den Betreff zu "Tour: Alpen" geändert', []),
        ("Ann scheduled a call for 10:30", []),
        ("Ann: Missed voice call", []),
    ],
)
def test_telling_a_message_from_a_notice(read, rest, said):
    assert [(event.author, event.text) for event in read(f"{TWO}14/03/2026, 09:02 - {rest}\n")[2:]] == said


def test_media_from_an_iphone_in_another_language_is_still_media(read):
    lines = (
        "[14.03.26, 09:00:00] Ann: \u200eAnn ist beigetreten\n\u200e[14.03.26, 09:01:00] Ann: \u200eBild weggelassen"
    )
    assert [event.text for event in read(lines)] == [""]


def test_a_pasted_conversation_stays_in_its_message_with_a_warning(read, caplog):
    events = read(f"{TWO}[13/03/2026, 08:00:00] Kim: old news\n")
    assert events[1].text == "hello\n[13/03/2026, 08:00:00] Kim: old news"
    assert "line 3: read as part of the message above" in caplog.text


def test_a_clock_that_is_not_understood_is_refused(refusal):
    assert "line 1: cannot read the time" in refusal("14.03.26, 9:05 nachm. - Ann: hi\n")


@pytest.mark.parametrize(
    ("file_name", "chat", "private"),
    [
        ("WhatsApp Chat with Bob.txt", "Bob", True),
        ("Чат WhatsApp с Bob (1).txt", "Bob", True),
        ("WhatsApp Chat with Hikers.txt", "Hikers", False),
        ("export.txt", "chat", False),
    ],
)
def test_a_chat_is_private_when_it_is_named_after_one_of_its_two_members(read, file_name, chat, private):
    assert {(event.chat, event.private) for event in read(TWO, file_name)} == {(chat, private)}


def test_a_number_is_tagged_by_its_digits(samples):
    assert read_log(samples / "whatsapp_android_en.txt")[1].handle == "15550100199"
