"""Where the bill of recorded sessions went, and what a plan of settings would have saved."""

from ctxproof.core.home import PUBLIC_DATA, is_public
from ctxproof.core.measures import MainMeasure, Measure
from ctxproof.studies import Run, Study, Work, require_free, require_path
from ctxproof.studies.audit.settings import NAME, ONE_WINDOW, PLAN, PUBLIC, AuditSettings


class AuditWork(Work):
    def __init__(self, run: Run) -> None:
        settings: AuditSettings = run.settings.audit
        traces = (PUBLIC_DATA if run.settings.public else run.corpus) / "traces"
        public = {PUBLIC: traces} if settings.public else {}
        require_free("audit.transcripts", settings.transcripts, public)
        self.own = {name: path.expanduser() for name, path in settings.transcripts.items()}
        for name, path in self.own.items():
            require_path(f"audit.transcripts.{name}", path, "file or folder")
        require_path("audit.prices", settings.prices)
        self.parts = self.paths = public | self.own
        # Each public file is small enough to be hashed without a note in the user's cache folder.
        files = [traces] if is_public(traces) else sorted(traces.glob("*.jsonl"))
        self.files = dict.fromkeys(public, files)
        self.files |= {name: [path] for name, path in self.own.items()}
        self.inputs, self.own_datasets = [settings.prices], list(self.own)


STUDY = Study(
    name=NAME,
    settings={NAME: AuditSettings},
    plan=AuditWork,
    stages={NAME: "run:audit_traces"},
    measures=(
        Measure("saved_share", of="saved", per="cost", paired=True),
        Measure("cautious_saved_share", of="cautious_saved", per="cost"),
        Measure("compactions_per_100_calls", of="compactions_x100", per="calls"),
        Measure("needs_crossing_share", of="crossing_needs", per="needs"),
        Measure("too_few_sessions", is_share=True),
        Measure("cause_*", per="bill"),
        Measure("prediction_bias", of="off", per="after_cost"),
        Measure("prediction_error", of="error", per="after_cost"),
    ),
    main_measures=(
        MainMeasure("saved_share", "Cost saved"),
        MainMeasure("cautious_saved_share", "Cost saved at the harsh charge"),
        MainMeasure("compactions_per_100_calls", "Compactions per 100 calls", "number"),
    ),
    baselines=lambda arm: [ONE_WINDOW] if arm == PLAN else [],
    pooled_rows="pooled:pooled_rows",
)
