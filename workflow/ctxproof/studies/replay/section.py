"""The replay study: what would a strategy have saved on recorded sessions?"""

from collections.abc import Iterator
from pathlib import Path

from ctxproof.report.arms import hook_beside_factkeep
from ctxproof.report.rows import Rows, standing
from ctxproof.report.section import COMPRESSION, Answer, Block, Headline, Section
from ctxproof.report.wording import percent, saving, with_interval
from ctxproof.studies.figures import share_figure
from ctxproof.studies.outcomes import amount, bounds, judge_saving, saves
from ctxproof.studies.replay import ASSUMPTION
from ctxproof.studies.replay.glossary import CAVEATS, GLOSSARY, SESSIONS

QUESTION = "Would it have saved money?"
_NET = "net_saved_share"
_RULE = "The share of cost saved on recorded sessions, net of losses, with the bar at 0."
_COLUMNS = {
    "Cost saved": ("cost_saved_share", saving),
    "Net of losses": (_NET, saving),
    "Next turn's needs kept": ("needed_kept_share", percent),
    "Later needs kept": ("needed_later_kept_share", percent),
    "Crashes": ("crash_share", percent),
}
_MODEL_ERRORS = {
    "Tokens that a turn adds: error": ("tokens_error", percent),
    "Their bias": ("tokens_bias", percent),
    "Cost of its prompt: error": ("cost_error", percent),
    "Its bias": ("cost_bias", percent),
}


def _block(rows: Rows, dataset: str) -> Block:
    net, unpriced = rows.by_arm(dataset, _NET), rows.by_arm(dataset, "unpriced_share")
    notes = [ASSUMPTION]
    for ceiling in list(rows.by_arm(dataset, "tool_output_cost_share").values())[:1]:
        notes.insert(0, f"Tool output makes up {with_interval(ceiling, percent)} of the cost.")
    if share := next(iter(unpriced.values())).value:
        notes.append(f"{percent(share)} of sessions have no price, and are left out of costs.")
    if share := next(iter(rows.by_arm(dataset, "stand_in_share").values())).value:
        notes.append(f"In {percent(share)} of sessions, another model's prices stand in.")
    figures = []
    if net:
        tones = {arm: standing(estimate, 0) for arm, estimate in net.items()}
        title, axis = f"{dataset}: net saving", "share of cost saved, net of losses"
        evidence = rows.evidence(dataset)
        figures.append(
            share_figure(f"replay-{dataset}", title, evidence, net, axis, tones=tones, pass_mark=0)
        )
    table = rows.table(dataset, hook_beside_factkeep(list(net or unpriced)), _COLUMNS)
    return Block(f"{dataset}: sessions priced again", " ".join(notes), figures, [table], [dataset])


def _cost_model(rows: Rows, dataset: str) -> Block:
    part = f"{dataset}/cost-model"
    agents = sorted(rows.by_arm(part, "tokens_error"))
    note = (
        "Each turn is predicted before its counters are seen, and n counts turns. An error sums the"
        " sizes of the differences over the recorded sum; a bias keeps their signs. Replay takes"
        " cache misses from the recording, so the token columns are those that bear on its savings."
    )
    tables = [rows.table(part, agents, _MODEL_ERRORS)] if agents else []
    title = f"{dataset}: the cost model's error"
    return Block(title, note, tables=tables, datasets=[dataset], minor=True)


def _answers(rows: Rows, dataset: str, notes: list[str]) -> Iterator[Answer]:
    """The best net saving, then the best that lost nothing, then the best on paper."""
    nets, on_paper = rows.by_arm(dataset, _NET), rows.by_arm(dataset, "cost_saved_share")
    if not nets or not on_paper:
        return
    losses = rows.by_arm(dataset, "losses_per_session")
    lossless = [arm for arm in nets if arm in losses and not losses[arm].value]
    best = max(nets, key=lambda arm: (nets[arm].value, arm in lossless))
    net, named, deepest = nets[best], [best], next(iter(on_paper))
    said = f"{amount(100 * net.value, 'every $100')} {bounds(net)}, "
    said += "and it lost nothing." if best in lossless else "net of an extra turn for each loss."
    if lossless and best not in lossless:
        named.append(safest := lossless[0])
        said += f" {safest} loses nothing and {saves(nets[safest])} {bounds(nets[safest])}."
    if on_paper[deepest].value > on_paper[best].value and deepest not in named:
        named.append(deepest)
        said += (
            f" {deepest} {saves(on_paper[deepest])} on paper {bounds(on_paper[deepest])}, and"
            f" {saves(nets[deepest])} net {bounds(nets[deepest])}."
        )
    finding, evidence = f"{best} {saves(net)}", rows.evidence(dataset, named)
    yield Answer(COMPRESSION, finding, said, evidence, dataset, named, notes, net.value)


def section(rows: Rows, results: Path) -> Section:
    headlines = [
        Headline("Replayed setting", arm, QUESTION, judge_saving(nets))
        for arm in hook_beside_factkeep(rows.arms)
        if (nets := rows.by_dataset(arm, _NET))
    ]
    foremost = GLOSSARY.without(rows.own).foremost(rows.sizes(_NET), SESSIONS)
    return Section(
        "Replay",
        headlines,
        {QUESTION: _RULE},
        [build(rows, dataset) for dataset in rows.datasets for build in (_block, _cost_model)],
        answers=[answer for each in foremost.items() for answer in _answers(rows, *each)],
        note="Sessions priced again as if a compressor had been on. A loss is an output that the"
        " agent would have had to fetch again, and costs a turn.",
        caveats=CAVEATS,
        glossary=GLOSSARY,
    )
