"""What a rule is made of: its stage's command line, and the user's files as inputs."""

import hashlib
import json
import re
import shlex
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from pydantic_core import to_jsonable_python

from ctxproof.core.digests import content_digest, files_in
from ctxproof.core.files import PIPELINE_FOLDERS, read_text, write_file
from ctxproof.core.fingerprint import code_of, fingerprint
from ctxproof.core.home import PUBLIC_DATA, is_public
from ctxproof.pipeline.stages import stages

# The environment need not be on PATH, and -P keeps a user's files from shadowing our imports.
CTXPROOF = shlex.join([sys.executable, "-P", "-m", "ctxproof"])
_STAGES = dict(stages())


def call(stage: str, keep_results: bool = False, **values: object) -> str:
    """A stage's name and flags, with a hash of its code.

    A rule holds this under `params`, so it re-runs when its settings or its code change.
    `keep_results` leaves the hash out, for a job that costs money.
    """
    code = code_of([_STAGES[stage].path, *_STAGES[stage].loads])
    words = [stage] if keep_results else [stage, f"--code={fingerprint(code)}"]
    for name, value in values.items():
        plain = to_jsonable_python(value)
        text = plain if isinstance(plain, str) else json.dumps(plain)
        words.append(f"--{name.replace('_', '-')}={text}")
    return shlex.join(words)


def shell_line(paths: str) -> str:
    """A rule's `shell`: the stage in `params.call`, then the flags that name its files."""
    program = CTXPROOF.replace("{", "{{").replace("}", "}}")
    # Messages and progress go to the terminal as well as to the log.
    return f"{program} stage {{params.call}} --job {{log:q}} {paths} 2>&1 | tee {{log:q}} >&2"


def one_of(names: Iterable[str]) -> str:
    """A wildcard's constraint."""
    return "|".join(map(re.escape, names)) or "(?!)"


_STAMPS = Path(".snakemake", "contents")


@cache
def contents(*paths: Path | None, made: Path | None = None, stamps: Path = _STAMPS) -> list[Path]:
    """What a rule lists under `input` in place of files and folders: a file named by their hash.

    Other content gives another input, which re-runs the job. Unlike a hash under `params`, this
    also works when Snakemake's records are lost, since the file is then made anew. If `made`,
    another rule's output, is among the paths, it is listed as it is, and so is the public data.
    """
    if any(map(is_public, paths)):
        return [*contents(*(path for path in paths if not is_public(path)), made=made), PUBLIC_DATA]
    if made and made in paths:
        return [*contents(*(path for path in paths if path != made)), made]
    given = [path.expanduser() for path in paths if path]
    if not given:
        return []
    written = {Path(name).resolve() for name in PIPELINE_FOLDERS}
    digests = "".join(content_digest(path, written) for path in given)
    stamp = stamps / hashlib.sha256(digests.encode()).hexdigest()[:32]
    if not stamp.exists():
        stamps.mkdir(parents=True, exist_ok=True)
        stamp.touch()
    # A job that reads other jobs' results must also wait for them.
    results = (path for path in given if path.resolve().is_relative_to(Path("results").resolve()))
    return [stamp, *(file for path in results for file in files_in(path))]


def changed_contents(first_seen: Path, *paths: Path) -> list[Path]:
    """For a job that costs money: no input until the content differs from the first that we saw.

    So a finished job is not repeated only because no record says what it read. For the same
    reason the stamps lie beside `first_seen`, among the results.
    """
    inputs = contents(*paths, stamps=first_seen.with_name(".contents"))
    if inputs and not first_seen.exists():
        write_file(first_seen, inputs[0].name)
    return inputs if inputs and read_text(first_seen) != inputs[0].name else []
