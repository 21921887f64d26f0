"""The datasets and arms that follow from the config, and how they are cut into jobs."""

import stat
from collections.abc import Iterable
from functools import cache
from itertools import product
from math import ceil
from pathlib import Path

from ctxproof.compress import check_budget
from ctxproof.compress.peers import PEERS
from ctxproof.compress.strategies import BUILT_IN, TAKE_A_BUDGET, TRUNCATIONS, import_path
from ctxproof.core.errors import InputError
from ctxproof.core.files import reading
from ctxproof.core.fingerprint import command_files, module_files, named_files
from ctxproof.core.home import is_public
from ctxproof.core.own_strategies import OwnStrategy
from ctxproof.studies import Run, Work, checking, require_free, require_path
from ctxproof.studies.fidelity.recorded import RECORDED, is_recorded, recording
from ctxproof.studies.fidelity.settings import StrategySettings

MOST_SHARDS = 200
_SAMPLE_BYTES = 8_000_000
_BUILT_IN_DATASETS = ("generated", "captures", "commands")
_is_recorded = cache(is_recorded)
_READ, _ENTER = stat.S_IRGRP | stat.S_IROTH, stat.S_IXGRP | stat.S_IXOTH


def _grants(path: Path, rights: int) -> bool:
    return path.stat().st_mode & rights == rights


def estimate_cases(path: Path) -> int:
    """Every run asks, so a large file is judged by its start. It only sets the number of shards."""
    with reading(path), path.open("rb") as file:
        sample = file.read(_SAMPLE_BYTES)
    lines = sum(1 for line in sample.splitlines() if line.strip())
    return lines * path.stat().st_size // max(1, len(sample))


def shard_names(dataset: str, cases: int, shard_cases: int) -> list[str]:
    """Empty if one job is enough. No dataset's own name can hold a plus sign."""
    count = min(ceil(cases / shard_cases), MOST_SHARDS)
    return [f"{dataset}+{n}-of-{count}" for n in range(1, count + 1)] if count > 1 else []


def _chosen_strategies(
    given: dict[str, StrategySettings | None], peers: bool
) -> dict[str, StrategySettings]:
    """An entry of the user's own under a peer's name replaces the one that `peers` adds."""
    entries = dict(given)
    sweep = (entries.get("tail") or StrategySettings()).budgets
    for name in PEERS if peers else ():
        budgets = sweep if name in TAKE_A_BUDGET else []
        entries.setdefault(name, StrategySettings(controls=False, budgets=budgets))
    return {name: entry for name, entry in entries.items() if entry is not None}


class FidelityWork(Work):
    page_reads = ("results/fidelity_failures.jsonl",)

    def __init__(self, run: Run) -> None:
        self.settings = settings = run.settings
        self.corpus = run.corpus
        self.strategies = _chosen_strategies(settings.strategies, settings.peers)
        self.case_files: dict[str, Path] = {"captures": self.corpus / "captures.jsonl"} | {
            name: entry.path for name, entry in settings.cases.items()
        }
        # These are few, mark themselves private, hold no recordings, and may not exist yet.
        self._public = {name for name, path in self.case_files.items() if is_public(path)}
        self.own_datasets = [name for name in settings.cases if name not in self._public]
        self.split = [name for name, entry in settings.cases.items() if entry.hold_out]
        # Each dataset that is read from a case file, with that file's name.
        self._sources = {
            dataset: name for name in self.case_files for dataset in self._datasets_of(name)
        }
        own_commands = ["commands"] if settings.capture.commands else []
        self.datasets = ["generated", *self._sources, *own_commands]
        self.runs = self.strategies | {
            f"{name}~{budget}": strategy.at_budget(name, budget)
            for name, strategy in self.strategies.items()
            for budget in strategy.budgets
        }
        self.controls = [
            f"{kind}@{name}"
            for name, strategy in self.strategies.items()
            if strategy.controls and (strategy.use or name) not in ("raw", *TRUNCATIONS)
            for kind in TRUNCATIONS
        ]
        self.arms = [*self.runs, *self.controls]
        self._check_cases()
        self._check_strategies()
        self.shards = {name: shards for name in self.datasets if (shards := self._shards(name))}
        # What one compress or grade job reads, a small dataset or a shard, with its dataset.
        self.batches = {
            batch: name for name in self.datasets for batch in self.shards.get(name, [name])
        }
        self.parts = self.each("{dataset}/{arm}", self.arms)
        self.cases = [f"results/cases/{name}.jsonl" for name in self.datasets]
        self.code = set[Path]().union(*map(self.strategy_code, self.strategies))
        self.own_strategies = [
            OwnStrategy(name, entry.use, entry.command)
            for name, entry in self.strategies.items()
            if entry.command or (entry.use or name) not in (*BUILT_IN, *RECORDED)
        ]

    def each(self, pattern: str, arms: Iterable[str]) -> list[str]:
        """The pattern, filled in with every dataset and each of these arms that runs on it."""
        pairs = product(self.datasets, arms)
        return [pattern.format(dataset=d, arm=arm) for d, arm in pairs if self.runs_on(arm, d)]

    def runs_on(self, arm: str, dataset: str) -> bool:
        """A recorded arm, and its controls, run only where there are recordings."""
        name = self._recording(arm.rpartition("@")[2])
        if name is None:
            return True
        if source := self._sources.get(dataset):
            return source not in self._public and _is_recorded(self.case_files[source], name)
        return dataset == "commands" and self.settings.capture.rtk_live

    def strategy_code(self, name: str) -> set[Path]:
        strategy = self.runs[name]
        if strategy.command:
            return set(command_files(strategy.command))
        if self._recording(name):
            return module_files(recording.__module__)
        return module_files(import_path(strategy.use or name))

    def strategy_files(self, name: str) -> set[Path]:
        """Its code, and the files that its options name."""
        options = (value for value in self.runs[name].options.values() if isinstance(value, str))
        return self.strategy_code(name).union(named_files(options))

    def capture_files(self) -> set[Path]:
        """What the user's commands name, less the reports that they write."""
        found: set[Path] = set()
        for entry in self.settings.capture.commands:
            folder = entry.cwd.expanduser()
            lines = [entry.command, *(source.command or "" for source in entry.sources)]
            reports = {(folder / source.file).resolve() for source in entry.sources if source.file}
            found |= set(named_files(lines, folder)) - reports
        return found

    def is_private(self, name: str) -> bool:
        """Whether a case file is the user's own, and closed to others."""
        path = self.case_files[name].resolve()
        if name not in self.own_datasets or path.is_relative_to(self.corpus.resolve()):
            return False
        # A folder that holds the results too closes them as well.
        results = Path("results").resolve()
        folders = (folder for folder in path.parents if not results.is_relative_to(folder))
        return not (_grants(path, _READ) and all(_grants(folder, _ENTER) for folder in folders))

    def _recording(self, arm: str) -> str | None:
        strategy = self.runs.get(arm)
        name = strategy and not strategy.command and (strategy.use or arm)
        return name if isinstance(name, str) and name in RECORDED else None

    def _datasets_of(self, name: str) -> list[str]:
        return [f"{name}-tuning", f"{name}-held-out"] if name in self.split else [name]

    def _shards(self, dataset: str) -> list[str]:
        if source := self._sources.get(dataset):
            cases = 0 if source in self._public else estimate_cases(self.case_files[source])
            if source in self.split:
                cases = cases // 3 if dataset.endswith("-held-out") else cases - cases // 3
        elif dataset == "generated":
            cases = self.settings.generate.cases
        else:
            cases = len(self.settings.capture.commands)
        return shard_names(dataset, cases, self.settings.jobs.shard_cases)

    def _check_cases(self) -> None:
        halves = [half for name in self.split for half in self._datasets_of(name)]
        require_free("cases", self.settings.cases, (*_BUILT_IN_DATASETS, *halves))
        for name in self.settings.cases:
            require_path(f"cases.{name}", self.case_files[name])

    def _check_strategies(self) -> None:
        for name, strategy in self.strategies.items():
            use = strategy.use or name
            with checking(f"strategies.{name}" if name in self.settings.strategies else "peers"):
                if not self.strategy_code(name):
                    raise InputError(f"cannot find '{strategy.command or use}'")
                for budget in strategy.budgets:
                    if ":" not in use and use not in (*TAKE_A_BUDGET, *TRUNCATIONS):
                        raise InputError(f"budgets: '{use}' takes no budget")
                    check_budget(budget)
