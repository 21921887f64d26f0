"""The page as a stranger meets it, from the published summary and a few rows more."""

import re
import shutil
from pathlib import Path

import pytest
from ctxproof.core.lookup import load
from ctxproof.core.summary import read_summary
from ctxproof.pipeline.stages import write_report
from ctxproof.report.rows import Rows
from ctxproof.report.section import QUESTIONS
from playwright.sync_api import sync_playwright
from support.report import arm_rows, row, write_results

CHROMIUM = shutil.which("chromium")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="chromium is not on PATH")

PUBLISHED = read_summary(Path(__file__).parents[2] / "results/reference/summary.csv")
UNSHOWN = {"recorded", "predicted", "independence", "independence, reworded"}  # only hold figures
SCRIPTED_SAVING = 0.777


def replayed(dataset, arm, saved, net, losses=0, evidence="recorded"):
    figures = {"cost_saved_share": saved, "net_saved_share": net, "losses_per_session": losses}
    figures |= {"unpriced_share": 0, "stand_in_share": 0}
    return [
        ("replay", dataset, arm, m, v, v - 0.005, v + 0.005, 99, evidence)
        for m, v in figures.items()
    ]


def fullest_rows():
    """Every answer that the first screen can hold, beside a script that beats them all."""
    audit = PUBLISHED[PUBLISHED["study"] == "audit"]
    rows = list(audit.astype(object).where(audit.notna(), None).itertuples(index=False))
    for dataset in ("ci-logs", "agent-outputs", "service-logs", "captures", "generated"):
        rows += arm_rows(dataset, "factkeep", 0.3) + arm_rows(dataset, "rtk_live", 0.9, (0.5,))
        rows += arm_rows(dataset, "headroom", 0.1) + arm_rows(dataset, "tail@factkeep", 0.3)
    rows += [
        row("generated", "factkeep", m, 0, study="qa") for m in ("accuracy", "accuracy_vs_raw")
    ]
    rows += replayed("sessions", "factkeep+dedupe", 0.011, 0.011)
    rows += replayed("sessions", "factkeep+dedupe+mask", 0.03, 0.025, losses=1)
    rows += replayed("sessions", "rule_fast", 0.11, -0.008, losses=2)
    rows += replayed("scripted", "hook", SCRIPTED_SAVING, SCRIPTED_SAVING, evidence="scripted")
    rows.append(
        ("replay", "sessions/cost-model", "codex", "tokens_error", 0.21, None, None, 9, "recorded")
    )
    routed = {"accuracy": 0.5, "cost_saved_share": 0.13, "calls_avoided": 0.18}
    routed |= {"call_precision": 0.93, "total_saved_usd": 104, "total_cost_usd": 811}
    rows += [
        ("routing", "long-codex", "router", *each, None, None, 9, "recorded")
        for each in routed.items()
    ]
    rows.append(
        (
            "compare",
            "mine",
            "treatment",
            "cost_usd_saving",
            SCRIPTED_SAVING,
            0.7,
            0.8,
            9,
            "simulated",
        )
    )
    return rows


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        yield browser
        browser.close()


def opened(browser, folder, rows):
    write_report(write_results(folder, rows), folder / "index.html")
    page = browser.new_page(viewport={"width": 1280, "height": 800})
    page.goto((folder / "index.html").as_uri())
    return page


@pytest.fixture(scope="module")
def page(browser, tmp_path_factory):
    return opened(browser, tmp_path_factory.mktemp("fullest"), fullest_rows())


def test_the_four_answers_and_a_recorded_chart_fill_the_first_screen(page):
    assert page.locator("#answers h2").all_inner_texts() == list(QUESTIONS)
    assert page.inner_text("h1").startswith("ctxproof")
    for part in page.locator("#key, #answers article, #answers svg").all():
        box = part.bounding_box()
        assert box["y"] + box["height"] <= 800
    spending, saving, compression, pick = page.locator("#answers article").all_inner_texts()
    assert all("$" in answer and "%" in answer for answer in (spending, saving, compression))
    assert "evidence: recorded" in page.text_content("#answers svg")
    assert "The router saves 13% on long-codex" in saving
    assert "factkeep+dedupe+mask saves 2.5%" in compression
    assert "factkeep+dedupe loses nothing and saves 1.1% (0.6% to 1.6%" in compression
    assert re.search(r"rule_fast saves 11% on paper \(.*\), and costs 0.8% more", compression)
    for words in (
        "ci-logs: factkeep",
        "is ours",
        "Judge RTK by rtk_live",
        "without its text model",
    ):
        assert words in pick


def test_the_answers_come_first_on_a_phone(page):
    phone = page.context.browser.new_page(viewport={"width": 360, "height": 740})
    phone.goto(page.url)
    boxes = [part.bounding_box() for part in phone.locator("#answers article, section").all()]
    assert [box["y"] for box in boxes] == sorted({box["y"] for box in boxes})
    assert phone.locator("#answers strong").first.bounding_box()["y"] < 500
    assert phone.evaluate("document.documentElement.scrollWidth") == 360


def test_no_stand_in_supplies_a_headline_or_is_seen_unasked(page):
    assert "78%" in page.text_content("main")
    assert not re.search(r"78%|77\.7%", page.inner_text("main"))
    assert page.locator(".examples > summary").all_inner_texts() == [
        "Scripted examples: scripted",
        "Generated examples: generated",
        "Simulated examples: mine",
    ]
    assert page.locator(".examples[open], .examples .verdict").count() == 0
    assert page.get_by_label("generated: answers against raw").first.is_visible()
    assert page.locator("summary", has_text="the cost model's error").is_visible()


def test_each_name_is_explained_once_and_before_any_section_uses_it(page):
    names = page.locator(".terms dt:visible").all_inner_texts()
    assert len(names) == len(set(names))
    assert {"tail@factkeep", "headroom", "generated", "too small a window"} <= set(names)
    on_first_screen = page.locator("#answers + .terms dt").all_inner_texts()
    assert {"rule_fast", "rtk_live", "dedupe", "mask", "captures", "sessions"} <= {*on_first_screen}


def test_the_users_data_leads_and_gets_no_invented_words(browser, tmp_path):
    rows = arm_rows("captures", "factkeep", 0.9) + arm_rows("zoo", "mine", 0.2)
    rows += replayed("sessions", "dedupe", 0.2, 0.2) + replayed("week", "dedupe", 0.05, 0.05)
    page = opened(browser, tmp_path, rows)
    findings = page.locator("#answers strong").all_inner_texts()
    assert findings == ["dedupe saves 5.0%", "zoo: mine", "captures: factkeep"]
    assert page.locator("#answers article", has_text="no real evidence").count() == 2
    blocks = [title.partition(":")[0] for title in page.locator("section h3").all_inner_texts()]
    assert blocks == ["week", "sessions", "zoo", "captures"]
    explained = set(page.locator(".terms dt").all_text_contents())
    assert explained == {"captures", "factkeep", "sessions", "dedupe"}


@pytest.mark.parametrize("study", sorted(set(PUBLISHED["study"])))
def test_every_published_dataset_and_arm_has_an_explanation(study):
    glossary, rows = load(f"ctxproof.studies.{study}.section:GLOSSARY"), Rows(PUBLISHED, study)
    assert glossary.own(rows.datasets) == []
    marks = "|".join(map(re.escape, glossary.marks)) or "$"
    for arm in {arm for name in rows.datasets for arm in rows.arms_of(name)} - UNSHOWN:
        parts = [arm] if arm in glossary.arms else re.split(marks, arm)
        explained = {term.name for term in glossary.terms([], [arm])}
        assert {part for part in parts if part and not part.isdigit()} <= explained
