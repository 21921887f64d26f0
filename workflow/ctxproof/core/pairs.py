"""The paired difference of every two arms of a dataset, and the table that holds them."""

import io
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ctxproof.core import stats
from ctxproof.core.errors import InputError
from ctxproof.core.files import read_text
from ctxproof.core.measures import Measure
from ctxproof.core.tables import write_csv
from ctxproof.core.trials import weakest

VERSION = 1
COLUMNS = (
    "dataset",
    "arm",
    "against",
    "metric",
    "value",
    "low",
    "high",
    "n",
    "evidence",
    "version",
)
Grid = NDArray[np.float64]  # a row for each arm and a column for each item; NaN where it has none
Numbers = NDArray[np.int_]
_ABSENT = -1


def write_pairs(path: Path, trials: pd.DataFrame, measures: Sequence[Measure], seed: int) -> None:
    """A row is `arm` less `against`. Each pair stands once, since its reverse is its negation."""
    datasets = () if trials.empty else trials.groupby("dataset", sort=False)
    rows = (
        (dataset, *row, VERSION)
        for dataset, part in datasets
        for row in _dataset_rows(part, measures, seed)
    )
    write_csv(path, COLUMNS, rows)


def _dataset_rows(
    trials: pd.DataFrame, measures: Sequence[Measure], seed: int
) -> Iterator[tuple[object, ...]]:
    arm_of, arms = pd.factorize(trials["arm"])
    # Items that share a name, such as two files of one session, are paired in their order.
    repeat = trials.groupby(["arm", "item"], sort=False).cumcount()
    item_of = trials.groupby(["item", repeat], sort=False).ngroup().to_numpy()
    clusters = np.full((len(arms), item_of.max() + 1), _ABSENT)
    clusters[arm_of, item_of] = pd.factorize(trials["cluster"], sort=True)[0]
    evidence = [weakest(own) for own in trials["evidence"].groupby(arm_of).unique()]
    names = list(arms)

    def grid(metric: str) -> Grid:
        values = np.full(clusters.shape, np.nan)
        values[arm_of, item_of] = trials.get(metric, np.nan)
        return values

    for measure in measures:
        tops = grid(measure.paired_on or measure.column)
        bottoms = grid(measure.per) if measure.per else np.ones_like(tops)
        found = dict(_differences(tops, bottoms, clusters, measure, seed))
        for (against, arm), estimate in sorted(found.items()):
            figures = estimate.value, estimate.low, estimate.high, estimate.n
            label = weakest([evidence[arm], evidence[against]])
            yield names[arm], names[against], measure.name, *figures, label


def _differences(
    tops: Grid, bottoms: Grid, clusters: Numbers, measure: Measure, seed: int
) -> Iterator[tuple[tuple[int, int], stats.Estimate]]:
    """Each later arm less each earlier one, on the items that both have."""
    clusters = np.where(np.isnan(tops + bottoms), _ABSENT, clusters)
    for items, shared, earlier in _by_shared_items(clusters):
        arms = sorted(set(earlier).union(*earlier.values()))
        own, place = tops[arms].take(items, axis=1), {arm: at for at, arm in enumerate(arms)}
        tries = bottoms[arms].take(items, axis=1)
        ratios = stats.PairedRatios(own, tries, shared, seed)
        counts = list(zip(own.sum(axis=1), tries.sum(axis=1), strict=True))
        for arm, others in earlier.items():
            estimates = ratios.differences(place[arm], [place[other] for other in others])
            for other, estimate in zip(others, estimates, strict=True):
                if estimate and measure.is_share and measure.per:
                    bounds = stats.newcombe(counts[place[arm]], counts[place[other]])
                    estimate = estimate.covering(*bounds)
                elif estimate and measure.is_share:
                    bounds = stats.bonett_price(own[place[arm]] - own[place[other]])
                    estimate = estimate.covering(*bounds)
                if estimate:
                    yield (other, arm), estimate.rounded()


def _by_shared_items(clusters: Numbers) -> Iterator[tuple[Numbers, Numbers, dict[int, list[int]]]]:
    """Items that pairs share, their clusters, and those pairs. As a rule all share the same.

    A control that always acts alike can have one cluster for all its items. A pair takes the
    clusters of the arm with fewer.
    """
    kinds: dict[bytes, int] = {}  # the first arm with these items and clusters
    kind_of = [kinds.setdefault(row.tobytes(), arm) for arm, row in enumerate(clusters)]
    groups: dict[tuple[int, ...], dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for earlier, arm in combinations(range(len(clusters)), 2):
        groups[tuple(sorted({kind_of[earlier], kind_of[arm]}))][arm].append(earlier)
    for group, pairs in groups.items():
        rows = clusters[list(group)]
        items = np.flatnonzero((rows != _ABSENT).all(axis=0))
        if len(items):
            yield items, min(rows[:, items], key=lambda row: len(np.unique(row))), pairs


def read_pairs(path: Path) -> pd.DataFrame:
    kinds = {"value": float, "low": float, "high": float, "n": int}
    try:
        table = pd.read_csv(
            io.StringIO(read_text(path)),
            dtype={name: kinds.get(name, str) for name in COLUMNS},
            keep_default_na=False,
            na_values={"low": [""], "high": [""]},
        )
    except ValueError as error:
        raise InputError(f"{path}: not a table of pairs: {str(error).strip()}") from error
    if unknown := set(table.get("version", ())) - {str(VERSION)}:
        raise InputError(f"{path}: has version '{min(unknown)}', and this ctxproof reads {VERSION}")
    if missing := [name for name in COLUMNS if name not in table]:
        raise InputError(f"{path}: not a table of pairs: it has no column '{missing[0]}'")
    return table
