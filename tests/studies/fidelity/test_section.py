import pytest
from ctxproof.studies.fidelity import section as fidelity
from ctxproof.studies.fidelity.picks import picks
from support.report import arm_rows, row, rows_of

LOSSY, CLOSE, LIKELY = (0.9, 0.8, 0.94), (0.92, 0.82, 1), (1, 0.93, 1)


def test_the_hook_stands_under_factkeep(tmp_path):
    cuts = {"factkeep": 0.8, "peer": 0.5, "hook": 0.1}
    rows = rows_of([row for arm, cut in cuts.items() for row in arm_rows("real", arm, cut)])
    section, order = fidelity.section(rows, tmp_path), ["factkeep", "hook", "peer"]
    assert [row[0].text for row in section.blocks[0].tables[0].rows] == order
    assert list(dict.fromkeys(line.subject for line in section.headlines)) == order


@pytest.mark.parametrize(
    ("arms", "finding", "said"),
    [
        ({"factkeep": (0.5,), "rtk_live": (0.6,)}, "rtk_live", "rtk_live cuts 60%"),
        ({"factkeep": (0.5,), "tail": (0.6,), "tail~9": (0.9,)}, "tail", "tail cuts 60%"),
        ({"factkeep": (0.5,), "peer": (0.9, LOSSY)}, "factkeep", "peer cuts 90%"),
        ({"factkeep": (0.09,)}, "none is worth it", "factkeep cuts 9%"),
        ({"raw": (0,), "peer": (0.9, LOSSY)}, "none is safe enough", "every fact in 90%"),
        ({"factkeep": (0.5,), "liar": (0.9,)}, "factkeep", "but adds claims"),
        ({"factkeep": (0.89,), "hook": (0.058,)}, "factkeep", "cuts 89% (as a hook, 5.8%)"),
        ({"mine": (0.5, (1,))}, "mine, not proven", "no interval"),
        (
            {"a": (0.2, LIKELY), "b": (0.3, CLOSE)},
            "a or b, not proven",
            "92% of cases (82% to 100%",
        ),
        ({"a": (0.2,), "b": (0.3, CLOSE)}, "a, or b (not proven)", "b cuts 30%"),
        ({"b": (0.3, CLOSE)}, "none is proven safe", "b cuts 30%"),
        ({"a": (0,), "b": (0.3, CLOSE)}, "none is proven safe", "b cuts 30%"),
    ],
)
def test_the_pick_is_the_best_safe_cut_that_keeps_facts_often_enough(arms, finding, said):
    rows = [r for arm, figures in arms.items() for r in arm_rows("real", arm, *figures)]
    rows += [row("real", "liar", "unsupported", 0.1), *arm_rows("generated", "factkeep", 0.99)]
    (answer,) = picks(rows_of(rows))
    assert answer.finding == f"real: {finding}"
    assert said in answer.detail


@pytest.mark.parametrize(
    ("arm", "words"), [("rtk_live", "Judge RTK by rtk_live"), ("hook", "ctxproof exec")]
)
def test_a_caveat_needs_the_rows_of_its_arm(arm, words):
    rows = arm_rows("real", "factkeep") + arm_rows("real", "rtk")
    for more, times in (([], 0), (arm_rows("real", arm), 1)):
        (answer,) = picks(rows_of(rows + more))
        assert " ".join(answer.small_print).count(words) == times
