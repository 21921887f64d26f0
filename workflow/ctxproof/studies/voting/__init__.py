"""The voting study: do voting and decomposition make a small model reliable, and at what cost?"""

from ctxproof.core.measures import MainMeasure, Measure
from ctxproof.studies import Run, Study, Work, wanted
from ctxproof.studies.voting.settings import DIRECT, GREEDY, VotingSettings


class VotingWork(Work):
    def __init__(self, run: Run) -> None:
        settings: VotingSettings = run.settings.voting
        whole = settings.problems or settings.sorts or settings.plans
        self.asks_model = bool(whole or settings.steps.products or settings.steps.hanoi)
        self.parts = wanted(simulated=settings.simulation.runs, model=self.asks_model)


STUDY = Study(
    name="voting",
    settings={"voting": VotingSettings},
    plan=VotingWork,
    stages={"voting-simulated": "run:simulate_hanoi", "voting-model": "run:ask_model"},
    measures=(
        Measure("correct", is_share=True, paired=True),
        Measure("correct_predicted"),
        Measure("reachable", is_share=True),
        Measure("tokens"),
        Measure("draws"),
        Measure("flawless", is_share=True),
        Measure("flawless_predicted"),
        Measure("step_error", "wrong_steps", per="steps", is_share=True),
        Measure("step_error_predicted"),
        Measure("draw_error", "wrong_draws", per="valid_draws", is_share=True),
        Measure("red_flag_rate", "red_flags", per="draws", is_share=True),
        Measure("mostly_wrong", "mostly_wrong_steps", per="steps", is_share=True),
        Measure("never_right", "never_right_steps", per="steps", is_share=True),
        Measure("correlation"),
        Measure("p_value"),
    ),
    main_measures=(
        MainMeasure("correct", "Correct"),
        MainMeasure("flawless", "Runs with no wrong step"),
        MainMeasure("step_error", "Wrong steps"),
        MainMeasure("tokens", "Tokens", "number"),
    ),
    baselines=lambda arm: [DIRECT, GREEDY],
)
