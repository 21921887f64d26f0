import os
import re
import subprocess
import sys

import pytest
from ctxproof.core.errors import InputError
from ctxproof.core.summary import read_summary
from ctxproof.pipeline.stages import write_report
from ctxproof.report.charts import Bar, bar_chart, figure
from ctxproof.report.render import standalone_page
from ctxproof.report.rows import Rows
from ctxproof.report.section import Block, Cell, Section, Table
from support.report import arm_rows, failure, row, write_results


def files(folder):
    return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def test_another_process_writes_the_same_bytes(tmp_path):
    rows = [row("real", "b", "accuracy_vs_raw", -0.1, -0.3, 0.1, study="qa")]
    for dataset in ("real", "real/diff", "real/log"):
        for arm in ("a", "b", "b~500", "b~2000"):
            rows += arm_rows(dataset, arm)
    results = write_results(tmp_path / "results", rows, [failure("real", arm) for arm in "ab"])
    write_report(results, tmp_path / "one/index.html")
    code = (
        "from pathlib import Path; from ctxproof.pipeline.stages import write_report;"
        "write_report(Path('results'), Path('two/index.html'))"
    )
    environment = os.environ | {"PYTHONHASHSEED": "7"}
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, env=environment, check=True)
    written = files(tmp_path / "one")
    assert written == files(tmp_path / "two")
    for name in ("cut-against-facts", "frontier", "categories", "answers"):
        assert b"evidence: " in written[f"figures/{name}-real.svg"]
        assert written[f"figures/{name}-real.png"].startswith(b"\x89PNG")
        pdf = written[f"figures/{name}-real.pdf"]
        offsets = re.findall(rb"(\d{10}) 00000 n", pdf[int(pdf.split()[-2]) :])
        found = [pdf[int(offset) :].split(b" ", 1)[0] for offset in offsets]
        assert found == [b"%d" % number for number in range(1, len(offsets) + 1)]
        assert set(re.findall(rb"(\d+) 0 R\b", pdf)) == set(found) != set()


def test_an_earlier_runs_files_go_and_others_stay_and_private_ones_are_the_owners(tmp_path):
    write_report(write_results(tmp_path, arm_rows("old", "a")), tmp_path / "index.html")
    mine = {tmp_path / f"figures/mine.{suffix}" for suffix in ("pdf", "svg", "png")}
    for path in mine:
        path.touch(0o600)
    write_results(tmp_path, arm_rows("new", "a"))
    write_report(tmp_path, tmp_path / "index.html", private=True)
    written = list((tmp_path / "figures").iterdir())
    assert {path.suffix for path in written} == {".svg", ".png", ".pdf", ".csv", ".tex"}
    assert [path.name for path in written if "old" in path.name] == []
    assert mine <= set(written)
    assert {path.stat().st_mode & 0o777 for path in written} == {0o600}


def test_every_tables_file_names_its_dataset_and_evidence(tmp_path):
    write_report(write_results(tmp_path, arm_rows("zoo", "a")), tmp_path / "index.html")
    tables = [path.read_text() for path in (tmp_path / "figures").glob("*.csv")]
    assert len(tables) == 2  # the verdicts and the leaderboard
    assert all("zoo" in text and "evidence: executed" in text for text in tables)


def test_a_standalone_page_links_to_no_file():
    chart = figure("a", "A", "evidence: recorded", bar_chart([Bar("reads", 1, "$1")]))
    block = Block("B", "", [chart], [Table("T", ["Name"], [[Cell("a row")]])])
    page = standalone_page("Audit", [], "", [Section("S", blocks=[block])], "")
    assert "<svg" in page
    assert "a row" in page
    assert "figures/" not in page


@pytest.mark.parametrize(
    ("rows", "present", "absent"),
    [
        (arm_rows("real", "s", kept=(0.5,)), "50% (no interval, n=100)", "Model answers"),
        ([row("real", "s", "accuracy_vs_raw", 0, study="qa")], "Model answers", "Facts kept"),
        ([], "no results yet", "<svg"),
    ],
)
def test_missing_intervals_and_studies(tmp_path, rows, present, absent):
    write_report(write_results(tmp_path, rows), tmp_path / "index.html")
    page = (tmp_path / "index.html").read_text()
    assert present in page
    assert absent not in page
    assert "NaN" not in page


def test_many_large_failures_make_a_small_page_that_shows_every_arm(tmp_path):
    raw = "noise\n" * 1500 + "3 failed\n" + "noise\n" * 1500
    failures = [failure("real", "a", raw=raw, shown=raw[:9000])] * 500 + [failure("real", "b")]
    write_report(write_results(tmp_path, arm_rows("real", "a"), failures), tmp_path / "index.html")
    page = (tmp_path / "index.html").read_text()
    assert len(page) < 2_500_000
    assert 'data-arm="b"' in page


def test_a_missing_summary_is_named(tmp_path):
    with pytest.raises(InputError, match=r"summary\.csv: No such file"):
        write_report(tmp_path, tmp_path / "index.html")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
@pytest.mark.parametrize(("gigabytes", "code"), [(32, 2), (80, 0)])
def test_a_limit_on_addresses_gives_the_page_or_one_line(tmp_path, gigabytes, code):
    write_results(tmp_path, arm_rows("real", "a"))
    stage = [sys.executable, "-m", "ctxproof", "stage", "report", "--results=.", "--output=p.html"]
    command = ["sh", "-c", f'ulimit -v {gigabytes << 20}; exec "$@"', "sh", *stage]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == code, done.stderr
    assert ("ulimit -v" in done.stderr) != (tmp_path / "p.html").exists()


def test_arms_of_different_evidence_each_say_their_own(tmp_path):
    lines = [(*row("d", "a", "x", 1)[:-1], "model"), (*row("d", "b", "x", 1)[:-1], "scripted")]
    write_results(tmp_path, [*lines, row("e", "a", "x", 1)])
    rows = Rows(read_summary(tmp_path / "summary.csv"), "fidelity")
    table = rows.table("d", ["a", "b"], {})
    assert table.title == "d (evidence: model, scripted)"
    assert rows.table("d", ["a"], {}, "risks").title == "d: risks (evidence: model)"
    assert [cell.text for (cell,) in table.rows] == ["a (model)", "b (scripted)"]
    assert (rows.name("e", "a"), rows.evidence("d", ["a"])) == ("a", "evidence: model")
