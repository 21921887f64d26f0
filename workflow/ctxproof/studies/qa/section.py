"""The question study: does a model answer as well from the shortened output?"""

from pathlib import Path

import msgspec

from ctxproof.core.files import read_record
from ctxproof.report.arms import STRATEGY, gets_verdict
from ctxproof.report.charts import figure, interval_chart
from ctxproof.report.rows import Columns, Rows, judge, standing
from ctxproof.report.section import Block, Figure, Headline, Section, Tone
from ctxproof.report.wording import count, percent, points
from ctxproof.studies.qa.glossary import CAVEATS, GLOSSARY

MARGIN = 0.05
QUESTION = "Does a model answer as well?"
_WORDS: dict[Tone, str] = {
    "good": "As well as from raw",
    "likely": "Looks as good, not proven",
    "unsure": "May be worse",
    "bad": "Worse than from raw",
}
_RULE = (
    "The change in accuracy from the raw output, in points, on the cases that the strategy"
    f" shortened. It is judged like the facts, with the bar at {points(-MARGIN)} points."
)
_COLUMNS: Columns = {
    "Accuracy": ("accuracy", percent),
    "Points against raw": ("accuracy_vs_raw", points),
    "Chance of the right answer": ("probability", percent),
    "Its points against raw": ("probability_vs_raw", points),
    "Its points against tail at factkeep's size": ("probability_vs_tail@factkeep", points),
    "Its logarithm against raw": (
        "log_probability_vs_raw",
        lambda change: f"{change:+.2f}".replace("-", "−"),
    ),
    "Prompt tokens": ("prompt_tokens", count),
    "Errors": ("errors", percent),
    "Too long for the model": ("too_long", percent),
}


class _Receipt(msgspec.Struct):
    model: str


def _model_name(path: Path) -> str:
    return read_record(path, _Receipt).model if path.exists() else "not recorded"


def _differences(rows: Rows) -> dict[str, Figure]:
    found = {dataset: rows.by_arm(dataset, "accuracy_vs_raw") for dataset in rows.datasets}
    ends = [x for arms in found.values() for e in arms.values() for x in (e.value, e.low, e.high)]
    reach = [-0.1, 0.1, *filter(None, ends)]
    return {
        dataset: figure(
            f"answers-{dataset}",
            f"{dataset}: answers against raw",
            rows.evidence(dataset),
            interval_chart(
                arms,
                "← worse · change in accuracy · better →",
                points,
                axis_format="+.0%",
                tones={arm: standing(estimate, -MARGIN) for arm, estimate in arms.items()},
                pass_mark=-MARGIN,
                domain=(min(reach), max(reach)),
            ),
        )
        for dataset, arms in found.items()
        if arms
    }


def section(rows: Rows, results: Path) -> Section:
    rows.tells_origin = True
    headlines = [
        Headline(STRATEGY, arm, QUESTION, judge(changes, -MARGIN, _WORDS, points, " points"))
        for arm in filter(gets_verdict, rows.arms)
        if (changes := rows.by_dataset(arm, "accuracy_vs_raw"))
    ]
    charts = _differences(rows)
    blocks = [
        Block(
            f"{dataset}: the same questions, from raw and from shortened output",
            "",
            [charts[dataset]] if dataset in charts else [],
            [rows.table(dataset, list(rows.by_arm(dataset, "accuracy")), _COLUMNS)],
            [dataset],
        )
        for dataset in rows.datasets
    ]
    return Section(
        "Model answers",
        headlines,
        {QUESTION: _RULE},
        blocks,
        note=f"Model: {_model_name(results / 'model.json')}. Another may answer differently. Each"
        " difference counts only the cases that the strategy shortened.",
        caveats=CAVEATS,
        glossary=GLOSSARY,
    )
