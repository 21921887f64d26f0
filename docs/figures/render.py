"""Write results.md, speed.md and the README's marked blocks from the files in results/reference/."""

import argparse
import re
import sys
from pathlib import Path

from ctxproof.report.wording import signed_percent
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from rows import Results, read_rows
from speed import speed_table
from walkthrough import walkthrough

HERE = Path(__file__).parent
README_BLOCKS, PAGES = ("finding", "path", "headlines"), ("results.md", "speed.md")


def render(root: Path) -> dict[Path, str]:
    reference = root / "results" / "reference"
    templates = Environment(
        loader=FileSystemLoader(HERE),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    timings: dict[str, dict[str, float]] = {}
    for row in read_rows(reference / "timings.csv"):
        timings.setdefault(row["job"], {})[row["metric"]] = float(row["value"])
    templates.globals.update(
        paper=Results(reference / "summary.csv"),
        timings=timings,
        speed=lambda name: speed_table(reference / "speed" / f"{name}.csv"),
        printed=walkthrough(HERE.parents[1] / "corpus" / "traces" / "jdx+mise.jsonl"),
        signed_percent=signed_percent,
    )
    readme = (root / "README.md").read_text("utf-8")
    for name in README_BLOCKS:
        parts = re.split(f"(?s)(?<=<!-- {name} -->\n).*?(?=<!-- /{name} -->)", readme)
        if len(parts) != 2:
            raise LookupError(f"README.md needs one <!-- {name} --> block")
        readme = templates.get_template(f"{name}.md.jinja").render().join(parts)
    pages = {
        root / "docs" / name: templates.get_template(f"{name}.jinja").render() for name in PAGES
    }
    return {root / "README.md": readme} | pages


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--check", action="store_true", help="write nothing; fail if a page differs"
    )
    parser.add_argument("--root", type=Path, default=HERE.parents[1], help="the checkout")
    arguments = parser.parse_args()
    try:
        pages = render(arguments.root)
    except (LookupError, OSError) as error:
        sys.exit(str(error))
    if not arguments.check:
        for path, text in pages.items():
            path.write_text(text, "utf-8")
    elif stale := [path.name for path, text in pages.items() if path.read_text("utf-8") != text]:
        sys.exit(f"Out of date: {', '.join(stale)}. Run: uv run python docs/figures/render.py")


if __name__ == "__main__":
    main()
