"""Loop: whether an agent still resolves debugging tasks when it is shown less, or routed."""

from ctxproof.billing.pricer import Pricer
from ctxproof.compress.history import strategy_names
from ctxproof.compress.strategies import import_path
from ctxproof.core.fingerprint import code_of
from ctxproof.core.measures import MainMeasure, Measure
from ctxproof.core.own_strategies import own_functions
from ctxproof.studies import Run, Study, Work, checking, require_free, require_known, wanted
from ctxproof.studies.loop.settings import CONTROLS, RAW, ROUTER, LoopSettings, policy_arms


class LoopWork(Work):
    def __init__(self, run: Run) -> None:
        settings: LoopSettings = run.settings.loop
        require_free("loop.strategies", settings.strategies, (RAW, *CONTROLS))
        arms, self.code = policy_arms(settings), set()
        for arm in arms.values():
            with checking(f"loop.strategies.{arm.name}"):
                self.code |= code_of(map(import_path, strategy_names(arm.strategy)))
        named = ((arm.name, arm.strategy) for arm in arms.values() if not arm.routed)
        self.own_strategies = own_functions(
            (name, use) for name, strategy in named for use in strategy_names(strategy)
        )
        if settings.model_tasks:
            require_known("loop.model_arms", "arm", settings.model_arms, arms)
        Pricer(settings.prices, settings.price_as, "loop.price_as")  # refuses one that has no price
        self.asks_model = bool(settings.model_arms and settings.model_tasks)
        self.parts = wanted(scripted=settings.tasks, model=self.asks_model)
        self.inputs = [settings.prices, *sorted(self.code)]


STUDY = Study(
    name="loop",
    settings={"loop": LoopSettings},
    plan=LoopWork,
    stages={
        "episodes": "run:write_episodes",
        "loop-scripted": "run:play_scripted",
        "loop-model": "run:play_model",
    },
    private_folders=["trajectories"],
    measures=(
        Measure("resolved", is_share=True, paired=True, by_construction=(RAW, 1)),
        Measure("step_accuracy", "reasonable_steps", per="steps", is_share=True),
        Measure("routed", "routed_steps", per="steps", is_share=True),
        Measure("cut_short", is_share=True),
        *(Measure(name, paired=True) for name in ("model_calls", "tokens", "cost")),
        # What failed episodes spent counts too.
        *(
            Measure(f"{name}_per_resolved", name, per="resolved")
            for name in ("model_calls", "tokens", "cost")
        ),
    ),
    main_measures=(
        MainMeasure("resolved", "Tasks resolved"),
        MainMeasure("model_calls", "Model calls per task", "number"),
        MainMeasure("tokens", "Tokens per task", "number"),
        MainMeasure("cost", "Cost per task", "dollars"),
    ),
    baselines=lambda arm: [RAW, arm.removesuffix(ROUTER)],
)
