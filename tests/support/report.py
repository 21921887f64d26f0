"""Results folders for tests of the report."""

import pandas as pd
from ctxproof.core.files import write_jsonl
from ctxproof.core.summary import COLUMNS
from ctxproof.core.tables import write_csv
from ctxproof.report.rows import Rows
from ctxproof.studies.fidelity.failures import Failure


def row(dataset, arm, metric, value, low=None, high=None, study="fidelity"):
    evidence = "model" if study == "qa" else "executed"
    return study, dataset, arm, metric, value, low, high, 100, evidence


def rows_of(rows, study="fidelity"):
    return Rows(pd.DataFrame(rows, columns=COLUMNS).astype({"low": float, "high": float}), study)


def arm_rows(dataset, arm, cut=0.8, kept=(1.0, 0.96, 1.0)):
    return [
        row(dataset, arm, "token_cut", cut),
        row(dataset, arm, "safe_cut", cut * kept[0]),
        row(dataset, arm, "all_facts", *kept),
    ]


def failure(dataset, arm, **fields):
    defaults = {
        "item": "case",
        "category": None,
        "command": "pytest",
        "raw": "ok\n\x1b[31m3\x1b[0m   failed\n",
        "shown": "ok\n",
        "lost": ["3 failed"],
        "unsupported": [],
        "error": None,
        "of": 7,
    }
    return Failure(dataset=dataset, arm=arm, **defaults | fields)


def write_results(folder, rows, failures=()):
    write_csv(folder / "summary.csv", COLUMNS, rows)
    if failures:
        write_jsonl(folder / "fidelity_failures.jsonl", failures)
    return folder
