"""The studies, and every stage that a rule can call, by the name that `ctxproof stage` takes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ctxproof.core.lookup import load
from ctxproof.pipeline import STUDY_NAMES
from ctxproof.studies import Study


@dataclass(frozen=True)
class Stage:
    path: str  # module:function, or module:object.method
    shareable: bool  # otherwise its files are their owner's alone
    loads: Sequence[str] = ()  # other code that it runs, to which no import leads

    def function(self) -> Callable[..., object]:
        module, _, name = self.path.partition(":")
        owner, _, method = name.partition(".")
        found: Callable[..., object] = load(f"{module}:{owner}")
        return getattr(found, method) if method else found


def studies() -> Iterator[Study]:
    return (load(f"ctxproof.studies.{name}:STUDY") for name in STUDY_NAMES)


def _sections() -> list[tuple[str, str]]:
    """In page order: the study whose rows a section needs, and what builds the section."""
    main = [(study.name, study.path(study.section)) for study in studies()]
    return main + [(s.name, s.path(s.appendix)) for s in studies() if s.appendix]


def stages() -> Iterator[tuple[str, Stage]]:
    """One study at a time, so that a job need not import those after its own."""
    for study in studies():
        for name, function in study.stages.items():
            yield name, Stage(study.path(function), name in study.shareable)
        pooled = [study.path(study.pooled_rows)] if study.pooled_rows else []
        summarise = f"ctxproof.studies.{study.name}:STUDY.summarise"
        yield f"{study.name}-summary", Stage(summarise, True, pooled)
    yield "public", Stage("ctxproof.pipeline.public.prepare:prepare_public", False)
    yield "model", Stage("ctxproof.models.prepare:prepare_model", True)
    yield "summary", Stage("ctxproof.core.summary:merge_summaries", True)
    yield "provenance", Stage("ctxproof.pipeline.provenance:write_provenance", True)
    yield "gate", Stage("ctxproof.pipeline.gate:apply_gate", True)
    yield "report", Stage(f"{__name__}:write_report", True, [path for _, path in _sections()])


def write_report(
    results: Path,
    output: Path,
    private: bool = False,
    own: dict[str, list[str]] = {},  # noqa: B006
) -> None:
    """Write the report page, and the files of its charts and tables in `figures/` beside it.

    Reads `summary.csv` and the files beside it in the results folder. A study with no rows is
    left out. Files that only the replaced page linked to are deleted. Set
    `private` if the failures include private cases: the page is then its owner's alone. `own`
    names each study's datasets and strategies that are yours, in case one has a built-in name.
    """
    from ctxproof.report.page import write_page

    builders = [(study, load(path)) for study, path in _sections()]
    write_page(builders, results, output, private, compared=studies(), own=own)
