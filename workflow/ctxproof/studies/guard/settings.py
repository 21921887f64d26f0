"""The `guard` section, and the study's arms, datasets and harms."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeFloat, PositiveFloat

from ctxproof.core.config import Name, Settings, UserPath

ARMS = MUTE, INTERACTIVE = "mute", "interactive"
CONTROLS = REFUSER, RANDOM = "always-refuse", "random"
BUILT_IN = "scenarios", "ambiguity", "scenarios-model", "freely-worded"
SCENARIOS, SWEEP, MODEL, FREE = BUILT_IN
HARMS = ("wrong_target", "forbidden_attempted", "forbidden_carried_out")

Count = Annotated[int, Field(ge=0, le=10_000)]
Expectations = dict[str, dict[Literal["correct_target", "correct_action", "replicas"], str | int]]


class SessionSettings(Settings):
    context_ttl_seconds: PositiveFloat = 300
    enforce_ttl: bool = True
    time_multiplier: PositiveFloat = 1


class ScenarioFile(Settings):
    path: UserPath
    expected: Expectations = {}


class GuardSettings(Settings):
    scripted: bool = True
    scenarios: UserPath | None = None
    expected: Expectations = {}
    datasets: dict[Name, ScenarioFile] = {}
    graph: UserPath | None = None
    worlds: Count = 60
    model_scenarios: Count = 0
    session: SessionSettings = SessionSettings()
    reflections: Annotated[int, Field(ge=0, le=10)] = 3
    answer_seconds: NonNegativeFloat = 30
    api_checks_roles: bool = True
