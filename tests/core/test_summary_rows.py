import csv

import pytest
from ctxproof.core import stats
from ctxproof.core.errors import InputError
from ctxproof.core.files import write_jsonl
from ctxproof.core.measures import Measure
from ctxproof.core.summary import merge_summaries, read_summary, summarise, trial_table
from ctxproof.core.trials import Trial
from ctxproof.studies import Study, Work


def trial(arm="x", item="a", metrics=None, **fields):
    fields = {"dataset": "d", "cluster": item, "evidence": "executed"} | fields
    return Trial(arm=arm, item=item, metrics=metrics or {"m": 1}, **fields)


def rows_of(trials, measure, baselines=("raw",)):
    rows = summarise("s", trial_table(trials), [measure], lambda arm: baselines, 0)
    return {row[1:4]: row[4:8] for row in rows}


def written(folder, trials, name="s", safe_detail=(), **options):
    source, summary, table = (folder / f"{name}.{end}" for end in ("jsonl", "rows", "csv"))
    write_jsonl(source, trials)
    parts = {"settings": {}, "plan": lambda run: Work(), "stages": {}}
    study = Study(name=name, measures=[Measure("m")], safe_detail=safe_detail, **parts)
    study.summarise([source], 0, summary, table, **options)
    return summary, list(csv.DictReader(table.read_text().splitlines()))


def test_datasets_and_arms_keep_their_order_and_categories_follow_their_dataset():
    trials = [
        trial("x", "a", {"m": 1}, dataset="z", category="logs"),
        trial("x", "b", {"m": 4}, dataset="z"),
        trial("raw", "a", {"m": 7}, dataset="z"),
        trial("x", "a", {"m": 9}),
    ]
    assert [(*key, row[0]) for key, row in rows_of(trials, Measure("m")).items()] == [
        ("z", "x", "m", 2.5),
        ("z", "raw", "m", 7),
        ("z/logs", "x", "m", 1),
        ("d", "x", "m", 9),
    ]


@pytest.mark.parametrize("options", [{}, {"is_share": True}, {"is_share": True, "per": "n"}])
def test_each_kind_of_measure_gets_its_own_interval(options):
    is_share = "is_share" in options
    trials = [trial(arm, item, {"m": 1, "n": 1}) for arm in ("raw", "x") for item in "abcdefgh"]
    rows = rows_of(trials, Measure("m", paired=True, **options))
    assert rows["d", "x", "m"][1] == pytest.approx(stats.wilson(8, 8)[0] if is_share else 1)
    value, low, high, _ = rows["d", "x", "m_vs_raw"]
    assert (value, low < 0 < high) == (0, is_share)


def test_a_pooled_difference_skips_only_the_baseline_that_shares_no_item():
    trials = [
        trial("apart", "z", {"m": 1, "n": 1}),
        trial("raw", "a", {"m": 7, "n": 10}),
        trial("raw", "b", {"m": 20, "n": 30}),
        trial("x", "a", {"m": 5, "n": 10}),
        trial("x", "b", {"m": 12, "n": 30}),
    ]
    rows = rows_of(trials, Measure("m", per="n", paired=True), ["apart", "raw"])
    assert {metric: row[0] for (_, arm, metric), row in rows.items() if arm == "x"} == {
        "m": 17 / 40,
        "m_vs_raw": -10 / 40,
    }


def test_private_trials_are_numbered_unless_asked_for_whole(tmp_path):
    detail = {"kind": "k", "text": "secret"}
    trials = [
        trial(item="secret-1", cluster="secret", private=True, detail=detail, error="secret"),
        trial(item="secret-2", cluster="secret", private=True, detail=detail),
        trial(item="open", error="boom"),
    ]
    _, table = written(tmp_path, trials, safe_detail=["kind"])
    assert [(row["item"], row["cluster"], row["error"], row["detail"]) for row in table] == [
        ("private-item-1", "private-cluster-1", "failed", '{"kind":"k"}'),
        ("private-item-2", "private-cluster-1", "", '{"kind":"k"}'),
        ("open", "open", "boom", "{}"),
    ]
    _, table = written(tmp_path, trials, private=True)
    assert [row["item"] for row in table] == ["secret-1", "secret-2", "open"]


def test_merged_summaries_read_back_with_names_as_text(tmp_path):
    parts = [written(tmp_path, [trial(arm)], arm)[0] for arm in ("None", "007")]
    merge_summaries(parts, tmp_path / "summary.csv")
    summary = read_summary(tmp_path / "summary.csv")
    assert summary[["arm", "value"]].to_numpy().tolist() == [["None", 1], ["007", 1]]
    assert summary["low"].isna().all()
    with pytest.raises(InputError, match=r"007\.csv: not a summary"):
        read_summary(tmp_path / "007.csv")


def test_mixed_evidence_is_labelled_by_its_weakest():
    trials = [trial(item=kind, evidence=kind) for kind in ("recorded", "scripted", "model")]
    (row,) = summarise("s", trial_table(trials), [Measure("m")], lambda arm: (), 0)
    assert row.evidence == "scripted"


def test_a_value_that_follows_from_construction_has_no_interval():
    trials = [trial(arm, str(item)) for arm in ("raw", "x") for item in range(9)]
    rows = rows_of(trials, Measure("m", is_share=True, by_construction=("raw", 1)))
    assert rows["d", "raw", "m"] == (1, None, None, 9)
    assert rows["d", "x", "m"][1] < 1
