"""When the model looks at a session, and what its answer changes."""

from dataclasses import replace
from typing import cast

from tactful.model.forms import Scan
from tactful.rules import exits
from tactful.rules.exits import Moment
from tactful.rules.people import is_abuse
from tactful.rules.sessions import DRAINED_VALENCE, is_over
from tactful.state.decision import Volition
from tactful.state.history import Line
from tactful.state.signals import Signals

SCAN_LINES = 6
MIN_HISTORY = 2
EVERY_TURNS = 5
SHORT_WORDS = 3
SURE = 0.75
_CLOSING = ("farewell", "solved", "filler")


def is_due(moment: Moment, history: list[Line]) -> bool:
    session, signals = moment.session, moment.signals
    exit_ = exits.judge(moment)
    if len(history) < MIN_HISTORY or is_over(session) or (exit_ and exit_["type"] == "hard"):
        return False
    # Counted in blocks, so that a fifth turn which merged into another is not skipped.
    if session["turns"] // EVERY_TURNS > session["scanned_turn"] // EVERY_TURNS:
        return True
    may_close = signals["words"] < SHORT_WORDS or signals["farewell"] or signals["thanks"]
    return may_close and not is_settled(signals) and not session["crisis"]


def is_settled(signals: Signals) -> bool:
    """The local reading is sure whether this message closes the talk."""
    if signals["question"] or not signals["words"]:
        return True
    return signals["language"] != "other" and all(signals["confidence"].get(cue, 1) >= SURE for cue in _CLOSING)


def informed(moment: Moment, scan: Scan) -> Moment:
    """The moment as the model read it. The rules still judge the exit, so the model can outrank none of them."""
    signals, session, verdict = moment.signals, moment.session, scan.exit_signal
    wanted = (verdict.exit_type or "graceful") if verdict.should_exit else None
    drained = scan.valence < DRAINED_VALENCE or scan.state in ("burnout", "shame")
    unsure = not is_settled(signals)
    done = wanted == "graceful" and verdict.reason == "task_completed"
    abuse = session["abuse"] + (wanted == "hard" and not is_abuse(signals) and not drained)
    signals = signals | {
        "intent": scan.intent,
        "valence": scan.valence,
        "farewell": (wanted == "graceful" and not done) or (signals["farewell"] and (bool(wanted) or not unsure)),
        "solved": done or (signals["solved"] and (bool(wanted) or not unsure)),
        "filler": signals["filler"] or (wanted == "silent" and unsure),
    }
    session = session | {
        "abuse": max(abuse, exits.ABUSE_STRIKES) if wanted == "hard" and abuse > 1 else abuse,
        "drained": session["drained"] or drained,
        "distress_at": session["last_at"] if drained and wanted != "hard" else session["distress_at"],
        "volition": _volition(scan) or session["volition"],
    }
    return replace(moment, signals=signals, session=session)


def _volition(scan: Scan) -> Volition | None:
    fields = scan.volitional_pattern.model_dump() if scan.volitional_pattern else {}
    return cast(Volition, fields) if any(fields.values()) else None
