"""Links, evidence labels and lettering, in a page built here and in the published one."""

import csv
import json
import re
import shutil
from itertools import combinations
from pathlib import Path
from urllib.parse import unquote

import pytest
from ctxproof.pipeline.stages import write_report
from playwright.sync_api import sync_playwright
from support.report import arm_rows, row, write_results

CHROMIUM = shutil.which("chromium")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="chromium is not on PATH")

HOME = Path(__file__).parents[2]
LONG = [f"our_team_strategy_{word}_with_a_very_long_name_WWWWMMMM_v2" for word in ("red", "blue")]
CHARTS = """figures => {
const words = text => [...text.childNodes].map(line => line.textContent).join(" ");
return figures.map(figure => ({
  title: figure.ariaLabel,
  rows: figure.dataset.rows,
  label: [...figure.querySelectorAll(".role-title-subtitle text")].map(words).join(" "),
  box: figure.querySelector("svg").getBoundingClientRect().toJSON(),
  frame: figure.querySelector(".scroll").getBoundingClientRect().toJSON(),
  links: [...figure.querySelectorAll("a")].map(link => link.textContent),
  // A text with a stroke is the halo behind another, and Vega hides some ticks by their opacity.
  texts: [...figure.querySelectorAll("text:not([stroke], [opacity='0'])")]
    .filter(text => text.textContent)
    .map(text => ({
      words: words(text),
      size: parseFloat(getComputedStyle(text).fontSize)
        * Math.hypot(text.getScreenCTM().a, text.getScreenCTM().b),
      ...text.getBoundingClientRect().toJSON(),
    })),
}))}"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    rows = []
    for place, arm in enumerate(["raw", "head", *LONG, *(f"peer_{n}" for n in range(9))]):
        rows += arm_rows("real", arm, cut=0.01 * place, kept=(1 - place % 3 / 50, 0.9, 1.0))
        rows.append(row("real", arm, "accuracy_vs_raw", -0.01 * place, -0.3, 0.1, study="qa"))
    for kind in range(14):
        rows += [r for arm in ("head", *LONG) for r in arm_rows(f"real/kind_{kind}", arm)]
    for budget in (125, 500, 2000):
        rows += arm_rows("real", f"{LONG[0]}~{budget}", cut=100 / budget)
    for dataset, solved in (("product-steps", 0.3), ("hanoi-steps", 0)):
        for k in (1, 2):
            for metric, value in (("correct", solved * k), ("tokens", 100 * k)):
                rows.append(("voting", dataset, f"voted k={k}", metric, value, "", "", 9, "model"))
        rows.append(("voting", dataset, "single draw", "red_flag_rate", 0, "", "", 9, "scripted"))
    folder = write_results(tmp_path_factory.mktemp("built"), rows)
    write_report(folder, folder / "index.html")
    return folder / "index.html", folder / "summary.csv"


@pytest.fixture(scope="module", params=["built", "published"])
def files(request):
    if request.param == "built":
        return request.getfixturevalue("built")
    return HOME / "reports/reference/index.html", HOME / "results/reference/summary.csv"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture(scope="module", params=[360, 1280])
def page(request, browser, files):
    with browser.new_page(viewport={"width": request.param, "height": 740}) as page:
        page.goto(files[0].as_uri())
        page.evaluate(
            "document.querySelectorAll('details:has(figure)').forEach(d => d.open = true)"
        )
        yield page


@pytest.fixture(scope="module")
def charts(page):
    found = page.locator("figure").evaluate_all(CHARTS)
    assert len(found) >= 5
    return found


def test_every_link_resolves(page, files):
    links = page.locator("[href]:not(link)").evaluate_all(
        "all => all.map(a => a.getAttribute('href'))"
    )
    ids = page.locator("[id]").evaluate_all("all => all.map(element => element.id)")
    anchors = {unquote(link[1:]) for link in links if link.startswith("#")}
    assert anchors
    assert [anchor for anchor in anchors if ids.count(anchor) != 1] == []
    beside = {f"figures/{path.name}" for path in (files[0].parent / "figures").iterdir()}
    assert {link for link in links if not link.startswith("#")} == beside


def test_every_chart_and_table_offers_its_files(page, charts):
    assert {tuple(chart["links"]) for chart in charts} == {("SVG", "PNG", "PDF")}
    offers = page.locator(".scroll:has(> table)").evaluate_all(
        "all => all.map(box => box.nextElementSibling?.textContent.trim())"
    )
    assert set(offers) == {"CSV LaTeX"}


def mislabelled(chart, summary):
    """Why the label drawn in a chart is not that of its rows, if it is not."""
    if not (source := json.loads(chart["rows"] or "{}")):
        return "it does not name its rows"
    place = source["study"], source["dataset"]
    rows = [r for r in summary if (r["study"], r["dataset"].partition("/")[0]) == place]
    present = {r["arm"] for r in rows}
    named = set(source["arms"]) or present
    # An arm stands alone, before its own evidence, or after the name of a category.
    names = {re.sub(r"^.*: | \([a-z, ]+\)$", "", text["words"]) for text in chart["texts"]}
    if (drawn := present & names) - named:
        return f"it also draws {sorted(drawn - named)}"
    said = set(chart["label"].partition(" · ")[0].removeprefix("evidence: ").split(", "))
    for arms in (named, drawn or named):
        if said != (evidence := {r["evidence"] for r in rows if r["arm"] in arms}):
            return f"it says {sorted(said)}, and its rows say {sorted(evidence)}"
    return None


def test_each_label_is_that_of_the_rows_drawn(charts, files):
    summary = list(csv.DictReader(files[1].read_text().splitlines()))
    assert {c["title"]: fault for c in charts if (fault := mislabelled(c, summary))} == {}


@pytest.mark.parametrize(
    ("label", "named", "drawn", "fault"),
    [
        ("model", ["a"], "a", None),
        ("model", [], "a", "rows say ['model', 'scripted']"),
        ("model", ["a"], "b (scripted)", "also draws ['b']"),
        ("model, scripted", [], "b", "rows say ['scripted']"),
    ],
)
def test_a_wrong_label_is_caught(label, named, drawn, fault):
    source = {"study": "s", "dataset": "d"}
    summary = [
        source | {"arm": "a", "evidence": "model"},
        source | {"arm": "b", "evidence": "scripted"},
    ]
    chart = {"rows": json.dumps(source | {"arms": named}), "label": f"evidence: {label} · n=3"}
    found = mislabelled(chart | {"texts": [{"words": drawn}]}, summary)
    assert fault in found if fault else found is None


def test_no_two_texts_overlap(charts):
    def overlap(a, b):
        across = min(a["right"], b["right"]) - max(a["left"], b["left"])
        return across > 0.5 and min(a["bottom"], b["bottom"]) - max(a["top"], b["top"]) > 0.5

    pairs = ((c["title"], a, b) for c in charts for a, b in combinations(c["texts"], 2))
    assert [(title, a["words"], b["words"]) for title, a, b in pairs if overlap(a, b)] == []


def test_every_text_is_readable_and_in_view_without_scrolling(page, charts):
    def is_in_view(text, chart):
        left = max(0, chart["box"]["left"], chart["frame"]["left"])
        right = min(page.viewport_size["width"], chart["box"]["right"], chart["frame"]["right"])
        is_level = chart["box"]["top"] <= text["top"] and text["bottom"] <= chart["box"]["bottom"]
        return is_level and left <= text["left"] and text["right"] <= right

    texts = [(chart, text) for chart in charts for text in chart["texts"]]
    assert {chart["title"] for chart, text in texts if not is_in_view(text, chart)} == set()
    assert {chart["title"] for chart, text in texts if round(text["size"], 2) < 11} == set()


def test_titles_are_unique(charts):
    titles = [chart["title"] for chart in charts]
    assert sorted(titles) == sorted(set(titles))


def test_a_saved_chart_has_its_key_and_long_names_in_full(built):
    folder = built[0].parent / "figures"
    for name in ("cut-against-facts-real", "answers-real"):
        text = "".join(re.findall(r">([^<]+)<", (folder / f"{name}.svg").read_text()))
        assert [words for words in (*LONG, "95% interval", "not surely") if words not in text] == []


def test_a_chart_of_zeros_is_not_drawn(built):
    drawn = {path.stem for path in built[0].parent.glob("figures/voting-*.svg")}
    assert drawn == {"voting-product-steps-k", "voting-product-steps-tokens"}
