"""`ctxproof stage NAME`: a stage's function, with a flag for each of its parameters."""

import argparse
import inspect
import resource
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, get_type_hints

from pydantic import TypeAdapter, ValidationError

from ctxproof.core.config import first_problem
from ctxproof.core.errors import InputError, unknown_name
from ctxproof.core.files import owner_only
from ctxproof.core.tables import TIMINGS, record_timings
from ctxproof.pipeline.stages import stages

_PLAIN_TYPES: dict[object, type] = {Path: Path, Path | None: Path, str: str, int: int, float: float}


def _from_json(kind: Any) -> Callable[[str], object]:
    def parse(text: str) -> object:
        try:
            return TypeAdapter(kind).validate_json(text)
        except ValidationError as error:
            raise argparse.ArgumentTypeError(first_problem(error)) from error

    return parse


def _parser(name: str, function: Callable[..., object]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(f"ctxproof stage {name}", description=function.__doc__)
    kinds = get_type_hints(function)
    for parameter in inspect.signature(function).parameters.values():
        kind = kinds[parameter.name]
        if kind == list[Path]:
            form: dict[str, Any] = {"type": Path, "nargs": "*", "metavar": "PATH"}
        elif plain := _PLAIN_TYPES.get(kind):
            form = {"type": plain, "metavar": plain.__name__.upper()}
        else:
            form = {"type": _from_json(kind), "metavar": "JSON"}
        required = parameter.default is parameter.empty
        flag = "--" + parameter.name.replace("_", "-")
        parser.add_argument(flag, required=required, default=parameter.default, **form)
    parser.add_argument("--job", type=Path, help=f"record time and memory in {TIMINGS} as JOB")
    parser.add_argument("--code", help="ignored: the pipeline's hash of the code that runs")
    return parser


def _peak_megabytes() -> float:
    units_per_megabyte = 1e6 if sys.platform == "darwin" else 1e3
    users = (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
    return max(resource.getrusage(who).ru_maxrss for who in users) / units_per_megabyte


def main(arguments: list[str]) -> None:
    started = time.monotonic()
    name, *flags = arguments or ["--help"]
    if name in ("-h", "--help"):
        names = ", ".join(dict(stages()))
        print(f"usage: ctxproof stage NAME [--help] [FLAGS]\n\nstages: {names}")
        return
    stage = next((stage for known, stage in stages() if known == name), None)
    if stage is None:
        raise InputError(unknown_name("stage", name, list(dict(stages()))))
    function = stage.function()
    values = vars(_parser(name, function).parse_args(flags))
    job, _ = values.pop("job"), values.pop("code")
    if job and job.is_file():
        job.chmod(0o600)  # the job's log, in which an error can quote any text
    with owner_only(not stage.shareable):
        function(**values)
    if job:
        figures = {"seconds": round(time.monotonic() - started, 3), "peak_mb": _peak_megabytes()}
        record_timings(TIMINGS, str(job).removeprefix("logs/").removesuffix(".log"), figures)
