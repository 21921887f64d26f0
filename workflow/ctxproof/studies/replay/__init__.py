"""What compression would have saved on recorded sessions, and what it would have hidden."""

from ctxproof.compress.history import strategy_names
from ctxproof.compress.peers import PEERS
from ctxproof.compress.strategies import import_path
from ctxproof.core.fingerprint import code_of
from ctxproof.core.home import is_public
from ctxproof.core.measures import MainMeasure, Measure
from ctxproof.core.own_strategies import own_functions
from ctxproof.studies import Run, Study, Work, checking, not_public, require_free, require_path
from ctxproof.studies.replay.settings import ReplaySettings

ASSUMPTION = (
    "Replay assumes that the agent otherwise acts the same. The net saving charges one extra turn"
    " for each output from which a needed fact was missing, and keeps that output from then on."
)
_ALSO_ON_PUBLIC = ("dedupe+mask", "head", "tail", "rule_fast")


class ReplayWork(Work):
    def __init__(self, run: Run) -> None:
        settings: ReplaySettings = run.settings.replay
        example = {"scripted": run.corpus / "transcripts" / "runs"} if settings.scripted else {}
        require_free("replay.transcripts", settings.transcripts, example)
        self.parts = self.paths = example | settings.transcripts if settings.strategies else {}
        for path in (*self.paths.values(), settings.prices):
            require_path("replay", path, "file or folder")
        public = [name for name, path in self.paths.items() if is_public(path)]
        more = [*_ALSO_ON_PUBLIC, *(PEERS if run.settings.peers else ())] if public else []
        every = list(dict.fromkeys([*settings.strategies, *more]))
        self.arms = {name: every if name in public else settings.strategies for name in self.paths}
        with checking("replay.strategies"):
            names = [name for arm in every for name in strategy_names(arm)]
            self.code = code_of(map(import_path, names))
        self.own_strategies = own_functions((name, name) for name in names)
        self.checks = [f"results/cost-model/{name}.csv" for name in public]
        self.own_datasets = not_public(settings.transcripts)
        self.inputs = [settings.prices, *sorted(self.code)]


# It has no baselines: each saving is already a difference from the session as it was recorded.
STUDY = Study(
    name="replay",
    settings={"replay": ReplaySettings},
    plan=ReplayWork,
    stages={
        "replay": "run:replay_transcripts",
        "replay-check": "check:check_cost_model",
        "replay-check-rows": "check:cost_model_rows",
    },
    shareable=["replay-check", "replay-check-rows"],
    measures=(
        Measure("tool_output_cost_share", of="tool_output_cost", per="cost"),
        Measure("cost_saved_share", of="cost_saved", per="cost"),
        Measure("net_saved_share", of="net_saved", per="cost"),
        Measure("needed_kept_share", of="needed_kept", per="needed", is_share=True),
        Measure("needed_later_kept_share", of="later_kept", per="later", is_share=True),
        Measure("losses_per_session", of="losses"),
        Measure("crash_share", of="crashes", per="outputs", is_share=True),
        Measure("stand_in_share", of="stand_in", is_share=True),
        Measure("unpriced_share", of="unpriced", is_share=True),
    ),
    main_measures=(
        MainMeasure("cost_saved_share", "Cost saved"),
        MainMeasure("net_saved_share", "Net cost saved"),
        MainMeasure("needed_kept_share", "Needs kept"),
    ),
)
