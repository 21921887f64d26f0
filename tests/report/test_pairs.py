"""Comparing any two arms on the page."""

import shutil

import pytest
from ctxproof.core.files import write_jsonl
from ctxproof.core.summary import merge_summaries, read_summary
from ctxproof.core.trials import Trial
from ctxproof.pipeline.stages import studies, write_report
from ctxproof.report.wording import points
from playwright.sync_api import sync_playwright

CHROMIUM = shutil.which("chromium")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="chromium is not on PATH")

NAME = "\"'></script><u id=leak>&amp;  {{ 7 * 7 }};," + "long" * 20
DATASET = NAME.replace("/", "")  # a slash would make it a category


def fidelity_trials():
    arms = {"raw": (0, 99), "tail@mine": (0.5, 2), "mine": (0.8, 10), NAME: (0.8, 10)}
    for dataset, projects in (("logs", 10), (DATASET, 2)):
        for arm, (cut, fails_every) in arms.items():
            for item in range(1, 41):
                kept, own = float(item % fails_every > 0), cut * (1 - item % 5 / 10)
                metrics = {"token_cut": own, "safe_cut": own * kept, "all_facts": kept}
                names = {"dataset": dataset, "item": str(item), "cluster": str(item % projects)}
                yield Trial(**names, arm=arm, evidence="executed", metrics=metrics)


def loop_trials():
    for arm, evidence, cost in (("raw", "model", 0.02), ("mine", "scripted", 0.0075)):
        for item in map(str, range(8)):
            metrics = {"resolved": 1, "cost": cost, "tokens": cost * 1e6, "model_calls": 3}
            names = {"dataset": "model", "item": item, "cluster": item}
            detail = {"price_as": "gpt-5"}
            yield Trial(**names, arm=arm, evidence=evidence, metrics=metrics, detail=detail)


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pairs")
    trials = {"fidelity": fidelity_trials(), "loop": loop_trials()}
    for study in (study for study in studies() if study.name in trials):
        write_jsonl(folder / "trials", trials[study.name])
        table, pairs = folder / f"{study.name}.csv", folder / f"pairs/{study.name}.csv"
        study.summarise([folder / "trials"], 1, folder / study.name, table, pairs=pairs)
    merge_summaries([folder / name for name in trials], folder / "summary.csv")
    write_report(folder, folder / "index.html")
    return folder


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser, results):
    page = browser.new_page(viewport={"width": 360, "height": 740}, color_scheme="dark")
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    page.goto((results / "index.html").as_uri())
    yield page
    page.close()
    assert not errors


def shown(page, **choices):
    for name, value in choices.items():
        page.select_option(f"#pair-{name}", value=value)
    rows = (row.locator("th, td") for row in page.locator("#pairs tbody tr").all())
    return {title: "\n".join(cells) for title, *cells in (row.all_inner_texts() for row in rows)}


def test_a_pair_shows_the_summarys_figures_and_its_reverse_their_negation(page, results):
    summary = read_summary(results / "summary.csv").set_index(["dataset", "arm", "metric"])
    row = summary.sort_index().loc["logs", "mine", "all_facts_vs_tail@mine"].squeeze()
    cases = [
        ("mine", "tail@mine", (row.value, row.low, row.high), "higher"),
        ("tail@mine", "mine", (-row.value, -row.high, -row.low), "lower"),
    ]
    for arm, against, figures, reading in cases:
        rows = shown(page, dataset="logs", arm=arm, against=against)
        assert list(rows) == ["Token cut", "Safe cut", "Cases with every fact"]
        assert rows["Cases with every fact"].splitlines() == [
            "{} points".format(*map(points, figures)),
            "{1} to {2}".format(*map(points, figures)),
            f"{arm} is {reading}",
            "n=40 · evidence: executed",
        ]


def test_equal_arms_few_clusters_and_one_arm_twice_claim_nothing(page):
    rows = shown(page, dataset="logs", arm=NAME, against="mine")
    assert all("No clear difference" in text for text in rows.values())
    shown(page, against="raw")
    assert "no interval\nCannot say" in shown(page, dataset=DATASET)["Token cut"]
    assert page.text_content("#pairs caption") == f"“{NAME}” minus “raw”, on {DATASET}"
    assert shown(page, against=NAME) == {}


def test_another_study_has_its_own_measures_units_and_evidence(page):
    rows = shown(page, study="loop", arm="raw", against="mine")
    assert rows["Cost per task"].startswith("+$0.0125\n")
    assert rows["Tokens per task"].startswith("+12,500\n")
    assert rows["Tasks resolved"].endswith("scripted\nraw\u2019s own figure holds by construction")


def test_names_stay_text_and_fit_a_dark_phone(page):
    assert f"{NAME} is higher".split() == (
        shown(page, dataset="logs", arm=NAME, against="raw")["Token cut"].splitlines()[2].split()
    )
    assert page.locator("#leak, u").count() == 0
    assert page.evaluate(
        """[...document.querySelectorAll("#pairs :is(select, caption, th, td)")].every((e) =>
        e.getBoundingClientRect().right <= 360 && (e.options || e.scrollWidth <= e.clientWidth))"""
    )
    paper = page.evaluate(
        "getComputedStyle(document.querySelector('#pair-arm')).backgroundColor.match(/\\d+/g)"
    )
    assert max(map(int, paper[:3])) < 128


def test_the_keyboard_alone_chooses_a_pair(page):
    page.get_by_label("Study", exact=True).focus()
    for key in ("ArrowDown", "Tab", "Tab", "Home", "Tab", "End"):
        page.keyboard.press(key)
    assert page.inner_text("#pairs caption") == "“raw” minus “mine”, on model"


def test_the_pair_is_the_same_after_back(page, results):
    page.get_by_label("Study", exact=True).select_option(index=1)
    page.get_by_label("Arm", exact=True).select_option("raw")
    page.get_by_label("Against", exact=True).select_option("mine")
    page.goto(next(results.glob("figures/*.svg")).as_uri())
    page.go_back()
    assert page.inner_text("#pairs caption") == "“raw” minus “mine”, on model"


def test_the_section_comes_last_and_a_folder_without_pairs_gives_the_rest(page, results, tmp_path):
    assert page.locator("h2").last.inner_text() == "Compare two arms"
    shutil.copytree(results, tmp_path, ignore=shutil.ignore_patterns("pairs"), dirs_exist_ok=True)
    write_report(tmp_path, tmp_path / "index.html")
    text = (tmp_path / "index.html").read_text()
    assert "<h2" in text
    assert "Compare two arms" not in text
