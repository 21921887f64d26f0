"""Every measured figure in the docs comes from a result file."""

import re
import shutil
import subprocess
import sys

import pytest
from support.pipeline import HOME

PAGES = [HOME / "README.md", HOME / "CHANGELOG.md", *sorted((HOME / "docs").rglob("*.md"))]
WRITTEN = [page for page in PAGES if page.name not in ("results.md", "speed.md")]

NOT_PROSE = re.compile(r"<!-- (\w+) -->.*?<!-- /\1 -->|```.*?```", re.DOTALL)
PERCENTAGE = re.compile(r"\d ?%(?! (\[?interval|confidence))")
RESULT_WORD = re.compile(
    r"\b(cuts?|sav(e[sd]?|ings?)|keeps?|kept|fewer|less|more|faster|slower|scor(e[sd]?)|accura\w+"
    r"|correct\w*|resolve[sd]|succe\w+|costs?|reduc\w+|los(es?|t)|r[io]ses?|fell|wrong|precision)\b",
    re.IGNORECASE,
)
SPEED = re.compile(
    r"\d ?[kMG]B/s|\d(x|×| times) (faster|slower|as (fast|long))|\| *[\d.]+[x×] *\||\d ms\b"
)
RESULT_CELL = re.compile(r"\| *\**[+−-]?[\d.]+%\** *(\(.*\) *)?\|")


def stray_figures(page):
    """The sentences and table rows, outside code and rendered blocks, that read as results."""
    parts = re.split(r"(?<=[.:]) +|(?<=[.:|])\n|\n\n", NOT_PROSE.sub("", page))
    return [
        part
        for part in (" ".join(part.split()) for part in parts)
        if SPEED.search(part)
        or RESULT_CELL.search(part)
        or (PERCENTAGE.search(part) and RESULT_WORD.search(part))
    ]


def render(root, *flags):
    command = [sys.executable, HOME / "docs/figures/render.py", "--root", root, *flags]
    return subprocess.run(command, text=True, capture_output=True, timeout=120)


def edit(path, pattern, replacement):
    text, changes = re.subn(pattern, replacement, path.read_text(), count=1)
    assert changes
    path.write_text(text)


@pytest.fixture
def copy(tmp_path):
    shutil.copytree(HOME / "results/reference", tmp_path / "results/reference")
    shutil.copytree(HOME / "docs", tmp_path / "docs")
    shutil.copy(HOME / "README.md", tmp_path)
    return tmp_path


def test_the_pages_match_the_result_files():
    check = render(HOME, "--check")
    assert check.returncode == 0, check.stderr


def test_a_changed_result_fails_until_the_pages_are_rendered(copy):
    row = r"(?<=replay,sessions,rule_fast,cost_saved_share,)[^,]+"
    edit(copy / "results/reference/summary.csv", row, "0.777")
    assert "Out of date: README.md, results.md" in render(copy, "--check").stderr
    assert render(copy).returncode == 0
    assert "saves 78%" in (copy / "README.md").read_text()
    assert "| `rule_fast` | 78% (" in (copy / "docs/results.md").read_text()


@pytest.mark.parametrize("page", ["README.md", "docs/results.md"])
def test_an_edited_figure_fails(copy, page):
    edit(copy / page, r"\d+%", "123%")
    check = render(copy, "--check")
    assert check.returncode == 1
    assert page.removeprefix("docs/") in check.stderr


def test_a_missing_row_is_named(copy):
    edit(copy / "results/reference/summary.csv", r"routing,sessions,router,accuracy,.*\n", "")
    assert "summary.csv has no row routing,sessions,router,accuracy" in render(copy).stderr


@pytest.mark.parametrize("page", WRITTEN, ids=lambda page: str(page.relative_to(HOME)))
def test_no_result_is_typed_into_a_page(page):
    assert stray_figures(page.read_text()) == [], "move it to docs/figures/results.md.jinja"


@pytest.mark.parametrize(
    "text",
    [
        "factkeep cuts\n88% of tokens.",
        "Accuracy was 48.0%.",
        "It is 4.9x faster.",
        "It takes 1.2 times as long.",
        "It reads 20.4 MB/s.",
        "A route takes 0.34 ms.",
        "| Arm | Share |\n|---|---|\n| raw | 94% (93 to 94) |",
    ],
)
def test_a_typed_result_is_found(text):
    assert len(stray_figures(f"# Page\n\nA plain sentence. {text}\n")) == 1
    assert not stray_figures(f"<!-- headlines -->\n{text}\n<!-- /headlines -->")


def test_a_setting_is_not_a_result():
    assert not stray_figures("Accuracy has a 95% interval. A log gets 18% of its size.")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(HOME)))
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.+)", path.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]
