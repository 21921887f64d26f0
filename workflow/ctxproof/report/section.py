"""What a study puts on the page. Every string here is plain text, escaped when it is shown."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from ctxproof.report.glossary import Glossary, Term

Tone = Literal["good", "likely", "unsure", "bad"]


@dataclass(frozen=True)
class Cell:
    """A finding with its small print. A tone makes it a verdict."""

    text: str
    detail: str = ""
    tone: Tone | None = None


QUESTIONS = SPENDING, SAVING, COMPRESSION, PICK = (
    "Where does the money go?",
    "What saves most?",
    "What does compression save?",
    "Which compressor for which output?",
)


@dataclass(frozen=True)
class Answer:
    """What a study says on the first screen. Several may answer one of the `QUESTIONS`."""

    question: str
    finding: str  # a few words, with the figure
    detail: str
    evidence: str
    dataset: str
    arms: Sequence[str] = ()  # those that it names
    small_print: Sequence[str] = ()  # said once under all the answers to its question
    size: float = 0  # of its saving: the largest stands first


@dataclass(frozen=True)
class Headline:
    """One verdict, for the tables under the first screen.

    Headlines of one `kind` form one table, a row per subject and a column per question, so
    several studies can answer different questions about the same strategy.
    """

    kind: str
    subject: str
    question: str
    answer: Cell | None  # None: not measured


@dataclass(frozen=True)
class Figure:
    name: str  # unique on the page; the files are named after it
    title: str
    spec: dict[str, Any]  # Vega-Lite


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell | None]]  # None: not measured
    holds_prose: bool = False  # its cells wrap, and a phone shows each row as a card


@dataclass(frozen=True)
class Block:
    """A heading and how to read what stands under it."""

    title: str
    note: str
    figures: Sequence[Figure] = ()
    tables: Sequence[Table] = ()
    datasets: Sequence[str] = ()  # decide its place and its terms; by default all the study's
    minor: bool = False  # folded under its title
    question: str = ""  # it stands on the first screen, under the answers to this
    terms: Sequence[Term] = ()  # set by the outline


@dataclass(frozen=True)
class Fold:
    title: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Section:
    title: str
    headlines: Sequence[Headline] = ()
    rules: Mapping[str, str] = field(default_factory=dict)  # how each question is decided
    blocks: Sequence[Block] = ()
    # For what charts and tables cannot show: a Jinja template, which sees `data`.
    template: Path | None = None
    data: object = None
    answers: Sequence[Answer] = ()
    note: str = ""  # what the study asks, and how to read all its blocks
    caveats: Sequence[str] = ()  # folded at its end
    glossary: Glossary = field(default_factory=Glossary)
    examples: Fold | None = None  # set by the outline, which takes them out of `blocks`


def headline_tables(sections: Sequence[Section]) -> list[Table]:
    """Rows and columns stand in the order in which the sections first give them."""
    kinds: dict[str, dict[str, dict[str, Cell | None]]] = {}
    for line in (line for section in sections for line in section.headlines):
        kinds.setdefault(line.kind, {}).setdefault(line.subject, {})[line.question] = line.answer
    tables = []
    for kind, subjects in kinds.items():
        asked = dict.fromkeys(q for answers in subjects.values() for q in answers)
        questions = [q for q in asked if any(answers.get(q) for answers in subjects.values())]
        rows = [[Cell(name), *map(answers.get, questions)] for name, answers in subjects.items()]
        tables.append(Table(kind, [kind, *questions], rows))
    return tables
