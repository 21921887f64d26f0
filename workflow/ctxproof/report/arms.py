"""What the name of a compression arm says about it."""

import re

from ctxproof.compress.strategies import HOOK

REFERENCES = ("raw", "no_context")
STRATEGY = "Strategy"  # the kind of headline that studies of these arms share


def swept(arm: str) -> tuple[str, int] | None:
    """The strategy and budget of `<strategy>~<tokens>`."""
    match = re.fullmatch(r"([^@]+)~([0-9]+)", arm)
    return (match[1], int(match[2])) if match else None


def stands_alone(arm: str) -> bool:
    """Neither a point of a budget sweep nor a control sized to match another arm."""
    return "@" not in arm and not swept(arm)


def hook_beside_factkeep(arms: list[str]) -> list[str]:
    if HOOK not in arms or "factkeep" not in arms:
        return arms
    others = [arm for arm in arms if arm != HOOK]
    after = others.index("factkeep") + 1
    return [*others[:after], HOOK, *others[after:]]


def gets_verdict(arm: str) -> bool:
    return stands_alone(arm) and arm not in REFERENCES
