"""The audit study: where did the money go, and does a plan hold on later sessions?"""

from pathlib import Path

from ctxproof.billing.causes import CAUSES
from ctxproof.billing.plan import FEWEST_SESSIONS
from ctxproof.billing.screen import BLIND_SPOT, dollars
from ctxproof.report.charts import figure, interval_chart
from ctxproof.report.rows import Columns, Rows, standing
from ctxproof.report.section import Block, Cell, Headline, Section, Table
from ctxproof.report.wording import count, percent, points, with_interval
from ctxproof.studies.audit.answers import answers, causes, largest_causes
from ctxproof.studies.audit.glossary import CAVEATS, GLOSSARY, HOOK_ALONE
from ctxproof.studies.audit.settings import HINDSIGHT, ONE_WINDOW, PLAN, PREDICTED, PUBLIC, RECORDED
from ctxproof.studies.outcomes import judge_saving

_QUESTIONS = {
    "Does it cut the bill?": "saved_share",
    "Even if compacting is dear?": "cautious_saved_share",
}
_RULES = (
    "The share of cost saved on each project's later sessions, net of a charge that is learned"
    " from real compactions, with the bar at 0.",
    "The same, at a harsh charge for each compaction: a longer summary and more re-reading.",
)
_SAVINGS: Columns = {
    "Saved": ("saved_share", percent),
    "At the harsh charge": ("cautious_saved_share", percent),
    "Dollars": ("saved_usd", dollars),
    "Median project": ("median_project_saved_share", percent),
    "Worst project": ("worst_project_saved_share", percent),
    "Added compactions per 100 calls": ("compactions_per_100_calls", "{:.1f}".format),
    "Added needs that cross one": ("needs_crossing_share", percent),
}
_RISKS: Columns = {
    "Projects that lose money": ("projects_saved_below_zero", count),
    "At the harsh charge": ("projects_cautious_saved_below_zero", count),
    "Worst project at that charge": ("worst_project_cautious_saved_share", percent),
}
_TARGET = 0.3
_PREDICTION = {"Bias": "prediction_bias", "Error": "prediction_error"}


def _savings(rows: Rows, dataset: str) -> Block:
    saved, evidence = rows.by_arm(dataset, "saved_share"), rows.evidence(dataset)
    ceilings = [arm for arm in saved if arm.startswith(f"{PLAN} + ")]
    arms = [PLAN, *(arm for arm in saved if arm not in (PLAN, *ceilings))]
    note = "Each project's earlier sessions choose its plan, and its later ones score every arm."
    if (few := rows.get(dataset, PLAN, "too_few_sessions")) and few.value:
        note += (
            f" {round(few.value * few.n)} of {few.n} pairs of project and agent have under"
            f" {FEWEST_SESSIONS} earlier sessions: they get no plan, and count as saving nothing."
        )
    if dataset == PUBLIC:
        note += f" Our target for the plan was {percent(_TARGET)}."
    if lead := rows.get(dataset, PLAN, f"saved_share_vs_{ONE_WINDOW}"):
        note += f" The plan differs from {ONE_WINDOW} by {with_interval(lead, points, ' points')}."
    # The control that ought to fail can lose several times the bill, and would flatten the rest.
    drawn = {arm: saved[arm] for arm in (PLAN, ONE_WINDOW, HINDSIGHT, HOOK_ALONE) if arm in saved}
    tones = {arm: standing(estimate, 0) for arm, estimate in drawn.items()}
    chart = interval_chart(drawn, "share of cost saved", percent, tones=tones, pass_mark=0)
    return Block(
        f"{dataset}: a plan on sessions that did not choose it",
        f"{note} {BLIND_SPOT}",
        [figure(f"audit-{dataset}", f"{dataset}: saving on later sessions", evidence, chart)],
        [
            rows.table(dataset, arms, _SAVINGS),
            rows.table(dataset, ceilings, _SAVINGS, "with one ceiling, which no setting gives"),
            rows.table(dataset, arms, _RISKS, "projects that lose money"),
        ],
        [dataset],
    )


def _causes(rows: Rows, dataset: str) -> Block:
    bill = rows.get(dataset, RECORDED, "bill_usd")
    lines = [
        [
            Cell(CAUSES[key]),
            rows.cell(dataset, RECORDED, f"cause_{key}", percent),
            Cell(dollars(share.value * bill.value)) if bill else None,
        ]
        for key, share in causes(rows, dataset).items()
    ]
    title = f"{dataset}: cost by cause"
    note = (
        "All sessions. Text is charged for entering the context, and for each call that reads it."
    )
    table = Table(f"{title} ({rows.evidence(dataset)})", ["Cause", "Share", "Dollars"], lines)
    return Block(title, note, tables=[table], datasets=[dataset], minor=True)


def _prediction(rows: Rows, dataset: str) -> Block:
    parts = {"all": dataset} | {agent: f"{dataset}/{agent}" for agent in rows.categories(dataset)}
    lines = [
        [Cell(name), *cells]
        for name, part in parts.items()
        if any(cells := [rows.cell(part, PREDICTED, m, percent) for m in _PREDICTION.values()])
    ]
    note = (
        "The cost of the calls after each real compaction, predicted at a charge learned from other"
        " owners. A negative bias means that they cost more than predicted."
    )
    table = Table(f"{dataset} ({rows.evidence(dataset)})", ["Agent", *_PREDICTION], lines)
    title = f"{dataset}: is the charge for compacting right?"
    return Block(title, note, tables=[table] if lines else [], datasets=[dataset], minor=True)


def section(rows: Rows, results: Path) -> Section | None:
    if not (priced := rows.by_dataset(PLAN, "saved_share")):
        return None
    headlines = [
        Headline(
            "Agents' settings",
            arm,
            question,
            judge_saving(rows.by_dataset(arm, metric), percent),
        )
        for arm in (PLAN, ONE_WINDOW)
        for question, metric in _QUESTIONS.items()
    ]
    blocks = [build(rows, name) for name in priced for build in (_savings, _causes, _prediction)]
    sessions = rows.by_dataset(RECORDED, "sessions")
    sizes = {name: round(sessions[name].value) for name in priced if name in sessions}
    foremost = GLOSSARY.without(rows.own).foremost(sizes, PUBLIC)
    return Section(
        "Audit",
        headlines,
        dict(zip(_QUESTIONS, _RULES, strict=True)),
        [*blocks, *(largest_causes(rows, name) for name in foremost)],
        answers=[
            answer for name, notes in foremost.items() for answer in answers(rows, name, notes)
        ],
        note="What recorded sessions cost, and what other settings of the agent would have saved.",
        caveats=CAVEATS,
        glossary=GLOSSARY,
    )
