"""The folders and runner jobs that the config names, checked before any job starts."""

import os
import re
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from ctxproof.core.errors import InputError
from ctxproof.core.fingerprint import named_files
from ctxproof.core.home import is_public
from ctxproof.studies import Run, Work, not_public, require_free, require_path
from ctxproof.studies.compare.outcome import MODES
from ctxproof.studies.compare.runner import Job
from ctxproof.studies.compare.settings import CompareSettings, Folder, RunnerSettings
from ctxproof.studies.compare.tasks import read_tasks

SCRIPTED, RUNNER = "scripted", "runner"
RUNS = Path("results/runs")
_SCRIPTS = (".py", ".sh", ".js", ".mjs", ".ts", ".rb")


def runner_jobs(runner: RunnerSettings) -> Iterator[tuple[str, Job]]:
    """Each job with the stem of its files."""
    tasks_file = runner.tasks
    for task in read_tasks(tasks_file).values():
        place = f"{tasks_file}: task {task.id!r}"
        repo = tasks_file.parent / Path(task.repo).expanduser() if task.repo else runner.repo
        if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,150}", task.id):
            raise InputError(f"{place}: an id names files, so use letters, digits, _ . and -")
        if not task.description.strip():
            raise InputError(f"{place}: needs a description to give the agent")
        if repo is None:
            raise InputError(f"{place}: needs a 'repo', here or in compare.runner")
        if not repo.is_dir():
            raise InputError(f"{place}: no such folder: {repo}")
        check = ["bash", "-c", task.check] if isinstance(task.check, str) else task.check
        for repeat, mode in product(range(1, runner.repeats + 1), MODES):
            job = Job(
                task=task.id,
                mode=mode,
                repeat=repeat,
                prompt=task.description,
                command=getattr(runner, mode),
                repo=repo,
                tasks_file=tasks_file,
                check=check if task.check else None,
                timeout=runner.timeout,
                check_timeout=runner.check_timeout,
                evidence=runner.evidence,
            )
            yield f"{task.id}-{mode}-{repeat}", job


class CompareWork(Work):
    def __init__(self, run: Run) -> None:
        settings: CompareSettings = run.settings.compare
        self.folders: dict[str, Folder] = {}
        self.jobs = dict(runner_jobs(settings.runner)) if settings.runner else {}
        if settings.scripted:
            own = run.corpus / "transcripts"
            self.folders[SCRIPTED] = Folder(path=own / "runs", tasks=own / "tasks.yaml")
        require_free("compare.folders", settings.folders, (SCRIPTED, RUNNER))
        for name, entry in settings.folders.items():
            require_path(f"compare.folders.{name}", entry.path, "folder")
            if entry.tasks and not is_public(entry.tasks):
                read_tasks(entry.tasks)
            self.folders[name] = entry
        if settings.runner:
            self.folders[RUNNER] = Folder(path=RUNS, tasks=settings.runner.tasks)
        require_path("compare.prices", settings.prices)
        self.parts = self.folders
        self.own_datasets = not_public({name: f.path for name, f in settings.folders.items()})

    def agent_scripts(self, run: str) -> set[Path]:
        """Only the scripts in this folder: a run costs money, and may write the other files."""
        here = Path.cwd()
        words = (word.replace("{here}", str(here)) for word in self.jobs[run].command)
        files = named_files(word for word in words if str(here) in word)
        return {file for file in files if file.suffix in _SCRIPTS or os.access(file, os.X_OK)}

    def runs(self, dataset: str) -> list[str] | None:
        """The runner's present jobs, since its folder keeps the runs of earlier configs too."""
        return [f"{stem}.jsonl" for stem in self.jobs] if dataset == RUNNER else None
