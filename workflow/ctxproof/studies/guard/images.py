"""The study's charts as image files, outside the pipeline."""

from pathlib import Path

from ctxproof.core.files import write_file, write_jsonl
from ctxproof.core.scratch import scratch_folder
from ctxproof.core.summary import read_summary
from ctxproof.core.trials import Trial
from ctxproof.report.images import to_png, to_svg
from ctxproof.report.rows import Rows
from ctxproof.studies.guard import STUDY
from ctxproof.studies.guard.section import figures


def draw(trials: list[Trial], seed: int, folder: Path) -> None:
    with scratch_folder() as scratch:
        write_jsonl(scratch / "trials", trials)
        STUDY.summarise([scratch / "trials"], seed, scratch / "summary", scratch / "table")
        rows = Rows(read_summary(scratch / "summary"), "guard")
    for figure in figures(rows):
        write_file(folder / f"{figure.name}.svg", svg := to_svg(figure))
        write_file(folder / f"{figure.name}.png", to_png(svg))
