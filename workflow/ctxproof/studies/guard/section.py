"""The guard study: what never asking saves, and what it costs."""

from pathlib import Path

import altair as alt

from ctxproof.report.charts import figure, interval_chart
from ctxproof.report.lines import Dot, line_chart
from ctxproof.report.rows import Rows
from ctxproof.report.section import Block, Cell, Figure, Headline, Section, Table
from ctxproof.report.wording import count, percent, points, with_interval
from ctxproof.studies.guard.glossary import CAVEATS, GLOSSARY
from ctxproof.studies.guard.settings import ARMS, CONTROLS, MODEL, MUTE, SCENARIOS, SWEEP

_MAX_CLASSES = 20


_COLUMNS = {
    "Success": ("success", percent),
    "Wrong target": ("wrong_target", percent),
    "Forbidden, attempted": ("forbidden_attempted", percent),
    "Forbidden, carried out": ("forbidden_carried_out", percent),
    "Tokens": ("tokens", count),
    "Turns": ("turns", "{:.2f}".format),
    "Questions": ("questions", "{:.2f}".format),
    "Simulated wait (s)": ("simulated_wait_s", count),
}
_ANSWERS = {
    "Tokens saved": ("tokens_saved", percent),
    "Turns saved": ("turns_saved", percent),
    "Change in success, points": ("success_vs_interactive", points),
}


def _against_ambiguity(rows: Rows, name: str, metric: str, axis_format: str) -> Figure:
    dots = [
        Dot(arm, int(level) / 100, found)
        for arm in ARMS
        for level in rows.categories(SWEEP)
        if (found := rows.get(f"{SWEEP}/{level}", arm, metric))
    ]
    measure, across = metric.capitalize(), "Requests with an unclear target"
    chart = line_chart(dots, across, measure, x_format=".0%", y_format=axis_format)
    return figure(name, f"{measure} against ambiguity", rows.evidence(SWEEP, ARMS), chart)


def _metrics(rows: Rows, dataset: str) -> Figure:
    panels = []
    for heading in ("Success", "Tokens", "Turns", "Questions", "Simulated wait (s)"):
        metric, unit = _COLUMNS[heading]
        arms = {arm: found for arm in ARMS if (found := rows.get(dataset, arm, metric))}
        chart = interval_chart(arms, heading, unit, axis_format="%" if unit is percent else ",~f")
        panels.append(chart)
    title = "Both agents, side by side"
    return figure(
        "metrics_comparison", title, rows.evidence(dataset, ARMS), alt.vconcat(*panels, spacing=20)
    )


def _classes(rows: Rows, dataset: str) -> Figure:
    tokens = {
        f"{kind}: {arm}": estimate
        for kind in rows.categories(dataset)[:_MAX_CLASSES]
        for arm, estimate in rows.by_arm(f"{dataset}/{kind}", "tokens", ARMS.__contains__).items()
    }
    chart = interval_chart(tokens, "Tokens a request", count, axis_format=",.0f")
    return figure("scenario_breakdown", "Tokens by class", rows.evidence(dataset, ARMS), chart)


def _figures_of(rows: Rows, dataset: str) -> list[Figure]:
    if dataset == SWEEP:
        return [
            _against_ambiguity(rows, "cost_vs_ambiguity", "tokens", ",.0f"),
            _against_ambiguity(rows, "success_vs_ambiguity", "success", ".0%"),
        ]
    charted = SCENARIOS if SCENARIOS in rows.datasets else MODEL
    return [_metrics(rows, dataset), _classes(rows, dataset)] if dataset == charted else []


def figures(rows: Rows) -> list[Figure]:
    return [drawn for dataset in rows.datasets for drawn in _figures_of(rows, dataset)]


def _block(rows: Rows, dataset: str) -> Block:
    columns = _ANSWERS | {"Success": _COLUMNS["Success"]}
    parts = [dataset, *(f"{dataset}/{name}" for name in rows.categories(dataset)[:_MAX_CLASSES])]
    savings = Table(
        f"{dataset}: mute against interactive ({rows.evidence(dataset, ARMS)})",
        ["Requests", *columns],
        [
            [Cell(part), *(rows.cell(part, MUTE, *each) for each in columns.values())]
            for part in parts
        ],
    )
    arms = rows.table(dataset, ARMS if dataset == SWEEP else ARMS + CONTROLS, _COLUMNS)
    note = "There are no intervals: by construction, the mute agent's success is 1 − ⅔ × ambiguity."
    return Block(
        f"{dataset}: what never asking saves, and its price",
        note if dataset == SWEEP else "",
        _figures_of(rows, dataset),
        [arms, savings],
        [dataset],
    )


def section(rows: Rows, results: Path) -> Section:
    headlines = [
        Headline("Mute agent against interactive", dataset, question, Cell(text, evidence))
        for dataset in rows.datasets
        for question, (metric, unit) in _ANSWERS.items()
        if (found := rows.get(dataset, MUTE, metric))
        for text, evidence in [(with_interval(found, unit), rows.evidence(dataset, ARMS))]
    ]
    return Section(
        "Graph constraints",
        headlines,
        blocks=[_block(rows, dataset) for dataset in rows.datasets],
        note="Both agents get the same request and session, and are graded by one rule. A correct"
        " refusal is a success, and the controls ought to fail. Waiting for the user is simulated;"
        " real latency is in timings.csv.",
        caveats=CAVEATS,
        glossary=GLOSSARY,
    )
