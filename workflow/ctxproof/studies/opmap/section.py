"""The operation map study: TMP's derived metrics and acceptance targets."""

import json
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from ctxproof.core.files import reading
from ctxproof.report.rows import Columns, Rows
from ctxproof.report.section import Block, Cell, Section, Table
from ctxproof.report.wording import count, percent
from ctxproof.studies.figures import share_figure
from ctxproof.studies.opmap import modes
from ctxproof.studies.opmap.glossary import CAVEATS, GLOSSARY

_FEWEST_ITEMS = 10


@dataclass(frozen=True)
class Target:
    name: str
    met: bool | None = None  # None: not measured
    measured: str = ""
    items: int = 0


def _scored(runs: pd.DataFrame, metric: str) -> pd.DataFrame:
    return runs.dropna(subset=metric) if metric in runs else runs.iloc[:0]


def _cut(name: str, runs: pd.DataFrame, metric: str, goal: float) -> Target:
    """A cut counts only if the map succeeds at least as often, and no limit ended its runs."""
    runs = _scored(runs, metric)
    before, after = (runs[runs["arm"] == arm] for arm in (modes.BASELINE, modes.ASSISTED))
    if before.empty or after.empty or not before[metric].sum():
        return Target(name)
    old, new = before[metric].sum(), after[metric].sum()
    won_old, won_new = before["success"].sum(), after["success"].sum()
    stopped = after["cut_short"].sum()
    return Target(
        name,
        bool(not stopped and 1 - new / old >= goal and won_new >= max(won_old, 1)),
        f"{old:,.0f} to {new:,.0f} ({new / old - 1:+.0%}); successes {won_old:.0f} to"
        f" {won_new:.0f} of {len(after)}" + f"; {stopped:.0f} ended at a limit" * bool(stopped),
        len(after),
    )


def _output(name: str, runs: pd.DataFrame) -> Target:
    runs = _scored(runs[runs["arm"] == modes.OUTPUT_POLICY], "signal_preserved")
    if _scored(runs, "raw_bytes").empty:
        return Target(name)
    cut, kept = runs["bytes_saved"].sum() / runs["raw_bytes"].sum(), runs["signal_preserved"].sum()
    measured = f"{-cut:+.0%} bytes; signal kept in {kept:.0f} of {len(runs)}"
    return Target(name, bool(cut >= 0.6 and kept == len(runs)), measured, len(runs))


def _mean(name: str, runs: pd.DataFrame, metric: str, low: float, high: float = 1) -> Target:
    if (runs := _scored(runs, metric)).empty:
        return Target(name)
    mean = runs[metric].mean()
    return Target(name, bool(low <= mean <= high), f"{mean:.0%}, n={len(runs)}", len(runs))


def targets(table: pd.DataFrame, dataset: str) -> list[Target]:
    runs = table[table["dataset"] == dataset]
    mapped = runs[runs["arm"] == modes.ASSISTED]
    drafts = table[(table["dataset"] == modes.FILTERS) & (table["arm"] != modes.TAIL)]
    lines = table[table["dataset"] == modes.COMPLETIONS]
    return [
        _cut("50% fewer tool calls on CLI tasks", runs, "cli_tool_calls", 0.5),
        _cut("30% fewer tokens on discovery tasks", runs, "discovery_tokens", 0.3),
        _output("60% less noisy output, signal kept", runs),
        _mean("Drafted RTK filters keep the facts of unseen output", drafts, "filter_passes", 1),
        _mean("No invalid operation on verified mappings", mapped, "invalid_mapped", 0, 0),
        _mean("Completion precision at 5 of 90%", lines, "precision_at_5", 0.9),
        _mean("The resolver refuses every request with no schema", mapped, "failed_closed", 1),
    ]


_BLOCKS = {
    "scripted": (
        "A scripted agent",
        "A written rule stands in for the model, and is charged the tokens that a model would have"
        " read, the map's context included. The commands, the service and the database are real.",
    ),
    "model": (
        "A real model",
        "The local model picks from a shuffled menu of the actions that it has read about;"
        " an endpoint's model writes its own calls. The local model's runs end at a reading limit.",
    ),
}
_REDUCTIONS = {
    "Tool call reduction": ("tool_calls", "{:.1f}".format),
    "Token reduction": ("tokens", count),
    "Cents saved, with the cache": ("cents", "{:.2f}".format),
    "Invalid operation delta": ("invalid_attempts", "{:.2f}".format),
}


_DISCOVERY: Columns = {
    "Calls on CLI tasks": ("cli_tool_calls", "{:.2f}".format),
    "Tokens on discovery tasks": ("discovery_tokens", count),
    "Their cents, with the cache": ("discovery_cents", "{:.2f}".format),
}
_RESOLVING: Columns = {
    "Resolved right": ("resolved_right", percent),
    "Near misses refused": ("refused_right", percent),
    "Wrong operation": ("wrong_operation", percent),
    "Right command in the context": ("in_context", percent),
    "Precision at 5": ("precision_at_5", percent),
    "Kept the facts": ("filter_passes", percent),
    "Bytes cut": ("output_reduction_ratio", percent),
}


def _without_agent(rows: Rows, dataset: str) -> Block:
    columns = {name: each for name, each in _RESOLVING.items() if rows.by_arm(dataset, each[0])}
    table = rows.table(dataset, rows.arms_of(dataset), columns)
    return Block(f"{dataset}: the map with no agent", "", tables=[table], datasets=[dataset])


def _verdict(target: Target) -> list[Cell | None]:
    verdict = Cell("Met", tone="good") if target.met else Cell("Not met", tone="bad")
    verdict = verdict if target.items >= _FEWEST_ITEMS else Cell("Too few items")
    measured = [None, None] if target.met is None else [verdict, Cell(target.measured)]
    return [Cell(target.name), *measured]


def _latencies(results: Path, dataset: str) -> dict[str, float]:
    if not (path := results / "timings.csv").exists():
        return {}
    timings = pd.read_csv(path)
    ours = timings[timings["job"] == f"opmap/{dataset}"]
    return dict(zip(ours["metric"], ours["value"], strict=True))


def _derived(rows: Rows, dataset: str, mode: str, latency: float | None) -> list[Cell | None]:
    cells: list[Cell | None] = [Cell(mode)]
    for metric, unit in _REDUCTIONS.values():
        change = rows.get(dataset, mode, f"{metric}_vs_{modes.BASELINE}")
        cells.append(Cell(unit(0 - change.value), f"n={change.n}") if change else None)
    cells.append(None if latency is None else Cell(count(latency)))
    for metric in ("output_reduction_ratio", "signal_preserved", "success"):
        cells.append(rows.cell(dataset, mode, metric, percent))
    return cells


def _block(rows: Rows, results: Path, table: pd.DataFrame, dataset: str) -> Block:
    (title, note), evidence = _BLOCKS[dataset], rows.evidence(dataset)
    success, latencies = rows.by_arm(dataset, "success"), _latencies(results, dataset)
    runs = table[table["dataset"] == dataset]
    columns = ["Latency reduction, ms", "Output reduction", "Signal kept", "Success"]
    derived = [
        _derived(rows, dataset, mode, latencies.get(f"latency_reduction_ms/{mode}"))
        for mode in modes.TOOLS
        if mode in success
    ]
    unsuccessful = [
        [Cell(run["item"]), Cell(run["arm"]), Cell(json.loads(run["detail"])["notes"])]
        for run in runs[runs["success"] != 1].to_dict("records")
    ]
    verdicts = [_verdict(target) for target in targets(table, dataset)]
    where = f"{dataset} ({evidence})"
    tables = [
        Table(f"Acceptance targets: {where}", ["Target", "Verdict", "Measured"], verdicts),
        Table(f"Derived metrics: {where}", ["Mode", *_REDUCTIONS, *columns], derived),
        Table(
            f"Runs that failed or were not run: {where}", ["Scenario", "Mode", "Why"], unsuccessful
        ),
    ]
    for part in (dataset, *(f"{dataset}/{name}" for name in rows.categories(dataset))):
        arms = list(rows.by_arm(part, "discovery_tokens"))
        tables.append(rows.table(part, arms, _DISCOVERY, f"Discovery: {part} ({evidence})"))
    name, axis = f"opmap-{dataset}", "scenarios passed"
    return Block(
        title,
        f"{note} A reduction is the baseline's figure minus the mode's, a run, on the scenarios"
        " that the mode applies to: below zero, the map costs more.",
        [share_figure(name, f"{title}: {axis}", evidence, success, axis, domain=(0, 1))],
        [each for each in tables if each.rows],
        [dataset],
    )


def section(rows: Rows, results: Path) -> Section:
    with reading(results / "opmap.csv"):
        table = pd.read_csv(results / "opmap.csv")
    blocks = [_block(rows, results, table, name) for name in _BLOCKS if name in rows.datasets]
    blocks += [_without_agent(rows, name) for name in rows.datasets if name not in _BLOCKS]
    note = (
        "Does a map of a project's commands spare an agent the search for them? The idea, the modes"
        " and the targets are those of the TMP project."
    )
    return Section("Operation maps", blocks=blocks, note=note, caveats=CAVEATS, glossary=GLOSSARY)
