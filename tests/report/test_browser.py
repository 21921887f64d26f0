import json
import shutil
from itertools import combinations

import pytest
from ctxproof.pipeline.stages import write_report
from playwright.sync_api import expect, sync_playwright
from support.report import arm_rows, failure, row, write_results

CHROMIUM = shutil.which("chromium")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="chromium is not on PATH")

NAME = "\"'><u id=leak>&amp;"
OUTPUT = "</pre></script></svg><u id=leak><img src=leak.png>{{ 7 * 7 }}"
CROWD = [f"strategy_{number}" for number in range(12)]


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    rows = [r for arm in [*CROWD, "raw", "head", NAME] for r in arm_rows("real", arm, cut=0.02)]
    for dataset in (NAME, f"{NAME}/{NAME}", f"{NAME}/bell\a"):
        rows += arm_rows(dataset, NAME)
    rows.append(row(NAME, NAME, "accuracy_vs_raw", 0.0, -0.1, 0.1, study="qa"))
    texts = dict.fromkeys(("item", "category", "command", "raw", "shown", "error"), OUTPUT)
    failures = [
        failure("real", "head"),
        failure("real", NAME),
        failure(NAME, NAME, lost=[OUTPUT], unsupported=[OUTPUT], **texts),
    ]
    write_results(folder, rows, failures)
    (folder / "model.json").write_text(json.dumps({"model": OUTPUT, "revision": "1"}))
    write_report(folder, folder / "index.html")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        page = browser.new_page(offline=True, viewport={"width": 1280, "height": 800})
        events = []
        page.on("request", lambda request: events.append(request.url))
        # A request that the page's own policy blocks shows on the console.
        page.on("console", lambda message: events.append(message.text))
        page.on("pageerror", lambda error: events.append(str(error)))
        page.goto((folder / "index.html").as_uri())
        yield page, events
        browser.close()


def test_the_page_asks_for_nothing_but_itself(opened):
    page, events = opened
    assert events == [page.url]


def test_names_and_tool_output_stay_text(opened):
    page, _ = opened
    assert page.locator("#leak, img, u").count() == 0
    assert NAME in page.locator(".verdicts tbody th").all_text_contents()
    assert NAME in page.locator("svg text").all_text_contents()
    assert OUTPUT in page.locator(".raw mark").all_text_contents()


def test_the_filters_narrow_the_failures(opened):
    page, _ = opened
    for arm, dataset, shown in [(NAME, "", 2), (NAME, "real", 1), ("head", NAME, 0), ("", "", 3)]:
        page.select_option("#arm", value=arm)
        page.select_option("#dataset", value=dataset)
        assert page.locator(".failure:visible").count() == shown
        assert page.inner_text("#tally") == f"Showing {shown} of {7 * shown} failures"


def test_every_strategy_gets_a_verdict(opened):
    assert opened[0].locator("#verdicts tbody tr").count() == 14


def test_fifteen_labels_on_one_point_do_not_collide(opened):
    chart = opened[0].get_by_label("real: cut against facts kept", exact=True).first
    labels = chart.locator(".mark-text.role-mark").last.locator("text")
    boxes = labels.evaluate_all("all => all.map(text => text.getBoundingClientRect().toJSON())")
    assert len(boxes) == 15
    for a, b in combinations(boxes, 2):
        beside = a["right"] <= b["left"] or b["right"] <= a["left"]
        assert beside or a["bottom"] <= b["top"] or b["bottom"] <= a["top"]


@pytest.fixture(scope="module")
def long_report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("long")
    arms = ["head", "a_strategy_with_a_very_long_name_" * 2]
    rows = [r for arm in arms for n in range(6) for r in arm_rows(f"dataset_{n}", arm)]
    raw = "ok\n" * 200 + "3 failed\n" + "ok\n" * 200
    failures = [failure("dataset_0", arm, raw=raw, shown="failed", of=30) for arm in arms * 20]
    write_report(write_results(folder, rows, failures), folder / "index.html")
    return folder / "index.html"


@pytest.fixture(params=[360, 1280])
def page(request, opened, long_report):
    browser = opened[0].context.browser
    with browser.new_context(viewport={"width": request.param, "height": 640}) as context:
        page = context.new_page()
        page.goto(long_report.as_uri())
        yield page


UNCOVERED = """element => {
  const box = element.getClientRects()[0];
  return [box.top + 2, box.bottom - 2].every(
    (y) => element.contains(document.elementFromPoint(box.left + box.width / 2, y)));
}"""
# The contrast of each text with what lies behind it, after any filter on its chart.
CONTRASTS = """() => {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const light = (colour, filter) => {
    Object.assign(canvas, { fillStyle: colour, filter }).fillRect(0, 0, 1, 1);
    const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map((v) => v / 255)
      .map((v) => (v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const behind = (e) => {
    const colour = getComputedStyle(e).backgroundColor;
    return colour === "rgba(0, 0, 0, 0)" ? behind(e.parentElement) : colour;
  };
  return [...document.querySelectorAll("body :not(script, option, text[stroke])")]
    .filter((e) => [...e.childNodes].some((node) => node.data?.trim()))
    .map((e) => {
      const [svg, style] = [e.closest("svg"), getComputedStyle(e)];
      const filter = svg ? getComputedStyle(svg).filter : "none";
      const pair = (svg ? [style.fill, "white"] : [style.color, behind(e)])
        .map((colour) => light(colour, filter));
      return { ratio: Math.max(...pair) / Math.min(...pair), dark: pair[1] < pair[0] };
    });
}"""


def test_a_failure_opens_with_the_lost_fact_in_view(page):
    page.wait_for_function("() => document.querySelector('.raw pre').scrollTop > 0")
    assert page.evaluate("scrollY") == 0
    chosen = page.locator(".failure").nth(20)
    chosen.evaluate("row => row.scrollIntoView({ block: 'end' })")
    chosen.locator("summary").click()
    page.wait_for_function(UNCOVERED, arg=chosen.locator(".raw mark").element_handle())


def test_the_filter_is_right_after_back(page, tmp_path):
    page.select_option("#arm", value="head")
    (tmp_path / "other.html").write_text("elsewhere")
    page.goto((tmp_path / "other.html").as_uri())
    page.go_back()
    expect(page.locator("#arm")).to_have_value("head")
    expect(page.locator(".failure:visible")).to_have_count(20)
    expect(page.locator("#tally")).to_have_text("Showing 20 of 30 failures")


def test_the_sticky_bar_never_covers_the_focused_row(page):
    page.locator(".failure summary").last.focus()
    for _ in range(35):
        page.keyboard.press("Shift+Tab")
        assert page.locator("summary:focus").evaluate(UNCOVERED)


def test_only_charts_and_tables_scroll_sideways_and_charts_are_not_shrunk(page):
    assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]
    heights = page.locator("svg text").evaluate_all(
        "all => all.map(text => text.getBoundingClientRect().height).filter(Boolean)"
    )
    assert min(heights) >= 11


def test_row_names_stay_in_view(page):
    page.add_style_tag(content=".numbers td { min-width: 700px }")
    table = page.locator(".scroll:has(.numbers):visible").first
    table.scroll_into_view_if_needed()
    assert table.evaluate("box => { box.scrollLeft = box.scrollWidth; return box.scrollLeft }") > 0
    for name in table.locator("tbody th").all():
        assert name.evaluate(UNCOVERED)
        assert name.bounding_box()["width"] <= page.viewport_size["width"] / 2


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_text_has_enough_contrast(opened, scheme):
    page, _ = opened
    page.emulate_media(color_scheme=scheme)
    texts = page.evaluate(CONTRASTS)
    page.emulate_media(color_scheme="light")
    assert {text["dark"] for text in texts} == {scheme == "dark"}
    assert min(text["ratio"] for text in texts) >= 4.5
