"""Fidelity: how much a strategy cuts, and which critical facts survive it."""

from ctxproof.compress.strategies import TRUNCATIONS
from ctxproof.core.config import Name
from ctxproof.core.measures import MainMeasure, Measure
from ctxproof.corpus.settings import CaptureSettings, GenerateSettings
from ctxproof.studies import Study
from ctxproof.studies.fidelity.plan import FidelityWork
from ctxproof.studies.fidelity.settings import STRATEGIES, CaseFile, StrategySettings

STUDY = Study(
    name="fidelity",
    settings={
        "generate": GenerateSettings,
        "capture": CaptureSettings,
        "cases": (dict[Name, CaseFile], {}),
        "strategies": (dict[Name, StrategySettings | None], STRATEGIES),
        "peers": (bool, False),
    },
    recorded_settings=["generate"],
    plan=FidelityWork,
    stages={
        "generate": "ctxproof.corpus.generate.corpus:write_corpus",
        "capture": "ctxproof.corpus.capture.refresh:refresh_captures",
        "capture-commands": "ctxproof.corpus.capture.record:capture_commands",
        "import-cases": "datasets:import_cases",
        "split": "datasets:split_cases",
        "shard": "datasets:shard_cases",
        "join": "datasets:join_shards",
        "compress": "compress:compress_cases",
        "control": "compress:control_cases",
        "grade": "grade:grade_cases",
        "failures": "failures:sample_failures",
    },
    shareable=["generate", "capture"],
    private_folders=["cases", "shown"],
    measures=(
        Measure("token_cut"),
        Measure("pooled_cut", of="tokens_saved", per="raw_tokens"),
        Measure("safe_cut"),
        Measure("fact_retention", of="facts_kept", per="facts", is_share=True),
        Measure("all_facts", is_share=True, paired=True),
        Measure("unsupported", is_share=True),
        Measure("errors", is_share=True),
        Measure("tokens"),
    ),
    main_measures=(
        MainMeasure("token_cut", "Token cut"),
        MainMeasure("safe_cut", "Safe cut"),
        MainMeasure("all_facts", "Cases with every fact"),
    ),
    baselines=lambda arm: [f"{kind}@{arm}" for kind in TRUNCATIONS],  # at the arm's own budget
    appendix="browser:section",
)
