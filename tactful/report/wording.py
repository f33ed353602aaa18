"""Numbers and dates as a person would write them."""

from datetime import datetime

from tactful.report.cost import Cost

_MAGNITUDES = ((1e6, "M"), (1e3, "k"))
_EXACT_BELOW = 10_000


def counted(count: int, one: str, many: str | None = None) -> str:
    return f"{count:,} {one if count == 1 else many or f'{one}s'}"


def times(count: int) -> str:
    return "once" if count == 1 else counted(count, "time")


def share(part: int, whole: int) -> str:
    """Never rounded to none or all when it is not."""
    percent = 100 * part / whole if whole else 0
    if 0 < percent < 0.1:
        return "<0.1%"
    if 0 < percent < 10 or 99 < percent < 100:
        return f"{min(percent, 99.9):.1f}%"
    return f"{percent:.0f}%"


def brief(count: int) -> str:
    """12,345,678 is 12.3M."""
    if count < _EXACT_BELOW:
        return f"{count:,}"
    rounded = float(f"{count:.3g}")
    size, suffix = next(magnitude for magnitude in _MAGNITUDES if rounded >= magnitude[0])
    return f"{rounded / size:,g}{suffix}"


def price(cost: Cost) -> str:
    tokens = f"{brief(cost.tokens)} tokens" if cost.tokens or not cost.calls else "tokens not reported"
    return f"{counted(cost.calls, 'call')}, {tokens}"


def period(span: tuple[datetime, datetime]) -> str:
    return " – ".join(dict.fromkeys(f"{at.day} {at:%b %Y}" for at in span))
