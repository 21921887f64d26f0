"""The page's last section: the reader picks two arms, and sees their paired differences."""

from collections.abc import Iterable, Mapping, Sequence
from math import isnan
from pathlib import Path
from typing import Protocol

import pandas as pd

from ctxproof.core.measures import MainMeasure, Measure
from ctxproof.core.pairs import read_pairs
from ctxproof.core.stats import MIN_CLUSTERS
from ctxproof.report.rows import Rows
from ctxproof.report.section import Section
from ctxproof.report.wording import Unit, points


class Compared(Protocol):
    """What this section needs of a study."""

    @property
    def name(self) -> str: ...
    @property
    def measures(self) -> Sequence[Measure]: ...
    @property
    def main_measures(self) -> Sequence[MainMeasure]: ...


def _signed(difference: float, currency: str = "") -> str:
    """Three significant digits, and all the whole ones."""
    size = abs(difference)
    digits = f"{size:,.0f}" if size >= 100 else f"{float(f'{size:.3g}'):f}".rstrip("0").rstrip(".")
    return f"{'−' if difference < 0 else '+'}{currency}{digits}" if size else "0"


# Each starts with its sign, which is all that the page's script reads or changes.
_UNITS: Mapping[str, Unit] = {
    "points": points,
    "number": _signed,
    "dollars": lambda difference: _signed(difference, "$"),
}


def section(studies: Iterable[Compared], summary: pd.DataFrame, results: Path) -> Section | None:
    """A study is left out if the results hold no table of its pairs."""
    texts: dict[str, int] = {}  # each once, since thousands of pairs share a few hundred figures
    shown = []
    for study in studies:
        path, rows = results / "pairs" / f"{study.name}.csv", Rows(summary, study.name)
        if not rows.datasets or not path.exists():
            continue
        tables = dict(list(read_pairs(path).groupby("dataset")))
        datasets = [
            _dataset(study, rows, name, tables[name], texts)
            for name in rows.datasets
            if name in tables
        ]
        if datasets:
            shown.append({"name": study.name, "datasets": datasets})
    if not shown:
        return None
    data = {"studies": shown, "texts": list(texts), "fewest_clusters": MIN_CLUSTERS}
    template = Path(__file__).with_name("templates") / "pairs.html"
    return Section("Compare two arms", template=template, data=data)


def _dataset(
    study: Compared, rows: Rows, dataset: str, table: pd.DataFrame, texts: dict[str, int]
) -> dict[str, object]:
    arms = list(dict.fromkeys(table[["against", "arm"]].to_numpy().ravel()))
    fixed = {measure.name: measure.by_construction for measure in study.measures}
    measures = []
    for main in study.main_measures:
        own = table[table["metric"] == main.name]
        if own.empty:
            continue
        arm, value = fixed[main.name] or ("", None)
        found = rows.get(dataset, arm, main.name)
        measures.append(
            {
                "title": main.title,
                "unit": " points" if main.unit == "points" else "",
                "by_construction": arm if found and found.value == value else None,
                "pairs": _pairs(own, arms, _UNITS[main.unit], texts),
            }
        )
    return {"name": dataset, "arms": arms, "measures": measures}


def _pairs(table: pd.DataFrame, arms: Sequence[str], unit: Unit, texts: dict[str, int]) -> str:
    """A line for each arm, with a field for each arm against it. A field holds the places in
    `texts` of the small print, the value and any bounds. JSON would take twice the room."""
    place = {arm: at for at, arm in enumerate(arms)}
    fields = [[""] * len(arms) for _ in arms]
    columns = table[["arm", "against", "n", "evidence", "value", "low", "high"]]
    for arm, against, n, evidence, *figures in columns.to_numpy().tolist():
        words = [f"n={n:,} · evidence: {evidence}", *(unit(x) for x in figures if not isnan(x))]
        places = (str(texts.setdefault(word, len(texts))) for word in words)
        fields[place[arm]][place[against]] = " ".join(places)
    return ";".join(",".join(line).rstrip(",") for line in fields)
