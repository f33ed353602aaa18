"""What an event changes in the memory, before anything is decided about it."""

from typing import cast

from tactful.persona import Persona
from tactful.rules import people, room, sessions
from tactful.rules.holding import drop
from tactful.rules.restraint import quiet_asked
from tactful.rules.speaking import own_line, spoke
from tactful.setup import Setup
from tactful.state.event import Event
from tactful.state.history import LINE_CHARS, OWN, Line
from tactful.state.memory import Heard, Memory, Person, line_of
from tactful.state.schema import State, combine
from tactful.state.signals import Signals
from tactful.state.turn import Kind, Turn, ignore

PRAISE = frozenset("👍❤🔥🥰👏😁🎉🤩🙏👌😍💯🤣🏆🤗😘💘🤝😂😀😃😄😊🙂💖💕💙💚💛💜🧡♥✅⭐🙌💪")
ANSWERED_ITSELF = "Its own message has answered."


def hear(event: Event, memory: Memory, setup: Setup, now: float, own: bool) -> State:
    id_ = cast(str, event.id)
    if id_ in memory["seen"] and not event.edited:
        return {"turn": _turn("duplicate", id_, memory["clock"]) | ignore("It has seen this id before.")}
    if event.reply_to in memory["own_ids"]:
        event = event.model_copy(update={"reply_to_persona": True})
    if event.reaction:
        update = _reaction(event, id_, setup.persona, now, own)
    elif own:
        update = _own_speech(event, id_, memory, setup, now)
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


def _own_speech(event: Event, id_: str, memory: Memory, setup: Setup, now: float) -> State:
    turn = _turn("own", id_, now) | ignore("Its own message.")
    if event.edited:
        return {"turn": turn}
    if draft := _draft_of(event, memory):
        line = draft | own_line(draft["id"], draft["author"], event.text, draft["at"], None) | {"draft": False}
        return {"turn": turn, "memory": {"history": [line], "own_ids": [id_]}}
    to = _answered_by(event, memory, setup)
    update: State = {"turn": turn, "memory": spoke(memory, own_line(id_, setup.persona.name, event.text, now, to))}
    held = memory["held"].get(to or "")
    return combine(update, drop(held, ANSWERED_ITSELF)) if held else update


def _draft_of(event: Event, memory: Memory) -> Line | None:
    """The line that this own message repeats: a platform's echo of it, or a host's wording of a brief."""
    for line in reversed(memory["history"]):
        if line.get("draft") and (line["text"] == event.text[:LINE_CHARS] or not (line["text"] or event.at)):
            return line
    return None


def _answered_by(event: Event, memory: Memory, setup: Setup) -> str | None:
    """Whom an own message answers: by `reply_to`, else by name, else the last speaker."""
    lines = [line for held in memory["held"].values() for line in held["lines"]] + memory["history"]
    others = [line for line in reversed(lines) if line["person"] != OWN]
    if event.reply_to and (parent := next((line for line in others if line["id"] == event.reply_to), None)):
        return parent["person"]
    named = setup.reader.whom(event.text, _members(memory))
    return named or (others[0]["person"] if others and not event.reply_to else None)


def _members_message(event: Event, id_: str, memory: Memory, setup: Setup, now: float) -> State:
    history = [line for line in memory["history"] if line["id"] != id_] if event.edited else memory["history"]
    signals = setup.reader.read(event, history, _members(memory), now)
    banned = _is_banned(event, setup.persona)
    hidden = banned or any(topic in setup.persona.banned_topics for topic in signals["topics"])
    text = "" if hidden else event.text[:LINE_CHARS]
    message = Heard(id=id_, person=event.person, author=event.author, bot=event.bot, at=now, text=text, signals=signals)
    if event.edited and not _edit_calls_it(message, memory):
        return _edit(message, memory)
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


def _edit_calls_it(message: Heard, memory: Memory) -> bool:
    """An edit is a new message only if it adds the address, or a crisis."""
    old = next((line for line in memory["history"] if line["id"] == message["id"]), None)
    signals, session = message["signals"], people.session_of(memory, message["person"])
    new_crisis = signals["crisis"] and not (session and session["crisis"])
    return new_crisis or (old is not None and old.get("to") != OWN and signals["named"])


def _edit(message: Heard, memory: Memory) -> State:
    def rewritten(line: Line) -> Line:
        return line | {"text": message["text"]} if line["id"] == message["id"] else line

    change: Memory = {"history": [rewritten(line) for line in memory["history"] if line["id"] == message["id"]]}
    if held := memory["held"].get(message["person"]):
        anchor = (
            held["message"] | {"text": message["text"]} if held["message"]["id"] == message["id"] else held["message"]
        )
        change["held"] = {message["person"]: held | {"message": anchor, "lines": [*map(rewritten, held["lines"])]}}
    turn = _turn("edit", message["id"], message["at"]) | ignore("An edit: it remembers the new text.")
    return {"turn": turn | {"message": message}, "memory": change}


def _members(memory: Memory) -> dict[str, str]:
    return {key: person["name"] for key, person in memory["people"].items()}


def _is_banned(event: Event, persona: Persona) -> bool:
    return persona.bans(event.author, event.author_id, event.handle)
