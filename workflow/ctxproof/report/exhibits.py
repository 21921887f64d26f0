"""The charts and tables that a page shows, gathered while it renders, and their files."""

import re
from hashlib import sha256
from itertools import count
from pathlib import Path

from ctxproof.core.files import write_file
from ctxproof.core.tables import cell, write_csv
from ctxproof.report.images import to_pdf, to_png, to_svg
from ctxproof.report.section import Figure, Table
from ctxproof.report.table_files import latex, spreadsheet

FOLDER = "figures"


def _slug(name: str) -> str:
    return re.sub(r"[^a-z0-9_-]+", "-", name.lower())[:80]


def file_stem(name: str) -> str:
    """A safe file name. Names that had to change get a hash, so that two never become one."""
    stem = _slug(name)
    return stem if stem == name else f"{stem}-{sha256(name.encode()).hexdigest()[:8]}"


class Exhibits:
    """Templates ask it for drawings and links, so whatever they link to gets written."""

    def __init__(self, has_files: bool = True) -> None:
        self._has_files = has_files
        self._svgs: dict[str, str] = {}
        self._tables: dict[str, Table] = {}

    def svg(self, figure: Figure) -> str:
        if (stem := file_stem(figure.name)) not in self._svgs:
            self._svgs[stem] = to_svg(figure)
        return self._svgs[stem]

    def chart_links(self, figure: Figure) -> dict[str, str]:
        self.svg(figure)
        return self._links(file_stem(figure.name), SVG="svg", PNG="png", PDF="pdf")

    def table_links(self, table: Table, section: str) -> dict[str, str]:
        name = _slug(f"table {section} {table.title.partition('(evidence')[0]}").strip("-")
        stems = (f"{name}-{number}" if number > 1 else name for number in count(1))
        stem = next(stem for stem in stems if self._tables.setdefault(stem, table) == table)
        return self._links(stem, CSV="csv", LaTeX="tex")

    def _links(self, stem: str, **suffixes: str) -> dict[str, str]:
        links = {kind: f"{FOLDER}/{stem}.{suffix}" for kind, suffix in suffixes.items()}
        return links if self._has_files else {}

    def write(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)  # the rule expects it even if it is empty
        for stem, svg in self._svgs.items():
            write_file(folder / f"{stem}.svg", svg)
            write_file(folder / f"{stem}.png", to_png(svg))
            write_file(folder / f"{stem}.pdf", to_pdf(svg))
        for stem, table in self._tables.items():
            titles = ("Table", [table.title] * len(table.rows))  # with its dataset and evidence
            headings, columns = zip(*spreadsheet(table), titles, strict=True)
            rows = zip(*columns, strict=True)
            write_csv(folder / f"{stem}.csv", list(map(cell, headings)), rows)
            write_file(folder / f"{stem}.tex", latex(table))


def linked_files(page: str) -> set[str]:
    return set(re.findall(rf'href="{FOLDER}/([\w-]+\.\w+)"', page))
