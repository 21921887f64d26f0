"""Control against treatment, from the transcripts of paired runs."""

from ctxproof.core.measures import MainMeasure, Measure
from ctxproof.studies import Study
from ctxproof.studies.compare.metrics import CALLS_OF, METRICS, SAVINGS
from ctxproof.studies.compare.outcome import CONTROL
from ctxproof.studies.compare.plan import CompareWork
from ctxproof.studies.compare.settings import CompareSettings

STUDY = Study(
    name="compare",
    settings={"compare": CompareSettings},
    plan=CompareWork,
    stages={"run-agent": "runner:run_agent", "compare": "stage:write_comparison"},
    shareable=["compare"],
    private_folders=["runs"],
    measures=(
        *(Measure(m.name, is_share=m.yes_or_no, paired=True) for m in METRICS),
        *(Measure(f"{name}_saving", f"{name}_saved", f"{name}_of_control") for name in SAVINGS),
        Measure("cost_per_correct", "graded_cost", "correct"),
        Measure(f"{CALLS_OF}*"),
    ),
    main_measures=(
        MainMeasure("resolved", "Resolved by the check"),
        MainMeasure("correct", "Correct"),
        MainMeasure("cost_usd", "Cost per run", "dollars"),
        MainMeasure("total_tokens", "Tokens per run", "number"),
        MainMeasure("tool_calls", "Tool calls per run", "number"),
    ),
    baselines=lambda arm: [CONTROL],
)
