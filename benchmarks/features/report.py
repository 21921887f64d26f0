"""The summary and the page of a fidelity study with more and more datasets."""

from pathlib import Path

from ctxproof import compress
from ctxproof.core import pairs
from ctxproof.core.cases import Shown
from ctxproof.core.files import write_jsonl
from ctxproof.core.tables import write_csv
from ctxproof.pipeline.stages import write_report
from ctxproof.studies.fidelity import STUDY
from ctxproof.studies.fidelity.grade import grade

from benchmarks import inputs
from benchmarks.harness import Timer

_RESULTS, _TRIALS = Path("results"), Path("trials.jsonl")


def run(timer: Timer) -> None:
    trials = [
        grade(case, Shown(case.id, text), f"own{number}", arm)
        for number in range(timer.scale)
        for case in inputs.cases(9, timer.seed + number, bulk=0.3)
        for arm, text in (("factkeep", compress(case.text).text), ("tail", case.text[-1000:]))
    ]
    write_jsonl(_TRIALS, trials)
    timer.record("input", "datasets", count=timer.scale)
    summary, table = _RESULTS / "summary.csv", _RESULTS / "fidelity.csv"
    timer.library("summary", lambda: STUDY.summarise([_TRIALS], timer.seed, summary, table))
    timer.library("page", lambda: write_report(_RESULTS, Path("library/index.html")))
    timer.cli("page", "stage", "report", "--results", str(_RESULTS), "--output", "cli/index.html")
    # With a study that needs no model, the rule asks for the summary and its pairs alone.
    write_csv(_RESULTS / "pairs" / "guard.csv", pairs.COLUMNS, [])
    timer.pipeline("page", "reports/index.html", "--allowed-rules", "report", studies=["guard"])
