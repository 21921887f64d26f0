"""One study's rows of the summary, looked up by dataset, arm and metric."""

from collections.abc import Callable, Mapping, Sequence
from math import isnan

import pandas as pd

from ctxproof.core.stats import Estimate
from ctxproof.report.evidence import Evidence
from ctxproof.report.section import Cell, Table, Tone
from ctxproof.report.wording import Unit, interval, with_interval

GENERATED = "generated"
ALL_GENERATED = (GENERATED, f"{GENERATED}-long")
STAND_INS = frozenset({"scripted", "simulated"})  # evidence that only shows a method
Columns = Mapping[str, tuple[str, Unit]]  # each heading's metric and unit


class Rows:
    def __init__(self, summary: pd.DataFrame, study: str, own: Sequence[str] = ()) -> None:
        self.study = study
        self.own = own  # the names of the user's datasets and strategies
        self.tells_origin = False  # for a study that has both generated and real datasets
        self._summary = summary[summary["study"] == study]
        self._estimates: dict[str, dict[str, dict[str, Estimate]]] = {}
        self._evidence: dict[str, dict[str, set[str]]] = {}
        for row in self._summary.dropna(subset="value").to_dict("records"):
            low, high = (
                (None, None) if isnan(row["low"] + row["high"]) else (row["low"], row["high"])
            )
            metrics = self._estimates.setdefault(row["dataset"], {}).setdefault(row["arm"], {})
            metrics[row["metric"]] = Estimate(row["value"], low, high, int(row["n"]))
            labels = self._evidence.setdefault(row["dataset"], {})
            labels.setdefault(row["arm"], set()).add(row["evidence"])

    @property
    def datasets(self) -> list[str]:
        """Whole datasets, the real ones first."""
        whole = (name for name in self._estimates if "/" not in name)
        return sorted(whole, key=lambda name: (self.is_example(name), name in ALL_GENERATED, name))

    def labels(self, dataset: str) -> set[str]:
        return set().union(*self._evidence[dataset].values())

    def is_example(self, dataset: str) -> bool:
        return self.labels(dataset) <= STAND_INS

    def real(self) -> "Rows":
        """Without the scripted and simulated rows. These same rows, if they hold none."""
        stands_in = self._summary["evidence"].isin(STAND_INS)
        return Rows(self._summary[~stands_in], self.study, self.own) if stands_in.any() else self

    def arms_of(self, dataset: str) -> list[str]:
        return sorted(self._estimates[dataset])

    @property
    def arms(self) -> list[str]:
        return sorted({arm for arms in self._estimates.values() for arm in arms})

    def categories(self, dataset: str) -> list[str]:
        prefix = f"{dataset}/"
        return sorted(n.removeprefix(prefix) for n in self._estimates if n.startswith(prefix))

    def get(self, dataset: str, arm: str, metric: str) -> Estimate | None:
        return self._estimates.get(dataset, {}).get(arm, {}).get(metric)

    def by_dataset(self, arm: str, metric: str) -> dict[str, Estimate]:
        return {name: found for name in self.datasets if (found := self.get(name, arm, metric))}

    def by_arm(
        self, dataset: str, metric: str, wanted: Callable[[str], bool] = bool
    ) -> dict[str, Estimate]:
        """The largest value first."""
        arms = self._estimates.get(dataset, {})
        found = {arm: has[metric] for arm, has in arms.items() if metric in has and wanted(arm)}
        return dict(sorted(found.items(), key=lambda pair: (-pair[1].value, pair[0])))

    def sizes(self, metric: str) -> dict[str, int]:
        """The sample size of each dataset that has this metric."""
        found = ((name, self.by_arm(name, metric).values()) for name in self.datasets)
        return {name: max(each.n for each in arms) for name, arms in found if arms}

    def evidence(self, dataset: str, arms: Sequence[str] = ()) -> str:
        """The label of a chart or table that shows these arms of the dataset, or all.

        For a chart, add to it with `+`, not in an f-string, so that it remembers its rows.
        """
        shown = [own for arm, own in self._evidence[dataset].items() if not arms or arm in arms]
        label = f"evidence: {', '.join(sorted(set().union(*shown)))}"
        origin = "generated data" if dataset in ALL_GENERATED else "real data"
        source = {"study": self.study, "dataset": dataset, "arms": sorted(arms)}
        return Evidence(f"{label} · {origin}" if self.tells_origin else label, source)

    def name(self, dataset: str, arm: str) -> str:
        """Where arms differ in their evidence, each says its own."""
        labels = self._evidence[dataset]
        own = labels.get(arm)
        is_mixed = own and any(other != own for other in labels.values())
        return f"{arm} ({', '.join(sorted(labels[arm]))})" if is_mixed else arm

    def cell(self, dataset: str, arm: str, metric: str, unit: Unit) -> Cell | None:
        found = self.get(dataset, arm, metric)
        return Cell(unit(found.value), interval(found, unit)) if found else None

    def table(self, dataset: str, arms: Sequence[str], columns: Columns, title: str = "") -> Table:
        """A row per arm. A title with no evidence label gets one, and the dataset's name."""
        rows = [
            [
                Cell(self.name(dataset, arm)),
                *(self.cell(dataset, arm, *column) for column in columns.values()),
            ]
            for arm in arms
        ]
        if "(evidence" not in title:
            title = f"{dataset}{': ' * bool(title)}{title} ({self.evidence(dataset, arms)})"
        return Table(title, ["Arm", *columns], rows)


WORST_FIRST: tuple[Tone, ...] = ("bad", "unsure", "likely", "good")


def standing(estimate: Estimate, bar: float) -> Tone:
    """Good or bad only when the whole interval lies on one side of the bar."""
    if estimate.high is not None and estimate.high < bar:
        return "bad"
    if estimate.low is not None and estimate.low >= bar:
        return "good"
    return "likely" if estimate.value >= bar else "unsure"


def judge(
    estimates: Mapping[str, Estimate],
    bar: float,
    words: Mapping[Tone, str],
    unit: Unit,
    noun: str = "",
) -> Cell:
    """The weakest dataset decides. Generated data alone can fail an arm but cannot clear it."""

    def weakness(dataset: str) -> tuple[int, float]:
        estimate = estimates[dataset]
        return WORST_FIRST.index(standing(estimate, bar)), estimate.value

    weakest = min(estimates, key=weakness)
    tone = standing(estimates[weakest], bar)
    place = weakest
    if set(estimates) <= set(ALL_GENERATED):
        tone = "likely" if tone == "good" else tone
        place = "generated data only" + f", {weakest}" * (weakest != GENERATED)
    return Cell(words[tone], f"{place}: {with_interval(estimates[weakest], unit, noun)}", tone)
