"""What a replay would cost with a model, told from rows that were made without one."""

from collections import defaultdict, deque
from dataclasses import dataclass
from datetime import datetime
from itertools import islice

from tactful import prompts
from tactful.nodes.generation import REPLY_LINES
from tactful.persona import Persona
from tactful.replay import Row
from tactful.report.verdict import SPOKEN, UNJUDGED, Verdict
from tactful.rules import scan, sessions, voices
from tactful.state.event import Event

BYTES_PER_TOKEN = 4
"""Of UTF-8. Tokenizers differ, and most take Russian at a better rate."""
LINE_FRAME_TOKENS = 6
"""The JSON around each line of the chat in a prompt."""
ANSWER_TOKENS = {"reply": 60, "scan": 60, "debate": 40, "verdict": 5}
RIVAL_INSTRUCTION_TOKENS = 100


@dataclass
class Cost:
    calls: int = 0
    input: int = 0
    output: int = 0

    @property
    def tokens(self) -> int:
        return self.input + self.output

    def add(self, input_: int, output: int, calls: int = 1) -> None:
        self.calls += calls
        self.input += input_
        self.output += output

    def times(self, factor: float) -> "Cost":
        return Cost(round(self.calls * factor), round(self.input * factor), round(self.output * factor))


class Estimate:
    """Counts the calls that the rules would make, and sizes each prompt from the lines that it would hold."""

    def __init__(self, persona: Persona) -> None:
        self.tactful = Cost()
        self.rival = Cost()
        """A bot that shows a model every message, with as much of the chat, and writes as many replies."""
        self._persona = persona
        self._scan_instructions = tokens_in(prompts.render("scan"))
        self._rival_instructions = RIVAL_INSTRUCTION_TOKENS + tokens_in(persona.about + persona.notes)
        self._lines: dict[str, deque[int]] = defaultdict(lambda: deque(maxlen=REPLY_LINES))
        """By chat, the sizes of its latest lines, the newest first."""
        self._sessions: dict[tuple[str, str], tuple[int, float]] = {}
        """By chat and person, their turns and the time of the last."""

    def add(self, event: Event, row: Row, verdict: Verdict) -> None:
        lines = self._lines[event.chat]
        if event.text and verdict != "noted":
            lines.appendleft(LINE_FRAME_TOKENS + tokens_in(event.author + event.text[: prompts.CONTEXT_CHARS]))
        if verdict in UNJUDGED:
            return
        answer = ANSWER_TOKENS["reply" if verdict in SPOKEN else "verdict"]
        self.rival.add(self._rival_instructions + sum(lines), answer)
        if self._scans(row):
            self.tactful.add(self._scan_instructions + sum(islice(lines, scan.SCAN_LINES)), ANSWER_TOKENS["scan"])
        if row["bids"] and voices.calls_for_debate(row["bids"], self._persona):
            instructions = prompts.render("debate", bids=row["bids"])
            self.tactful.add(tokens_in(instructions) + sum(islice(lines, scan.SCAN_LINES)), ANSWER_TOKENS["debate"])
        if row["brief"]:
            instructions = prompts.render("reply", brief=row["brief"], unprompted=not row["signals"]["addressed"])
            self.tactful.add(tokens_in(instructions) + sum(lines), ANSWER_TOKENS["reply"])
            lines.appendleft(LINE_FRAME_TOKENS + ANSWER_TOKENS["reply"])

    def _scans(self, row: Row) -> bool:
        signals = row["signals"]
        if not signals["addressed"]:
            return False
        key, now = (row["chat"], row["person"]), datetime.fromisoformat(row["at"]).timestamp()
        turns, last_at = self._sessions.get(key, (0, now))
        turns = turns + 1 if now - last_at < sessions.IDLE_SECONDS else 1
        self._sessions[key] = turns, now
        in_doubt = signals["words"] < scan.SHORT_WORDS and not scan.is_settled(signals)
        return "perception" in row["path"] and (turns % scan.EVERY_TURNS == 0 or in_doubt)


def tokens_in(text: str) -> int:
    return len(text.encode(errors="replace")) // BYTES_PER_TOKEN
