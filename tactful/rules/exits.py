"""When a conversation ends, and how."""

from collections.abc import Callable
from dataclasses import dataclass

from tactful.hours import is_within
from tactful.persona import Persona
from tactful.rules import sessions
from tactful.rules.holding import in_hand
from tactful.rules.people import session_of
from tactful.state.decision import Exit, ExitType
from tactful.state.memory import Session
from tactful.state.schema import State
from tactful.state.signals import Signals

ABUSE_STRIKES = 3
LOOP_FILLERS, LOOP_TEC = 2, 0.3
LATE_HOURS = "01:00-05:00"
LONG_SESSION_MINUTES = 90


@dataclass(frozen=True)
class Moment:
    """All that an exit is judged on."""

    signals: Signals
    session: Session
    persona: Persona
    now: float
    owed: bool
    """An answer is owed, so a closing cue does not count."""

    @property
    def may_dismiss(self) -> bool:
        """The persona never ends a talk with someone who is suffering."""
        return not sessions.is_suffering(self.session)

    @property
    def abused(self) -> bool:
        return self.session["abuse"] >= ABUSE_STRIKES and self.may_dismiss

    @property
    def past_limit(self) -> bool:
        turns, minutes = self.persona.max_turns, self.persona.max_minutes
        passed = (turns and self.session["turns"] > turns) or (minutes and sessions.minutes(self.session) > minutes)
        return bool(passed) and self.may_dismiss

    @property
    def saturated(self) -> bool:
        withdrawing = self.signals["withdrawing"] or self.signals["farewell"]
        return self.session["drained"] and withdrawing and not self.signals["question"]

    @property
    def looping(self) -> bool:
        return self.session["fillers"] >= LOOP_FILLERS and self.session["tec"] < LOOP_TEC

    @property
    def late(self) -> bool:
        zone = self.persona.user_timezone
        return self.persona.late_hour and zone is not None and is_within(LATE_HOURS, zone, self.now)

    @property
    def long(self) -> bool:
        return self.persona.long_session and sessions.minutes(self.session) > LONG_SESSION_MINUTES

    @property
    def after_hours(self) -> bool:
        return not self.persona.is_awake(self.now) and self.may_dismiss

    def may_suggest(self, reason: str) -> bool:
        return reason not in self.session["said"] and self.may_dismiss


# The first rule that holds decides.
RULES: tuple[tuple[ExitType, str, Callable[[Moment], bool]], ...] = (
    ("silent", "nothing_to_add", lambda m: sessions.is_over(m.session)),
    ("hard", "abuse", lambda m: m.abused),
    ("hard", "limit", lambda m: m.past_limit),
    ("graceful", "emotional_saturation", lambda m: m.saturated),
    ("graceful", "farewell", lambda m: m.signals["farewell"] and not m.owed),
    ("graceful", "task_completed", lambda m: m.signals["solved"] and not m.owed and not m.signals["distress"]),
    ("graceful", "phatic_loop", lambda m: m.looping and not m.owed),
    ("graceful", "late_hour", lambda m: m.late and m.may_suggest("late_hour")),
    ("graceful", "long_session", lambda m: m.long and m.may_suggest("long_session")),
    ("hard", "off_hours", lambda m: m.after_hours and m.persona.strict_hours),
    ("graceful", "off_hours", lambda m: m.after_hours),
    ("silent", "nothing_to_add", lambda m: m.signals["filler"] and m.persona.silent_retreat and not m.owed),
)

WHY = {
    "abuse": "They keep insulting it, so it sets a boundary.",
    "limit": "The session has passed its limit.",
    "emotional_saturation": "They are drained and withdrawing, so it lets them go gently.",
    "farewell": "They are leaving, so it says goodbye.",
    "task_completed": "The task is done, so it closes.",
    "phatic_loop": "Only fillers are left, so it closes.",
    "late_hour": "It is deep night for them, so it offers to stop.",
    "long_session": "The session has run long, so it offers a break.",
    "off_hours": "Its active hours are over.",
    "nothing_to_add": "There is nothing to add, so it leaves them the last word.",
}


def moment_of(state: State, persona: Persona) -> Moment | None:
    """None for a message that is not addressed to the persona: it is part of no session."""
    message = state["turn"]["message"]
    session = session_of(state["memory"], message["person"])
    if not (session and message["signals"]["addressed"]):
        return None
    return Moment(message["signals"], session, persona, state["turn"]["now"], owed=in_hand(state)["asks"])


def judge(moment: Moment) -> Exit | None:
    """The exit that this moment calls for. After a crisis there is none: if they keep talking, it keeps answering."""
    if moment.session["crisis"]:
        return None
    return next((Exit(type=type_, reason=reason) for type_, reason, holds in RULES if holds(moment)), None)


def has_cue(moment: Moment) -> bool:
    """Whether perception must see this message, whatever it scores."""
    signals = moment.signals
    said = signals["abusive"] or signals["withdrawing"] or signals["thanks"] or sessions.is_mere_courtesy(signals)
    return said or moment.abused or moment.past_limit or moment.after_hours or not moment.may_dismiss
