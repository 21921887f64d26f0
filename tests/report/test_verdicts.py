import pytest
from ctxproof.core.stats import Estimate
from ctxproof.report.wording import percent, points, rise, saving, signed_percent, with_interval
from ctxproof.studies.fidelity.section import beats_truncation, keeps_facts, ranked
from ctxproof.studies.qa import section as qa
from support.report import arm_rows, row, rows_of

SURE, WIDE, LOW = (1.0, 0.96, 1.0), (1.0, 0.9, 1.0), (0.8, 0.7, 0.9)
WIN, TIE, LOSS = (0.3, 0.1, 0.5), (0.1, 0.0, 0.2), (-0.3, -0.5, -0.1)


@pytest.mark.parametrize(
    ("kept", "verdict", "detail"),
    [
        ({"generated": SURE, "real": (0.98, 0.95, 1.0)}, "Keeps the facts", "real: 98% (95% to"),
        ({"generated": SURE, "real": WIDE}, "Looks safe, not proven", "real: 100% (90% to"),
        ({"real": (1.0,)}, "Looks safe, not proven", "real: 100% (no interval, n=100)"),
        ({"generated": SURE}, "Looks safe, not proven", "generated data only"),
        ({"real": (0.9, 0.8, 0.95)}, "May lose facts", "real: 90%"),
        ({"real": (0.2,)}, "May lose facts", "real: 20% (no interval"),
        ({"generated": LOW, "real": SURE}, "Loses facts", "generated: 80% (70% to 90%, n=100)"),
        ({"real": SURE, "real/diff": LOW}, "Keeps the facts", "real: 100%"),
    ],
)
@pytest.mark.parametrize("arm", ["factkeep", "peer"])
def test_the_weakest_dataset_decides(arm, kept, verdict, detail):
    cell = keeps_facts(rows_of([row(d, arm, "all_facts", *k) for d, k in kept.items()]), arm)
    assert cell.text == verdict
    assert cell.detail.startswith(detail)


def test_added_claims_crashes_and_missing_datasets_are_said():
    faults = [row("a", "s", "unsupported", 0.02), row("a", "s", "errors", 0.01)]
    cell = keeps_facts(rows_of(arm_rows("a", "s") + arm_rows("b", "other") + faults), "s")
    assert cell.text == "Keeps facts, adds claims"
    assert "crashes or hangs in up to 1% of cases; ran on 1 of 2 datasets" in cell.detail


@pytest.mark.parametrize(
    ("over_tail", "verdict"),
    [
        ({"generated": WIN, "real": WIN}, "Yes"),
        ({"generated": TIE, "real": WIN}, "On some"),
        ({"generated": WIN, "real": (0.9,)}, "On generated only"),
        ({"real": TIE}, "No clear difference"),
        ({"generated": WIN, "real": LOSS}, "Mixed"),
        ({"generated": TIE, "real": LOSS}, "No, worse"),
    ],
)
def test_a_strategy_must_beat_the_best_truncation(over_tail, verdict):
    rows = [row(d, "s", "all_facts_vs_tail@s", *gain) for d, gain in over_tail.items()]
    rows += [row(d, "s", "all_facts_vs_head@s", *WIN) for d in over_tail]
    assert beats_truncation(rows_of(rows), "s").text == verdict


@pytest.mark.parametrize(
    ("change", "tone"),
    [((0, -0.04, 0.04), "good"), ((0, -0.2, 0.2), "likely"), ((-0.1,), "unsure"), (LOSS, "bad")],
)
def test_answers_are_judged_against_a_margin(change, tone, tmp_path):
    rows = rows_of([row("real", "s", "accuracy_vs_raw", *change, study="qa")], "qa")
    assert [line.answer.tone for line in qa.section(rows, tmp_path).headlines] == [tone]


def test_safe_strategies_lead_and_sweeps_and_matched_controls_get_no_verdict():
    rows = arm_rows("real", "lossy", 0.99, LOW) + arm_rows("real", "timid", 0.1)
    for arm in ("raw", "head", "bold", "bold~500", "tail@bold"):
        rows += arm_rows("real", arm)
    assert ranked(rows_of(rows)) == ["bold", "timid", "lossy", "head"]


def test_rounding_never_claims_all_or_none():
    shares = [1, 0.99999, 0.946, 0.5]
    assert list(map(percent, shares)) == ["100%", "99.9%", "94.6%", "50%"]
    assert list(map(percent, [0.00002, 0, -0.000001])) == ["0.002%", "0%", "−0.0001%"]
    assert list(map(points, [0.12, -0.0, -0.05])) == ["+12", "0", "−5"]


def test_small_savings_keep_their_tenths_and_a_loss_reads_as_a_rise():
    shares = [0.0113, -0.025, 0.0996, 0.194, 0.00002]
    assert list(map(saving, shares)) == ["1.1%", "−2.5%", "10%", "19%", "0.002%"]
    change = rise(Estimate(-0.72, -1.8, -0.17, 12))
    assert with_interval(change, signed_percent) == "+72% (+17% to +180%, n=12)"
