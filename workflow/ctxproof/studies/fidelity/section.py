"""The fidelity study: what each strategy cuts, and which facts survive."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle
from pathlib import Path

from ctxproof.compress.strategies import TRUNCATIONS
from ctxproof.report.arms import (
    STRATEGY,
    gets_verdict,
    hook_beside_factkeep,
    stands_alone,
    swept,
)
from ctxproof.report.charts import COLOURS, MUTED, figure
from ctxproof.report.heat import Tile, heat_map
from ctxproof.report.rows import GENERATED, WORST_FIRST, Rows, judge, standing
from ctxproof.report.scatter import Point, scatter
from ctxproof.report.section import Block, Cell, Figure, Headline, Section, Table, Tone
from ctxproof.report.wording import count, interval, percent, points, spread
from ctxproof.studies.fidelity.glossary import CAVEATS, GLOSSARY
from ctxproof.studies.fidelity.picks import SAFE_SHARE, picks

KEEPS, BEATS = "Does it keep every fact?", "Beats same-size truncation?"
_BAR = percent(SAFE_SHARE)
_WORDS: dict[Tone, str] = {
    "good": "Keeps the facts",
    "likely": "Looks safe, not proven",
    "unsure": "May lose facts",
    "bad": "Loses facts",
}
RULES = {
    KEEPS: f"A case passes only if every critical fact survives, and {_BAR} of cases must pass on"
    " every dataset. The dataset with the worst verdict decides."
    f" “{_WORDS['good']}”: every interval lies at or above {_BAR}."
    f" “{_WORDS['bad']}”: an interval lies wholly below it."
    f" Otherwise an interval is too wide to tell, or missing: “{_WORDS['likely']}” if every"
    f" measured share reaches {_BAR}, else “{_WORDS['unsure']}”. Generated data alone never proves"
    " a strategy safe, and one that adds claims which its input does not make is not called safe.",
    "What it saves": "The mean share of tokens cut per case, and the share of cases"
    " that kept every fact. A range runs from the lowest dataset to the highest; none are pooled."
    " The top of one range need not go with the top of the other: the charts pair them.",
    BEATS: "Compared case by case with keeping the head, the tail, or both, at the strategy's own"
    " token count. It is better on a dataset if all three intervals of the difference lie above"
    " zero, and worse if any lies below.",
}


def keeps_facts(rows: Rows, arm: str) -> Cell:
    kept = rows.by_dataset(arm, "all_facts")
    verdict = judge(kept, SAFE_SHARE, _WORDS, percent)
    text, tone, notes = verdict.text, verdict.tone, [verdict.detail]
    for metric, fault in (("unsupported", "adds claims"), ("errors", "crashes or hangs")):
        if worst := max((e.value for e in rows.by_dataset(arm, metric).values()), default=0):
            notes.append(f"{fault} in up to {percent(worst)} of cases")
            if metric == "unsupported" and tone in ("good", "likely"):
                text, tone = "Keeps facts, adds claims", "unsure"
    if len(kept) < len(rows.datasets):
        notes.append(f"ran on {len(kept)} of {len(rows.datasets)} datasets")
    return Cell(text, "; ".join(notes), tone)


def beats_truncation(rows: Rows, arm: str) -> Cell | None:
    better, worse, compared = [], [], []
    for dataset in rows.datasets:
        found = (rows.get(dataset, arm, f"all_facts_vs_{cut}@{arm}") for cut in TRUNCATIONS)
        if gains := [gain for gain in found if gain]:
            compared.append(dataset)
            if any(gain.high is not None and gain.high < 0 for gain in gains):
                worse.append(dataset)
            elif all(gain.low is not None and gain.low > 0 for gain in gains):
                better.append(dataset)
    if not compared:
        return Cell("is truncation") if arm in TRUNCATIONS else None
    sides = [f"{side} on {len(on)}" for side, on in (("better", better), ("worse", worse)) if on]
    tally = f"{', '.join(sides) or 'better on 0'} of {len(compared)} datasets"
    if worse:
        return Cell("Mixed", tally, "unsure") if better else Cell("No, worse", tally, "bad")
    if not better:
        return Cell("No clear difference", tally, "unsure")
    if better == [GENERATED]:
        return Cell("On generated only", tally, "likely")
    return Cell("Yes", tally, "good") if better == compared else Cell("On some", tally, "likely")


def _saving(rows: Rows, arm: str, datasets: list[str]) -> Cell | None:
    cuts, kept = rows.by_dataset(arm, "token_cut"), rows.by_dataset(arm, "all_facts")
    if not (present := [name for name in datasets if name in cuts and name in kept]):
        return None
    return Cell(
        f"cuts {spread(cuts[name].value for name in present)} of tokens",
        f"all facts in {spread(kept[name].value for name in present)} of cases",
    )


def ranked(rows: Rows) -> list[str]:
    """Strategies by verdict, then by their lowest safe cut; plain truncation last."""

    def rank(arm: str) -> tuple[bool, int, float]:
        safe_cut = min((e.value for e in rows.by_dataset(arm, "safe_cut").values()), default=0)
        return arm in TRUNCATIONS, -WORST_FIRST.index(keeps_facts(rows, arm).tone), -safe_cut

    arms = (arm for arm in rows.arms if gets_verdict(arm) and rows.by_dataset(arm, "all_facts"))
    return hook_beside_factkeep(sorted(arms, key=rank))


def headlines(rows: Rows) -> Iterator[Headline]:
    real = [name for name in rows.datasets if name != GENERATED]
    on_real = "On real output" + (f" ({len(real)} datasets)" if len(real) > 1 else "")
    for arm in ranked(rows):
        answers = {
            KEEPS: keeps_facts(rows, arm),
            on_real: _saving(rows, arm, real),
            "On generated output": _saving(rows, arm, [GENERATED]),
            BEATS: beats_truncation(rows, arm),
        }
        for question, answer in answers.items():
            yield Headline(STRATEGY, arm, question, answer)


MAX_CATEGORIES = 30
_AXES = ("Tokens cut, mean per case", "Cases that kept every fact")
_LINE_COLOURS = ("#0b5fa5", "#b4530a", "#11775c", "#9a3d8f", "#5d6877", "#7a6a00", "#b3263c")
_SHADES = ((SAFE_SHARE, "#dcefe2"), (0.8, "#fdeec9"), (0.5, "#f9cdb0"), (0.0, "#f0a09a"))


def trade_off(rows: Rows, dataset: str) -> Figure | None:
    points = []
    for arm, kept in rows.by_arm(dataset, "all_facts", stands_alone).items():
        if cut := rows.get(dataset, arm, "token_cut"):
            is_control = arm in TRUNCATIONS or not gets_verdict(arm)
            colour = MUTED if is_control else COLOURS[standing(kept, SAFE_SHARE)]
            points.append(Point(arm, cut.value, kept, colour))
    return _scatter_figure(rows, dataset, "cut-against-facts", "cut against facts kept", points)


def frontier(rows: Rows, dataset: str) -> Figure | None:
    sweep = sorted((step, arm) for arm in rows.arms if (step := swept(arm)))
    colours = dict(zip(dict.fromkeys(name for (name, _), _ in sweep), cycle(_LINE_COLOURS)))
    points: list[Point] = []
    for (strategy, budget), arm in sweep:
        cut, kept = rows.get(dataset, arm, "token_cut"), rows.get(dataset, arm, "all_facts")
        if cut and kept:
            # With many lines there is room to name only each one's smallest budget.
            name = count(budget) if len(sweep) <= 15 else ""
            if not points or points[-1].line != strategy:
                name = f"{strategy} {count(budget)}"
            points.append(Point(name, cut.value, kept, colours[strategy], strategy))
    return _scatter_figure(rows, dataset, "frontier", "as the token budget varies", points)


def _scatter_figure(
    rows: Rows, dataset: str, name: str, title: str, points: list[Point]
) -> Figure | None:
    if not points:
        return None
    evidence = rows.evidence(dataset) + f" · n={max(point.y.n for point in points):,}"
    if all(point.y.low is None for point in points):
        evidence += " · too few projects for intervals"
    chart = scatter(points, *_AXES, SAFE_SHARE)
    return figure(f"{name}-{dataset}", f"{dataset}: {title}", evidence, chart)


def by_category(rows: Rows, dataset: str) -> Figure | None:
    sizes = {
        name: max((e.n for e in rows.by_arm(f"{dataset}/{name}", "all_facts").values()), default=0)
        for name in rows.categories(dataset)
    }
    categories = sorted(sorted(sizes, key=lambda name: -sizes[name])[:MAX_CATEGORIES])

    def tiles(arm: str) -> dict[str, Tile]:
        return {
            f"{name} (n={sizes[name]:,})": Tile(whole(kept.value), whole(cut.value), shade)
            for name in categories
            if (kept := rows.get(f"{dataset}/{name}", arm, "all_facts"))
            and (cut := rows.get(f"{dataset}/{name}", arm, "token_cut"))
            for shade in [next(shade for floor, shade in _SHADES if kept.value >= floor)]
        }

    def whole(share: float) -> str:
        return percent(share).removesuffix("%")

    grid = {arm: found for arm in ranked(rows) if (found := tiles(arm))}
    if len(categories) < 2 or not grid:
        return None
    shades = {shade: f"every fact in {percent(floor)} of cases or more" for floor, shade in _SHADES}
    shades[_SHADES[-1][1]] = "every fact in fewer cases"
    chart = heat_map(grid, shades, "above: % of cases that kept every fact; below: % of tokens cut")
    evidence = rows.evidence(dataset)
    if len(sizes) > len(categories):
        evidence += f" · the {len(categories)} largest of {len(sizes):,} categories"
    return figure(
        f"categories-{dataset}", f"{dataset}: cases that kept every fact", evidence, chart
    )


_COLUMNS = {
    "Safe cut": ("safe_cut", percent),
    "Kept every fact": ("all_facts", percent),
    "Mean cut": ("token_cut", percent),
    "Pooled cut": ("pooled_cut", percent),
    "Facts kept": ("fact_retention", percent),
    "Adds claims": ("unsupported", percent),
    "Crashed or hung": ("errors", percent),
    "Tokens shown": ("tokens", count),
}


def _leaderboard(rows: Rows, dataset: str) -> Table:
    def over_truncation(arm: str) -> Cell | None:
        found = {cut: rows.get(dataset, arm, f"all_facts_vs_{cut}@{arm}") for cut in TRUNCATIONS}
        if not (gains := {cut: gain for cut, gain in found.items() if gain}):
            return None
        best = min(gains, key=lambda cut: gains[cut].value)
        return Cell(f"{points(gains[best].value)} on {best}", interval(gains[best], points))

    arms = hook_beside_factkeep(list(rows.by_arm(dataset, "safe_cut", stands_alone)))
    table = rows.table(dataset, arms, _COLUMNS)
    return replace(
        table,
        columns=[*table.columns, "Every fact by tail at its size", "Lead over truncation"],
        rows=[
            [*row, rows.cell(dataset, f"tail@{arm}", "all_facts", percent), over_truncation(arm)]
            for arm, row in zip(arms, table.rows, strict=True)
        ],
    )


_NOTE = (
    "How much of a tool's output each strategy cuts, and whether the facts survive. In the charts,"
    f" top right is best, the dashed line marks {_BAR}, and pale bars are intervals. Green is"
    " surely above the line and red surely below; blue and amber are too close to tell. Grey marks"
    " the raw output and plain truncation. Where the budget varies, each line is one strategy."
    " Tables are ranked by safe cut, in which a case's cut counts only if it kept every fact; hook"
    " stands under factkeep whatever its rank. Pooled cut weighs cases by their size. The lead is"
    " in points of “kept every fact”, over the best truncation at the same token count."
)
_ON_CATEGORIES = (
    f"The upper number is the share of cases that kept every fact, shaded green from {_BAR}, yellow from 80%,"
    " orange from 50% and red below. Small categories are rough guides: their intervals are in"
    " summary.csv."
)


def _blocks(rows: Rows, dataset: str) -> Iterator[Block]:
    charts = [chart for draw in (trade_off, frontier) if (chart := draw(rows, dataset))]
    title = f"{dataset}: cut against facts kept"
    yield Block(title, "", charts, [_leaderboard(rows, dataset)], [dataset])
    if grid := by_category(rows, dataset):
        title = f"{dataset}: by kind of output"
        yield Block(title, _ON_CATEGORIES, [grid], datasets=[dataset], minor=True)


def section(rows: Rows, results: Path) -> Section:
    rows.tells_origin = True
    return Section(
        "Facts kept",
        list(headlines(rows)),
        RULES,
        [block for dataset in rows.datasets for block in _blocks(rows, dataset)],
        answers=picks(rows),
        note=_NOTE,
        caveats=CAVEATS,
        glossary=GLOSSARY,
    )
