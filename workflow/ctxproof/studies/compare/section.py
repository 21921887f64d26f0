"""The comparison: did the treatment cost less than the control, and was it as often correct?"""

from pathlib import Path

from ctxproof.core.files import read_record
from ctxproof.report.rows import Rows
from ctxproof.report.section import Block, Cell, Headline, Section, Table
from ctxproof.report.wording import rise, signed_percent, with_interval
from ctxproof.studies.compare import findings
from ctxproof.studies.compare.glossary import GLOSSARY
from ctxproof.studies.compare.metrics import BY_NAME, METRICS, SAVINGS, dollars
from ctxproof.studies.compare.notes import Note
from ctxproof.studies.compare.outcome import MODES, TREATMENT
from ctxproof.studies.figures import share_figure

_QUESTIONS = {
    "Does the treatment cost less?": findings.on_cost,
    "As often correct?": findings.on_quality,
}
_RULES = (
    "The share of the control's cost saved on the same tasks. Only an interval that leaves out"
    " zero decides, and no saving counts while the treatment crashes more often.",
    "The change in the share of runs that pass their check, or else give every answer keyword."
    f" The whole interval must lie above −{100 * findings.MARGIN:g} points.",
)
_DECIDING = ("cost_usd_saving", "errors_vs_control", "correct_vs_control")
_NAMES_SHOWN = 8


def _notes(path: Path) -> list[str]:
    notes = read_record(path, list[Note]) if path.exists() else []
    return [note.sentence(limit=_NAMES_SHOWN) for note in notes]


def _table(rows: Rows, dataset: str, evidence: str) -> Table:
    lines = [(metric.name, metric.title, metric.unit) for metric in METRICS]
    lines.append(("cost_per_correct", "Cost per correct answer", dollars))
    body = [
        [
            Cell(title),
            *(rows.cell(dataset, mode, name, unit) for mode in MODES),
            rows.cell(dataset, TREATMENT, f"{name}_vs_control", unit),
        ]
        for name, title, unit in lines
        if rows.by_arm(dataset, name)
    ]
    columns = ["Mean per run", "Control", "Treatment", "Treatment − control"]
    return Table(f"{dataset} ({evidence})", columns, body)


def _block(rows: Rows, dataset: str, evidence: str, note: str) -> Block:
    savings = {
        BY_NAME[name].title: found
        for name in SAVINGS
        if (found := rows.get(dataset, TREATMENT, f"{name}_saving"))
    }
    title, axis = f"{dataset}: what the treatment saved", "← uses more · share saved · uses less →"
    drawn = share_figure(f"compare-{dataset}", title, evidence, savings, axis)
    if saved := rows.get(dataset, TREATMENT, "cost_usd_saving"):
        note = f"Cost changed by {with_interval(rise(saved), signed_percent)}. {note}"
    table = _table(rows, dataset, evidence)
    return Block(dataset, note, [drawn] if savings else [], [table], [dataset])


def section(rows: Rows, results: Path) -> Section:
    headlines, blocks = [], []
    for dataset in rows.datasets:
        evidence = rows.evidence(dataset)
        scripted = "scripted" in evidence
        found = {name: e for name in _DECIDING if (e := rows.get(dataset, TREATMENT, name))}
        for question, decide in _QUESTIONS.items():
            said = decide(found)
            answer = Cell(said.text, said.figure, said.standing)
            headlines.append(Headline("Paired runs", dataset, question, answer))
        notes = _notes(results / "notes" / "compare" / f"{dataset}.json")
        note = " ".join([findings.conclusion(found, scripted), *notes])
        blocks.append(_block(rows, dataset, evidence, note))
    rules = dict(zip(_QUESTIONS, _RULES, strict=True))
    return Section("Control against treatment", headlines, rules, blocks, glossary=GLOSSARY)
