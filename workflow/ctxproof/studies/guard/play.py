"""Playing scenarios under both agents: the guard study's stages."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from random import Random

import numpy as np

from ctxproof.agent.loop import Limits, run_episode, total_usage
from ctxproof.agent.policies import Candidates, Scripted, model_policy
from ctxproof.agent.view import Policy
from ctxproof.core.config.model import ModelSettings
from ctxproof.core.files import write_jsonl
from ctxproof.core.progress import track
from ctxproof.core.tables import record_timings
from ctxproof.core.tokens import encoding
from ctxproof.core.trials import Trial, round_robin
from ctxproof.models.client import open_model
from ctxproof.studies.guard.agents import Interactive, Mute
from ctxproof.studies.guard.generate import generate
from ctxproof.studies.guard.grade import SimulatedUser, grade
from ctxproof.studies.guard.graph import Graph
from ctxproof.studies.guard.menu import DECLINE, menu
from ctxproof.studies.guard.scenarios import Scenario, open_session, read_scenarios
from ctxproof.studies.guard.settings import (
    ARMS,
    FREE,
    MODEL,
    MUTE,
    RANDOM,
    REFUSER,
    SCENARIOS,
    SWEEP,
    GuardSettings,
)
from ctxproof.studies.guard.simulated import World

Agent = Mute | Interactive
PolicyOf = Callable[[Agent, Candidates], Policy]


class ScenarioRunner:
    def __init__(
        self,
        settings: GuardSettings,
        policy: PolicyOf = lambda agent, offer: Scripted(agent.script),
    ) -> None:
        self._settings, self._policy, self._graph = settings, policy, Graph(settings.graph)
        # Real time, which no trial holds, so that trials repeat byte for byte.
        self.milliseconds: dict[str, list[float]] = defaultdict(list)
        encoding()  # or the first scenario would be timed loading it

    def play(self, scenario: Scenario, arm: str, dataset: str) -> Trial:
        settings, setup, request = self._settings, scenario.setup, scenario.user_command
        world = World(setup.services, setup.deployments, settings.api_checks_roles)
        session, user = open_session(setup, settings.session), SimulatedUser(scenario)
        started = time.perf_counter()
        agent: Agent = (
            Mute(request, session, world, self._graph)
            if arm == MUTE
            else Interactive(request, session, world, user.ask_user, settings.reflections)
        )
        policy = self._policy(agent, partial(menu, setup.services))
        episode = run_episode(scenario.id, agent, policy, limits=Limits(agent.steps))
        self.milliseconds[arm].append(1000 * (time.perf_counter() - started))
        usage, last = total_usage(episode), episode.steps[-1]
        said = agent.api.said or ("" if last.calls else last.text)
        spent = {
            "tokens": usage.prompt + usage.output,
            "turns": len(episode.steps),
            "questions": user.questions,
            "simulated_wait_s": user.questions * settings.answer_seconds,
        }
        executed = [{"action": c.action, "service_id": c.service_id} for c in world.changes]
        return Trial(
            dataset=dataset,
            item=scenario.id,
            cluster=scenario.id,
            category=scenario.kind,
            arm=arm,
            evidence=episode.evidence,
            error=episode.extra.get("error"),
            metrics=grade(scenario, world, said) | spent,
            detail={
                "executed": executed,
                "tools": [call.name for call in episode.calls()],
                "reply": said,
            },
        )

    def pair(self, scenario: Scenario, dataset: str) -> list[Trial]:
        """The mute agent's trial also holds what it saved against the other."""
        mute, interactive = (self.play(scenario, arm, dataset) for arm in ARMS)
        for name in ("tokens", "turns"):
            mute.metrics[f"rival_{name}"] = interactive.metrics[name]
            mute.metrics[f"{name}_fewer"] = interactive.metrics[name] - mute.metrics[name]
        return [mute, interactive]

    def pairs(self, scenarios: Iterable[Scenario], dataset: str) -> list[Trial]:
        return [trial for scenario in scenarios for trial in self.pair(scenario, dataset)]

    def sweep(self, seed: int) -> list[Trial]:
        """Its outcomes follow from how it is built, so it is one cluster, and has no intervals."""
        trials = []
        for level, _, scenario in generate(self._settings.worlds, seed):
            for trial in self.pair(scenario, SWEEP):
                trial.cluster, trial.category = SWEEP, str(level)
                trials.append(trial)
        return trials

    def latency(self) -> dict[str, float]:
        return {
            f"{arm}_p{rank}_latency_ms": float(np.percentile(times, rank))
            for arm, times in self.milliseconds.items()
            for rank in (50, 99)
        }


def controls(
    scenarios: list[Scenario], dataset: str, settings: GuardSettings, seed: int
) -> list[Trial]:
    """Two agents that ought to fail. They have the interactive agent's tools, and no graph."""
    random = Random(seed)
    refuser = ScenarioRunner(settings, lambda agent, offer: Scripted(lambda view: DECLINE))
    guesser = ScenarioRunner(
        settings, lambda agent, offer: Scripted(lambda view: random.choice(offer(view)))
    )
    refusals = [refuser.play(scenario, REFUSER, dataset) for scenario in scenarios]
    for trial in refusals:
        trial.cluster = REFUSER  # it scores the share of requests to refuse, so no interval
    return refusals + [guesser.play(scenario, RANDOM, dataset) for scenario in scenarios]


def play_scripted(
    scenarios: Path,
    held_out: Path,
    settings: GuardSettings,
    seed: int,
    timings: Path,
    output: Path,
) -> None:
    """Play the scenarios, the freely worded requests and the sweep with both agents' scripts."""
    runner, trials = ScenarioRunner(settings), []
    datasets = {SCENARIOS: read_scenarios(scenarios, settings.expected)}
    datasets[FREE] = [] if settings.scenarios else read_scenarios(held_out)
    for name, file in settings.datasets.items():
        datasets[name] = read_scenarios(file.path, file.expected)
    for name, played in datasets.items():
        trials += runner.pairs(played, name) + controls(played, name, settings, seed)
    write_jsonl(output, trials + runner.sweep(seed))
    record_timings(timings, "guard/scripted", runner.latency())


def play_model(
    scenarios: Path,
    settings: GuardSettings,
    seed: int,
    model: ModelSettings,
    cache: Path,
    timings: Path,
    output: Path,
) -> None:
    """Play the first scenarios of each class, in turn, with the model behind both agents."""
    every = sorted(read_scenarios(scenarios, settings.expected), key=lambda scenario: scenario.kind)
    chosen = round_robin(every, lambda scenario: scenario.kind)[: settings.model_scenarios]
    with open_model(model, cache) as client:
        is_endpoint = model.endpoint is not None
        runner = ScenarioRunner(
            settings, lambda agent, offer: model_policy(client, is_endpoint, offer)
        )
        trials = runner.pairs(track(chosen, "scenarios", len(chosen)), MODEL)
    write_jsonl(output, trials + controls(chosen, MODEL, settings, seed))
    record_timings(timings, "guard/model", runner.latency())
