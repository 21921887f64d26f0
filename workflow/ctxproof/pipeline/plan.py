"""The checked config, and the work that follows from it."""

import sys
from pathlib import Path

from ctxproof.core.errors import InputError
from ctxproof.models.identity import own_files
from ctxproof.pipeline.config import Layer, SharedSettings, load_config
from ctxproof.pipeline.stages import studies
from ctxproof.studies import CONFIG, Run, require_path, wrong


class Needs:
    """The rules' `threads` and `resources`. A runtime is in minutes."""

    def __init__(self, settings: SharedSettings) -> None:
        jobs = settings.jobs
        self.short = {"mem_mb": 2000, "runtime": 60}
        self.long = {"mem_mb": 2000, "runtime": 240}
        self.parallel = self.long | {"mem_mb": 1000 + 500 * jobs.threads}
        self.parallel_threads = jobs.threads
        local = settings.model.endpoint is None
        self.model = {"mem_mb": jobs.model_mb if local else 2000, "runtime": 480, "models": 1}
        self.model_threads = jobs.threads if local else 1


class Plan(Run):
    """Raises InputError for anything wrong that can be known before a job starts."""

    def __init__(self, settings: SharedSettings, home: Path) -> None:
        super().__init__(settings, home / "corpus")
        self.needs = Needs(settings)
        self.model_files = [] if settings.model.endpoint else own_files(settings.model.local)
        self.recorded_settings = ["preset", "seed", "public"]
        for study in studies():
            self.work[study.name] = study.plan(self)
            self.recorded_settings += study.recorded_settings
        # What goes into the summary and the report.
        self.chosen = {
            name: work
            for name, work in self.work.items()
            if name in self.settings.studies and work.switched_on and work.parts
        }
        baseline = settings.gate.baseline
        require_path("gate.baseline", baseline)
        if baseline and baseline.resolve() == Path("results/summary.csv").resolve():
            raise wrong("gate.baseline", "this run replaces that file; name a copy")


def load_plan(home: str, overrides: Layer) -> Plan:
    """For the Snakefile: a wrong setting ends the run with one line and exit code 2."""
    try:
        return Plan(load_config(CONFIG, Path(home, "workflow", "presets"), overrides), Path(home))
    except InputError as error:
        print(f"ctxproof: {error}", file=sys.stderr)
        sys.exit(2)
