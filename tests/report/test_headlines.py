"""The published page shows, without unfolding anything, each figure that the README leads with."""

import re
import shutil

import pytest
from playwright.sync_api import sync_playwright
from support.pipeline import HOME

CHROMIUM = shutil.which("chromium")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="chromium is not on PATH")

BLOCKS = re.findall(
    r"(?s)<!-- (finding|headlines) -->(.*?)<!-- /", (HOME / "README.md").read_text()
)
PROSE = " ".join(" ".join(text for _, text in BLOCKS).split())
# A share, a sum of dollars or a number of points, and its interval if it has one.
FIGURES = re.findall(
    r"(\$[\d,]*\d|[+−]?[\d.]+%|[+−]?[\d.]+(?= points))(?: points)?(?: \((.+?)\))?", PROSE
)


def is_shown(value, interval, text):
    """An interval must be the next figure after its value."""
    after = rf"\D*?{re.escape(interval)}" if interval else ""
    return bool(re.search(rf"(?<![\d.+−]){re.escape(value)}{after}(?![.,]?\d)", text))


@pytest.fixture(scope="module", params=[360, 1280])
def visible(request):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        page = browser.new_page(viewport={"width": request.param, "height": 740})
        page.goto((HOME / "reports/reference/index.html").as_uri())
        return " ".join(page.inner_text("body").split())


def test_the_page_holds_every_headline_figure(visible):
    assert len(FIGURES) >= 12
    assert [figure for figure in FIGURES if not is_shown(*figure, visible)] == []


def test_a_figure_with_another_ones_interval_is_not_found(visible):
    (value, _), (_, interval) = FIGURES[:2]
    assert not is_shown(value, interval, visible)
