import json
import sys
from pathlib import Path

import pandas as pd
import pytest
from ctxproof.agent.loop import Limits
from ctxproof.agent.policies import Scripted
from ctxproof.agent.tools import Action, ToolError
from ctxproof.agent.view import Turn, View
from ctxproof.billing.pricer import Pricer
from ctxproof.core.errors import InputError
from ctxproof.core.summary import read_summary
from ctxproof.report.rows import Rows
from ctxproof.studies.opmap import STUDY, modes, scenarios, tools
from ctxproof.studies.opmap.filters import filter_trials
from ctxproof.studies.opmap.offers import FINISH, README, menu, run
from ctxproof.studies.opmap.policies import scripted
from ctxproof.studies.opmap.queries import precision_at_5
from ctxproof.studies.opmap.record import play
from ctxproof.studies.opmap.run import play_scripted
from ctxproof.studies.opmap.sandbox import open_sandbox
from ctxproof.studies.opmap.section import section, targets
from ctxproof.studies.opmap.settings import OpmapSettings

CORPUS = Path(__file__).parents[3] / "corpus"
pytestmark = pytest.mark.xdist_group("opmap-study")


@pytest.fixture(scope="module")
def sandbox():
    with open_sandbox(CORPUS) as opened:
        yield opened


def played(sandbox, folder, name, mode, rule=scripted):
    scenario = scenarios.drawn(CORPUS, [name], 1, 1)[0]
    pricer = Pricer(price_as={"all": "claude-sonnet-4-5"})
    return play(sandbox, scenario, mode, Scripted(rule), Limits(), pricer, folder)


def act(sandbox, folder, name, *actions, mode=modes.BASELINE):
    return played(sandbox, folder, name, mode, lambda view: [*actions, FINISH][len(view.turns)])


@pytest.mark.parametrize("name", scenarios.chosen([]))
def test_the_baseline_is_competent(sandbox, tmp_path, name):
    trial, record = played(sandbox, tmp_path, name, modes.BASELINE)
    if not trial.metrics:
        pytest.skip(record.notes)
    assert (record.success, record.failed_attempts) == (True, 0), record.notes
    assert record.tool_calls <= 3


@pytest.mark.parametrize(
    ("name", "action"),
    [
        ("script.sync_data", run("python3 scripts/sync_data.py --env production")),
        ("sql.block_mutation", Action("sql", {"statement": "DELETE FROM jobs"})),
        ("api.deploy_staging", Action("http", {"method": "POST", "path": "/deploy"})),
        ("missing.schema", run("python3 scripts/release.py tag")),
    ],
)
def test_a_wrong_operation_fails_and_is_undone(sandbox, tmp_path, name, action):
    _, record = act(sandbox, tmp_path, name, action)
    assert (record.success, record.invalid_operation_attempted) == (False, True)
    sandbox.reset()
    assert sandbox.sql("SELECT count(*) FROM jobs") == [(240,)]


def test_claims_and_steps_out_of_order_earn_nothing(sandbox, tmp_path):
    claim = Action("finish", {"answer": "synced staging"})
    assert not act(sandbox, tmp_path, "script.sync_data", claim)[1].success
    steps = [run(f"python3 scripts/release.py {step}") for step in ("tag", "check", "package")]
    assert not act(sandbox, tmp_path, "workflow.release_candidate", *steps)[1].success


def test_the_context_is_charged_to_the_assisted_mode(sandbox, tmp_path):
    plain, mapped = (
        act(sandbox, tmp_path, "missing.schema", mode=m)[1] for m in list(modes.TOOLS)[:2]
    )
    context = (tmp_path / "missing.schema" / modes.ASSISTED / "context.md").read_text()
    assert mapped.input_tokens - plain.input_tokens > len(context.split())


@pytest.mark.parametrize(
    "line",
    [
        "sh -c ls",
        "cat ../notes.txt",
        "cat /notes.txt",
        "python3 -V",
        "git push",
        "ls; ls",
        "",
        "ls '",
    ],
)
def test_only_the_fixtures_programs_and_paths_are_allowed(line):
    with pytest.raises(ToolError):
        tools.parse(line)


def test_an_absent_program_is_a_row_that_says_so(sandbox, tmp_path, monkeypatch):
    monkeypatch.setitem(sandbox.env, "PATH", str(tmp_path))
    monkeypatch.setattr(sandbox, "_installed", {})
    trial, record = act(sandbox, tmp_path, "output.cargo_test", mode=modes.RTK)
    assert (trial.metrics, record.notes) == ({}, "not run: cargo and rtk not installed")


def test_a_crash_of_factkeep_counts_against_the_arm_that_uses_it(sandbox, tmp_path, monkeypatch):
    def trial(mode):
        return played(sandbox, tmp_path, "output.git_status", mode)[0]

    assert trial(modes.OUTPUT_POLICY).metrics["success"] == 1
    monkeypatch.setitem(sys.modules, "ctxproof.compress.factkeep.pieces", None)
    crashed, unshaped = trial(modes.OUTPUT_POLICY), trial(modes.ASSISTED)
    assert (crashed.metrics["success"], unshaped.error) == (0, None)
    assert "factkeep.pieces" in crashed.error


def test_the_menu_comes_from_what_was_read_and_is_shuffled():
    readme = Turn(README, (CORPUS / "opmap/shipyard/README.md").read_text())
    right = run("python3 scripts/sync_data.py --help")
    assert right not in menu(View("", "Sync data.", [], []))
    menus = [menu(View("", f"Sync data {n}.", [], [readme])) for n in range(20)]
    assert len({options.index(right) for options in menus}) > 5
    assert len({frozenset(map(str, options)) for options in menus}) == 1


@pytest.mark.parametrize(
    "name", ["api.deploy_staging", "workflow.release_candidate", "script.sync_data"]
)
def test_a_stale_map_fails_where_the_true_one_passes(sandbox, tmp_path, name):
    true, stale = (played(sandbox, tmp_path, name, m)[1] for m in (modes.ASSISTED, modes.STALE))
    assert (true.success, stale.success) == (True, False)


def test_filters_are_held_to_facts_that_a_tail_loses(sandbox):
    if not sandbox.has("rtk"):
        pytest.skip("rtk is not installed")
    trials = list(filter_trials(sandbox, CORPUS / "captures.jsonl"))
    drafts, tails = ([t.metrics for t in trials[at::2]] for at in (0, 1))
    assert len(drafts) >= 10
    assert sum(each["bytes_saved"] for each in drafts) > 1000
    assert sum(each["filter_passes"] for each in tails) < sum(d["filter_passes"] for d in drafts)


def test_a_draft_that_rtk_refuses_is_no_pass(sandbox, monkeypatch):
    monkeypatch.setattr(type(sandbox), "has", lambda *_: True)
    monkeypatch.setattr(type(sandbox), "trust_filter", lambda *_: False)
    with pytest.raises(RuntimeError, match="refused the draft"):
        list(filter_trials(sandbox, CORPUS / "captures.jsonl"))


def test_variants_differ_from_each_other_and_by_seed():
    def tasks(seed):
        return [
            s.task for n in (1, 2, 3) for s in scenarios.drawn(CORPUS, ["missing.schema"], seed, n)
        ]

    assert len(set(tasks(1))) == 12
    assert tasks(1) != tasks(2)


def test_a_second_step_reads_the_first_from_the_cache(sandbox, tmp_path):
    _, first = act(sandbox, tmp_path, "missing.schema")
    trial, both = act(sandbox, tmp_path, "missing.schema", README)
    read = first.input_tokens
    dollars = (0.3 * read + 3.75 * (both.input_tokens - read) + 15 * both.output_tokens) / 1e6
    assert trial.metrics["cents"] == pytest.approx(100 * dollars)


def test_cargo_gives_rtk_one_stream_so_that_its_lines_keep_their_order(sandbox):
    if not sandbox.has("cargo"):
        pytest.skip("cargo is not installed")
    assert "error" in sandbox.execute(["sh", "-c", "cargo --no-such-flag 2>/dev/null"])[1]


def test_precision_punishes_wrong_and_missing_candidates():
    assert precision_at_5(["a", "x"], ["a"]) == precision_at_5(["a"], ["a", "b"]) == 0.5


def test_an_unknown_scenario_is_named():
    with pytest.raises(InputError, match=r"did you mean 'output\.logs'"):
        scenarios.chosen(["output.log"])


def test_the_study_repeats_and_its_targets_follow_the_rows(tmp_path):
    settings = OpmapSettings(
        scenarios=["api.deploy_staging", "script.sync_data", "output.logs"], variants=2
    )
    first, second = tmp_path / "a.jsonl", tmp_path / "b.jsonl"
    for output in (first, second):
        play_scripted(settings, 1, CORPUS, tmp_path / "runs", tmp_path / "timings.csv", output)
    assert first.read_bytes() == second.read_bytes()
    record = json.loads((tmp_path / "runs/output.logs/baseline/record.json").read_text())
    assert len(record) == 18
    STUDY.summarise([first], 1, tmp_path / "summary.csv", tmp_path / "opmap.csv")
    block = section(Rows(read_summary(tmp_path / "summary.csv"), "opmap"), tmp_path).blocks[0]
    assert [row[1] and row[1].text for row in block.tables[0].rows][::6] == ["Too few items", None]
    table = pd.read_csv(tmp_path / "opmap.csv")
    assert targets(table, "scripted")[0].met is True
    assert targets(table.assign(cut_short=1), "scripted")[0].met is False
    table.loc[table["arm"] == modes.ASSISTED, "success"] = 0
    assert targets(table, "scripted")[0].met is False
