"""The `public` stage."""

from pathlib import Path

from msgspec.structs import replace

from ctxproof.billing.prices import load_prices
from ctxproof.billing.traces.collect import find_traces
from ctxproof.billing.traces.exported import write_traces
from ctxproof.core.cases import write_cases
from ctxproof.core.files import read_jsonl, write_file
from ctxproof.pipeline.public.cases import Recipe, build_case
from ctxproof.pipeline.public.download import download, read_pins


def prepare_public(pins: Path, mirror: str, output: Path) -> None:
    """Download the files that the folder `pins` names, and write cases, sessions and traces."""
    files = download(read_pins(pins / "files.tsv"), mirror)
    for pin, file in files.items():
        if pin.saved_as:
            write_file(output / pin.saved_as, file.read_bytes())
    for queries in pins.glob("queries/*.jsonl"):
        write_file(output / "projects" / queries.stem / "queries.jsonl", queries.read_bytes())
    sources = {pin.source: file for pin, file in files.items()}
    for recipes in pins.glob("cases/*.jsonl"):
        cases = (build_case(each, sources[each.source]) for each in read_jsonl(recipes, Recipe))
        write_cases(output / "cases" / recipes.name, cases)
    for repo in sorted({folder.name for folder in output.glob("long-sessions/*/*")}):
        found = find_traces(sorted(output.glob(f"long-sessions/*/{repo}")))
        # A repository is one project, whichever folders its sessions ran in.
        traces = [replace(trace, project=repo) for trace in found.traces]
        write_traces(output / "traces" / f"{repo}.jsonl", traces, load_prices())
