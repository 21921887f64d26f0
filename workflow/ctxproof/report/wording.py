"""Numbers as the page writes them."""

from collections.abc import Callable, Iterable

from ctxproof.core.stats import Estimate

Unit = Callable[[float], str]


def _hundredths(share: float) -> float:
    """Whole, except near the top, where verdicts turn. Never rounds to none or all."""
    if 0.945 <= abs(share) < 1.055 or abs(share) < 0.01:
        rounded = round(100 * share, 1)
        if rounded == 0:
            return round(float(f"{100 * share:.1g}"), 4) + 0.0  # the summary holds no more digits
        if rounded == 100 and round(share, 9) != 1:
            return rounded + (0.1 if share > 1 else -0.1)
        return rounded + 0.0  # -0.0 becomes 0.0
    return round(100 * share)


def percent(share: float) -> str:
    return f"{_hundredths(share):g}%".replace("-", "−")


def saving(share: float) -> str:
    """Like `percent`, with tenths below 10%, where a tenth is much of the saving."""
    return f"{share:.1%}".replace("-", "−") if 0.01 <= abs(share) < 0.0995 else percent(share)


def rise(saved: Estimate) -> Estimate:
    """A share saved, turned into the change in what was spent."""
    low, high = (None if end is None else -end for end in (saved.high, saved.low))
    return Estimate(-saved.value, low, high, saved.n)


def signed_percent(change: float) -> str:
    return f"{points(change)}%"


def points(difference: float) -> str:
    """A difference of two shares, in percentage points."""
    size = _hundredths(difference)
    return f"{size:+g}".replace("-", "−") if size else "0"


def count(number: float) -> str:
    return f"{number:z,.0f}".replace("-", "−")


def interval(estimate: Estimate, unit: Unit) -> str:
    if estimate.low is None or estimate.high is None:
        return f"no interval, n={estimate.n:,}"
    return f"{unit(estimate.low)} to {unit(estimate.high)}, n={estimate.n:,}"


def with_interval(estimate: Estimate, unit: Unit, noun: str = "") -> str:
    return f"{unit(estimate.value)}{noun} ({interval(estimate, unit)})"


def spread(shares: Iterable[float]) -> str:
    """The lowest and the highest, which stand in for a pooled figure across datasets."""
    ordered = sorted(shares)
    low, high = percent(ordered[0]), percent(ordered[-1])
    return low if low == high else f"{low.removesuffix('%')}–{high}"
