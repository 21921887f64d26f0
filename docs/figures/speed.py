"""The benchmark's rows as one table, with its two input sizes side by side."""

from pathlib import Path

from rows import markdown_table, read_rows

_UNSHOWN = ("cpu_s", "wall_s", "runs")


def _number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def _cell(metrics: dict[str, float]) -> str:
    parts = [
        f"{name} {_number(value)}"
        for name, value in metrics.items()
        if name not in _UNSHOWN and (value or name != "errors")
    ]
    if "cpu_s" in metrics:
        parts.insert(0, f"{_number(metrics['cpu_s'])} s ({_number(metrics['wall_s'])})")
    return ", ".join(parts)


def speed_table(path: Path) -> str:
    subjects: dict[tuple[str, ...], dict[str, dict[str, float]]] = {}
    for row in read_rows(path):
        own_size = "" if row["size"] in ("small", "10x", "fixed") else row["size"]
        subject = ", ".join(filter(None, (row["subject"], own_size)))
        sizes = subjects.setdefault((row["feature"], row["interface"], subject), {})
        metrics = sizes.setdefault("10x" if row["size"] == "10x" else "small", {})
        metrics[row["metric"]] = float(row["value"])
    headings = {"small": "Small", "10x": "10x"}
    if not any("10x" in sizes for sizes in subjects.values()):
        headings = {"small": "Measured"}
    body = [
        [*subject, *(_cell(sizes.get(size, {})) for size in headings)]
        for subject, sizes in subjects.items()
    ]
    return markdown_table(["Feature", "Through", "Subject", *headings.values()], body)
