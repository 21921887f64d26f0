"""What stands where on the page: real evidence first, examples folded, each name explained once."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ctxproof.report.glossary import Glossary, Term
from ctxproof.report.rows import ALL_GENERATED, STAND_INS, Rows
from ctxproof.report.section import QUESTIONS, Answer, Block, Fold, Section, Table, headline_tables

Builder = Callable[[Rows, Path], Section | None]


@dataclass(frozen=True)
class Part:
    """A study's section, with its blocks by the place that their evidence gives them."""

    section: Section
    rows: Rows
    leading: list[Block] = field(default_factory=list)  # on the first screen
    shown: list[Block] = field(default_factory=list)
    folded: list[Block] = field(default_factory=list)


@dataclass(frozen=True)
class Card:
    question: str
    answers: Sequence[Answer]
    blocks: Sequence[Block]

    @property
    def small_print(self) -> list[str]:
        return list(dict.fromkeys(line for answer in self.answers for line in answer.small_print))


@dataclass(frozen=True)
class Outline:
    cards: Sequence[Card]
    terms: Sequence[Term]  # of the cards
    verdicts: Sequence[tuple[Table, Sequence[Term]]]
    sections: Sequence[Section]


def _example_kind(rows: Rows, dataset: str) -> str:
    """Empty for real evidence. A real model's answers are that, even to generated questions."""
    labels = rows.labels(dataset)
    if labels <= STAND_INS:
        return " and ".join(sorted(labels))
    has_real_data = any(name not in ALL_GENERATED for name in rows.real().datasets)
    is_second_best = dataset in ALL_GENERATED and has_real_data and "model" not in labels
    return "generated" if is_second_best else ""


def _without_verdicts(block: Block) -> Block:
    def plain(table: Table) -> Table:
        rows = [[cell and replace(cell, tone=None) for cell in row] for row in table.rows]
        return replace(table, rows=rows)

    return replace(block, tables=[plain(table) for table in block.tables])


def build_part(build: Builder, rows: Rows, results: Path) -> Part | None:
    """Answers and verdicts come from a section that was built without any stand-in's rows."""
    if not (section := build(rows, results)):
        return None
    if (section.headlines or section.answers) and (real := rows.real()) is not rows:
        said = (build(real, results) if real.datasets else None) or Section(section.title)
        section = replace(section, headlines=said.headlines, answers=said.answers)
    section = replace(section, glossary=section.glossary.without(rows.own))
    part = Part(section, rows)
    filled = (block for block in section.blocks if block.figures or block.tables)
    blocks = (replace(block, datasets=block.datasets or rows.datasets) for block in filled)
    for block in sorted(blocks, key=lambda block: not section.glossary.own(block.datasets)):
        if all(_example_kind(rows, name) for name in block.datasets):
            part.folded.append(_without_verdicts(block))
        else:
            (part.leading if block.question else part.shown).append(block)
    return part


def _rank(part: Part) -> tuple[bool, ...]:
    """The user's data, what answers a question, recordings, other real evidence, then examples."""
    real = [name for block in part.shown for name in block.datasets]
    return (
        not part.section.glossary.own(real),
        not part.section.answers,
        not any("recorded" in part.rows.labels(name) for name in real),
        not real,
        not real and not part.folded,  # an appendix
    )


def _answer_rank(glossary: Glossary, answer: Answer) -> tuple[int, bool, float]:
    return QUESTIONS.index(answer.question), answer.dataset in glossary.datasets, -answer.size


def _unseen(terms: Iterable[Term], seen: set[Term]) -> list[Term]:
    new = [term for term in dict.fromkeys(terms) if term not in seen]
    seen.update(new)
    return new


def _explained(part: Part, blocks: Sequence[Block], seen: set[Term]) -> list[Block]:
    def terms(block: Block) -> list[Term]:
        arms = (arm for name in block.datasets for arm in part.rows.arms_of(name))
        return part.section.glossary.terms(block.datasets, arms)

    # What is said inside a fold may never be read, so it does not count as said.
    return [replace(b, terms=_unseen(terms(b), set(seen) if b.minor else seen)) for b in blocks]


def _arranged(part: Part, seen: set[Term]) -> Section:
    section = replace(part.section, blocks=_explained(part, part.shown, seen))
    if not part.folded:
        return section
    names = dict.fromkeys(name for block in part.folded for name in block.datasets)
    kinds = dict.fromkeys(_example_kind(part.rows, name) for name in names)
    title = f"{' and '.join(kinds).capitalize()} examples: {', '.join(names)}"
    return replace(section, examples=Fold(title, _explained(part, part.folded, set(seen))))


def _verdict_terms(parts: Sequence[Part], kind: str) -> Iterable[Term]:
    for part in parts:
        lines = [line for line in part.section.headlines if line.kind == kind]
        subjects = [line.subject for line in lines]
        cited = {line.answer.detail.partition(":")[0] for line in lines if line.answer}
        datasets = [name for name in part.rows.datasets if name in cited or name in subjects]
        is_about_datasets = any(
            name in subjects for name in datasets
        )  # its columns set arm against arm
        arms = [arm for arm in part.rows.arms if arm in subjects or is_about_datasets]
        yield from part.section.glossary.terms(datasets, arms)


def _sourced(parts: Sequence[Part], table: Table) -> Table:
    """A table of verdicts draws on several studies, and its files must say on what."""
    giving = (p for p in parts if any(line.kind == table.title for line in p.section.headlines))
    found = [(name, rows) for p in giving for rows in [p.rows.real()] for name in rows.datasets]
    labels = ", ".join(sorted({label for name, rows in found for label in rows.labels(name)}))
    datasets = ", ".join(dict.fromkeys(name for name, _ in found))
    return replace(table, title=f"{table.title} (evidence: {labels} · {datasets})")


def outline(unordered: Iterable[Part]) -> Outline:
    parts = sorted(unordered, key=_rank)
    said = [(part.section.glossary, a) for part in parts for a in part.section.answers]
    said.sort(key=lambda pair: _answer_rank(*pair))
    cards = [
        Card(
            question,
            [answer for _, answer in said if answer.question == question],
            [block for part in parts for block in part.leading if block.question == question],
        )
        for question in QUESTIONS
    ]
    seen: set[Term] = set()
    terms = _unseen((t for words, a in said for t in words.terms([a.dataset], a.arms)), seen)
    verdicts = [
        (_sourced(parts, table), _unseen(_verdict_terms(parts, table.title), seen))
        for table in headline_tables([part.section for part in parts])
    ]
    return Outline(cards, terms, verdicts, [_arranged(part, seen) for part in parts])
