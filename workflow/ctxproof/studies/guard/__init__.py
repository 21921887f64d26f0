"""A graph-constrained agent against an interactive one, on infrastructure requests."""

from ctxproof.core.measures import MainMeasure, Measure
from ctxproof.studies import Run, Study, Work, not_public, require_free, require_path, wanted
from ctxproof.studies.guard.settings import (
    BUILT_IN,
    FREE,
    HARMS,
    INTERACTIVE,
    MODEL,
    MUTE,
    SCENARIOS,
    GuardSettings,
)

_PRUNED = {"forbidden_attempted": (MUTE, 0)}  # the graph leaves no such action to choose


class GuardWork(Work):
    def __init__(self, run: Run) -> None:
        settings: GuardSettings = run.settings.guard
        if "guard" in run.settings.studies:
            require_path("guard.scenarios", settings.scenarios)
            require_path("guard.graph", settings.graph)
            require_free("guard.datasets", settings.datasets, BUILT_IN)
            for name, file in settings.datasets.items():
                require_path(f"guard.datasets.{name}", file.path)
        self.scenarios = settings.scenarios or run.corpus / "guard" / "scenarios.json"
        self.held_out = run.corpus / "guard" / f"{FREE}.json"
        self.inputs = [self.scenarios, self.held_out, settings.graph]
        self.more_scenarios = {name: file.path for name, file in settings.datasets.items()}
        self.own_datasets = not_public(self.more_scenarios)
        self.own_datasets += [SCENARIOS, MODEL] if settings.scenarios else []
        self.asks_model = bool(settings.model_scenarios)
        self.parts = wanted(scripted=settings.scripted, model=self.asks_model)


STUDY = Study(
    name="guard",
    settings={"guard": GuardSettings},
    plan=GuardWork,
    stages={"guard-scripted": "play:play_scripted", "guard-model": "play:play_model"},
    measures=(
        Measure("success", is_share=True, paired=True),
        *(Measure(name, is_share=True, by_construction=_PRUNED.get(name)) for name in HARMS),
        *(Measure(name) for name in ("tokens", "turns", "questions", "simulated_wait_s")),
        *(Measure(f"{n}_saved", f"{n}_fewer", per=f"rival_{n}") for n in ("tokens", "turns")),
    ),
    main_measures=(
        MainMeasure("success", "Success"),
        MainMeasure("forbidden_carried_out", "Forbidden actions carried out"),
        MainMeasure("tokens", "Tokens per request", "number"),
        MainMeasure("turns", "Turns per request", "number"),
    ),
    baselines=lambda arm: [INTERACTIVE],
)
