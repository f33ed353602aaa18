"""From a path to events."""

from collections.abc import Sequence
from pathlib import Path
from zoneinfo import ZoneInfo

from tactful.errors import TactfulError
from tactful.logs import jsonl
from tactful.logs.events import check
from tactful.logs.times import DateOrder
from tactful.state.event import Event


def read_log(path: Path, *, zone: str = "UTC", dates: DateOrder | None = None) -> Sequence[Event]:
    """Read and check a whole log."""
    try:
        with path.open(encoding="utf-8-sig") as lines:
            return check(jsonl.read(lines), ZoneInfo(zone), dates)
    except OSError as error:
        raise TactfulError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise TactfulError(f"{path}: not UTF-8 text; save it as UTF-8") from None
    except TactfulError as error:
        raise TactfulError(f"{path}: {error}") from None
