import random
import re

import pytest
from ctxproof.core.files import read_jsonl, write_jsonl
from ctxproof.core.summary import read_summary
from ctxproof.core.trials import Trial
from ctxproof.models.chat import Reply
from ctxproof.report.rows import Rows
from ctxproof.studies.voting import STUDY
from ctxproof.studies.voting.run import ask_model, product_chains, simulate_hanoi
from ctxproof.studies.voting.section import section
from ctxproof.studies.voting.settings import SimulationSettings, VotingSettings
from ctxproof.voting.hanoi import prompt, shortest_solution, solve_hanoi, start, write_reply
from ctxproof.voting.problems import hanoi
from ctxproof.voting.sampler import Ballot, Sampler
from ctxproof.voting.solve import solve
from support.tiny_model import write_tiny_model


class Lookup:
    """A model whose reply depends on the prompt alone, so its errors are fully correlated."""

    def __init__(self, replies):
        self._replies = replies

    def ask(self, requests, label):
        return [Reply(text=self._replies[request.messages[-1].content]) for request in requests]


def summarised(trials):
    summary = trials.with_name("summary.csv")
    STUDY.summarise([trials], 0, summary, trials.with_name("voting.csv"))
    return Rows(read_summary(summary), "voting")


def test_the_simulation_repeats_and_agrees_with_the_theory(tmp_path):
    for name in "ab":
        simulate_hanoi(SimulationSettings(runs=200, disks=[4], ks=[1, 2]), 0, tmp_path / name)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    rows = summarised(tmp_path / "a")
    for arm, predicted in rows.by_arm("hanoi-simulated", "flawless_predicted").items():
        observed = rows.get("hanoi-simulated", arm, "flawless")
        assert observed.value == pytest.approx(predicted.value, abs=0.09)
    (block,) = section(rows, tmp_path).blocks
    assert block.figures[0].spec["title"]["subtitle"] == ["evidence: simulated"]


class Multiplier:
    """Off by one whenever `errs(operands, request)`."""

    def __init__(self, errs):
        self._errs = errs
        self.asked = 0

    def ask(self, requests, label):
        self.asked += len(requests)
        return [self._reply(request) for request in requests]

    def _reply(self, request):
        a, b = sorted(map(int, re.findall(r"\d+", request.messages[-1].content)))
        return Reply(str(a * b + self._errs((a, b), request)), prompt_tokens=10)


def chance(*cause):
    return random.Random(repr(cause)).random()


def chain_rows(model, folder):
    settings = VotingSettings(ks=[1, 2, 3], steps={"products": 150, "draws": 10})
    write_jsonl(folder / "trials", product_chains(settings, model, 0))
    rows = summarised(folder / "trials")
    return rows, lambda arm, metric: rows.get("product-steps", arm, metric)


def test_independent_errors_are_voted_away_but_not_by_the_control_of_copies(tmp_path):
    model = Multiplier(lambda _, request: chance(request.messages) < 0.15)
    _, found = chain_rows(model, tmp_path)
    assert found("reworded k=3", "correct_vs_greedy").low > 0.2
    assert found("voted k=3", "correct_vs_greedy").value == 0
    assert found("independence", "correlation").value == pytest.approx(1)
    assert found("independence, reworded", "correlation").value == pytest.approx(0, abs=0.05)
    theory = found("reworded k=2", "correct_predicted")
    assert theory.low is None
    assert found("reworded k=2", "correct").value == pytest.approx(theory.value, abs=0.06)
    assert (found("greedy", "tokens").value, found("voted k=3", "tokens").value) == (30, 90)
    assert model.asked == 2 * 150 * 3 * 10  # two pools a step, however many ks


def test_steps_that_are_always_wrong_defeat_the_theory_and_the_report_says_so(tmp_path):
    rows, found = chain_rows(Multiplier(lambda operands, _: chance(operands) < 0.15), tmp_path)
    correct = found("reworded k=3", "correct").value
    assert correct == found("greedy", "correct").value
    assert correct == found("single draw, reworded", "reachable").value
    assert found("reworded k=3", "correct_predicted").value > correct + 0.2
    assert "Independence fails for reworded" in section(rows, tmp_path).blocks[0].note


def test_a_model_plays_hanoi_one_move_a_call():
    right = list(shortest_solution(3))
    pairs = zip([start(3), *right], right, strict=False)
    sampler = Sampler(Lookup({prompt(a, 3): write_reply(b) for a, b in pairs}), 0)
    assert list(solve_hanoi(3, Ballot(sampler, "hanoi", 2))) == [p.move for p in right]
    assert sampler.draws == 7 * 2
    renamed = list(solve_hanoi(3, Ballot(sampler, "hanoi", 1), source=2, target=1))
    assert renamed[:4] == [(1, 2, 1), (2, 2, 0), (1, 1, 0), (3, 2, 1)]
    for problem in hanoi(3, count=4):
        assert solve(problem.question, "auto", sampler, 1).answer == problem.answer


def test_a_babbling_model_scores_nothing_and_pays_in_full_when_cached(tmp_path):
    model = write_tiny_model(tmp_path / "model")
    settings = VotingSettings(
        problems=1, sorts=1, digits=[1], ks=[1], max_samples=2, steps={"products": 1, "hanoi": 1}
    )
    for name in ("cold", "warm"):
        ask_model(settings, model, tmp_path / "cache.sqlite", 0, tmp_path / name)
    assert (tmp_path / "cold").read_bytes() == (tmp_path / "warm").read_bytes()
    solved = [t for t in read_jsonl(tmp_path / "warm", Trial) if t.dataset == "multiplication"]
    assert [t.arm for t in solved] == ["direct", "voted k=1", "decomposed k=1"]
    assert all(t.error and not t.metrics["correct"] for t in solved)
    assert solved[0].metrics["tokens"] > 0
    blocks = section(summarised(tmp_path / "warm"), tmp_path).blocks
    assert "cannot be tested" in blocks[0].note
