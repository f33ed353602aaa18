"""Updates as the Bot API writes them. The people and their words are model-written."""

import time
from itertools import count

ME = {"id": 4242, "is_bot": True, "first_name": "Mira", "username": "hiking_mira_bot"}
TAG = "@hiking_mira_bot"
IVAN = {"id": 17, "is_bot": False, "first_name": "Ivan", "last_name": "Petrov", "username": "ivanp"}
OLGA = {"id": 18, "is_bot": False, "first_name": "Olga"}

PRIVATE = {"id": 17, "type": "private", "first_name": "Ivan"}
BASIC_GROUP = {"id": -500, "type": "group", "title": "Hikers"}
GROUP = {"id": -1001000000001, "type": "supergroup", "title": "Hikers"}
FORUM = {"id": -1001000000002, "type": "supergroup", "title": "Club", "is_forum": True}
CHANNEL = {"id": -1001000000003, "type": "channel", "title": "Trail News"}
PHOTO = [{"file_id": "f", "file_unique_id": "u", "width": 1, "height": 1}]

_numbers = count(100)


def post(text=None, chat=GROUP, by=IVAN, **fields):
    body = {"message_id": next(_numbers), "date": int(time.time()), "chat": chat, "from": by}
    return body | ({"text": text} if text else {}) | fields


def message(*arguments, **fields):
    return {"message": post(*arguments, **fields)}


def edit(update, **fields):
    return {"edited_message": update["message"] | {"edit_date": update["message"]["date"] + 5} | fields}


def entity(kind, text, part, **fields):
    before = text[: text.index(part)]
    return {"type": kind, "offset": units(before), "length": units(part)} | fields


def units(text):
    return len(text.encode("utf-16-le")) // 2


def command(text, **fields):
    return message(text, entities=[entity("bot_command", text, text.split()[0])], **fields)


def in_topic(topic, text, opened_by=OLGA, **fields):
    opening = post(None, FORUM, opened_by, message_id=topic, forum_topic_created={"name": "Gear", "icon_color": 1})
    usual = {"message_thread_id": topic, "is_topic_message": True, "reply_to_message": opening}
    return message(text, FORUM, **usual | fields)


def reaction(number, new, old="", chat=GROUP, **actor):
    change = {"chat": chat, "message_id": number, "date": int(time.time())} | (actor or {"user": OLGA})
    kinds = {"old_reaction": old, "new_reaction": new}
    lists = {key: [{"type": "emoji", "emoji": emoji} for emoji in emojis] for key, emojis in kinds.items()}
    return {"message_reaction": change | lists}


def membership(chat, status, **fields):
    old = {"status": "left" if status == "member" else "member", "user": ME}
    new = {"status": status, "user": ME, "until_date": 0} | fields
    change = {"chat": chat, "from": IVAN, "date": int(time.time()), "old_chat_member": old, "new_chat_member": new}
    return {"my_chat_member": change}


def upgrade():
    """In the order in which Telegram has been seen to report a group becoming a supergroup."""
    return [
        membership(GROUP, "member"),
        message(None, GROUP, message_id=1, migrate_from_chat_id=BASIC_GROUP["id"]),
        message(None, BASIC_GROUP, migrate_to_chat_id=GROUP["id"]),
    ]
