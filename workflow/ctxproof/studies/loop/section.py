"""The loop study: are debugging tasks still resolved, and at what cost?"""

import json
from pathlib import Path

import pandas as pd

from ctxproof.core.files import reading
from ctxproof.report.rows import Rows
from ctxproof.report.section import Block, Section
from ctxproof.report.wording import count, percent, points
from ctxproof.studies.figures import share_figure
from ctxproof.studies.loop.glossary import CAVEATS, GLOSSARY
from ctxproof.studies.loop.settings import MODEL, SCRIPTED

_BLOCKS = {
    SCRIPTED: (
        "A scripted debugger",
        "A written rule stands in for the model, and is charged the tokens that a model would have"
        " read. It shows whether what the rule needs stays in sight, not what a model would do."
        " rule_fast and short-tail lose failing values, and ought to do worse.",
    ),
    MODEL: (
        "A real model",
        "The local model picks among candidate actions for a few steps; an endpoint's model writes"
        " its own. By default it gets a few tasks, which show that the loop runs and cannot rank"
        " the arms.",
    ),
}
_OUTCOMES = {
    "Resolved": ("resolved", percent),
    "Points against raw": ("resolved_vs_raw", points),
    "Step accuracy": ("step_accuracy", percent),
    "Steps routed": ("routed", percent),
    "Cut short": ("cut_short", percent),
}
_SPENDING = {
    "Model calls per resolved task": ("model_calls_per_resolved", "{:.1f}".format),
    "Tokens per resolved task": ("tokens_per_resolved", count),
    "Cost per resolved task": ("cost_per_resolved", "${:.4f}".format),
    "Tokens a task against raw": ("tokens_vs_raw", "{:+,.0f}".format),
}


def _stand_ins(table: Path) -> dict[str, str]:
    """For each dataset, whose prices its first trial used. The controls come after that one."""
    with reading(table):
        first = pd.read_csv(table).drop_duplicates("dataset").set_index("dataset")["detail"]
        return {str(name): json.loads(detail)["price_as"] for name, detail in first.items()}


def _block(rows: Rows, dataset: str, price_as: str) -> Block:
    title, note = _BLOCKS[dataset]
    setting = " · generated tasks, real pytest"
    resolved = rows.by_arm(dataset, "resolved")
    # A chart of the model holds the model alone. Its scripted controls are in the tables.
    drawn = (rows.real() if dataset == MODEL else rows).by_arm(dataset, "resolved")
    evidence = rows.evidence(dataset, list(drawn)) + setting
    name, axis = f"loop-{dataset}", "tasks resolved"
    caption = f"{dataset}: {title.lower()} ({rows.evidence(dataset)}{setting})"
    return Block(
        title,
        f"{note} Costs use the prices of"
        f" {price_as}, with no cache discount unless an endpoint reports one, which flatters"
        " masking.",
        [share_figure(name, f"{title}: {axis}", evidence, drawn, axis, domain=(0, 1))],
        [rows.table(dataset, sorted(resolved), part, caption) for part in (_OUTCOMES, _SPENDING)],
        [dataset],
    )


def section(rows: Rows, results: Path) -> Section:
    price_as = _stand_ins(results / "loop.csv")
    blocks = [_block(rows, name, price_as[name]) for name in _BLOCKS if name in rows.datasets]
    return Section("Debugging episodes", blocks=blocks, caveats=CAVEATS, glossary=GLOSSARY)
