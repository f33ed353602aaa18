"""What an event changes in the memory, before anything is decided about it."""

from typing import cast

from tactful.persona import Persona
from tactful.rules import edits, own_speech, people, room, sessions
from tactful.rules.restraint import quiet_asked
from tactful.setup import Setup
from tactful.state.event import Event
from tactful.state.history import LINE_CHARS
from tactful.state.memory import Heard, Memory, Person, line_of
from tactful.state.schema import State, combine
from tactful.state.signals import Signals
from tactful.state.turn import Kind, Turn, ignore

PRAISE = frozenset("👍❤🔥🥰👏😁🎉🤩🙏👌😍💯🤣🏆🤗😘💘🤝😂😀😃😄😊🙂💖💕💙💚💛💜🧡♥✅⭐🙌💪")


def hear(event: Event, memory: Memory, setup: Setup, now: float, own: bool) -> State:
    id_ = cast(str, event.id)
    if id_ in memory["seen"] and not event.edited:
        return {"turn": _turn("duplicate", id_, memory["clock"]) | ignore("It has seen this id before.")}
    if event.reply_to in memory["own_ids"]:
        event = event.model_copy(update={"reply_to_persona": True})
    if event.reaction:
        update = _reaction(event, id_, setup.persona, now, own)
    elif own:
        update = combine(
            {"turn": _turn("own", id_, now) | ignore("Its own message.")},
            own_speech.hear(event, id_, memory, setup, now),
        )
    else:
        update = _members_message(event, id_, memory, setup, now)
    basics: Memory = {"clock": now, "chat": event.chat}
    if id_ not in update.get("memory", {}).get("seen", ()):
        basics["seen"] = [id_]
    return combine(update, {"memory": basics})


def _turn(kind: Kind, id_: str, now: float) -> Turn:
    return {"kind": kind, "id": id_, "now": now}


def _reaction(event: Event, id_: str, persona: Persona, now: float, own: bool) -> State:
    counts = event.reply_to_persona and not own and not _is_banned(event, persona)
    praised = counts and (event.reaction or " ")[0] in PRAISE
    reason = "A positive reaction to its message." if praised else "A reaction needs no answer."
    return {"turn": _turn("reaction", id_, now) | ignore(reason) | {"praised": praised}}


def _members_message(event: Event, id_: str, memory: Memory, setup: Setup, now: float) -> State:
    history = [line for line in memory["history"] if line["id"] != id_] if event.edited else memory["history"]
    signals = setup.reader.read(event, history, people.names(memory), now)
    banned = _is_banned(event, setup.persona)
    hidden = banned or any(topic in setup.persona.banned_topics for topic in signals["topics"])
    text = "" if hidden else event.text[:LINE_CHARS]
    message = Heard(id=id_, person=event.person, author=event.author, bot=event.bot, at=now, text=text, signals=signals)
    if event.edited and not edits.is_new_message(message, memory):
        turn = _turn("edit", id_, now) | ignore("An edit: it remembers the new text.") | {"message": message}
        return {"turn": turn, "memory": edits.rewrite(message, memory)}
    turn = _turn("message", id_, now) | {"message": message, "banned": banned}
    change: Memory = {"history": [line_of(message)], "private": event.private}
    if banned:
        return {"turn": turn, "memory": change}
    person = _after_writing(people.met(memory, event.person, event.author, now), signals, now)
    change["people"] = people.make_room(memory, event.person, now) | {event.person: person}
    if memory["bot_replies"] and not event.bot:
        change["bot_replies"] = 0
    if (quiet := quiet_asked(signals)) and person["paused_until"] <= now:
        change["quiet_until"] = now + quiet
    return combine({"turn": turn, "memory": change}, *room.overtaken(memory, message, event.reply_to))


def _after_writing(person: Person, signals: Signals, now: float) -> Person:
    """Every message addressed to the persona is a turn, unless its author is paused. Distress ends a pause."""
    if not signals["addressed"]:
        return person
    if signals["crisis"] or (signals["distress"] and not signals["abusive"]):
        person = person | {"paused_until": 0}
    if person["paused_until"] > now:
        return person
    return person | {"session": sessions.take_turn(person["session"], signals, now)}


def _is_banned(event: Event, persona: Persona) -> bool:
    return persona.bans(event.author, event.author_id, event.handle)
