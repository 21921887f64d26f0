"""Intervals for means, ratios and paired differences over clustered items."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import ndtr, ndtri, stdtrit

CONFIDENCE = 0.95
MIN_CLUSTERS = 5
RESAMPLES = 2000
_TAIL = (1 - CONFIDENCE) / 2
_DRAWS_PER_BATCH = 2_000_000


@dataclass(frozen=True)
class Estimate:
    """`low` and `high` are None when there are too few clusters to say."""

    value: float
    low: float | None
    high: float | None
    n: int

    def covering(self, low: float, high: float) -> "Estimate":
        if self.low is None or self.high is None:
            return self
        return Estimate(self.value, min(self.low, low), max(self.high, high), self.n)

    def rounded(self) -> "Estimate":
        """Without the last bits, so that the order of a sum cannot tip a written digit."""
        low, high = (bound and round(bound, 10) for bound in (self.low, self.high))
        return Estimate(round(self.value, 10), low, high, self.n)


def ratio(top: ArrayLike, bottom: ArrayLike, clusters: ArrayLike, seed: int) -> Estimate:
    """sum(top) / sum(bottom), resampling whole clusters. The sum of `bottom` must not be 0.

    The interval is the expanded percentile bootstrap (Hesterberg 2015, "What Teachers Should
    Know About the Bootstrap"), which corrects the plain one's narrowness with few clusters.
    """
    _, member = np.unique(np.asarray(clusters), return_inverse=True)
    tops = np.bincount(member, np.asarray(top, dtype=float))
    bottoms = np.bincount(member, np.asarray(bottom, dtype=float))
    value, count = float(tops.sum() / bottoms.sum()), len(tops)
    if count < MIN_CLUSTERS:
        return Estimate(value, None, None, len(member))
    return Estimate(value, *_bounds(_resampled_ratios(tops, bottoms, seed), count), len(member))


def _bounds(resampled: NDArray[np.float64], clusters: int) -> tuple[float, float]:
    low, high = np.quantile(resampled, _levels(clusters))
    return float(low), float(high)


def _levels(clusters: int) -> tuple[float, float]:
    tail = ndtr(np.sqrt(clusters / (clusters - 1)) * stdtrit(clusters - 1, _TAIL))
    return tail, 1 - tail


def _resamples(clusters: int, seed: int, total: int = RESAMPLES) -> Iterator[NDArray[np.int64]]:
    """In batches, with a row for each resample: the clusters that it picks."""
    random = np.random.default_rng(seed)
    batch = max(1, _DRAWS_PER_BATCH // clusters)
    for done in range(0, total, batch):
        yield random.integers(clusters, size=(min(batch, total - done), clusters))


def uncertain_ratio(
    top: ArrayLike, bottom: ArrayLike, other_tops: Sequence[ArrayLike], seed: int
) -> Estimate:
    """As `ratio` with each item its own cluster, where `top` itself rests on an estimate.

    `other_tops` are equally plausible versions of it, which the resamples take in turn.
    """
    tops, bottoms = np.asarray(top, dtype=float), np.asarray(bottom, dtype=float)
    value, count = float(tops.sum() / bottoms.sum()), len(tops)
    if count < MIN_CLUSTERS:
        return Estimate(value, None, None, count)
    resampled = [
        _resampled_ratios(np.asarray(other), bottoms, seed + turn, RESAMPLES // len(other_tops))
        for turn, other in enumerate(other_tops)
    ]
    return Estimate(value, *_bounds(np.concatenate(resampled), count), count).covering(value, value)


def ratio_difference(
    one: tuple[ArrayLike, ArrayLike], other: tuple[ArrayLike, ArrayLike], seed: int
) -> Estimate:
    """One ratio of sums less another, each of its own independent items."""
    sides = [[np.asarray(part, dtype=float) for part in side] for side in (one, other)]
    first, second = (float(top.sum() / bottom.sum()) for top, bottom in sides)
    fewest = min(len(top) for top, _ in sides)
    if fewest < MIN_CLUSTERS:
        return Estimate(first - second, None, None, fewest)
    draws = [_resampled_ratios(top, bottom, seed + at) for at, (top, bottom) in enumerate(sides)]
    differences = np.resize(draws[0], RESAMPLES) - np.resize(draws[1], RESAMPLES)
    return Estimate(first - second, *_bounds(differences, fewest), fewest)


def _resampled_ratios(
    tops: NDArray[np.number], bottoms: NDArray[np.number], seed: int, total: int = RESAMPLES
) -> NDArray[np.float64]:
    if bottoms.all() and (not tops.any() or np.array_equal(tops, bottoms)):
        return np.array([float(tops.any())])  # every resample gives 0, or every one gives 1
    is_mean = (bottoms == 1).all()
    ratios = []
    for picks in _resamples(len(tops), seed, total):
        top = tops.take(picks).sum(axis=1)
        bottom = np.full(len(top), len(tops)) if is_mean else bottoms.take(picks).sum(axis=1)
        ratios.append(top[bottom != 0] / bottom[bottom != 0])
    return np.concatenate(ratios)


def mean(values: ArrayLike, clusters: ArrayLike, seed: int) -> Estimate:
    return ratio(values, np.ones(np.shape(values)), clusters, seed)


@cache
def wilson(successes: float, n: float) -> tuple[float, float]:
    """Wilson's (1927) score interval for a share of independent items."""
    from scipy.stats import binomtest  # slow to load, and most importers need no share

    low, high = binomtest(int(successes), int(n)).proportion_ci(CONFIDENCE, "wilson")
    return float(low), float(high)


def share(hits: ArrayLike, tries: ArrayLike, clusters: ArrayLike, seed: int) -> Estimate:
    """A ratio of counts. It covers Wilson's interval too, since a bootstrap of 20 successes in
    20 would claim certainty."""
    bounds = wilson(np.asarray(hits).sum(), np.asarray(tries).sum())
    return ratio(hits, tries, clusters, seed).covering(*bounds)


def share_difference(
    arm: ArrayLike, baseline: ArrayLike, clusters: ArrayLike, seed: int
) -> Estimate:
    """The paired difference of two yes-or-no outcomes. It covers `bonett_price` too."""
    differences = np.asarray(arm, dtype=float) - np.asarray(baseline, dtype=float)
    return mean(differences, clusters, seed).covering(*bonett_price(differences))


def bonett_price(differences: NDArray[np.float64]) -> tuple[float, float]:
    """Their (2012) interval for paired shares, which keeps a width when the arms never disagree."""
    n = len(differences) + 2
    wins, losses = ((differences > 0).sum() + 1) / n, ((differences < 0).sum() + 1) / n
    half = ndtri(1 - _TAIL) * np.sqrt((wins + losses - (wins - losses) ** 2) / n)
    low, high = max(-1.0, wins - losses - half), min(1.0, wins - losses + half)
    return float(low), float(high)


def newcombe(one: tuple[float, float], other: tuple[float, float]) -> tuple[float, float]:
    """His (1998) interval for one share less another, from each one's successes and tries."""
    first, second = (successes / n for successes, n in (one, other))
    (first_low, first_high), (second_low, second_high) = wilson(*one), wilson(*other)
    below = float(np.hypot(first - first_low, second_high - second))
    above = float(np.hypot(first_high - first, second - second_low))
    return first - second - below, first - second + above


class PairedRatios:
    """Several arms' ratios of sums over the same items, on the resamples that `ratio` draws.

    `tops` and `bottoms` have a row for each arm and a column for each item. Each arm is resampled
    once, so the time for a pair does not grow with the number of items.
    """

    def __init__(
        self,
        tops: NDArray[np.float64],
        bottoms: NDArray[np.float64],
        clusters: ArrayLike,
        seed: int,
    ) -> None:
        _, member = np.unique(np.asarray(clusters), return_inverse=True)
        by_cluster = np.array([np.bincount(member, row) for row in (*tops, *bottoms)])
        self._items, self._clusters = len(member), by_cluster.shape[1]
        sums = [by_cluster.sum(axis=1, keepdims=True)]  # the sample itself, then its resamples
        if self._clusters >= MIN_CLUSTERS:
            sums += (by_cluster @ _counts(picks).T for picks in _resamples(self._clusters, seed))
        self._tops, self._bottoms = np.split(np.hstack(sums), 2)
        self._bottoms[self._bottoms == 0] = np.nan

    def differences(self, arm: int, others: Sequence[int]) -> list[Estimate | None]:
        """The arm's ratio less each other's. None where a sum of `bottoms` is 0."""
        top, bottom = self._tops[arm], self._bottoms[arm]
        found = top / bottom - self._tops[others] / self._bottoms[others]
        bounds = [(None, None)] * len(others)
        if self._clusters >= MIN_CLUSTERS:
            defined = ~np.isnan(found[:, :1])
            resampled = np.where(defined, found[:, 1:], 0)
            quantile = np.nanquantile if np.isnan(resampled).any() else np.quantile
            bounds = quantile(resampled, _levels(self._clusters), axis=1).T.tolist()
        return [
            None if np.isnan(value) else Estimate(value, low, high, self._items)
            for value, (low, high) in zip(found[:, 0].tolist(), bounds, strict=True)
        ]


def _counts(picks: NDArray[np.int64]) -> NDArray[np.float64]:
    """How often each resample picks each cluster."""
    return np.array([np.bincount(row, minlength=len(row)) for row in picks], dtype=float)
