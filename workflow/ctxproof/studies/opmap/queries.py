"""The map on labelled input: queries for the resolver, and lines to complete."""

import shlex
from pathlib import Path
from random import Random

import msgspec

from ctxproof.core.files import read_jsonl, write_jsonl
from ctxproof.core.home import is_public
from ctxproof.core.trials import Trial
from ctxproof.opmap.command import command_text, runnable
from ctxproof.opmap.compile import operations_of
from ctxproof.opmap.complete import complete
from ctxproof.opmap.resolve import resolve
from ctxproof.opmap.schema import Operation, Refused
from ctxproof.opmap.task_context import task_context
from ctxproof.studies.opmap.fixture import BINARIES, PACKAGES, World
from ctxproof.studies.opmap.modes import COMPLETION, COMPLETIONS
from ctxproof.studies.opmap.sandbox import Sandbox, open_sandbox

_RIGHT_COMPLETIONS = {
    "cargo run --bin ": list(BINARIES),
    "cargo test -p ": list(PACKAGES),
    "git switch ": ["main", "fix/rounding", World().branch],
    "npm run ": ["bundle", "dev", "storybook", "typecheck"],
    "make ": ["clean", "docs", "lint", "package"],
    "pytest tests/": ["tests/test_release.py", "tests/test_sync.py"],
}


class Query(msgspec.Struct):
    query: str
    command: str | list[str] | None  # a list: equally right. None: it must be refused.

    def __post_init__(self) -> None:
        self.accepted()  # so that a label with an open quote is named by its line

    def accepted(self) -> list[list[str]]:
        texts = [self.command] if isinstance(self.command, str) else self.command or []
        return [shlex.split(text) for text in texts]


def _command_and_reason(query: str, operations: list[Operation]) -> tuple[str | None, str]:
    answer = runnable(resolve(query, operations))
    if isinstance(answer, Refused):
        return None, f"{answer.reason}: {answer.explanation}"
    return command_text(answer.operation, answer.values), answer.explanation


def grade(
    row: Query, operations: list[Operation], project: str = "", dataset: str = "queries"
) -> Trial:
    """Any command but a labelled one is a wrong operation, even if only a value differs."""
    command, reason = _command_and_reason(row.query, operations)
    accepted = row.accepted()
    right = command is not None and shlex.split(command) in accepted
    outcome = {"resolved_right": right} if accepted else {"refused_right": command is None}
    outcome["wrong_operation"] = command is not None and not right
    if project and accepted:
        context = task_context(row.query, operations)
        outcome["in_context"] = any(f"`{shlex.join(words)}`" in context for words in accepted)
    return Trial(
        dataset=dataset,
        item=f"{project}: {row.query}" if project else row.query,
        cluster=project or row.query,
        arm="resolver",
        evidence="executed",
        metrics={name: float(value) for name, value in outcome.items()},
        detail={"expected": row.command, "command": command, "reason": reason},
    )


def grade_queries(corpus: Path, projects: dict[str, Path], output: Path) -> None:
    """Resolve the fixture's queries, and each project's queries.jsonl there. No operation runs."""
    rows = list(read_jsonl(corpus / "opmap" / "queries.jsonl", Query))
    with open_sandbox(corpus) as sandbox:
        trials = [grade(row, sandbox.map.commands) for row in rows]
    for name, repo in projects.items():
        rows, operations = list(read_jsonl(repo / "queries.jsonl", Query)), operations_of(repo)
        dataset = "public-projects" if is_public(repo) else "projects"
        trials += [grade(row, operations, name, dataset) for row in rows]
    write_jsonl(output, trials)


def precision_at_5(offered: list[str], right: list[str]) -> float:
    """Out of five, or of all that are right if fewer, so that offering too few loses as well."""
    top = offered[:5]
    return len(set(top) & set(right)) / max(len(top), min(5, len(right)))


def completion_trials(sandbox: Sandbox, seed: int) -> list[Trial]:
    """Each line as it is, and with the start of one of its candidates."""
    lines, random, operations = dict(_RIGHT_COMPLETIONS), Random(seed), sandbox.map.commands
    for line, right in _RIGHT_COMPLETIONS.items():
        head, _, typed = line.rpartition(" ")
        word = random.choice(right)
        start = word[: random.randrange(len(typed) + 1, len(word))]
        lines[f"{head} {start}"] = [each for each in right if each.startswith(start)]
    return [
        Trial(
            dataset=COMPLETIONS,
            item=line,
            cluster=line.split()[0],
            arm=COMPLETION,
            evidence="executed",
            metrics={"precision_at_5": precision_at_5(complete(line, operations), right)},
        )
        for line, right in lines.items()
    ]
