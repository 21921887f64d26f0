import json

import pytest
from ctxproof.cli.router import main
from ctxproof.core.errors import InputError
from ctxproof.core.summary import read_summary
from ctxproof.report.rows import Rows
from ctxproof.router import Router
from ctxproof.router.examples import read_examples
from ctxproof.router.settings import RouterSettings
from ctxproof.studies.routing import STUDY
from ctxproof.studies.routing.evaluate import evaluate_router
from ctxproof.studies.routing.grade import baseline_guesses
from ctxproof.studies.routing.leakage import flagged, measure_leakage
from ctxproof.studies.routing.section import section


@pytest.mark.parametrize(
    ("second", "leak", "flags"),
    [("b", False, []), ("b", True, ["single_token"]), ("a", False, ["duplicates"])],
)
def test_a_planted_leak_is_flagged(write_rows, second, leak, flags):
    known, unseen = (read_examples([write_rows(name, leak)]) for name in ("a", second))
    assert flagged(measure_leakage(known, unseen, 0)) == flags


def test_baselines(steps_of):
    guesses = baseline_guesses(steps_of("ant"), steps_of("bee")[:4])
    assert guesses == {
        "repeat_last": ["test", "test", "read", "edit"],
        "markov": ["test", "read", "edit", "test"],
        "majority": ["test"] * 4,
    }


def test_the_command_trains_on_rows_and_warns_of_a_leak(write_rows, capsys, tmp_path):
    known, unseen, saved = write_rows("a", True), write_rows("b", True), tmp_path / "r.skops"
    main([f"--train={known}", f"--test={unseen}", f"--save={saved}", "--json"])
    out, err = capsys.readouterr()
    accuracy = json.loads(out)["accuracy"]
    assert list(accuracy) == ["router", "repeat_last", "markov", "majority"]
    assert accuracy["router"] > 0.95 > 0.4 > accuracy["majority"]
    assert "possible leakage: single_token" in err
    row = {"goal": "locate it", "state": {"recent_observations": ["red"]}}
    assert Router.load(saved).route(row).tool == "grep"


def test_a_bad_row_is_named(write_rows):
    path = write_rows("a", False, 1)
    path.write_text(path.read_text() + '\n{"goal": "x"}')
    with pytest.raises(InputError, match=r"a\.jsonl:2: .*target_action"):
        read_examples([path])


def test_the_study_reaches_the_report(write_rows, tmp_path):
    sources = [write_rows(name, True, 80) for name in "ab"]
    trials, checks, timings, summary, table = (tmp_path / name for name in "vwxyz")
    evaluate_router("rows", sources, RouterSettings(), 4, 0, trials, checks, timings)
    STUDY.summarise([trials], 0, summary, table, checks=[checks])
    rows = Rows(read_summary(summary), "routing")
    assert rows.get("rows", "router", "accuracy_vs_markov").n == 160
    assert rows.get("rows", "fixed_rule", "calls_avoided").value == 0
    leakage = section(rows, tmp_path).blocks[-1].tables[1]
    assert [row[1].tone for row in leakage.rows] == [None, None, "bad"]
    assert "routes_per_second" in timings.read_text()
    with pytest.raises(InputError, match="two projects"):
        evaluate_router("rows", sources[:1], RouterSettings(), 4, 0, trials, checks, timings)
