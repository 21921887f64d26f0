import csv
import shutil
import subprocess

import pytest
from ctxproof.core.stats import Estimate
from ctxproof.report.exhibits import Exhibits
from ctxproof.report.section import Cell, Table
from ctxproof.report.table_files import latex
from ctxproof.report.wording import interval, percent, with_interval

LOSS = Estimate(-0.25, -0.3, 0.02, 1200)
NAME = r"[a_b] & 5% {\input} $#~^ <|> --x − × – é"
TABLE = Table(
    "Costs & savings (evidence: recorded)",
    ["Arm", "Cut", "=Saved", "Cost", "Verdict"],
    [
        [
            Cell("=1+1"),
            Cell(percent(LOSS.value), interval(LOSS, percent)),
            Cell(with_interval(LOSS, percent)),
            Cell("$1,340.50"),
            Cell("@risk", "a long reason, which a page would have to wrap"),
        ],
        [Cell(NAME), Cell("7%", "no interval, n=3"), None, Cell("$2"), Cell("007")],
    ],
)


def test_a_spreadsheet_gets_numbers_apart_and_text_as_text(tmp_path):
    exhibits = Exhibits()
    link = exhibits.table_links(TABLE, "Audit")["CSV"]
    exhibits.write(tmp_path / "figures")
    columns = zip(*csv.reader((tmp_path / link).read_text().splitlines()), strict=True)
    assert {heading: cells for heading, *cells in columns} == {
        "Arm": ["'=1+1", NAME],
        "Cut (%)": ["-25", "7"],
        "Cut: low (%)": ["-30", ""],
        "Cut: high (%)": ["2", ""],
        "Cut: n": ["1200", "3"],
        "'=Saved (%)": ["-25", ""],
        "'=Saved: low (%)": ["-30", ""],
        "'=Saved: high (%)": ["2", ""],
        "'=Saved: n": ["1200", ""],
        "Cost ($)": ["1340.5", "2"],
        "Verdict": ["'@risk", "007"],
        "Verdict: note": ["a long reason, which a page would have to wrap", ""],
        "Table": [TABLE.title] * 2,
    }


def test_tables_of_one_title_get_files_of_their_own():
    exhibits, tables = Exhibits(), [Table("../T", ["A"], [[Cell(text)]]) for text in "aba"]
    links = [exhibits.table_links(table, "")["CSV"] for table in tables]
    assert links == ["figures/table-t.csv", "figures/table-t-2.csv", "figures/table-t.csv"]


def test_latex_escapes_names():
    assert (
        r"{[}a\_b{]} \& 5\% \{\textbackslash{}input\} \$\#\textasciitilde{}\textasciicircum{}"
        r" $<$$|$$>$ -{}-{}x $-$ $\times$ -- é &"
    ) in latex(TABLE)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not on PATH")
def test_latex_compiles(tmp_path):
    start = r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}"
    (tmp_path / "paper.tex").write_text(f"{start}\n{latex(TABLE)}\\end{{document}}")
    command = ["pdflatex", "-interaction=nonstopmode", "paper.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace")
    assert done.returncode == 0, done.stdout
