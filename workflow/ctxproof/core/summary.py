"""Trials to summary rows: every arm's estimates, and its paired differences from baselines."""

import fnmatch
import io
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from math import nan
from pathlib import Path

import msgspec
import numpy as np
import pandas as pd

from ctxproof.core import stats
from ctxproof.core.errors import InputError
from ctxproof.core.files import read_text, write_file
from ctxproof.core.measures import Baselines, Measure, Row
from ctxproof.core.tables import write_csv
from ctxproof.core.trials import Trial, weakest

COLUMNS = Row._fields
_LABELS = ("dataset", "category", "item", "cluster", "arm", "evidence", "error")


def trial_table(trials: Iterable[Trial]) -> pd.DataFrame:
    """Labels and metrics, one row a trial. Details stay out, since they can be large."""
    # By column, with each label's text held once, so that a million trials fit in memory.
    texts: dict[str | None, str | None] = {}
    labels: dict[str, list[str | None]] = defaultdict(list)
    metrics: dict[str, array[float]] = {}
    for row, trial in enumerate(trials):
        for name in _LABELS:
            text = getattr(trial, name)
            labels[name].append(texts.setdefault(text, text))
        for name in trial.metrics:
            if name not in metrics:
                metrics[name] = array("d", [nan]) * row
        for name, column in metrics.items():
            column.append(trial.metrics.get(name, nan))
    numbers = {name: np.asarray(column) for name, column in metrics.items()}
    return pd.DataFrame({**labels, **numbers}, copy=False)


def summarise(
    study: str, table: pd.DataFrame, measures: Sequence[Measure], baselines: Baselines, seed: int
) -> Iterator[Row]:
    columns = sorted(table.columns)
    measures = [
        replace(measure, name=name)
        for measure in measures
        for name in fnmatch.filter(columns, measure.name) or [measure.name]
    ]
    for dataset, part in _datasets(table):
        arms = {str(arm): rows.set_index("item") for arm, rows in part.groupby("arm", sort=False)}
        for arm, rows in arms.items():
            others = {name: arms[name] for name in baselines(arm) if name in arms and name != arm}
            evidence = weakest(rows["evidence"].unique())
            for measure in measures:
                for metric, estimate in _estimates(measure, rows, others, seed):
                    if metric == measure.name and (arm, estimate.value) == measure.by_construction:
                        estimate = replace(estimate, low=None, high=None)
                    yield Row(study, dataset, arm, metric, **asdict(estimate), evidence=evidence)


def _datasets(table: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    if table.empty:
        return
    for dataset, rows in table.groupby("dataset", sort=False):
        yield str(dataset), rows
        for category, part in rows.groupby("category"):
            yield f"{dataset}/{category}", part


def _estimates(
    measure: Measure, rows: pd.DataFrame, baselines: dict[str, pd.DataFrame], seed: int
) -> Iterator[tuple[str, stats.Estimate]]:
    if measure.column not in rows:
        return
    rows = rows[rows[measure.column].notna()]
    values, clusters = rows[measure.column], rows["cluster"]
    tries = rows[measure.per] if measure.per else pd.Series(1.0, rows.index)
    if not tries.sum():
        return
    estimate = stats.share if measure.is_share else stats.ratio
    yield measure.name, estimate(values, tries, clusters, seed)
    compared = measure.paired_on or measure.column
    for name, other in baselines.items() if measure.paired else ():
        values, theirs = rows[compared], other[compared].reindex(rows.index)
        both = values.notna() & theirs.notna()
        if not both.any():
            continue
        if measure.is_share and not measure.per:
            difference = stats.share_difference(values[both], theirs[both], clusters[both], seed)
        else:
            difference = stats.ratio((values - theirs)[both], tries[both], clusters[both], seed)
            if measure.is_share and tries[both].sum():
                counts = ((side[both].sum(), tries[both].sum()) for side in (values, theirs))
                difference = difference.covering(*stats.newcombe(*counts))
        yield f"{measure.name}_vs_{name}", difference.rounded()


def shareable(trials: Iterable[Trial], safe_detail: Sequence[str]) -> Iterator[Trial]:
    """Private names become numbers, in order of appearance, since a hash could be guessed."""
    numbers: dict[tuple[str, str], dict[str, int]] = defaultdict(dict)

    def numbered(trial: Trial, label: str) -> str:
        seen = numbers[trial.dataset, label]
        return f"private-{label}-{seen.setdefault(getattr(trial, label), len(seen) + 1)}"

    for trial in trials:
        if trial.private:
            trial.item, trial.cluster = numbered(trial, "item"), numbered(trial, "cluster")
            trial.error = trial.error and "failed"
            trial.detail = {key: trial.detail[key] for key in safe_detail}
        yield trial


def write_trials(path: Path, table: pd.DataFrame, trials: Iterable[Trial]) -> None:
    """The per-trial table: the columns of the trials' `table`, and each trial's detail."""
    metrics = [name for name in table.columns if name not in _LABELS]
    rows = (
        (
            *(getattr(trial, name) for name in _LABELS),
            *(trial.metrics.get(name) for name in metrics),
            msgspec.json.encode(trial.detail).decode(),
        )
        for trial in trials
    )
    write_csv(path, (*_LABELS, *metrics, "detail"), rows)


def read_summary(path: Path) -> pd.DataFrame:
    numbers = ("value", "low", "high", "n")
    try:
        return pd.read_csv(
            io.StringIO(read_text(path)),
            usecols=list(COLUMNS),
            dtype={name: float if name in numbers else str for name in COLUMNS},
            keep_default_na=False,
            na_values={name: [""] for name in numbers},
        )
    except ValueError as error:
        raise InputError(f"{path}: not a summary.csv: {error}") from error


def merge_summaries(parts: list[Path], output: Path) -> None:
    """Join the studies' rows into one summary."""
    header = ",".join(COLUMNS) + "\n"
    bodies = (part.read_text(encoding="utf-8").removeprefix(header) for part in parts)
    write_file(output, header + "".join(bodies))
