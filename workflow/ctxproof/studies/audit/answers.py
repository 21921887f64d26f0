"""The audit's part of the first screen."""

from collections.abc import Iterator
from dataclasses import replace

from ctxproof.billing.causes import CAUSES
from ctxproof.billing.screen import dollars
from ctxproof.core.stats import Estimate
from ctxproof.report.charts import Bar, bar_chart, figure
from ctxproof.report.rows import Rows
from ctxproof.report.section import COMPRESSION, SAVING, SPENDING, Answer, Block
from ctxproof.report.wording import count, percent
from ctxproof.studies.audit.glossary import HOOK_ALONE
from ctxproof.studies.audit.settings import ONE_WINDOW, PLAN, RECORDED
from ctxproof.studies.outcomes import amount, bounds, saves

_TOOL_OUTPUT = ("file_reads", "shell_output", "other_tools")
_LARGEST = 8
_REPLAYED = (
    "These savings are replayed: they cannot show whether the work gets worse. The harsh charge"
    " assumes more re-reading after each compaction than real ones show. The plan's n counts pairs"
    " of project and agent."
)


def causes(rows: Rows, dataset: str) -> dict[str, Estimate]:
    """Each cause's share of the bill, the largest first."""
    found = ((key, rows.get(dataset, RECORDED, f"cause_{key}")) for key in CAUSES)
    shares = [(key, share) for key, share in found if share and share.value]
    return dict(sorted(shares, key=lambda pair: -pair[1].value))


def largest_causes(rows: Rows, dataset: str) -> Block:
    shares = [(CAUSES[key], share.value) for key, share in causes(rows, dataset).items()]
    if len(rest := shares[_LARGEST:]) > 1:
        shares[_LARGEST:] = [(f"{len(rest)} smaller causes", sum(share for _, share in rest))]
    if not shares or not (bill := rows.get(dataset, RECORDED, "bill_usd")):
        return Block("", "")
    bars = [Bar(name, s, f"{dollars(s * bill.value)} · {percent(s)}") for name, s in shares]
    title, evidence = f"{dataset}: the bill by cause", rows.evidence(dataset, [RECORDED])
    drawn = figure(f"audit-causes-{dataset}", title, evidence, bar_chart(bars))
    return Block(title, "", [drawn], datasets=[dataset], question=SPENDING)


def _spending(rows: Rows, dataset: str) -> Iterator[Answer]:
    bill, sessions = (rows.get(dataset, RECORDED, name) for name in ("bill_usd", "sessions"))
    if bill and sessions and (shares := causes(rows, dataset)):
        tools = sum(shares[key].value for key in _TOOL_OUTPUT if key in shares)
        yield Answer(
            SPENDING,
            f"Tool output takes {percent(tools)} of the bill",
            f"That is {dollars(tools * bill.value)} of the {dollars(bill.value)} spent in"
            f" {count(sessions.value)} sessions: file reads, shell output and other tools. Text is"
            " paid for again by every call that reads it.",
            rows.evidence(dataset, [RECORDED]),
            dataset,
        )


def _saved(rows: Rows, dataset: str, arm: str) -> tuple[Estimate, str] | None:
    """The share, and the same in dollars."""
    share, saved, cost = (
        rows.get(dataset, arm, m) for m in ("saved_share", "saved_usd", "cost_usd")
    )
    if not (share and saved and cost):
        return None
    return share, amount(saved.value, dollars(cost.value))


def _one_window(rows: Rows, dataset: str, plan: Estimate) -> str:
    """The plan is not called the largest saving in silence when its control saves more."""
    share = rows.get(dataset, ONE_WINDOW, "saved_share")
    if not share or share.value <= plan.value:
        return ""
    said = f" With {ONE_WINDOW} it {saves(share, percent)}"
    losing = rows.get(dataset, ONE_WINDOW, "projects_cautious_saved_below_zero")
    if losing and losing.value:
        said += f", but {count(losing.value)} of {losing.n} projects lose money at the harsh charge"
    return f"{said}."


def _plan(rows: Rows, dataset: str) -> Iterator[Answer]:
    harsh = rows.get(dataset, PLAN, "cautious_saved_share")
    median = rows.get(dataset, PLAN, "median_project_saved_share")
    if not (harsh and median and (found := _saved(rows, dataset, PLAN))):
        return
    share, money = found
    few, rival = rows.get(dataset, PLAN, "too_few_sessions"), _one_window(rows, dataset, share)
    yield Answer(
        SAVING,
        f"The audit's plan of settings {saves(share, percent)}",
        f"{money} {bounds(share, percent)} on sessions that did not choose it. It"
        f" {saves(harsh, percent)} at a harsh charge for compacting. The median of {median.n}"
        f" projects {saves(median, percent)}"
        + ("; most have too few sessions for a plan." if few and few.value > 0.5 else ".")
        + rival,
        rows.evidence(dataset, [PLAN]),
        dataset,
        [PLAN, ONE_WINDOW] if rival else [PLAN],
        [_REPLAYED],
        share.value,
    )


def _hook(rows: Rows, dataset: str) -> Iterator[Answer]:
    if found := _saved(rows, dataset, HOOK_ALONE):
        share, money = found
        yield Answer(
            COMPRESSION,
            f"{HOOK_ALONE}, as a hook, {saves(share)}",
            f"{money} {bounds(share)}, net of losses.",
            rows.evidence(dataset, [HOOK_ALONE]),
            dataset,
            [HOOK_ALONE],
            size=share.value,
        )


def answers(rows: Rows, dataset: str, notes: list[str]) -> list[Answer]:
    said = (answer for say in (_spending, _plan, _hook) for answer in say(rows, dataset))
    return [replace(answer, small_print=[*answer.small_print, *notes]) for answer in said]
