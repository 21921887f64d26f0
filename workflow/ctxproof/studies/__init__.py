"""Each study says how one item runs under one arm and how that is graded.

Its folder's `__init__.py` declares it as `STUDY`. Every run and job imports that, so it must load
no pandas, scikit-learn or Altair: heavy parts are named, as `module:function`.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ctxproof.core.errors import InputError, unknown_name
from ctxproof.core.files import owner_only, read_jsonl
from ctxproof.core.home import is_public
from ctxproof.core.lookup import load
from ctxproof.core.measures import Baselines, MainMeasure, Measure, Row
from ctxproof.core.own_strategies import OwnStrategy
from ctxproof.core.tables import write_csv
from ctxproof.core.trials import Trial

if TYPE_CHECKING:
    from ctxproof.core.stats import Estimate

CONFIG = Path("config.yaml")
Estimates = dict[str, dict[str, "Estimate"]]  # by arm, then metric


class Work:
    """A study's part of the plan. A subclass checks the settings, and adds what its rules need."""

    parts: Collection[str] = ()  # the trials of each are in results/trials/STUDY/PART.jsonl
    switched_on = True  # it is left out of a run if this is false, or if it has no parts
    asks_model = False
    inputs: Sequence[Path | None] = ()  # files that its jobs read, and that no job makes
    code: Collection[Path] = ()  # what its jobs load by name, so that no import leads to it
    checks: Sequence[str] = ()  # files of finished rows, which its summary takes in
    also_builds: Sequence[str] = ()  # other results that its target stands for
    page_reads: Sequence[str] = ()  # results that its sections need, beside summary and table
    cases: Sequence[str] = ()  # results whose hashes provenance.json records
    own_strategies: Sequence[OwnStrategy] = ()  # which provenance.json names
    own_datasets: Sequence[str] = ()  # the user's, even if one has the name of a public dataset

    @property
    def own_names(self) -> list[str]:
        """What the report must not explain as if it were ours."""
        return [*self.own_datasets, *(strategy.name for strategy in self.own_strategies)]


@dataclass
class Run:
    """What a study is planned from."""

    settings: Any  # the whole config, whose keys depend on the list of studies
    corpus: Path
    work: dict[str, Any] = field(default_factory=dict)  # of the studies listed before it


@dataclass(frozen=True, kw_only=True)
class Study:
    """A `module:function` is in the study's folder, unless it starts with `ctxproof.`."""

    name: str
    settings: Mapping[str, Any]  # top-level config keys: a `Settings` class, or (type, default)
    recorded_settings: Sequence[str] = ()  # those safe to put in provenance.json
    plan: Callable[[Run], Work]  # raises InputError for what is wrong before any job starts
    stages: Mapping[str, str]  # a name for `ctxproof stage`, and its function
    shareable: Sequence[str] = ()  # stages that write nothing private; others' files are closed
    private_folders: Sequence[str] = ()  # under results/; each run closes them to other users
    measures: Sequence[Measure]
    main_measures: Sequence[MainMeasure] = ()  # those on which every two arms are compared
    baselines: Baselines = lambda arm: ()
    pooled_rows: str | None = None  # from all trials to the rows that are not means
    safe_detail: Sequence[str] = ()  # keys of a private trial's detail that its table may show
    section: str = "section:section"  # from its `Rows` and the results folder to a `Section`
    appendix: str | None = None  # the same, for the end of the page

    def path(self, function: str) -> str:
        inside = not function.startswith("ctxproof.")
        return f"{__name__}.{self.name}.{function}" if inside else function

    def estimates(self, trials: Sequence[Trial], seed: int) -> Estimates:
        """What the summary would hold for one dataset's trials, without its categories."""
        from ctxproof.core.stats import Estimate
        from ctxproof.core.summary import summarise, trial_table

        table = trial_table(trials).assign(category=None)
        means = summarise(self.name, table, self.measures, self.baselines, seed)
        found: Estimates = {trial.arm: {} for trial in trials}
        for row in (*means, *self._pooled(trials)):
            found[row.arm][row.metric] = Estimate(row.value, row.low, row.high, row.n)
        return found

    def _pooled(self, trials: Iterable[Trial]) -> list[Row]:
        return list(load(self.path(self.pooled_rows))(trials)) if self.pooled_rows else []

    def summarise(
        self,
        trials: list[Path],
        seed: int,
        summary: Path,
        table: Path,
        private: bool = False,
        checks: list[Path] = [],  # noqa: B006
        pairs: Path | None = None,
    ) -> None:
        """Write the study's rows of the summary, then those in `checks`, and its per-trial table.

        The table shows private trials whole only with `private`, and is then its owner's alone.
        `pairs` gets the paired difference of every two arms on each main measure.
        """
        from ctxproof.core import summary as tables
        from ctxproof.core.pairs import write_pairs

        def read() -> Iterator[Trial]:  # anew each time, since a million need not fit in memory
            return (trial for path in trials for trial in read_jsonl(path, Trial))

        frame = tables.trial_table(read())
        shown = read() if private else tables.shareable(read(), self.safe_detail)
        with owner_only(private):
            tables.write_trials(table, frame, shown)
        means = tables.summarise(self.name, frame, self.measures, self.baselines, seed)
        write_csv(summary, tables.COLUMNS, [*means, *self._pooled(read())])
        if checks:
            tables.merge_summaries([summary, *checks], summary)
        if pairs:
            by_name = {measure.name: measure for measure in self.measures}
            write_pairs(pairs, frame, [by_name[main.name] for main in self.main_measures], seed)


def wanted(**parts: object) -> list[str]:
    """The names whose setting is neither off nor zero."""
    return [name for name, size in parts.items() if size]


def not_public(paths: Mapping[str, Path]) -> list[str]:
    return [name for name, path in paths.items() if not is_public(path)]


def wrong(key: str, cause: object) -> InputError:
    return InputError(f"{CONFIG}: {key}: {cause}")


@contextmanager
def checking(key: str) -> Iterator[None]:
    """Blame a key of the config for an InputError."""
    try:
        yield
    except InputError as error:
        raise wrong(key, error) from error


def require_known(key: str, kind: str, names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise wrong(key, unknown_name(kind, name, list(known)))


def require_free(key: str, names: Iterable[str], taken: Collection[str]) -> None:
    for name in names:
        if name in taken:
            raise wrong(f"{key}.{name}", "that name is taken; choose another")


def require_path(key: str, path: Path | None, kind: str = "file") -> None:
    test = {"file": Path.is_file, "folder": Path.is_dir, "file or folder": Path.exists}[kind]
    if path and not is_public(path) and not test(path):
        raise wrong(key, f"no such {kind}: {path}")
