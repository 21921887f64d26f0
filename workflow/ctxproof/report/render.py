"""Sections as HTML that needs no other file."""

from collections.abc import Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined

from ctxproof.core.files import read_text
from ctxproof.report.exhibits import Exhibits
from ctxproof.report.section import Cell, Section


def render(
    template: str, title: str, sections: Sequence[Section], exhibits: Exhibits, **more: object
) -> str:
    """The template extends layout.html, and sees `more`."""
    templates = Environment(
        loader=PackageLoader("ctxproof.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals["exhibits"] = exhibits  # imported macros see only globals
    templates.filters["template"] = lambda path: templates.from_string(read_text(path))
    return templates.get_template(template).render(more, title=title, sections=sections)


def standalone_page(
    title: str, key_figures: Sequence[Cell], note: str, sections: Sequence[Section], footer: str
) -> str:
    """A page apart from the report, which opens with a few large numbers and a note on them."""
    parts = {"key_figures": key_figures, "note": note, "footer": footer}
    return render("standalone.html", title, sections, Exhibits(has_files=False), **parts)
