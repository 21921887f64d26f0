"""The public data, from a real server on loopback."""

import hashlib
import json
import os
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from ctxproof.core.cases import read_cases, read_checked_cases
from ctxproof.core.files import read_jsonl
from ctxproof.pipeline.config import load_config
from ctxproof.pipeline.plan import Plan
from ctxproof.pipeline.public.cases import Recipe, text_hash
from ctxproof.pipeline.public.download import read_pins
from support.pipeline import HOME, configure, pending_jobs, snakemake

PINS = HOME / "corpus" / "public"
LOG = "\ufeffstart\r\n$ make check\r\r\n\x1b[31m\x1b(Bé: 3 failed\x1b[0m\r\nend\r\n"
CLEAN = "$ make check\né: 3 failed\n"
SESSION = min((HOME / "corpus" / "transcripts" / "runs").rglob("*control*.json*"))


@contextmanager
def serving(folder):
    asked = []

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            asked.append(self.path)

        log_error = log_request

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


@pytest.fixture
def closed_port():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{reserved.getsockname()[1]}"


@pytest.fixture
def pinned(tmp_path):
    files = {
        "logs/a #1.log": (LOG.encode(), ""),
        "full.jsonl": (SESSION.read_bytes(), "long-sessions/claude-code/o+r/s.jsonl"),
    }
    rows = ["repo\tcommit\tpath\tsha256\tsaved_as"]
    for path, (content, saved_as) in files.items():
        served = tmp_path / "served" / "o" / "r" / "c0" / path
        served.parent.mkdir(parents=True, exist_ok=True)
        served.write_bytes(content)
        rows.append(f"o/r\tc0\t{path}\t{hashlib.sha256(content).hexdigest()}\t{saved_as}")
    recipe = {"id": "a", "source": "o/r logs/a #1.log c0", "project": "p", "category": "test_log"}
    recipe |= {"label_source": "rule", "lines": [1, 3], "command": [2, 12], "facts": [[16, 24]]}
    (tmp_path / "pins" / "cases").mkdir(parents=True)
    (tmp_path / "pins" / "files.tsv").write_text("\n".join(rows))
    (tmp_path / "pins" / "cases" / "logs.jsonl").write_text(
        json.dumps(recipe | {"text_hash": text_hash(CLEAN)})
    )
    return tmp_path


def scratch_home(folder):
    return {"HOME": str(folder), "XDG_CACHE_HOME": str(folder / "cache"), "NO_PROXY": "*"}


def prepare(folder, mirror):
    flags = ["--pins=pins", f"--mirror={mirror}", "--output=out"]
    command = [sys.executable, "-m", "ctxproof", "stage", "public", *flags]
    env = os.environ | scratch_home(folder)
    return subprocess.run(command, cwd=folder, env=env, text=True, capture_output=True)


def test_cases_are_cut_by_position_and_sessions_become_traces(pinned):
    with serving(pinned / "served") as (mirror, _):
        assert prepare(pinned, mirror + "/").returncode == 0
    [case] = read_cases(pinned / "out" / "cases" / "logs.jsonl")
    assert (case.text, case.command, case.facts) == (CLEAN, "make check", ["3 failed"])
    assert case.private and case.extra["source"] == "o/r logs/a #1.log c0"
    assert (pinned / "out/long-sessions/claude-code/o+r/s.jsonl").read_text() == SESSION.read_text()
    assert '"project":"project 1"' in (pinned / "out" / "traces" / "o+r.jsonl").read_text()


@pytest.mark.parametrize(("content", "message"), [(b"other", "wrong hash"), (None, "answered 404")])
def test_a_bad_file_gets_one_line_and_the_next_run_asks_only_for_it(pinned, content, message):
    session = pinned / "served/o/r/c0/full.jsonl"
    session.write_bytes(content) if content else session.unlink()
    with serving(pinned / "served") as (mirror, asked):
        failed = prepare(pinned, mirror)
        progress, error = failed.stderr.splitlines()
        assert failed.returncode == 2 and "downloading 2 of 2" in progress
        assert message in error and "full.jsonl of o/r" in error
        session.write_bytes(SESSION.read_bytes())
        asked.clear()
        assert prepare(pinned, mirror).returncode == 0
        assert asked == ["/o/r/c0/full.jsonl"]


def test_a_damaged_cache_is_mended_and_a_whole_one_needs_no_network(pinned, closed_port):
    with serving(pinned / "served") as (mirror, asked):
        prepare(pinned, mirror)
        next(pinned.rglob("public-v1/*")).write_text("damaged")
        assert prepare(pinned, mirror).returncode == 0 and len(asked) == 3
    assert prepare(pinned, f"http://{closed_port}").returncode == 0


def test_facts_are_not_taken_from_a_text_that_moved(pinned):
    recipes = pinned / "pins" / "cases" / "logs.jsonl"
    recipes.write_text(recipes.read_text().replace("[1, 3]", "[0, 3]"))
    with serving(pinned / "served") as (mirror, _):
        failed = prepare(pinned, mirror)
    assert failed.returncode == 2 and "case 'a'" in failed.stderr


def test_a_missing_network_is_named_once(tmp_path, closed_port):
    configure(tmp_path, mirror=f"http://{closed_port}")
    failed = snakemake(tmp_path, "public", env=scratch_home(tmp_path))
    assert failed.returncode != 0 and "Traceback" not in failed.stdout
    log = (tmp_path / "logs" / "public.log").read_text()
    assert f"cannot reach {closed_port}" in log.splitlines()[1] and len(log.splitlines()) == 2


@pytest.mark.parametrize("mirror", ["127.0.0.1/files", "http://me:secret@127.0.0.1"])
def test_a_mirror_is_an_address_without_a_password(tmp_path, mirror):
    configure(tmp_path, mirror=mirror)
    refused = snakemake(tmp_path, "public")
    assert "config.yaml: mirror: " in refused.stdout and "secret" not in refused.stdout


def test_only_a_run_that_asks_for_it_downloads(tmp_path):
    assert "public" not in pending_jobs(tmp_path)
    (tmp_path / "config.yaml").write_text("{public: true, qa: {long_questions: {generated: 3}}}")
    jobs = pending_jobs(tmp_path)
    assert {"public", "grade/ci-logs/factkeep", "questions/ci-logs-long", "compare/knowing"} <= jobs
    assert {"replay/sessions", "cost-model/sessions", "routing/long-codex"} <= jobs


def test_the_public_data_leaves_own_settings_alone(tmp_path):
    def work(study, **given):
        config = load_config(tmp_path / "none.yaml", HOME / "workflow/presets", given)
        return Plan(config, HOME).work[study]

    own = {"folders": {"knowing": {"path": tmp_path}}}
    assert work("compare", public=True, compare=own).folders["knowing"].tasks is None
    wide = {"cases": {"max_tokens": 3000}}
    assert list(work("qa", preset="paper", peers=False, qa=wide).datasets) == [
        "generated",
        "captures",
    ]
    none = {"questions": {"generated": 0, "captures": 0}}
    assert not work("qa", public=True, qa=none).switched_on


def test_every_case_is_cut_from_a_pinned_file():
    sources = {pin.source for pin in read_pins(PINS / "files.tsv")}
    recipes = [each for path in PINS.glob("cases/*") for each in read_jsonl(path, Recipe)]
    assert recipes and all(each.source in sources and each.facts for each in recipes)


@pytest.mark.skipif("CTXPROOF_MIRROR" not in os.environ, reason="needs a copy of the public files")
def test_the_real_files_give_sound_cases_and_the_committed_traces(tmp_path):
    with serving(os.environ["CTXPROOF_MIRROR"]) as (mirror, _):
        configure(tmp_path, mirror=mirror)
        assert snakemake(tmp_path, "public", env=scratch_home(tmp_path)).returncode == 0
    configure(tmp_path, mirror=f"{mirror}/another")
    assert "Nothing to be done" in snakemake(tmp_path, "public", env=scratch_home(tmp_path)).stdout
    made = tmp_path / "results" / "public"
    for recipes in PINS.glob("cases/*"):
        cases = list(read_checked_cases(made / "cases" / recipes.name))
        assert len(cases) == len(recipes.read_text().splitlines())
    for traces in (HOME / "corpus" / "traces").glob("*.jsonl"):
        assert (made / "traces" / traces.name).read_bytes() == traces.read_bytes()


def test_own_data_under_a_public_name_gets_none_of_its_credit(tmp_path):
    (tmp_path / "own.jsonl").write_text('{"id": "a", "text": "3 failed", "facts": ["3 failed"]}')
    configure(tmp_path, studies=["fidelity"], cases={"ci-logs": "own.jsonl"})
    assert snakemake(tmp_path).returncode == 0
    page = (tmp_path / "reports" / "index.html").read_text()
    assert "ci-logs" in page and "real test runners" in page and "LogChunks" not in page
