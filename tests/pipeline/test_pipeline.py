"""The whole workflow, with the real local model, on a tiny config."""

import json
import shutil

import pytest
from ctxproof.core.summary import read_summary
from support.pipeline import HOME, configure, pending_jobs, snakemake

pytestmark = pytest.mark.xdist_group("pipeline")

MINE = {
    "mine": {"use": "mine:shorten", "controls": False},
    "factkeep": {"budgets": []},
    "rtk_live": None,
}
AFTER_GRADING = {"fidelity", "fidelity_failures", "summary", "report", "provenance"}


def jobs_of(arm):
    return {f"{s}/{d}/{arm}" for s in ("compress", "grade") for d in ("generated", "captures")}


def clean_run(folder, hash_seed):
    configure(folder, strategies=MINE)
    (folder / "mine.py").write_text("from sizes import N\ndef shorten(text): return text[:N]\n")
    (folder / "sizes.py").write_text("N = 200\n")
    finished = snakemake(folder, env={"PYTHONHASHSEED": hash_seed})
    assert finished.returncode == 0, finished.stdout
    return folder


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    return clean_run(tmp_path_factory.mktemp("a run"), "1")


@pytest.fixture
def done(first_run, tmp_path):
    return shutil.copytree(first_run, tmp_path / "copy")


def test_two_clean_runs_give_identical_results(first_run, tmp_path):
    def results(folder):
        files = [folder / "results/summary.csv", *(folder / "reports").rglob("[!.]*.*")]
        return {file.relative_to(folder): file.read_bytes() for file in files}

    first = results(first_run)
    assert {path.suffix for path in first} == {".csv", ".html", ".svg", ".png", ".pdf", ".tex"}
    assert first == results(clean_run(tmp_path, "2"))
    summary = read_summary(first_run / "results/summary.csv")
    assert {("fidelity", "executed"), ("qa", "model")} <= set(
        zip(summary.study, summary.evidence, strict=True)
    )


def test_a_strategys_settings_or_code_rerun_only_its_jobs(done):
    assert pending_jobs(done) == set()
    configure(done, strategies=MINE | {"mine": MINE["mine"] | {"timeout": 9}})
    assert pending_jobs(done) == jobs_of("mine") | AFTER_GRADING
    configure(done, strategies=MINE)
    (done / "sizes.py").write_text("N = 100\n")
    assert pending_jobs(done) == jobs_of("mine") | AFTER_GRADING


def test_editing_our_own_code_reruns_only_what_imports_it(done, tmp_path):
    package = shutil.copytree(HOME / "workflow/ctxproof", tmp_path / "edited/ctxproof")
    env = {"PYTHONPATH": str(package.parent)}
    regrading = {"grade_answers", "qa", "summary", "report", "provenance"}
    with (package / "studies/qa/grade.py").open("a") as file:
        file.write("# edited\n")
    assert pending_jobs(done, env) == regrading
    with (package / "compress/factkeep/formats/runners.py").open("a") as file:
        file.write("# edited\n")
    following = AFTER_GRADING | regrading | {"ask/captures/factkeep"}
    assert pending_jobs(done, env) == jobs_of("factkeep") | following


def test_a_bad_case_file_is_named_and_finished_work_is_kept(done):
    line = json.dumps({"id": "a", "text": "x", "facts": ["x"]})
    (done / "own.jsonl").write_text(f"{line}\n{line}\n")
    configure(done, strategies=MINE, cases={"own": "own.jsonl"})
    summary = (done / "results/summary.csv").read_bytes()
    finished = snakemake(done)
    assert finished.returncode != 0
    assert "ctxproof: own.jsonl:2: case 'a': duplicate id" in finished.stdout
    assert (done / "results/summary.csv").read_bytes() == summary
    own_jobs = {job for job in pending_jobs(done) if "own" in job}
    assert pending_jobs(done) == own_jobs | AFTER_GRADING


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"generate": {"scal": 1}}, "generate: unknown key 'scal'; did you mean 'scale'?"),
        ({"qa": {"strategies": ["factkep"]}}, "did you mean 'factkeep'?"),
        ({"strategies": {"x": {"use": "absent:f"}}}, "cannot find 'absent:f'"),
    ],
)
def test_a_config_mistake_stops_the_run_before_any_job(tmp_path, changes, message):
    configure(tmp_path, **changes)
    finished = snakemake(tmp_path)
    assert finished.returncode != 0
    assert message in finished.stdout
    assert "Traceback" not in finished.stdout
    assert not (tmp_path / "results").exists()
