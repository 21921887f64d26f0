"""The routing study: the router against cheap baselines, on projects that it never saw."""

from pathlib import Path

from ctxproof.core.measures import MainMeasure, Measure
from ctxproof.studies import Run, Study, Work, not_public, require_free, require_path
from ctxproof.studies.routing.settings import BASELINES, NAME, ROUTER, RoutingSettings

EPISODES = Path("results/episodes")


class RoutingWork(Work):
    also_builds = ("results/router.skops",)
    episodes = EPISODES  # which the loop study plays

    def __init__(self, run: Run) -> None:
        settings: RoutingSettings = run.settings.routing
        require_free("routing.datasets", settings.datasets, [EPISODES.name])
        named = [(f"datasets.{name}", path) for name, path in settings.datasets.items()]
        for key, path in named + [("train_on", path) for path in settings.train_on]:
            if path != EPISODES:
                require_path(f"routing.{key}", path, "file or folder")
        self.train_on = settings.train_on or [EPISODES]
        self.parts = self.datasets = {EPISODES.name: EPISODES} | settings.datasets
        self.checks = [f"results/leakage/{name}.csv" for name in self.datasets]
        self.own_datasets = not_public(settings.datasets)
        self.switched_on = settings.evaluate


STUDY = Study(
    name=NAME,
    settings={NAME: RoutingSettings},
    plan=RoutingWork,
    stages={
        "train-router": "ctxproof.router.train:train_router",
        "evaluate-router": "evaluate:evaluate_router",
    },
    measures=(
        Measure("accuracy", is_share=True, paired=True),
        Measure("argument_match", is_share=True),
        Measure("coverage", is_share=True),
        Measure("precision", of="covered_right", per="coverage", is_share=True),
        Measure("calls_avoided", is_share=True),
        Measure("acts_right", is_share=True),
        Measure("call_precision", of="acts_right", per="calls_avoided", is_share=True),
        Measure("cost_saved_share", of="saved_usd", per="cost_usd"),
    ),
    main_measures=(
        MainMeasure("accuracy", "Next action right"),
        MainMeasure("calls_avoided", "Model calls avoided"),
        MainMeasure("cost_saved_share", "Cost saved"),
    ),
    baselines=lambda arm: BASELINES if arm == ROUTER else (),
    pooled_rows="pooled:pooled_rows",
    safe_detail=("action", "guess"),
)
