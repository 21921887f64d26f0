"""The report: one self-contained page, built from the summary and the files beside it."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from ctxproof.core.files import owner_only, reading, write_file
from ctxproof.core.summary import read_summary
from ctxproof.report import pairs
from ctxproof.report.exhibits import FOLDER, Exhibits, linked_files
from ctxproof.report.outline import Builder, build_part, outline
from ctxproof.report.render import render
from ctxproof.report.rows import Rows


def write_page(
    builders: Iterable[tuple[str, Builder]],
    results: Path,
    output: Path,
    private: bool,
    compared: Iterable[pairs.Compared] = (),
    own: Mapping[str, Sequence[str]] = {},
) -> None:
    """Each builder gets the rows of the study named with it, if there are any."""
    with reading(results / "summary.csv"):
        summary = read_summary(results / "summary.csv")
    contents = outline(
        part
        for study, build in builders
        if (rows := Rows(summary, study, own.get(study, ()))).datasets
        and (part := build_part(build, rows, results))
    )
    sections = [*contents.sections, *filter(None, [pairs.section(compared, summary, results)])]
    exhibits, folder = Exhibits(), output.parent / FOLDER
    page = render("page.html", "ctxproof report", sections, exhibits, outline=contents)
    # Only what the replaced page linked to goes: the user's own files may share the folder.
    replaced = output.read_text(encoding="utf-8", errors="replace") if output.is_file() else ""
    with owner_only(private):
        exhibits.write(folder)
        write_file(output, page)
    for name in linked_files(replaced) - linked_files(page):
        (folder / name).unlink(missing_ok=True)
