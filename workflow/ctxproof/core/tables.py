"""CSV files that repeat byte for byte and stay text in a spreadsheet, and the one of timings."""

import csv
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import BinaryIO

from filelock import FileLock

from ctxproof.core.files import atomic_writer

TIMINGS = Path("results/timings.csv")
_TIMING_COLUMNS = ("job", "metric", "value")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def cell(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, float):
        return f"{round(value, 6) + 0:.15g}"  # adding 0 turns -0.0 into 0.0
    if isinstance(value, str) and value.startswith(_FORMULA_STARTS):
        return "'" + value
    return str(int(value) if isinstance(value, bool) else value)


class _Rows:
    """csv may quote only the line breaks that end its rows. So it gets both, and we drop one."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file

    def write(self, row: str) -> None:
        self._file.write(row.removesuffix("\r\n").encode() + b"\n")


def write_csv(path: Path, columns: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    with atomic_writer(path) as file:
        writer = csv.writer(_Rows(file), lineterminator="\r\n")
        writer.writerow(columns)
        writer.writerows(map(cell, row) for row in rows)


def record_timings(path: Path, job: str, metrics: Mapping[str, float]) -> None:
    """Replace a job's figures. Safe when jobs finish at the same moment."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_name(f".{path.name}.lock")):
        lines = path.read_text(encoding="utf-8").splitlines()[1:] if path.exists() else []
        rows = {(name, metric): float(value) for name, metric, value in csv.reader(lines)}
        rows |= {(job, metric): float(value) for metric, value in metrics.items()}
        write_csv(path, _TIMING_COLUMNS, ((*key, value) for key, value in sorted(rows.items())))
