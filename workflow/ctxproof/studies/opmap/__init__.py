"""Does an operation map save an agent calls and tokens, on real fixtures?"""

from pathlib import Path

from ctxproof.core.errors import InputError
from ctxproof.core.home import is_public
from ctxproof.core.measures import MainMeasure, Measure
from ctxproof.studies import Run, Study, Work, require_known, wanted
from ctxproof.studies.opmap.modes import BASELINE, TOOLS
from ctxproof.studies.opmap.settings import OpmapSettings


class OpmapWork(Work):
    def __init__(self, run: Run) -> None:
        # Imported here, so that other studies' jobs start without loading the operation map.
        from ctxproof.billing.pricer import ALL, Pricer
        from ctxproof.opmap.compile import BUILT_IN, own_schemas
        from ctxproof.studies.opmap.scenarios import chosen

        settings: OpmapSettings = run.settings.opmap
        chosen(settings.scenarios)
        chosen(settings.model_scenarios, "opmap.model_scenarios")
        Pricer(None, {ALL: settings.price_as}, "opmap.price_as")  # refuses one that has no price
        require_known("opmap.model_modes", "mode", settings.model_modes, TOOLS)
        self.parts = wanted(scripted=settings.scripted, model=settings.model, queries=True)
        self.switched_on, self.asks_model = settings.scripted or settings.model, settings.model
        folders = (run.corpus / "opmap" / name for name in ("shipyard", "registry"))
        fixture = sorted(path for folder in folders for path in folder.rglob("*") if path.is_file())
        self.inputs = [*fixture, *sorted(BUILT_IN.glob("*.json"))]
        self.inputs += [run.corpus / "opmap" / "wordings.yaml", run.corpus / "captures.jsonl"]
        self.project_files: list[Path] = []  # its queries and manifests, not the whole repo
        for name, repo in settings.projects.items():
            if is_public(repo):
                self.project_files.append(repo)
                continue
            if not (repo / "queries.jsonl").is_file():
                raise InputError(f"opmap.projects.{name}: {repo} holds no queries.jsonl")
            self.project_files += filter(
                Path.is_file, sorted([*repo.iterdir(), *own_schemas(repo)])
            )


_PAIRED = "tool_calls tokens cents invalid_attempts cli_tool_calls discovery_tokens discovery_cents"
_SHARES = (
    "signal_preserved filter_passes failed_closed resolved_right refused_right wrong_operation"
)

STUDY = Study(
    name="opmap",
    settings={"opmap": OpmapSettings},
    plan=OpmapWork,
    stages={
        "opmap-scripted": "run:play_scripted",
        "opmap-model": "run:play_model",
        "opmap-queries": "queries:grade_queries",
    },
    measures=(
        Measure("success", is_share=True, paired=True),
        *(Measure(name, paired=True) for name in _PAIRED.split()),
        Measure("output_reduction_ratio", "bytes_saved", per="raw_bytes"),
        *(Measure(name, is_share=True) for name in (*_SHARES.split(), "in_context")),
        *(Measure(name) for name in ("invalid_mapped", "clarifications", "precision_at_5")),
    ),
    main_measures=(
        MainMeasure("success", "Success"),
        MainMeasure("tool_calls", "Tool calls per scenario", "number"),
        MainMeasure("tokens", "Tokens per scenario", "number"),
        MainMeasure("output_reduction_ratio", "Output cut"),
    ),
    baselines=lambda arm: [BASELINE],
)
