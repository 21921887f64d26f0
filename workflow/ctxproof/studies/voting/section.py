"""The voting study: what accuracy do votes and decomposition buy, and does the theory hold?"""

from collections.abc import Mapping, Sequence
from pathlib import Path

from ctxproof.core.stats import Estimate
from ctxproof.report.charts import figure
from ctxproof.report.lines import Dot, line_chart
from ctxproof.report.rows import Rows
from ctxproof.report.section import Block, Figure, Section
from ctxproof.report.wording import count, percent, points
from ctxproof.studies.voting.glossary import CAVEATS, GLOSSARY
from ctxproof.studies.voting.settings import (
    HANOI_STEPS,
    INDEPENDENCE,
    MULTIPLICATION,
    PLANNING,
    PRODUCT_STEPS,
    REWORDED,
    SIMULATED,
    SINGLE_DRAW,
    SORTING,
)
from ctxproof.voting.correlation import SIGNIFICANCE

_ACROSS = {  # how a chart's title and its axis name each setting
    "k": ("votes", "lead in votes, k"),
    "tokens": ("tokens", "tokens a problem (log scale)"),
    "size": ("size", "digits in each factor"),
}
_METHODS = {
    "Correct": ("correct", percent),
    "Points against direct": ("correct_vs_direct", points),
    "Draws a problem": ("draws", count),
    "Tokens a problem": ("tokens", count),
}
_STEPS = {
    "Wrong steps": ("step_error", percent),
    "Predicted": ("step_error_predicted", percent),
}
_RUNS = {"Flawless runs": ("flawless", percent), "Predicted runs": ("flawless_predicted", percent)}
_CHAINS = {
    "Correct": ("correct", percent),
    "In theory": ("correct_predicted", percent),
    "Points against greedy": ("correct_vs_greedy", points),
    "Tokens a problem": ("tokens", count),
}
_DRAWS = {
    "Red flags": ("red_flag_rate", percent),
    "Wrong draws": ("draw_error", percent),
    "Steps with no right majority": ("mostly_wrong", percent),
    "Steps never right": ("never_right", percent),
    "Problems with a right draw at every step": ("reachable", percent),
}
_OTHER_METHODS = {
    SORTING: "Merge sort on short lists, with a vote on each comparison.",
    PLANNING: "The model splits two-digit products itself: once, or recursively.",
}
_CHAIN_TITLES = {PRODUCT_STEPS: "Products, a row a step", HANOI_STEPS: "Hanoi moves"}


def _method(arm: str) -> str:
    return arm.partition(" k=")[0]


def _k(arm: str) -> int:
    return int(arm.partition(" k=")[2] or 1)


def _arms(rows: Rows, dataset: str, metric: str) -> dict[str, Estimate]:
    found = rows.by_arm(dataset, metric)
    return {arm: found[arm] for arm in sorted(found, key=lambda arm: (_method(arm), _k(arm)))}


def _sizes(rows: Rows, dataset: str) -> dict[int, str]:
    """Each size's part of the dataset, the smallest first."""
    parts = ((int(name.split()[0]), f"{dataset}/{name}") for name in rows.categories(dataset))
    return dict(sorted(parts))


def _figures(
    name: str, subject: str, measure: str, evidence: str, against: Mapping[str, Sequence[Dot]]
) -> list[Figure]:
    """A chart for each setting, unless all its points are zero: the table says that better."""
    return [
        figure(
            name.format(x),
            f"{subject}: {measure} against {_ACROSS[x][0]}",
            evidence,
            line_chart(dots, _ACROSS[x][1], measure, log=x == "tokens"),
        )
        for x, dots in against.items()
        if any(dot.y.value for dot in dots)
    ]


def _accuracy(rows: Rows, dataset: str) -> dict[str, list[Dot]]:
    """Problems solved against k and against tokens, measured and in theory."""
    tokens = rows.by_arm(dataset, "tokens")
    found = [
        (arm, y, metric != "correct")
        for metric in ("correct", "correct_predicted")
        for arm, y in _arms(rows, dataset, metric).items()
    ]
    return {
        "k": [Dot(_method(arm), _k(arm), y, in_theory) for arm, y, in_theory in found],
        "tokens": [
            Dot(_method(arm), tokens[arm].value, y, in_theory)
            for arm, y, in_theory in found
            if tokens[arm].value
        ],
    }


def _methods(rows: Rows) -> Block:
    correct, sizes = _arms(rows, MULTIPLICATION, "correct"), _sizes(rows, MULTIPLICATION)
    against = _accuracy(rows, MULTIPLICATION)
    against["size"] = [
        Dot(arm, n, y) for n, at in sizes.items() for arm, y in _arms(rows, at, "correct").items()
    ]
    evidence = rows.evidence(MULTIPLICATION, list(correct))
    return Block(
        "Long multiplication",
        "The steps are those of the schoolbook method. Tokens count every draw's prompt and"
        " reply, as if nothing were cached. A vote at k=1 starts with the direct draw, so their"
        " points usually coincide.",
        _figures("voting-{}", "Long multiplication", "accuracy", evidence, against),
        [rows.table(part, list(correct), _METHODS) for part in (MULTIPLICATION, *sizes.values())],
        [MULTIPLICATION],
    )


def _independence(rows: Rows, dataset: str, arm: str) -> str:
    tested = arm.replace(SINGLE_DRAW, INDEPENDENCE)
    p_value, correlation = (rows.get(dataset, tested, name) for name in ("p_value", "correlation"))
    draws = f"{REWORDED if REWORDED in arm else 'repeated'} draws"
    if not p_value or not correlation:
        return f"Independence of {draws} cannot be tested without right and wrong ones."
    numbers = f"(correlation {correlation.value:.2f} within a step, p = {p_value.value:.2g})"
    if p_value.value < SIGNIFICANCE:
        return f"Independence fails for {draws}: errors gather on some steps {numbers}."
    return f"The {draws} do not show that independence fails {numbers}; few steps seldom can."


def _chains(rows: Rows, dataset: str) -> Block:
    correct, pools = (list(_arms(rows, dataset, name)) for name in ("correct", "red_flag_rate"))
    title, evidence = _CHAIN_TITLES[dataset], rows.evidence(dataset, correct)
    return Block(
        f"{title}: votes against theory",
        "A problem is correct if every step is. Every k reads the same pool"
        " of draws. The theory takes that pool's error rate and assumes independent draws. "
        + " ".join(_independence(rows, dataset, arm) for arm in pools),
        _figures(f"voting-{dataset}-{{}}", title, "accuracy", evidence, _accuracy(rows, dataset)),
        [rows.table(dataset, correct, _CHAINS | _STEPS), rows.table(dataset, pools, _DRAWS)],
        [dataset],
    )


def _simulation(rows: Rows) -> Block:
    title, arms = "Simulated Hanoi: theory against the voter", _arms(rows, SIMULATED, "flawless")
    dots = [
        Dot("voter", _k(arm), y, metric != "step_error")
        for metric in ("step_error", "step_error_predicted")
        for arm, y in _arms(rows, SIMULATED, metric).items()
    ]
    evidence = rows.evidence(SIMULATED)
    return Block(
        title,
        "A noisy sampler stands in for the model and errs independently. This checks the voter"
        " and the formulas, and says nothing about any model.",
        _figures(f"voting-{SIMULATED}", "Simulated Hanoi", "wrong steps", evidence, {"k": dots}),
        [rows.table(part, list(arms), _STEPS | _RUNS) for part in _sizes(rows, SIMULATED).values()],
        [SIMULATED],
    )


def section(rows: Rows, results: Path) -> Section:
    blocks = [_chains(rows, name) for name in _CHAIN_TITLES if name in rows.datasets]
    blocks += [_methods(rows)] if MULTIPLICATION in rows.datasets else []
    for name in (name for name in _OTHER_METHODS if name in rows.datasets):
        table = rows.table(name, list(_arms(rows, name, "correct")), _METHODS)
        blocks.append(
            Block(name.capitalize(), _OTHER_METHODS[name], tables=[table], datasets=[name])
        )
    blocks += [_simulation(rows)] if SIMULATED in rows.datasets else []
    return Section("Voting and decomposition", blocks=blocks, caveats=CAVEATS, glossary=GLOSSARY)
