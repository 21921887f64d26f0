"""Cases from their sources. Only positions are committed, since the text is not ours to share."""

import hashlib
import json
import re
from pathlib import Path

import msgspec

from ctxproof.core.cases import Case
from ctxproof.core.errors import InputError
from ctxproof.core.facts import COLOUR
from ctxproof.transcripts.read import Skipped, read_run

Span = tuple[int, int]  # as a slice
_CHARACTER_SET, _LINE_END = "\x1b(B", re.compile(r"\r+\n")


class Recipe(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    id: str
    source: str  # repository, path and commit, as pinned
    project: str
    category: str
    label_source: str
    facts: list[Span]  # in the normalised text
    text_hash: str  # a change to a reader must not move the facts unseen
    exit_code: int | None = None
    call: int | None = None  # for a transcript: which tool call, from 0
    lines: Span | None = None  # for a log: which lines, from 0; by default all
    command: Span | None = None  # where a log shows it


def normalised(text: str) -> str:
    return _LINE_END.sub("\n", COLOUR.sub("", text).replace(_CHARACTER_SET, ""))


def text_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _from_log(recipe: Recipe, file: Path) -> tuple[str, str | None]:
    text = normalised(file.read_bytes().decode("utf-8-sig", "replace"))
    if recipe.lines:
        text = "".join(text.splitlines(keepends=True)[slice(*recipe.lines)])
    return text, text[slice(*recipe.command)] if recipe.command else None


def _from_transcript(index: int, file: Path) -> tuple[str, str | None]:
    run = read_run(file, Skipped())
    for call in list(run.calls())[index : index + 1] if run else ():
        command = call.arguments.get("command") or f"{call.name} {json.dumps(call.arguments)}"
        return normalised(call.output or ""), command
    return "", None


def build_case(recipe: Recipe, file: Path) -> Case:
    """It is marked private, which keeps its text out of the report."""
    is_log = recipe.call is None
    text, command = _from_log(recipe, file) if is_log else _from_transcript(recipe.call or 0, file)
    if text_hash(text) != recipe.text_hash:
        raise InputError(
            f"case '{recipe.id}': its text is not the one that its facts were found in"
        )
    return Case(
        id=recipe.id,
        text=text,
        facts=[text[slice(*span)] for span in recipe.facts],
        category=recipe.category,
        command=command,
        exit_code=recipe.exit_code,
        project=recipe.project,
        label_source=recipe.label_source,
        extra={"source": recipe.source, "private": True},
    )
