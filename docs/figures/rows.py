"""Rows of the result files, and how the docs print them."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ctxproof.report.wording import Unit, count, percent, points, saving, signed_percent

# The report's own wording, so that a figure reads the same there and here.
STYLES: dict[str, Unit] = {
    "%": percent,
    "saving": saving,
    "rise": lambda saved: signed_percent(-saved),  # a saving, told as the change that it is
    "points": points,
    "0": count,
    ".1": "{:,.1f}".format,
    ".2": "{:,.2f}".format,
}


@dataclass(frozen=True)
class Row:
    value: float
    interval: tuple[float, float] | None
    n: int
    evidence: str

    def bare(self, style: str = "%") -> str:
        return STYLES[style](self.value) + " points" * (style == "points")

    def full(self, style: str = "%") -> str:
        """The value with its interval, if it has one of any width."""
        if self.interval is None or self.interval[0] == self.interval[1]:
            return self.bare(style)
        low, high = map(STYLES[style], sorted(self.interval, reverse=style == "rise"))
        return f"{self.bare(style)} ({low} to {high})"

    @property
    def count(self) -> int:
        """The successes behind a share."""
        return round(self.value * self.n)

    @property
    def basis(self) -> str:
        return f"`{self.evidence}`, n={self.n:,}"


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def markdown_table(header: Sequence[str], body: Sequence[Sequence[str]]) -> str:
    lines = ["| " + " | ".join(cells) + " |" for cells in (header, *body)]
    return "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:]])


class Results:
    """One file in the columns of summary.csv. Asking for a row that it lacks is an error."""

    def __init__(self, path: Path) -> None:
        self.name = path.name
        self.rows = {
            (row["study"], row["dataset"], row["arm"], row["metric"]): Row(
                float(row["value"]),
                (float(row["low"]), float(row["high"])) if row["low"] else None,
                int(row["n"]),
                row["evidence"],
            )
            for row in read_rows(path)
            if row["value"]
        }

    def __call__(self, study: str, dataset: str, arm: str, metric: str) -> Row:
        if row := self.rows.get((study, dataset, arm, metric)):
            return row
        raise LookupError(f"{self.name} has no row {study},{dataset},{arm},{metric}")

    def table(
        self,
        study: str,
        dataset: str,
        columns: Sequence[tuple[str, str, str]],
        arms: Sequence[str],
    ) -> str:
        """Arms against (heading, metric, style) columns; evidence and n are the first cell's."""
        body = []
        for arm in arms:
            first = self(study, dataset, arm, columns[0][1])
            cells = [(self.rows.get((study, dataset, arm, m)), style) for _, m, style in columns]
            shown = [row.full(style) if row else "" for row, style in cells]
            body.append([f"`{arm}`", *shown, first.basis])
        return markdown_table(["Arm", *(heading for heading, _, _ in columns), "Evidence"], body)
