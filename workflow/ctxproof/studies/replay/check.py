"""The cost model against recorded usage: each turn is predicted before its counters are seen."""

from collections.abc import Iterator
from pathlib import Path
from statistics import median

from msgspec.structs import replace

from ctxproof.billing.context import growths, stretches, token_rates
from ctxproof.billing.pricer import Pricer
from ctxproof.billing.shortened import ProviderCache
from ctxproof.core.measures import Row
from ctxproof.core.tables import write_csv
from ctxproof.core.trajectory import Step, Usage
from ctxproof.studies.replay.session import unpriced_models
from ctxproof.transcripts.read import Skipped, read_transcripts

COLUMNS = ("agent", "turns", "growth_error", "growth_bias", "cost_error", "cost_bias")
_METRICS = ("tokens_error", "tokens_bias", "cost_error", "cost_bias")


def predictions(steps: list[Step]) -> Iterator[tuple[Step, Usage, Usage, int]]:
    """Each later step, its predicted and its recorded prompt, and the size of the one before.

    A prediction sees the text so far and the counters of earlier turns only.
    """
    usages = [step.usage for step in steps if step.usage]
    added = growths(steps) if len(usages) == len(steps) else []
    rates: list[float] = []
    for turn, (growth, rate) in enumerate(zip(added, token_rates(steps, added), strict=False), 1):
        cache, last = ProviderCache(usages[:turn]), usages[turn - 1].prompt
        if turn == 1:
            cache.hit_rate = float(cache.has_writes)
        guess = cache.resent(last, growth.total * median(rates or [1.0]))
        if not steps[turn].inherited:
            yield steps[turn], guess, replace(usages[turn], output=0), last
        rates += [rate] if rate else []


def _by_agent(
    transcripts: list[Path], prices: Path | None
) -> Iterator[tuple[str, int, list[float]]]:
    pricer = Pricer(prices)
    pairs: dict[str, list[tuple[float, float, float, float]]] = {}
    for run in read_transcripts(transcripts, Skipped()):
        for steps in stretches(run) if not unpriced_models(run, pricer) else ():
            for step, guess, real, last in predictions(steps):
                ours, theirs = (pricer.cost(step, usage) for usage in (guess, real))
                row = guess.prompt - last, real.prompt - last, ours, theirs
                pairs.setdefault(run.agent, []).append(row)
    for agent, turns in sorted(pairs.items()):
        yield (
            agent,
            len(turns),
            [*_errors([t[:2] for t in turns]), *_errors([t[2:] for t in turns])],
        )


def check_cost_model(transcripts: list[Path], output: Path, prices: Path | None = None) -> None:
    """Write, for each harness, how far predicted prompts lie from the recorded ones.

    An error is the sum of absolute differences over the recorded sum; a bias keeps their signs.
    Growth is the tokens that a turn adds. Cost is that of the prompt, without the reply.
    """
    rows = ((agent, turns, *errors) for agent, turns, errors in _by_agent(transcripts, prices))
    write_csv(output, COLUMNS, rows)


def cost_model_rows(
    transcripts: list[Path], dataset: str, output: Path, prices: Path | None = None
) -> None:
    """The figures of `replay-check`, as rows of the summary."""
    rows = (
        Row("replay", f"{dataset}/cost-model", agent, metric, value, None, None, turns, "recorded")
        for agent, turns, errors in _by_agent(transcripts, prices)
        for metric, value in zip(_METRICS, errors, strict=True)
    )
    write_csv(output, Row._fields, rows)


def _errors(pairs: list[tuple[float, float]]) -> tuple[float, float]:
    total = sum(abs(real) for _, real in pairs) or 1.0
    differences = [guess - real for guess, real in pairs]
    return sum(map(abs, differences)) / total, sum(differences) / total
