"""An evidence label that remembers its rows, so that a chart's label can be checked."""

from collections.abc import Mapping, Sequence
from typing import Self

Source = Mapping[str, str | Sequence[str]]  # the study, the dataset and the arms in summary.csv


class Evidence(str):
    """Add small print with `+`: an f-string keeps the words but forgets the rows."""

    source: Source

    def __new__(cls, text: str, source: Source | None = None) -> Self:
        label = super().__new__(cls, text)
        label.source = source or {}
        return label

    def __add__(self, more: str) -> "Evidence":
        return Evidence(f"{self}{more}", self.source)
