"""What a summary holds. Apart from the code that computes it, so that planning loads no pandas."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple


@dataclass(frozen=True)
class Measure:
    """A summary metric: the mean of a trial metric, or its sum over the sum of `per`.

    A trial without the metric is outside the measure. A name that ends in `*` stands for
    each trial metric that begins so.
    """

    name: str
    of: str | None = None  # the trial metric, if it is not `name`
    per: str | None = None
    is_share: bool = False  # counts successes among tries
    paired: bool = False  # also gives `<name>_vs_<baseline>`
    paired_on: str | None = None  # the trial metric to compare, if only some trials are compared
    by_construction: tuple[str, float] | None = None  # an arm, and a value that gets no interval

    @property
    def column(self) -> str:
        return self.of or self.name


class MainMeasure(NamedTuple):
    """A measure on which a reader can compare any two arms."""

    name: str
    title: str
    unit: Literal["points", "dollars", "number"] = "points"  # points: a difference of shares


Baselines = Callable[[str], Iterable[str]]  # the arms that an arm is compared with


class Row(NamedTuple):
    """A line of summary.csv."""

    study: str
    dataset: str
    arm: str
    metric: str
    value: float
    low: float | None
    high: float | None
    n: int
    evidence: str
