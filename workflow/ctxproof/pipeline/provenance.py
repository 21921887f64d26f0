"""What a run was made from, so that a reviewer can repeat it."""

import json
import platform
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

from ctxproof.core.digests import file_digest
from ctxproof.core.files import read_text, write_file
from ctxproof.core.fingerprint import fingerprint, package_files


def write_provenance(
    settings: dict[str, Any],
    corpus: Path,
    cases: list[Path],
    model: list[Path],
    summary: Path,
    output: Path,
    strategies: list[dict[str, str]] = [],  # noqa: B006
) -> None:
    """Record versions, seeds, the model, the user's strategies, and hashes of inputs and summary.

    Users' own settings can hold paths, commands and hosts, so give only those that size the run.
    """
    shipped = sorted(p for p in corpus.rglob("*") if p.is_file() and "__pycache__" not in p.parts)
    receipt = json.loads(read_text(model[0])) if model else {}
    record = {
        **settings,
        "model": {key: value for key, value in receipt.items() if key != "base_url"},
        "python": platform.python_version(),
        "platform": f"{platform.system()} {platform.machine()}",
        "code": fingerprint(package_files()),
        "strategies": strategies,
        "corpus": fingerprint(shipped),
        "sha256": {path.name: file_digest(path).hex() for path in (*cases, summary)},
        "packages": dict(sorted((d.name.lower(), d.version) for d in distributions())),
    }
    write_file(output, json.dumps(record, indent=1) + "\n")
