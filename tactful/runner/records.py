"""What `tactful why` can tell: decisions and failed deliveries, with nobody's words in them."""

from typing import Any

from tactful.runner.chat import Parcel
from tactful.state.decision import Decision
from tactful.state.event import iso

Record = dict[str, Any]

# Named one by one, so that a new field of the decision is not stored until someone has checked it for text.
_KEPT = (
    *("id", "person", "at", "resumed", "action", "reason", "score", "factors", "tec", "exit", "voice"),
    *("send_at", "wake_at", "dropped", "llm_calls", "tokens", "error"),
)


def of_decision(decision: Decision) -> Record:
    sent = decision["sent"]
    return {key: decision.get(key) for key in _KEPT} | {"sent": sent and sent | {"text": None}}


def of_failure(message_id: str | None, person: str | None, reason: str, now: float) -> Record:
    told = {"id": message_id, "person": person, "at": iso(now), "action": "ignore", "reason": reason}
    return dict.fromkeys((*_KEPT, "sent")) | {"dropped": [], "llm_calls": 0} | told


def of_lost_parcel(parcel: Parcel, cause: str, now: float) -> Record:
    sent = parcel["sent"]
    return of_failure(sent["reply_to"], parcel["person"], f"The {sent['kind']} was not delivered: {cause}.", now)


def concerns(record: Record, person: str) -> bool:
    return record["person"] == person or any(dropped["person"] == person for dropped in record["dropped"])
