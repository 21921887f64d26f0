"""`ctxproof run [SNAKEMAKE ARGS]`."""

import os
import sys
from itertools import pairwise

from ctxproof.core.home import HOME
from ctxproof.pipeline import STUDY_NAMES

_HELP = f"""\
usage: ctxproof run [TARGET...] [--config KEY=VALUE...] [OTHER SNAKEMAKE ARGUMENTS]

Run the pipeline in this folder, with its config.yaml if there is one (see `ctxproof init`).
It writes results/summary.csv and reports/index.html, and redoes only what changed.

  TARGET                 one study: {", ".join(STUDY_NAMES)}
  public                 only download the public logs and sessions
  --config preset=quick  every stage on a small sample; `paper` is the published size
  --cores N              default: all
  --profile slurm        submit the jobs to Slurm
  --dry-run              only list the jobs"""


def _with_shipped_profile(before: str, word: str) -> str:
    flag, equals, name = word.rpartition("=")
    shipped = HOME / "workflow" / "profiles" / name
    is_shipped = (flag or before) == "--profile" and name.isalpha() and shipped.is_dir()
    return f"{flag}{equals}{shipped}" if is_shipped else word


def main(arguments: list[str]) -> None:
    if {"-h", "--help"} & set(arguments):
        print(_HELP)
        return
    given = [_with_shipped_profile(before, word) for before, word in pairwise(["", *arguments])]
    # Of a flag given twice the last counts, so the user's own --cores wins.
    snakemake = ["-P", "-m", "snakemake", "--cores=all", f"--snakefile={HOME / 'Snakefile'}"]
    os.execv(sys.executable, [sys.executable, *snakemake, *given])
