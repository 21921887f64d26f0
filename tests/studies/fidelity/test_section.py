import pytest
from ctxproof.studies.fidelity import section as fidelity
from ctxproof.studies.fidelity.picks import picks
from support.report import arm_rows, row, rows_of

LOSSY = (0.9, 0.8, 0.95)


def test_the_hook_stands_under_factkeep(tmp_path):
    cuts = {"factkeep": 0.8, "peer": 0.5, "hook": 0.1}
    rows = rows_of([row for arm, cut in cuts.items() for row in arm_rows("real", arm, cut)])
    section, order = fidelity.section(rows, tmp_path), ["factkeep", "hook", "peer"]
    assert [row[0].text for row in section.blocks[0].tables[0].rows] == order
    assert list(dict.fromkeys(line.subject for line in section.headlines)) == order


@pytest.mark.parametrize(
    ("arms", "finding", "said"),
    [
        ({"factkeep": (0.5,), "rtk_live": (0.6,)}, "rtk_live", "It cuts 60%"),
        ({"factkeep": (0.5,), "tail": (0.6,), "tail~9": (0.9,)}, "tail", "It cuts 60%"),
        ({"factkeep": (0.5,), "peer": (0.9, LOSSY)}, "factkeep", "peer has a higher safe cut"),
        ({"factkeep": (0.09,)}, "none is worth it", "The best, factkeep, cuts 9%"),
        ({"raw": (0,), "peer": (0.9, LOSSY)}, "none is safe enough", "every fact in 90%"),
        ({"factkeep": (0.5,), "liar": (0.9,)}, "factkeep", "but adds claims"),
    ],
)
def test_the_pick_is_the_best_safe_cut_that_keeps_facts_often_enough(arms, finding, said):
    rows = [r for arm, figures in arms.items() for r in arm_rows("real", arm, *figures)]
    rows += [row("real", "liar", "unsupported", 0.1), *arm_rows("generated", "factkeep", 0.99)]
    (answer,) = picks(rows_of(rows))
    assert answer.finding == f"real: {finding}"
    assert said in answer.detail
