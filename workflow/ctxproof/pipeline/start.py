"""Making the folder ready, once a run has jobs to start, and noting how long it took."""

import logging
import os
import signal
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib.util import cache_from_source
from pathlib import Path
from typing import TextIO

from filelock import FileLock, Timeout

from ctxproof.core.home import PACKAGE
from ctxproof.core.tables import TIMINGS, record_timings
from ctxproof.pipeline.stages import studies

_WORKING = ("cache", "trials")  # beside those that the studies declare
_STARTED = time.monotonic()


@cache
def hold_folder() -> FileLock:
    """Held until this process ends, however it ends, so a killed run needs no unlocking."""
    try:
        lock = FileLock(Path(".snakemake", "ctxproof.lock"))
        lock.acquire(blocking=False)
    except Timeout:
        print("ctxproof: another run is working in this folder", file=sys.stderr)
        sys.exit(2)
    return lock


class _Messages:
    """Snakemake waits for ever for a job whose failure it could not print, so no write may fail."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> None:
        try:
            self._stream.write(text)
            self._stream.flush()
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())
            os.kill(os.getpid(), signal.SIGTERM)  # it lets the running jobs end, and starts no more


def end_with_reader(logger: logging.Logger) -> None:
    terminal = (sys.stdout, sys.stderr)
    for handler in logger.handlers:
        if isinstance(handler, logging.StreamHandler) and handler.stream in terminal:
            handler.stream = _Messages(handler.stream)


def close_working_folders() -> None:
    """For the files that no stage writes: logs, Snakemake's records, and what is left from before."""
    Path("logs").mkdir(exist_ok=True)
    names = [*_WORKING, *(name for study in studies() for name in study.private_folders)]
    for folder in (Path("logs"), Path(".snakemake"), *(Path("results", name) for name in names)):
        with suppress(FileNotFoundError, PermissionError):
            folder.chmod(0o700)


def forget_bytecode(code: Iterable[Path]) -> None:
    """Python would run a user's old module if the new one had the same size and time stamp."""
    installed = {PACKAGE, Path(sys.prefix).resolve(), Path(sys.base_prefix, "lib").resolve()}
    for file in code:
        if file.suffix == ".py" and installed.isdisjoint(file.parents):
            with suppress(OSError):
                Path(cache_from_source(str(file))).unlink()


def record_run() -> None:
    record_timings(TIMINGS, "run", {"seconds": round(time.monotonic() - _STARTED, 3)})
