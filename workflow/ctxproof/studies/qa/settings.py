"""The `qa` section."""

from typing import Annotated

from pydantic import Field, NonNegativeInt, PositiveInt

from ctxproof.core.config import Name, Settings


class Sampling(Settings):
    """Which cases are asked about. Neither facts kept nor answers have a say."""

    min_tokens: NonNegativeInt = 100
    max_tokens: PositiveInt = 600
    prefer: str | None = "factkeep"
    min_cut: Annotated[float, Field(gt=0, le=1)] = 0.25


class QaSettings(Settings):
    questions: dict[Name, NonNegativeInt] = {"generated": 30, "captures": 9}
    long_questions: dict[Name, NonNegativeInt] = {}
    long_tokens: PositiveInt = 3000
    strategies: list[str] = ["factkeep", "rule_fast", "tail@factkeep"]
    cases: Sampling = Sampling()
    answer_tokens: PositiveInt = 48
