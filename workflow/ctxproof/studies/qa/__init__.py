"""QA: whether a real model answers as well from the compressed output as from the raw one."""

from itertools import product
from typing import NamedTuple

from ctxproof.core.measures import MainMeasure, Measure
from ctxproof.studies import Run, Study, Work, require_free, require_known, wanted, wrong
from ctxproof.studies.qa.answers import NO_CONTEXT, RAW, SCORES
from ctxproof.studies.qa.settings import QaSettings, Sampling

_OF_PUBLIC_LOGS = {"ci-logs": 8}  # all that the three logs under 3,000 tokens give


class Draw(NamedTuple):
    source: str  # a dataset of fidelity
    questions: int
    sampling: Sampling


class QaWork(Work):
    """It asks about fidelity's datasets, as fidelity's arms show them."""

    parts = ("answers",)
    asks_model = True

    def __init__(self, run: Run) -> None:
        settings: QaSettings = run.settings.qa
        fidelity = run.work["fidelity"]
        band = {"min_tokens": settings.cases.max_tokens + 1, "max_tokens": settings.long_tokens}
        long_cases = settings.cases.model_copy(update=band)
        usual = {
            name: Draw(name, settings.questions[name], settings.cases)
            for name in wanted(**settings.questions)
        }
        counts = settings.long_questions if long_cases.min_tokens <= settings.long_tokens else {}
        if run.settings.public and any(counts.values()) and "ci-logs" not in fidelity.own_datasets:
            counts = _OF_PUBLIC_LOGS | counts
        long = {f"{name}-long": Draw(name, counts[name], long_cases) for name in wanted(**counts)}
        self.datasets = usual | long
        own = fidelity.own_datasets
        self.own_datasets = [name for name, draw in self.datasets.items() if draw.source in own]
        self.arms = list(dict.fromkeys([RAW, *settings.strategies, NO_CONTEXT]))
        self.drawn_for = settings.cases.prefer if settings.cases.prefer in self.arms[1:-1] else None
        self.switched_on, self.cases = bool(self.datasets), fidelity.cases
        behind = {arm.rpartition("@")[2].partition("~")[0] for arm in self.arms}
        self.own_strategies = [own for own in fidelity.own_strategies if own.name in behind]
        if "qa" not in run.settings.studies:
            return
        require_free("qa.questions", usual, long)
        for key, draws in (("qa.questions", usual), ("qa.long_questions", long)):
            require_known(key, "dataset", (d.source for d in draws.values()), fidelity.datasets)
        known = dict.fromkeys([*fidelity.arms, RAW, NO_CONTEXT])
        require_known("qa.strategies", "strategy", self.arms, known)
        for arm, draw in product(self.arms, self.datasets.values()):
            if not fidelity.runs_on(arm, draw.source):
                raise wrong("qa.strategies", f"'{arm}' has no recordings in {draw.source}")

    def shown(self, pattern: str, arm: str | None, dataset: str) -> list[str]:
        """The file with an arm's texts. The two references need none."""
        source = self.datasets[dataset].source
        return [] if arm in (None, RAW, NO_CONTEXT) else [pattern.format(dataset=source, arm=arm)]


STUDY = Study(
    name="qa",
    settings={"qa": QaSettings},
    recorded_settings=["qa"],
    plan=QaWork,
    private_folders=["questions", "answers"],
    stages={
        "questions": "questions:choose_cases",
        "ask": "ask:ask_questions",
        "qa-grade": "grade:grade_answers",
    },
    measures=(
        Measure("accuracy", is_share=True, paired=True, paired_on="compared"),
        *(Measure(name, paired=True, paired_on=f"compared_{name}") for name in SCORES),
        Measure("prompt_tokens"),
        Measure("errors", is_share=True),
        Measure("too_long", is_share=True),
    ),
    main_measures=(
        MainMeasure("accuracy", "Right answers, on outputs that were shortened"),
        MainMeasure("probability", "Probability of the right answer, on the same"),
        MainMeasure("prompt_tokens", "Prompt tokens", "number"),
    ),
    baselines=lambda arm: [RAW, f"tail@{arm}"],
)
