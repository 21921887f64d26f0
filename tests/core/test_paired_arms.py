"""The table of every two arms' paired differences."""

import time

import numpy as np
import pandas as pd
import pytest
from ctxproof.core.errors import InputError
from ctxproof.core.measures import Measure
from ctxproof.core.pairs import read_pairs, write_pairs
from ctxproof.core.summary import summarise, trial_table
from ctxproof.core.tables import cell
from ctxproof.core.trials import Trial
from ctxproof.pipeline.stages import studies

MEASURES = [
    Measure("cost", paired=True),
    Measure("right", is_share=True, paired=True, by_construction=("a", 1)),
    Measure("saved_share", of="cost", per="bill", paired=True),
    Measure("kept_share", of="kept", per="needs", is_share=True, paired=True),
    Measure("accuracy", of="right", is_share=True, paired=True, paired_on="compared"),
]


def trial(arm, item, cluster=None, evidence="executed", **metrics):
    names = {"item": str(item), "cluster": str(item if cluster is None else cluster)}
    return Trial(dataset="d", arm=arm, evidence=evidence, metrics=metrics, **names)


def pairs_of(folder, trials, measures=(MEASURES[0],), seed=3):
    write_pairs(folder / "pairs.csv", trial_table(trials), measures, seed)
    return read_pairs(folder / "pairs.csv").set_index(["arm", "against", "metric"])


def test_two_arms_that_never_miss_may_still_differ(tmp_path):
    trials = [trial(arm, item, kept=10, needs=10) for arm in "ab" for item in range(10)]
    pair = pairs_of(tmp_path, trials, [MEASURES[3]]).iloc[0]
    assert (pair.low, pair.value, pair.high) == pytest.approx((-0.037, 0, 0.037), abs=1e-3)


@pytest.mark.parametrize("clusters", [4, 5, 12, 1100])  # the last takes two batches of resamples
def test_every_pair_equals_the_summarys_either_way_round(tmp_path, clusters):
    random, trials = np.random.default_rng(clusters), []
    for item in range(max(40, clusters)):
        needs = float(item % clusters < 2) * 3  # so that some resamples hold none
        for arm in "abcd"[: 4 if item % 7 else 3]:
            right = float(arm == "a" or random.random() < 0.8)
            metrics = {"cost": round(random.random(), 6), "bill": item + 1, "right": right}
            metrics |= {"needs": needs, "kept": float(random.integers(needs + 1))}
            metrics |= {"compared": right} if arm == "a" or random.random() < 0.7 else {}
            trials.append(trial(arm, item, item % clusters, **metrics))
    pairs = pairs_of(tmp_path, trials, MEASURES)
    rows = summarise("s", trial_table(trials), MEASURES, lambda arm: "abcd", 3)
    rows = [row for row in rows if "_vs_" in row.metric]
    assert len(rows) == 2 * len(pairs) == 60
    for row in rows:
        metric, other = row.metric.split("_vs_")
        found = pairs.loc[max(row.arm, other), min(row.arm, other), metric]
        figures = [found.value, found.low, found.high]
        if row.arm < other:
            figures = [-found.value, -found.high, -found.low]
        written = ["" if np.isnan(figure) else cell(float(figure)) for figure in figures]
        assert [*written, found.n] == [*map(cell, (row.value, row.low, row.high)), row.n], row
        assert (row.low is None) == (clusters < 5)


def test_each_arm_of_a_ratio_has_its_own_denominator(tmp_path):
    sizes = {"a": (1, 2), "b": (3, 4), "none": (0, 0)}
    trials = [trial(a, i, kept=k, needs=n) for a, (k, n) in sizes.items() for i in range(6)]
    pairs = pairs_of(tmp_path, trials, [Measure("kept_each", of="kept", per="needs")])
    assert pairs[["value", "low", "high"]].to_numpy().tolist() == [[0.25, 0.25, 0.25]]


@pytest.mark.parametrize("arms", [("constant", "model"), ("model", "constant")])
def test_a_pair_takes_the_fewer_clusters_and_the_weaker_evidence(tmp_path, arms):
    kinds = {"constant": ("one", "scripted"), "model": (None, "model")}
    trials = [trial(arm, item, *kinds[arm], cost=item) for arm in arms for item in range(9)]
    (found,) = pairs_of(tmp_path, trials).itertuples()
    assert (found.n, found.evidence, np.isnan(found.low)) == (9, "scripted", True)


def test_items_that_share_a_name_all_count_and_strangers_make_no_pair(tmp_path):
    costs = {"a": (1, 2), "b": (2, 5)}
    trials = [trial(arm, "same", cost=cost) for arm in costs for cost in costs[arm]]
    pairs = pairs_of(tmp_path, [*trials, trial("c", "other", cost=1)], MEASURES)
    assert pairs[["value", "n"]].to_numpy().tolist() == [[2, 2]]
    assert pairs_of(tmp_path, []).empty


def test_all_pairs_of_30_arms_cost_about_as_much_as_their_summary(tmp_path):
    arms, items = np.divmod(np.arange(30 * 3000), 3000)
    names = {"arm": arms.astype(str), "item": items.astype(str), "cluster": items.astype(str)}
    cost = np.random.default_rng(0).random(len(arms))
    table = pd.DataFrame({"dataset": "d", "evidence": "executed", "cost": cost, **names})
    started = time.process_time()
    list(summarise("s", table.assign(category=None), MEASURES[:1], lambda arm: (), 0))
    between = time.process_time()
    write_pairs(tmp_path / "pairs.csv", table, MEASURES[:1], 0)
    assert time.process_time() - between < 2 * (between - started)
    assert len(read_pairs(tmp_path / "pairs.csv")) == 435


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [(",1\n", ",2\n", "version '2'"), ("against", "b", "'against'"), ("0.5", "x", "not a table")],
)
def test_another_version_or_a_damaged_table_is_named(tmp_path, old, new, cause):
    pairs_of(tmp_path, [trial("a", 1, cost=0), trial("b", 1, cost=0.5)])
    path = tmp_path / "pairs.csv"
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(InputError, match=f"pairs.csv: .*{cause}"):
        read_pairs(path)


@pytest.mark.parametrize("study", list(studies()), ids=lambda study: study.name)
def test_each_study_has_main_measures_among_its_measures(study):
    assert set() < {main.name for main in study.main_measures} <= {m.name for m in study.measures}
