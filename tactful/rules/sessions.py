"""A session: the exchange between the persona and one person, and their remaining interest (TEC)."""

from tactful.rules.people import is_abuse
from tactful.state.memory import Session
from tactful.state.signals import Intent, Signals

IDLE_SECONDS = 3600
DISTRESS_LASTS_SECONDS = 600
DRAINED_VALENCE = -0.7

TEC_RATES: dict[Intent, float] = {"phatic": 0.13, "casual": 0.05, "narrative": 0.02, "deep": 0.01, "task": 0}
TEC_FULL_TURN_WORDS = 50


def begin(now: float) -> Session:
    return Session(
        status="open",
        began_at=now,
        open_since=now,
        last_at=now,
        turns=0,
        abuse=0,
        fillers=0,
        tec=1,
        topics=[],
        said=[],
        scanned_turn=0,
        distress_at=None,
        crisis=False,
        drained=False,
        volition=None,
    )


def take_turn(session: Session | None, signals: Signals, now: float) -> Session:
    """The session after one more message addressed to the persona, whatever becomes of that message."""
    if not session or now - session["last_at"] >= IDLE_SECONDS:
        session = begin(now)
    elif session["status"] == "closed" and not is_mere_courtesy(signals):
        session = session | {"status": "open", "open_since": now, "tec": 1}
    new_topics = [topic for topic in signals["topics"] if topic not in session["topics"]]
    still_drained = session["drained"] and (signals["withdrawing"] or signals["filler"])
    return session | {
        "last_at": now,
        "turns": session["turns"] + 1,
        "abuse": session["abuse"] + is_abuse(signals),
        "fillers": session["fillers"] + 1 if signals["filler"] else 0,
        "tec": 1 if signals["question"] or new_topics else _interest_left(session["tec"], signals),
        "topics": session["topics"] + new_topics,
        "distress_at": now if signals["distress"] or signals["crisis"] else session["distress_at"],
        "drained": signals["valence"] < DRAINED_VALENCE or still_drained,
    }


def is_mere_courtesy(signals: Signals) -> bool:
    closing = signals["pleasantry"] or signals["filler"] or signals["farewell"] or signals["solved"]
    return closing and not (signals["question"] or signals["abusive"] or signals["distress"] or signals["crisis"])


def is_over(session: Session | None) -> bool:
    """The goodbye was said, and nothing of substance has come since."""
    return session is not None and session["status"] == "closed"


def is_suffering(session: Session | None) -> bool:
    """Distress outlasts the message that showed it: "what should I do?" is part of it."""
    if not session:
        return False
    distress_at = session["distress_at"]
    return session["crisis"] or (distress_at is not None and session["last_at"] - distress_at < DISTRESS_LASTS_SECONDS)


def minutes(session: Session) -> float:
    return (session["last_at"] - session["began_at"]) / 60


def _interest_left(tec: float, signals: Signals) -> float:
    cost = TEC_RATES[signals["intent"]] * (2 - min(signals["words"] / TEC_FULL_TURN_WORDS, 1))
    return round(max(tec - cost, 0), 4)
