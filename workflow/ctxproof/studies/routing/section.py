"""The routing study: can the next action be predicted without a model?"""

from collections.abc import Iterator
from pathlib import Path

from ctxproof.billing.screen import dollars
from ctxproof.report.rows import Rows
from ctxproof.report.section import SAVING, Answer, Block, Cell, Figure, Section, Table
from ctxproof.report.wording import count, percent, points, saving
from ctxproof.router.scorer import ACTIONS
from ctxproof.studies.figures import share_figure
from ctxproof.studies.outcomes import amount, bounds, saves
from ctxproof.studies.routing.glossary import CAVEATS, GLOSSARY, LONG_CODEX
from ctxproof.studies.routing.settings import ACTORS, BASELINES, CURVE, LIMITS, ROUTER

_PREDICTING = {"Accuracy": ("accuracy", percent), "Macro-F1": ("macro_f1", percent)}
_MARGINS = {f"Points over {arm}": (f"accuracy_vs_{arm}", points) for arm in BASELINES}
_ACTING = {
    "Class coverage": ("coverage", percent),
    "Class precision": ("precision", percent),
    "Model calls avoided": ("calls_avoided", percent),
    "Of those, the exact call": ("call_precision", percent),
    "Cost saved": ("cost_saved_share", saving),
    "Dollars saved": ("total_saved_usd", "${:,.2f}".format),
    "Argument match": ("argument_match", percent),
    "Calibration error": ("calibration_error", percent),
}
_CHECKS = {
    "shuffled_gain": "Gain over a constant answer with shuffled labels",
    "duplicates": "Test states that also occur in training",
    "single_token": "Steps whose label one word gives away",
}


def _accuracy(rows: Rows, dataset: str) -> Figure:
    title, shares = f"{dataset}: accuracy", rows.by_arm(dataset, "accuracy")
    evidence = rows.evidence(dataset)
    return share_figure(f"routing-{dataset}", title, evidence, shares, "next action predicted")


def _details(rows: Rows, dataset: str) -> list[Table]:
    def value(metric: str) -> float:
        return found.value if (found := rows.get(dataset, ROUTER, metric)) else 0

    def check(name: str) -> Cell:
        share, limit = value(f"leak_{name}"), f"limit {percent(LIMITS[name])}"
        if share > LIMITS[name]:
            return Cell(f"Flagged: {percent(share)}", limit, "bad")
        return Cell(percent(share), limit)

    curve = [
        [Cell(f"{n}%"), *(Cell(percent(value(f"{m}_at_{n}"))) for m in ("precision", "confidence"))]
        for n in CURVE
    ]
    confusion = [
        [Cell(true), *(Cell(count(value(f"confusion_{true}_as_{guess}"))) for guess in ACTIONS)]
        for true in ACTIONS
    ]
    checks = [[Cell(words), check(name)] for name, words in _CHECKS.items()]
    about = f"{dataset} ({rows.evidence(dataset)})"
    return [
        Table(f"Leakage: {about}", ["Check", "Result"], checks),
        Table(f"Coverage: {about}", ["Surest steps", "Precision", "Mean confidence"], curve),
        Table(f"Confusion: {about}", ["Taken ↓ predicted →", *ACTIONS], confusion),
    ]


def _blocks(rows: Rows, dataset: str) -> Iterator[Block]:
    acting = rows.table(dataset, ACTORS, _ACTING)
    yield Block(f"{dataset}: acting without the model", "", [], [acting], [dataset])
    yield Block(
        f"{dataset}: predicting the class of the next action, and checks for leakage",
        "A flagged check means that the scores may not carry over to other agents.",
        [_accuracy(rows, dataset)],
        [
            rows.table(dataset, [ROUTER, *BASELINES], _PREDICTING | _MARGINS),
            *_details(rows, dataset),
        ],
        [dataset],
        minor=True,
    )


def _elsewhere(rows: Rows, dataset: str) -> str:
    """One good dataset must not stand for all."""
    names: dict[str, list[str]] = {}
    for name, share in rows.by_dataset(ROUTER, "cost_saved_share").items():
        if name != dataset and not rows.is_example(name):
            names.setdefault(saves(share), []).append(name)
    said = [f"{outcome} on {' and '.join(alike)}" for outcome, alike in names.items()]
    return f" It {', and '.join(said)}." if said else ""


def _answers(rows: Rows, dataset: str, notes: list[str]) -> Iterator[Answer]:
    metrics = ("cost_saved_share", "total_saved_usd", "total_cost_usd", "calls_avoided")
    share, saved, cost, avoided = (rows.get(dataset, ROUTER, metric) for metric in metrics)
    if share and saved and cost and avoided:
        exact = rows.get(dataset, ROUTER, "call_precision")
        yield Answer(
            SAVING,
            f"The router {saves(share)} on {dataset}",
            f"{amount(saved.value, dollars(cost.value))} {bounds(share)}. It replaces"
            f" {percent(avoided.value)} of model calls"
            + (f", {percent(exact.value)} of them exactly" if exact else "")
            + f"; wrong calls are not charged.{_elsewhere(rows, dataset)}",
            rows.evidence(dataset, [ROUTER]),
            dataset,
            [ROUTER],
            notes,
            share.value,
        )


def section(rows: Rows, results: Path) -> Section:
    foremost = GLOSSARY.without(rows.own).foremost(rows.sizes("cost_saved_share"), LONG_CODEX)
    return Section(
        "Routing",
        blocks=[block for dataset in rows.datasets for block in _blocks(rows, dataset)],
        answers=[answer for each in foremost.items() for answer in _answers(rows, *each)],
        note="Each project is tested on a router that never saw it. Class coverage counts steps"
        " above the threshold chosen on validation projects, and class precision those of them"
        " with the right class. A model call is avoided only if the router also trusts its"
        " arguments and the action is one that it may take alone.",
        caveats=CAVEATS,
        glossary=GLOSSARY,
    )
